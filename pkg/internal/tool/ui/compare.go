package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
)

// Difference is a way in which the output is not yet like the example.
type Difference struct {
	// Field is a field of the result, or an option.
	Field  string `json:"field"`
	Target string `json:"target,omitempty"`
	// Want and Got are empty where there is nothing.
	Want string `json:"want"`
	Got  string `json:"got"`
	Note string `json:"note,omitempty"`
}

// differences compares the output with the example: its fields, their values, and its layout.
func (s *Session) differences(ctx context.Context, from *sample.Sample) []Difference {
	w, _ := s.wanted(ctx)
	if w == nil {
		return nil
	}
	all := []Difference{}
	for _, t := range s.picture.Missing() {
		all = append(all, Difference{Field: t.Label(), Target: t.ID, Note: "is not in the mapping yet"})
	}
	if s.picture.Passes && len(all) > 0 {
		return all // the values are only those of the input so far
	}
	all = append(all, s.valueDifferences(ctx, from, w)...)
	return append(all, s.optionDifferences(w)...)
}

func (s *Session) optionDifferences(w *wanted) []Difference {
	program := s.loaded.program
	declared := slices.Concat(formatOf(program).WriteOptions, formats.All().CommonOutputOptions())
	own := program.OutputOptions().WithDefaults(declared)
	var all []Difference
	for _, option := range w.value("output").Members {
		got := own.Text(option.Key)
		if option.Key == "format" {
			got = program.OutputFormat()
		}
		if got != option.Value.Text {
			all = append(all, Difference{Field: "output." + option.Key, Want: option.Value.Text, Got: got})
		}
	}
	return all
}

// leaf is a scalar of an event.
type leaf struct {
	keys  []string // without those of lists
	path  string
	shown string
	text  string // what counts in comparing
}

// pairing is an event of the example, with the event of the output that is most like it.
type pairing struct {
	want, got []leaf
	texts     map[string]string // of want, by path
	alike     int
}

func (p *pairing) offer(got []leaf, isInTurn bool) {
	alike := 0
	for _, l := range got {
		if text, ok := p.texts[l.path]; ok && text == l.text {
			alike++
		}
	}
	if p.got == nil || alike > p.alike || alike == p.alike && isInTurn {
		p.got = got
		p.alike = alike
	}
}

func (p *pairing) isPerfect() bool { return p.got != nil && p.alike == len(p.texts) }

// pair finds an event of the output for each of the example's first, which need not be the first of the input.
func (s *Session) pair(ctx context.Context, from *sample.Sample, w *wanted) []*pairing {
	const mostPairs, mostLeaves = 20, 50_000
	f := flattener{isTyped: w.isTyped}
	var pairs []*pairing
	for _, event := range w.events[:min(len(w.events), mostPairs)] {
		want := f.leaves(event)
		pairs = append(pairs, &pairing{want: want, texts: textsOf(want)})
	}
	number, leaves := 0, 0
	_ = s.visit(ctx, from, s.drawn.Model.Steps, func(event value.Value) bool { // the preview has shown any error
		got := f.leaves(event.Clone())
		for i, p := range pairs {
			p.offer(got, i == number)
		}
		number++
		leaves += len(got)
		return leaves < mostLeaves && slices.ContainsFunc(pairs, func(p *pairing) bool { return !p.isPerfect() })
	})
	return pairs
}

func textsOf(leaves []leaf) map[string]string {
	texts := make(map[string]string, len(leaves))
	for _, l := range leaves {
		texts[l.path] = l.text
	}
	return texts
}

// valueDifferences returns the first difference in each field.
func (s *Session) valueDifferences(ctx context.Context, from *sample.Sample, w *wanted) []Difference {
	if len(w.events) == 0 {
		return nil
	}
	if s.drawn.Model.Steps[s.step].HasTemplate() {
		return s.textDifferences(ctx, from)
	}
	var all []Difference
	seen := map[string]bool{}
	for i, p := range s.pair(ctx, from, w) {
		for _, d := range p.differences() {
			target := s.picture.TargetOf(d.keys)
			if field := strings.Join(d.keys, "."); !seen[field] && !target.IsWanted {
				seen[field] = true
				d.Target = target.ID
				d.Note = cmp.Or(d.Note, fmt.Sprintf("in event %d of the example", i+1))
				all = append(all, d.Difference)
			}
		}
	}
	return all
}

