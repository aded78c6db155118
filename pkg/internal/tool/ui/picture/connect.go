package picture

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/tool/yamledit"
	"github.com/evmap/evmap/pkg/mapping"
)

// Manner says what becomes of the target of a connection.
type Manner string

// The manners.
const (
	// Join keeps what a value reads already. A list goes through the list or the event that it is put on.
	Join Manner = "join"
	// Replace is Join, but for a value, which then reads only the new sources.
	Replace Manner = "replace"
	// Inside makes each source a new field of the target, even if both are lists.
	Inside Manner = "inside"
)

// Connect makes a target read some sources.
func (e *Editor) Connect(id string, sourceIDs []string, manner Manner) error {
	t, err := e.target(id)
	if err != nil {
		return err
	}
	var sources []*Source
	for _, sourceID := range sourceIDs {
		sources = append(sources, e.picture.sourceFor(t, sourceID))
	}
	switch {
	case len(sources) == 0 || slices.Contains(sources, nil):
		return errGone
	case t.scope == nil:
		return errors.New("the list that this field is in was not found in the sample; write its expression instead")
	case t.Kind == ValueKind:
		return e.connectValue(t, sources, manner)
	case manner != Inside && len(sources) == 1 && e.picture.goesThrough(t, sources[0]):
		return e.connectLists(t, sources[0])
	}
	return e.connectInside(t, sources)
}

// sourceFor returns the source of an ID, or nil. In a loop over the group, a field of the event stands for
// that of each item, since the event's own would give every item the value of the first.
func (p *Picture) sourceFor(t *Target, id string) *Source {
	s := p.sources[id]
	if s == nil || p.group == nil || s == p.event || !p.event.holds(s) || p.group.holds(s) {
		return s
	}
	goesIntoItem := p.group.holds(t.scope) || p.group.holds(t.inner) && !s.IsList
	if !goesIntoItem {
		return s
	}
	return p.sources[p.group.ID+strings.TrimPrefix(id, p.event.ID)]
}

// goesThrough reports whether a target is to have an item, or an event, for each item of a source.
func (p *Picture) goesThrough(t *Target, s *Source) bool {
	switch {
	case t.parent == nil:
		return s.IsList && !s.isGroup && !p.sample.IsSplit
	case t.Kind == EachKind && !t.IsWanted && t.inner != nil && t.inner != s && t.inner.holds(s):
		return false // it is a list in each item
	}
	// A sample may have just one of an XML element that can repeat.
	return t.Kind != ObjectKind && (s.IsList || len(s.Members) > 0 && len(t.Members) == 0)
}

func (e *Editor) connectValue(t *Target, sources []*Source, manner Manner) error {
	var parts []mapping.Part
	if manner == Join && t.Expression != "" && len(t.Reads) > 0 {
		sources = slices.DeleteFunc(sources, func(s *Source) bool { return slices.Contains(t.Reads, s.ID) })
		written, _ := e.yaml.Value(t.address)
		template, err := syntax.ParseTemplate(written.Text, func(int) mapping.Pos { return mapping.Pos{} })
		if err != nil || len(sources) == 0 {
			return err
		}
		parts = template.Parts
	}
	if len(parts) == 0 && len(sources) == 1 {
		return e.put(t, e.picture.copyOf(sources[0], t.scope))
	}
	for _, s := range sources {
		if len(parts) > 0 {
			parts = append(parts, mapping.Part{Literal: " "})
		}
		parts = append(parts, mapping.Part{Expr: &mapping.Expr{Text: e.picture.pathFrom(t.scope, s)}})
	}
	return e.put(t, yamledit.String(native.Spell(parts...)))
}

func (e *Editor) connectLists(t *Target, list *Source) error {
	p := e.picture
	if t.parent == nil {
		return e.SetClause("each", p.eachPath(list))
	}
	path := p.pathFrom(t.scope, list)
	switch {
	case len(list.Members) == 0 && len(t.Members) == 0:
		return e.put(t, placeholder(path))
	case t.Kind == EachKind:
		return e.setDirective(t, native.EachKey, path)
	}
	// The first item of a list that is written out shows what all are to have.
	each := []yamledit.Member{{Key: native.EachKey, Value: yamledit.String(path)}}
	if first, _ := e.yaml.Value(t.address.To("0")); first.Kind == yamledit.ObjectKind {
		isEach := func(m yamledit.Member) bool { return m.Key == native.EachKey }
		each = append(each, slices.DeleteFunc(slices.Clone(first.Members), isEach)...)
	}
	return e.put(t, yamledit.Object(each...))
}

// eachPath returns the path by which the step takes the items of a list for its events.
func (p *Picture) eachPath(list *Source) string {
	start := ""
	if len(p.sample.DocumentPath) > 0 {
		start = syntax.Path(p.sample.DocumentPath...)
	}
	return list.below(p.Source, start, "")
}

func (e *Editor) connectInside(t *Target, sources []*Source) error {
	if t.inner == nil {
		return errors.New("the list that this goes through is not in the sample; add a field by hand")
	}
	for _, s := range sources {
		v := e.picture.copyOf(s, t.inner)
		name := s.fieldName()
		if m := e.picture.targets[idBelow(t.ID, name)]; m != nil && (m.IsWanted || m.isOpen()) {
			e.Chosen = m.ID
			if err := e.put(m, v); err != nil {
				return err
			}
			continue
		}
		if err := e.addMember(t, e.freeName(t, name), v, nil); err != nil {
			return err
		}
	}
	return nil
}

// fieldName returns what a field that copies s is called.
func (s *Source) fieldName() string {
	switch name := s.outline.Name; {
	case s.isGroup:
		return "items"
	case name == "" || name == "*":
		return "value"
	case native.IsReserved(name):
		return strings.TrimPrefix(name, "$")
	default:
		return name
	}
}

// freeName returns a name, with a number after it if the object has it already.
func (e *Editor) freeName(object *Target, name string) string {
	free := name
	for n := 2; ; n++ {
		if _, taken := e.yaml.Value(object.address.To(free)); !taken {
			return free
		}
		free = name + strconv.Itoa(n)
	}
}

// copyOf returns the value that copies a source. That of a list of objects names their fields, so they can be changed.
func (p *Picture) copyOf(s, scope *Source) yamledit.Value {
	path := p.pathFrom(scope, s)
	isUnlisted := func(m *Source) bool { return m.fieldName() != m.outline.Name }
	if !s.isRecords() || s.holds(scope) || slices.ContainsFunc(s.Members, isUnlisted) {
		return placeholder(path)
	}
	members := []yamledit.Member{{Key: native.EachKey, Value: yamledit.String(path)}}
	for _, m := range s.Members {
		members = append(members, yamledit.Member{Key: m.outline.Name, Value: p.copyOf(m, s)})
	}
	return yamledit.Object(members...)
}
