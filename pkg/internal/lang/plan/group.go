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
	fields   *path.Set            // that are kept of each event; nil for all
	reads    []func() value.Value // by slot of fields, or the one that gives the event
	shared   shared

	member Member
	packed []byte
	slots  []value.Value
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
			b.Frame.Err = g.unpack(event.Group)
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
				b.out.Collect(step, g.pack(value.View(text)))
			}
		}
	})
}

func (b *builder) newGrouper(steps []mapping.Step) *grouper {
	g := &grouper{Frame: b.Frame, packed: newScratch()}
	after := slices.Clone(steps)
	after[0] = fromGroupOn(after[0])
	if b.PathCheck == nil {
		g.shared = b.newShared(after)
	}
	if paths, all := b.UsedFields(b.withExtraSteps(after)); !all && rebuildsAtOnce(after) && b.PathCheck == nil {
		g.fields = path.NewSet()
		for _, keys := range paths {
			g.fields.Add(keys, 0)
			g.reads = append(g.reads, b.Field(keys))
		}
		g.slots = make([]value.Value, len(paths))
	} else {
		b.Needs.Event = b.Needs.Event || b.FromReader
		g.reads = []func() value.Value{func() value.Value { return g.Event.Present() }}
	}
	g.grouping = b.Group()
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

// pack returns what is kept of the event in the frame. That is good until the next call.
func (g *grouper) pack(key string) *Member {
	packed := g.shared.appendMarks(g.packed[:0])
	for _, read := range g.reads {
		packed = value.Encode(packed, read())
	}
	fields := len(packed)
	for _, read := range g.grouping.Carried {
		packed = value.Encode(packed, read())
	}
	g.packed = packed
	g.member.Key = key
	g.member.Fields = value.View(packed[:fields])
	g.member.Context = value.View(packed[fields:])
	return &g.member
}

// unpack puts a group into the frame, unless its events differ in what they have to share.
func (g *grouper) unpack(group *gather.Group) error {
	if err := g.shared.check(group); err != nil {
		return err
	}
	a := g.Arena
	guards := a.BeginReading()
	events := a.NewMembers(int(group.Count))
	for _, fields := range membersOf(group) {
		events = value.AddMember(events, "", g.unpackEvent(fields[g.shared.size():]))
	}
	g.Group = a.ListOf(events)
	g.Event = events[0].Value
	g.Ancestors = g.Ancestors[len(g.Ancestors):]
	g.Carried = nil
	for context := (value.Decoder{Arena: a, Rest: group.Head}); context.Rest != ""; {
		g.Carried = append(g.Carried, context.Value())
	}
	a.EndReading(guards)
	a.Spent = a.Spent.AsCredit() // a group is any number of events
	return nil
}

func (g *grouper) unpackEvent(fields string) value.Value {
	d := value.Decoder{Arena: g.Arena, Rest: fields}
	if g.fields == nil {
		return d.Value()
	}
	for slot := range g.slots {
		g.slots[slot] = d.Value()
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
