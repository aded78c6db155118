package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
	"github.com/evmap/evmap/pkg/mapping"
)

// newPlan takes mappings with a line of dashes between them, for a reader that can follow any pattern.
func newPlan(t *testing.T, chain string) (*plan.Plan, error) {
	t.Helper()
	var mappings []*mapping.Mapping
	for yaml := range strings.SplitSeq(chain, "\n---\n") {
		m, err := native.Parse(&mapping.Source{Name: "m.yaml", Text: yaml}, ".")
		if err != nil {
			t.Fatal(err)
		}
		mappings = append(mappings, m)
	}
	streams := func(path.Pattern) bool { return true }
	return plan.New(mappings, plan.Input{Streams: streams, TemplateFormat: formats.All().OfTemplate})
}

func mustPlan(t *testing.T, chain string) *plan.Plan {
	t.Helper()
	p, err := newPlan(t, chain)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// words returns those of the names that are true, in the order given.
func words(names string, truths ...bool) string {
	var kept []string
	for i, name := range strings.Fields(names) {
		if truths[i] {
			kept = append(kept, name)
		}
	}
	return strings.Join(kept, " ")
}

func dotted(set *path.Set) string {
	if set == nil {
		return ""
	}
	var paths []string
	for _, node := range set.Paths {
		paths = append(paths, node.Dotted())
	}
	return strings.Join(paths, " ")
}

func TestAReaderIsAskedForNoMoreThanIsUsed(t *testing.T) {
	type demand struct{ Fields, Each, Root, Parent, Flags string }
	cases := map[string]demand{
		"{}":                                     {Flags: "whole"},
		"where: a > 1\nmap: '{{ b.c }}'":         {Fields: "a b.c"},
		"map: '{{ a }}'\n---\nmap: '{{ b }}'":    {Fields: "a"},
		"set: {a: 1}\nmap: '{{ b }}'":            {Flags: "whole"},
		"each: l\nmap: '{{ a + $root.n }}'":      {Fields: "a", Each: "l", Root: "n"},
		"each: o.l\nmap: '{{ $parent.k }}'":      {Each: "o.l", Parent: "k"},
		"each: split(a, ',')\nmap: '{{ b }}'":    {Flags: "whole documents"},
		"each: l\nkeep-empty: true\nmap: {a: 1}": {Each: "l", Flags: "keep-empty"},
	}
	for chain, want := range cases {
		d := mustPlan(t, chain).Demand
		flags := words("whole documents keep-empty", d.Whole, d.Documents, d.KeepEmpty)
		got := demand{dotted(d.Fields), d.Each.String(), dotted(d.Root), dotted(d.Parent), flags}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q: %s", chain, diff)
		}
	}
}

func TestAWriterIsToldWhatWasDoneToEvents(t *testing.T) {
	cases := map[string]string{
		"{}":                             "passes-on untouched",
		"where: a > 1\n---\nwhere: b":    "passes-on untouched",
		"drop: a":                        "passes-on",
		"each: l":                        "passes-on split",
		"{}\n---\neach: l":               "passes-on split",
		"map: {a: 1}\n---\nwhere: a > 0": "",
		"template: x":                    "",
	}
	for chain, want := range cases {
		l := mustPlan(t, chain).Layout
		if got := words("passes-on split untouched", l.PassesOn, l.Split, l.Untouched); got != want {
			t.Errorf("%q: got %q, want %q", chain, got, want)
		}
	}
}

func TestOnlyPlainCopiesTakeTheTypeOfAColumn(t *testing.T) {
	const fields = "map: {copy: '{{ a }}', in: {deep: '{{ a }}'}, part: '{{ a.b }}', text: '{{ a }}!'}"
	cases := map[string]string{
		fields:                    "copy deep",
		"where: a > 0\n" + fields: "copy deep",
		"set: {b: 1}\n" + fields:  "copy deep",
		"mask: b\n" + fields:      "copy deep",
		"mask: A\n" + fields:      "",
		"drop: a\n" + fields:      "",
		"each: l\nmap: {up: '{{ $parent.a }}', top: '{{ $root.a }}', item: '{{ p }}'}":            "up top item",
		"each: l[p > 1]\nmap: {item: '{{ p }}', no: '{{ $parent.$parent.a }}'}":                   "item",
		"group: b\nmap: {first: '{{ a }}', last: '{{ $group[-1].a }}', all: '{{ $group[*].a }}'}": "first last",
		"steps: [{id: row}, {each: l, map: {kept: '{{ $row.a }}'}}]":                              "kept",
		"map: {b: '{{ a }}'}\n---\nmap: {b: '{{ b }}', a: '{{ a }}'}":                             "b",
		"set: {l.p: x}\nmap: {p: '{{ l[0].p }}'}":                                                 "",
		"set: {l.q: x}\nmap: {p: '{{ l[0].p }}'}":                                                 "p",
		"each: l\n" + fields:                              "",
		"set: {a: 1}\n" + fields:                          "",
		"map: {a: 1}\n---\n" + fields:                     "",
		"steps: [" + "{" + fields + "}, {where: 'true'}]": "copy deep",
	}
	item := format.Column{Type: value.ObjectType}
	item.Fields = []format.Column{{Name: "p", Type: value.NumberType, Precision: 5, Scale: 2}}
	columns := []format.Column{
		{Name: "a", Type: value.NumberType, Precision: 5, Scale: 2},
		{Name: "l", Type: value.ListType, Item: &item},
	}
	for chain, want := range cases {
		var typed []string
		for _, leaf := range mustPlan(t, chain).Layout.WithColumns(columns).Shape.Leaves() {
			if leaf.Shape.Column != nil && leaf.Shape.Column.Precision == 5 && leaf.Shape.Type == value.NumberType {
				typed = append(typed, leaf.Shape.Key)
			}
		}
		if got := strings.Join(typed, " "); got != want {
			t.Errorf("%q: got %q, want %q", chain, got, want)
		}
	}
}

