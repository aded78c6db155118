package plan

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow/gather"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/mapping"
)

// grouper is both sides of a group in one evaluator: it packs the events that
// go in, and unpacks the groups that come out.
type grouper struct {
	*expr.Frame
	grouping *expr.Grouping
	fields   *path.Set   // that are kept of each event; nil for all
	reads    []expr.Expr // by slot of fields, or the one that gives the event
	picked   []int       // the reader's slots, of those of them that are one
	shared   shared

	key   string // of the event that is being packed
	head  []byte
	slots []value.Value
}

// group compiles the group of steps[0]. The others are those after it in its mapping.
func (b *builder) group(steps []mapping.Step) {
	how := steps[0].Group
	key := b.Key(how.By)
	g := b.newGrouper(steps)
	b.endGatedPart()
	b.isGated = false
	b.groups = append(b.groups, groupAt{g.grouping, how.Pos})
	b.layout.Split = true
	b.layout.Untouched = false
	b.replaced(nil)
	step := b.addOrdered(func(r Resources) Ordered { return newGroupStep(how, r) })
	b.stages = append(b.stages, func(next func()) func() {
		b.evaluator.resumes[step] = func(event *Event) {
			b.Frame.Err = g.unpack(&event.Group)
			if !b.failed("", how.Pos) {
				next()
			}
		}
		return func() {
			text, _ := key()
			switch {
			case b.failed("group", how.Pos):
			case b.PathCheck != nil:
				g.standAlone(next)
			default:
				g.key = value.View(text)
				b.out.Collect(step, Member{g})
			}
		}
	})
}

func (b *builder) newGrouper(steps []mapping.Step) *grouper {
	g := &grouper{Frame: b.Frame}
	after := slices.Clone(steps)
	after[0] = fromGroupOn(after[0])
	if b.PathCheck == nil {
		g.shared = b.newShared(after)
	}
	if paths, all := b.UsedFields(b.withExtraSteps(after)); !all && rebuildsAtOnce(after) && b.PathCheck == nil {
		g.fields = path.NewSet()
		for _, keys := range paths {
			g.fields.Add(keys, 0)
			read := b.Field(keys)
			g.reads = append(g.reads, read)
			if read.Slot > 0 {
				g.picked = append(g.picked, read.Slot-1)
			}
		}
	} else {
		b.Needs.Event = b.Needs.Event || b.FromReader
		g.reads = []expr.Expr{{Eval: func() value.Value { return g.Event.Present() }}}
	}
	g.slots = make([]value.Value, len(g.reads))
	g.grouping = b.Group()
	if g.fields != nil {
		e := b.evaluator
		g.grouping.Rows = &expr.Rows{Fields: g.fields, All: func() string { return e.Group.Data }, Next: g.unpackFields}
	}
	return g
}

// fromGroupOn returns the part of a step that comes after its group.
func fromGroupOn(step mapping.Step) mapping.Step {
	step.Each = nil
	step.Where = nil
	step.Unique = nil
	step.Group = nil
	return step
}

// rebuildsAtOnce reports whether the steps come to a map or template before any of them takes the event as a whole.
func rebuildsAtOnce(steps []mapping.Step) bool {
	for _, step := range steps {
		switch {
		case step.Reread || step.Group != nil || len(step.Mask)+len(step.Set)+len(step.Drop) > 0:
			return false
		case step.Map != nil || step.HasTemplate():
			return true
		case step.ID != "":
			return false
		}
	}
	return false
}

// groupAt is a group with its place in the mapping.
type groupAt struct {
	*expr.Grouping
	pos mapping.Pos
}

// checkGroups reports the groups of a mapping that keep events for nothing.
func (b *builder) checkGroups(m *mapping.Mapping) {
	for _, g := range b.groups {
		if !g.IsRead && !m.Partial {
			b.Faults.Addf(g.pos, "nothing reads $group, so all but the first event of each group would be lost; "+
				"if that is meant, use unique")
		}
	}
	b.groups = nil
}

// endRecord appends the fields of the event in the frame to its record, which has its origins, and ends that.
func (g *grouper) endRecord(dst []byte, record int) []byte {
	dst, fields := value.BeginSized(dst)
	if g.shared.size() > 0 {
		dst = g.shared.appendMarks(dst)
	}
	if len(g.picked) == len(g.reads) {
		dst = g.Arena.EncodeSlots(dst, g.Slots, g.picked)
	} else {
		for i := range g.reads {
			dst = value.Encode(dst, g.reads[i].Eval())
		}
	}
	const perEvent = 16 // so that the limit also bounds how many there are
	size := perEvent + len(dst) - fields
	g.head = g.head[:0] // what is read of its surroundings, if it turns out to be the first
	for _, read := range g.grouping.Carried {
		g.head = value.Encode(g.head, read())
	}
	return gather.EndRecord(value.EndSized(dst, fields), record, value.View(g.head), size)
}

// unpack puts a group into the frame, unless its events differ in what they have to share.
func (g *grouper) unpack(group *gather.Group) error {
	if err := g.shared.check(group); err != nil {
		return err
	}
	a := g.Arena
	guards := a.BeginReading()
	count := 1 // which is enough to tell one group from another
	if g.grouping.NeedsList {
		count = int(group.Count)
	}
	events := a.NewMembers(count)
	for at := 0; len(events) < count; {
		at = g.unpackFields(g.slots, group.Data, at)
		events = value.AddMember(events, "", g.assemble())
	}
	g.Group = a.ListOf(events)
	g.Event = events[0].Value
	g.Ancestors = g.Ancestors[len(g.Ancestors):]
	g.Carried = nil
	for context := (value.Decoder{Arena: a, Rest: group.Head}); context.Rest != ""; {
		g.Carried = append(g.Carried, context.Value())
	}
	a.EndReading(guards)
	a.Spent = a.Spent.AsCredit((int(group.Count) - count) * (len(g.slots) + 1)) // a group is any number of events
	return nil
}

// unpackFields fills slots from the event at an offset of a group's data, and returns where that ends.
func (g *grouper) unpackFields(slots []value.Value, data string, at int) int {
	_, at = value.SizedAt(data, at) // its origins
	start, end := value.SizedAt(data, at)
	g.Arena.DecodeAll(slots, data, start+g.shared.size())
	return end
}

// assemble returns the event whose fields are in g.slots.
func (g *grouper) assemble() value.Value {
	if g.fields == nil {
		return g.slots[0]
	}
	return g.fields.Root.Assemble(g.Arena, g.slots)
}

// standAlone makes the event a group of its own, so that the paths after a group can be checked on the first events.
func (g *grouper) standAlone(next func()) {
	var carried []value.Value
	for _, read := range g.grouping.Carried {
		carried = append(carried, read())
	}
	outerGroup, outerCarried := g.Group, g.Carried
	g.Group = g.Arena.ListOf([]value.Member{{Value: g.Event}})
	g.Carried = carried
	next()
	g.Group, g.Carried = outerGroup, outerCarried
}
