package picture

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Probe returns a map that computes every target which has not failed, under its number.
// What that gives for an event is for [Picture.ShowResult], and why it rejects one for [Picture.ShowFailure].
func (p *Picture) Probe() *mapping.Node {
	return &mapping.Node{Kind: mapping.Object, Fields: probesOf(p.Target)}
}

func probesOf(targets ...*Target) []mapping.Field {
	var fields []mapping.Field
	for _, t := range targets {
		if t.IsWanted || t.Failure != "" {
			continue
		}
		probe := t.node
		if !t.isProbedWhole() {
			probe = &mapping.Node{Kind: mapping.Object, Fields: probesOf(t.Members...)}
			if t.node != nil {
				probe.Each = t.node.Each
				probe.If = t.node.If
			}
		}
		fields = append(fields, mapping.Field{Key: strconv.Itoa(t.index), Value: probe})
	}
	return fields
}

func (t *Target) isProbedWhole() bool {
	return t.node != nil && t.node.Kind == mapping.Computed || t.Kind == ValueKind
}

// ShowResult gives each target its value. Inside a list, that is the one in the first item.
func (p *Picture) ShowResult(probed value.Value) { p.Target.show(new(value.Arena), probed) }

func (t *Target) show(a *value.Arena, holder value.Value) {
	v := a.Get(holder, strconv.Itoa(t.index))
	switch {
	case t.IsWanted || t.Failure != "":
		return
	case v.Kind() == value.Missing:
		t.Value = "left out"
		return
	case t.isProbedWhole():
		t.Value = describe(a, v)
		return
	case t.Kind == EachKind:
		t.Value = describe(a, v)
		items := a.Members(v)
		if len(items) == 0 {
			return
		}
		v = items[0].Value
	}
	for _, m := range t.Members {
		m.show(a, v)
	}
}

// ShowFailure marks the target that a message about the probe names, and reports whether there is one.
func (p *Picture) ShowFailure(reason string) bool {
	const holders, place = `(?:\d+(?:\[\*\])?\.)*`, `(?: \([^()]*:\d+\))?`
	found := regexp.MustCompile(`(?s)^` + holders + `(\d+): (.*?)` + place + `$`).FindStringSubmatch(reason)
	if found == nil {
		return false
	}
	index, err := strconv.Atoi(found[1])
	if err != nil || index >= len(p.rows) || p.rows[index].Failure != "" {
		return false
	}
	p.rows[index].Failure = found[2]
	return true
}

// ShowEvent gives the sources in the event their values, which in a list are those of the first item.
func (p *Picture) ShowEvent(event value.Value) {
	if p.event == nil {
		return
	}
	a := new(value.Arena)
	if len(p.event.Members) == 0 {
		p.event.show(a, event)
	}
	p.event.showMembers(a, event)
}

func (s *Source) show(a *value.Arena, v value.Value) {
	s.InEvent = true
	if v.Kind() != value.Missing && (v.Kind() != value.Object || len(s.Members) == 0) {
		s.Value = describe(a, v)
	}
	if v.Kind() == value.List {
		v = firstOf(a, v)
	}
	s.showMembers(a, v)
}

func (s *Source) showMembers(a *value.Arena, object value.Value) {
	for _, m := range s.Members {
		switch key := m.outline.Key; {
		case m.isGroup:
		case key == "" || key == value.TextKey && object.Kind() != value.Object:
			m.show(a, object)
		case key == "*":
			m.show(a, firstOf(a, object))
		default:
			m.show(a, a.Get(object, key))
		}
	}
}

func firstOf(a *value.Arena, v value.Value) value.Value {
	if members := a.Members(v); len(members) > 0 {
		return members[0].Value
	}
	return value.Value{}
}

// describe returns a value as short JSON, or for a list of objects their number.
func describe(a *value.Arena, v value.Value) string {
	const longest = 300
	if v.Kind() == value.List && firstOf(a, v).Kind() == value.Object {
		return message.Counted(len(a.Members(v)), "item")
	}
	text := string(a.AppendJSON(nil, v))
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest-utf8.UTFMax], "") + "…"
}

// KeepValues takes the values from an earlier picture, which may be nil, for a mapping that cannot be run.
func (p *Picture) KeepValues(earlier *Picture) {
	if earlier == nil {
		return
	}
	for id, t := range p.targets {
		if old := earlier.targets[id]; old != nil {
			t.Value = old.Value
		}
	}
	for id, s := range p.sources {
		if old := earlier.sources[id]; old != nil {
			s.Value = old.Value
			s.InEvent = old.InEvent
		}
	}
}