func TestWhatItTakesToNumberEvents(t *testing.T) {
	const index = "map: '{{ $index }}'"
	cases := []struct {
		chain     string
		numbering plan.Numbering
		splits    int
	}{
		{"map: {$each: l, i: '{{ $index }}'}", plan.Unnumbered, 0},
		{index, plan.Countable, 0},
		{"each: l[a > 1]\n" + index, plan.Countable, 0},
		{"each: l[$index < 3]", plan.Uncountable, 0},
		{"each: l[at > now()]\n" + index, plan.Uncountable, 0},
		{"{}\n---\n" + index, plan.Unnumbered, 1},
		{index + "\n---\n{}\n---\n" + index + "\n---\n" + index, plan.Countable, 2},
	}
	for _, c := range cases {
		if p := mustPlan(t, c.chain); p.Numbering != c.numbering || len(p.Ordered) != c.splits {
			t.Errorf("%q has numbering %d and %d splits", c.chain, p.Numbering, len(p.Ordered))
		}
	}
}

func TestFaultsOfAWholeChainComeTogether(t *testing.T) {
	_, err := newPlan(t, "steps: [{id: a}, {id: a}]\n---\ntemplate: x\n---\nwhere: nosuch()")
	for _, want := range []string{`the id "a" is taken`, "only a JSON template", "nosuch"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("the faults lack %s:\n%v", want, err)
		}
	}
}

// recorder is an Output that notes what becomes of events, and keeps those that come to a step.
type recorder struct {
	arena, kept value.Arena
	notes       []string
	held        []plan.Event
}

func (r *recorder) Write(record *format.Record) error {
	r.notes = append(r.notes, strings.Clone(r.arena.Text(record.Holes[0])))
	return nil
}

func (r *recorder) Reject(error) { r.notes = append(r.notes, "rejected") }
func (r *recorder) Filter()      { r.notes = append(r.notes, "filtered") }

func (r *recorder) Collect(int, plan.Member) { r.notes = append(r.notes, "collected") }

func (r *recorder) Hold(_ int, event plan.Event) {
	event.Own(&r.kept)
	r.held = append(r.held, event)
}

func eventOf(a *value.Arena, p *plan.Plan, json string) *format.Event {
	a.Reset()
	event := &format.Event{Source: json, Value: value.FromJSON(json)}
	event.Slots = make([]value.Value, len(p.Demand.Fields.Paths))
	p.Demand.Fields.Root.Fill(a, event.Value, event.Slots)
	return event
}

func TestAPlanSplitsAtAnOrderedStep(t *testing.T) {
	p := mustPlan(t, "where: a > 1\nmap: {o: {s: '{{ s | upper }}!', l: ['{{ 6 / (a - 2) }}']}}\n"+
		"---\nmap: '{{ $index }} {{ $root.o }} {{ $file }}'")
	out := new(recorder)
	evaluator := p.NewEvaluator(&out.arena, out, nil)
	for _, json := range []string{`{"a":1}`, `{"a":3,"s":"x"}`, `{"a":2}`, `{"a":5,"s":"y"}`} {
		evaluator.Run(eventOf(&out.arena, p, json))
	}
	out.arena.Reset()
	for i := range out.held {
		out.held[i].Index = int64(10 + i)
		out.held[i].File = "f"
		evaluator.Resume(0, &out.held[i])
	}
	want := []string{"filtered", "rejected", `10 {"s":"X!","l":[6]} f`, `11 {"s":"Y!","l":[2]} f`}
	if diff := cmp.Diff(want, out.notes); diff != "" {
		t.Error(diff)
	}
}

func TestCountingAgreesWithRunning(t *testing.T) {
	for _, each := range []string{"", "each: l[*][$ > 1]\n", "each: l[0]\n", "each: l[6 / $ > 1][*]\n"} {
		p := mustPlan(t, each+"where: $index != 1\nmap: '{{ 1 / $index }}'")
		ran, counted := new(recorder), new(recorder)
		runner := p.NewEvaluator(&ran.arena, ran, nil)
		counter := p.NewEvaluator(&counted.arena, counted, nil)
		for _, json := range []string{`{"l":[1,2,3]}`, `{}`, `{"l":[2,0,4]}`, `[5,6]`} {
			runner.Run(eventOf(&ran.arena, p, json))
			counter.Count(eventOf(&counted.arena, p, json))
			if runner.Frame.Index != counter.Frame.Index || counted.notes != nil {
				t.Errorf("%q, after %s: ran to %d and counted to %d, with %q",
					each, json, runner.Frame.Index, counter.Frame.Index, counted.notes)
			}
		}
	}
}

func TestATemplateIsAStringToTheNextStep(t *testing.T) {
	p := mustPlan(t, "steps:\n- template: \"<{{ a }}>\\n\\n\"\n- map: '{{ $ }}|'")
	out := new(recorder)
	p.NewEvaluator(&out.arena, out, nil).Run(eventOf(&out.arena, p, `{"a":"\""}`))
	if diff := cmp.Diff([]string{"<\">\n|"}, out.notes); diff != "" {
		t.Error(diff)
	}
}
