package draft

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Outline is a field of a sample with those below it. A list and its items are one.
type Outline struct {
	// Field has no Path, and for a list describes the items.
	Field
	// Key is the field's name in the events, and Name that without an XML prefix.
	// Both are * for the values under keys that are data, and empty for the items of a list in a list.
	Key, Name string
	IsList    bool
	Members   []*Outline

	member *field // nil unless a key leads to it
}

// Outline returns the fields of [Survey.Fields] as a tree, whose root is the event.
func (s *Survey) Outline() *Outline {
	root := s.outline(s.root, s.root.count())
	for _, name := range s.header {
		column := &Outline{Field: Field{Types: []string{"string"}}}
		root.Members = append(root.Members, column.named(&field{key: name, name: name}))
	}
	return root
}

func (s *Survey) outline(f *field, chances int) *Outline {
	content := f.element()
	o := &Outline{Field: s.describe(content, "", chances), IsList: f.hasItems()}
	o.Path = ""
	o.Count = f.count()
	if o.IsList {
		chances = content.count()
	}
	for _, m := range content.members {
		o.Members = append(o.Members, s.outline(m, chances).named(m))
	}
	if content.values != nil {
		values := s.outline(content.values, content.values.count())
		values.Key, values.Name = "*", "*"
		o.Members = append(o.Members, values)
	}
	if content.hasItems() {
		o.Members = append(o.Members, s.outline(content, content.count()))
	}
	return o
}

func (o *Outline) named(member *field) *Outline {
	o.Key = member.key
	o.Name = member.name
	o.member = member
	return o
}

// Below returns the field's path under that of one object that holds it, where "" is the event.
func (o *Outline) Below(holder string) string {
	switch {
	case o.member != nil:
		return o.member.below(holder)
	case o.Key == "":
		return orEvent(holder)
	}
	return orEvent(holder) + ".*"
}

// DocumentPath returns the names that the path of an each has ahead of those of the outline.
func (s *Survey) DocumentPath() []string { return s.documentPath() }

// Events returns the first events of an example, as [Survey.Like] finds them for an input,
// and whether their format tells 1 from "1". A database table has none.
func (e *Example) Events(input *Survey) (events []value.Value, typed bool) {
	if e.isDatabaseTable() || input.root.count() == 0 {
		return nil, false
	}
	best := input.bestReading(e)
	for _, other := range e.headless {
		if rival := input.bestReading(other); rival.score > best.score && rival.explainsFirstRow() {
			best = rival
		}
	}
	m := matcher{walker: walker{Arena: new(value.Arena), xml: best.example.format.HasElements}, example: best.example}
	return m.eventsAt(best.layout.events).rows, !best.example.format.OnlyText
}
