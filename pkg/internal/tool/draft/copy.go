package draft

import (
	"context"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Copy drafts the mapping that copies every field.
func (s *Survey) Copy(ctx context.Context, output mapping.Settings) (Draft, error) {
	if s.root.count() == 0 {
		return Draft{}, s.noEvents()
	}
	lists := s.lists()
	chosen := s.chooseEvents(lists)
	events := s
	event := s.root.at(chosen)
	if s.beyond != nil && chosen != nil { // now that the events are known, they can be streamed
		events = &Survey{sample: s.beyond, options: s.options}
		events.options.Each = &mapping.Expr{Text: s.eachPath(chosen)}
		if err := events.read(ctx); err != nil {
			return Draft{}, err
		}
		event = events.root
	}
	body := events.copyOf(event, "", event.count(), 0)
	if chosen != nil && body.Members != nil {
		body.Members = append(body.Members, s.outerFields(chosen)...)
	}
	d := s.newDocument(chosen, body, output)
	d.each.Above = s.describeLists(chosen, lists)
	d.sayf("Drafted from %s.", events.origin(event.count()))
	if events.sample.Partial {
		d.doubtf("the rest was not read. A field that only comes later is left out, " +
			"and no text is converted, since a later value might not fit.")
	}
	return events.tryOut(ctx, d)
}

// copyOf returns the entry that copies a field, which there were chances to have.
func (s *Survey) copyOf(f *field, path string, chances, depth int) *native.Entry {
	e := &native.Entry{Key: f.name}
	optional := f.count() < chances
	if optional && f.key != value.TextKey {
		e.Notef("in %d of %d", f.count(), chances)
	}
	// To spell out what is sometimes absent would turn it into nulls or an empty
	// list. XML has no other way to keep the attributes of an element.
	spellOut := (f.count() == chances || s.format.HasElements) && depth < mostLevels
	switch {
	case f.values != nil:
		e.Value = native.Placeholder(orEvent(path))
		e.Notef("copied whole: its keys are data")
	case spellOut && f.isSpeltOut():
		e.Members = s.copyMembers(f, path, depth)
	case spellOut && f.areLists() && f.hasItems() && f.items.isSpeltOut():
		s.copyItems(e, f, path, depth)
	default:
		s.copyWhole(e, f, path, optional)
	}
	return e
}

func (s *Survey) copyMembers(f *field, path string, depth int) []*native.Entry {
	var entries []*native.Entry
	for _, m := range f.members {
		entries = append(entries, s.copyOf(m, m.below(path), f.count(), depth+1))
	}
	return entries
}

// copyItems has an entry copy a list of objects, member by member.
func (s *Survey) copyItems(e *native.Entry, list *field, path string, depth int) {
	e.Members = []*native.Entry{eachEntry(orEvent(path))}
	e.Members = append(e.Members, s.copyMembers(list.items, "", depth)...)
	if list.items.isPair() {
		key := syntax.Literal(list.items.members[0].name)
		val := syntax.Literal(list.items.members[1].name)
		e.Notef("as one object: pivot(%s, %s, %s)", s.whole(list, path), key, val)
	}
}

// copyWhole has an entry copy a field with one placeholder.
func (s *Survey) copyWhole(e *native.Entry, f *field, path string, optional bool) {
	expression := s.whole(f, path)
	if optional && s.isTable() {
		expression = "coalesce(" + path + ", null)"
	}
	s.copyConverted(e, f, expression)
	if types := f.typeNames(); len(types) > 1 {
		e.Notef("%s", strings.Join(types, " or "))
	} else if f.members != nil || f.isRecords() {
		e.Notef("copied whole")
	}
}

// whole returns the expression for all of a field.
func (s *Survey) whole(f *field, path string) string {
	switch {
	case s.format.HasElements && f.hasItems():
		return path + "[*]"
	case s.format.HasElements && path == "" && f.scalars() > 0:
		return value.TextKey
	}
	return orEvent(path)
}

// copyConverted gives an entry the expression for a field, in the type of its text if that changes no value.
func (s *Survey) copyConverted(e *native.Entry, f *field, expression string) {
	switch fits := f.textType(); {
	case !s.format.OnlyText:
	case f.hasDecimalCommas():
		e.Notef(`a number, given decimal: "," under input`)
	case fits == value.AnyType:
	case s.sample.Partial:
		e.Notef("%s so far", fits)
	default:
		expression += pipe + exactConversion(fits)
		if f.emptyTexts > 0 {
			e.Notef("null where empty")
		}
	}
	e.Value = native.Placeholder(expression)
}

// exactConversion returns the function that gives text a type, and rejects a later value that it would change.
func exactConversion(t value.Type) string {
	switch t {
	case value.IntType:
		return "exactInt"
	case value.NumberType:
		return "exactNumber"
	}
	return t.String()
}

// outerFields returns the scalars around the events, as lines that are ready to be switched on.
func (s *Survey) outerFields(events route) []*native.Entry {
	if events.isTelemetry() {
		return telemetryGroups()
	}
	const most = 12
	isList := func(f *field) bool { return f.hasItems() || f == events.last() }
	var entries []*native.Entry
	taken := map[string]bool{}
	for _, r := range s.root.routes(func(_, m *field) bool { return m.scalars() > 0 }) {
		if slices.ContainsFunc(r, isList) || len(entries) == most {
			continue
		}
		f := r.last()
		e := &native.Entry{Key: f.name, Off: true}
		if taken[f.name] || s.root.at(events).byKey[f.key] != nil {
			flatName := strings.Join(r.names(), "_")
			e.Key = "root_" + strings.ReplaceAll(flatName, "@", "")
		}
		taken[e.Key] = true
		s.copyConverted(e, f, r.below("$root"))
		entries = append(entries, e)
	}
	if len(entries) > 0 {
		entries[0].Above = []string{"Outside the events:"}
	}
	return entries
}

// describeLists returns the comments that name the lists that were not chosen for the events.
func (s *Survey) describeLists(chosen route, lists []route) []string {
	const most = 6
	var lines []string
	for _, r := range lists {
		if slices.Equal(r, chosen) || !r.last().hasItems() || len(lines) == most {
			continue
		}
		line := "  " + s.eachPath(r)
		if !s.sample.Partial {
			line += " (" + message.Counted(r.last().items.count(), "item") + ")"
		}
		lines = append(lines, line)
	}
	if lines == nil {
		return nil
	}
	purpose := "For the items of another list"
	if chosen == nil {
		purpose = "For an event from each item of a list"
	}
	return slices.Insert(lines, 0, purpose+", draft again with --each and its path:")
}