type keyedDifference struct {
	Difference
	keys []string
}

func (p *pairing) differences() []keyedDifference {
	got := map[string]leaf{}
	for _, l := range p.got {
		got[l.path] = l
	}
	var all []keyedDifference
	for _, want := range p.want {
		own, has := got[want.path]
		if own.text != want.text {
			if !has {
				own.keys = want.keys
			}
			all = append(all, keyedDifference{Difference{Field: want.path, Want: want.shown, Got: own.shown}, own.keys})
		}
	}
	var ownOrder []string
	for _, l := range p.got {
		if _, isWanted := p.texts[l.path]; isWanted {
			ownOrder = append(ownOrder, l.path)
		} else {
			extra := Difference{Field: l.path, Got: l.shown, Note: "is not in the example"}
			all = append(all, keyedDifference{extra, l.keys})
		}
	}
	if all == nil && len(ownOrder) == len(p.want) {
		return p.misplaced(ownOrder)
	}
	return all
}

// misplaced returns the first field of the output that the example has further on.
func (p *pairing) misplaced(order []string) []keyedDifference {
	for i, want := range p.want {
		if order[i] != want.path {
			note := "comes before " + order[i] + " in the example"
			return []keyedDifference{{Difference{Field: want.path, Note: note}, want.keys}}
		}
	}
	return nil
}

// textDifferences returns the first line of the example that a template does not write, white space aside.
func (s *Session) textDifferences(ctx context.Context, from *sample.Sample) []Difference {
	example, err := s.example.sample(ctx, nil)
	if err != nil {
		return nil
	}
	out := limitedText{limit: sampleSize}
	_, _ = from.Run(ctx, s.loaded.program, &out) // the preview has shown any error
	withoutSpace := func(text string) string { return strings.Join(strings.Fields(text), "") }
	written := withoutSpace(out.decoded(s.loaded.program))
	for i, line := range strings.Split(example.Top(longestOutput).Text(), "\n") {
		_, rest, found := strings.Cut(written, withoutSpace(line))
		if !found {
			place := "line " + strconv.Itoa(i+1)
			return []Difference{{Field: place, Want: strings.TrimSpace(line), Note: "is not written"}}
		}
		written = rest
	}
	return nil
}

// flattener lists the scalars of events, under paths that do not depend on the format: a.b may be a
// column, the first item of a list may be a lone XML element, and an element may be just its text.
type flattener struct {
	arena   value.Arena
	isTyped bool
}

func (f *flattener) leaves(event value.Value) []leaf {
	f.arena.Reset()
	return f.appendLeaves([]leaf{}, event, nil, "")
}

func (f *flattener) appendLeaves(all []leaf, v value.Value, keys []string, path string) []leaf {
	switch v.Kind() {
	case value.List:
		for i, item := range f.arena.Members(v) {
			inner := path
			if i > 0 {
				inner += "[" + strconv.Itoa(i) + "]"
			}
			all = f.appendLeaves(all, item.Value, keys, inner)
		}
	case value.Object:
		for _, m := range f.arena.Members(v) {
			key := strings.Clone(m.Key)
			inner := strings.TrimPrefix(path+"."+key, ".")
			if key == value.TextKey {
				inner = path
			}
			all = f.appendLeaves(all, m.Value, append(slices.Clip(keys), key), inner)
		}
	default:
		l := leaf{keys: keys, path: path, shown: string(f.arena.AppendJSON(nil, v))}
		l.text = l.shown
		if !f.isTyped {
			l.text = strings.Clone(f.arena.Text(v))
		}
		all = append(all, l)
	}
	return all
}
