package draft

import (
	"context"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// reading is one way to take the input and the example as events, and to pair those.
type reading struct {
	match
	example  *Example
	events   route     // in the input
	grouping *grouping // of those; nil if there is none
	layout   layout
	rows     []int // for each event of the example, the input's event or group
	total    int   // of the example's events
	byName   bool
	totals   totals
}

// coversExample reports whether every event of the example has been paired.
func (r reading) coversExample() bool {
	return len(r.rows) == r.total && r.total < mostPairs && !r.example.sample.Partial
}

// explainsFirstRow reports whether the example's first event is the input's, and some values were found.
func (r reading) explainsFirstRow() bool { return r.hits > 0 && !r.byName && r.rows[0] == 0 }

// leavesSomethingOpen reports whether a part of the example is in doubt, or only copied.
func (r reading) leavesSomethingOpen() bool {
	return r.byName || r.layout.envelope || countDoubts(nil, r.Entry) > 0
}

// Like drafts the mapping that gives output like an example. output overrides what the example shows.
func (s *Survey) Like(ctx context.Context, example *Example, output mapping.Settings) (Draft, error) {
	if s.root.count() == 0 {
		return Draft{}, s.noEvents()
	}
	r := s.bestReading(example)
	for _, other := range example.headless {
		if rival := s.bestReading(other); rival.score > r.score && rival.explainsFirstRow() {
			r = rival
		}
	}
	if example.isDatabaseTable() {
		example.leaveOutUnmatched(r.match)
	}
	settings := slices.Concat(r.layout.settings, output)
	d := s.newDocument(r.events, r.Entry, settings)
	if r.grouping != nil {
		d.group.Value = native.String(r.grouping.keys[0].expression())
	}
	if r.readsGrandparent() {
		d.streams = false
	}
	if r.layout.envelope {
		d.output.Above = []string{"The text before and after the events is copied from the example."}
	}
	r.totals.doubtConstants(r.match)
	r.totals.doubtSurroundings(d.output, settings)
	d.sayf("Drafted from %s, to give output like %s.", s.origin(s.root.at(r.events).count()), example.name)
	switch {
	case len(r.rows) == 0:
		d.sayf("Fields are matched by name.")
	case r.byName:
		d.sayf("The example has other values than the input, so fields are matched by name.")
	case example.isDatabaseTable():
		d.sayf("Fields are matched by the values in %s, and then by name.", message.Counted(len(r.rows), "row"))
	default:
		if err := s.compare(ctx, d, r); err != nil {
			return Draft{}, err
		}
	}
	if r.grouping != nil { // after the comparison, which any of the keys would pass
		r.grouping.doubtKey(d.group)
	}
	return s.tryOut(ctx, d)
}

// bestReading tries each reading, and returns the first of those that explain the most.
func (s *Survey) bestReading(example *Example) reading {
	arena := new(value.Arena)
	input := walker{Arena: arena, xml: s.format.HasElements}
	documents := newScope(input, input.events(s))
	m := matcher{
		walker:  walker{Arena: arena, xml: example.format.HasElements},
		changer: newChanger(arena, s.notation, s.sample.Partial),
		example: example,
	}
	var best reading
	choices := s.eventChoices()
	for _, events := range choices {
		for _, r := range m.readings(documents.enterAll(events), events) {
			if best.Entry == nil || r.score > best.score {
				best = r
			}
		}
	}
	if example.isDatabaseTable() { // which gives no constants, and nests no rows
		return best
	}
	if best.leavesSomethingOpen() {
		if grouped := m.readGroups(documents.enterAll(choices[0]), choices[0]); grouped.score > best.score {
			best = grouped
		}
	}
	best.totals = m.totalsAt(best.layout.events)
	return best
}

// readings returns those of the input's events at the end of a route, which are the rows of a scope.
func (m *matcher) readings(from *scope, events route) []reading {
	var all []reading
	for _, layout := range m.example.layouts {
		want, pairings := m.pair(from, m.eventsAt(layout.events))
		for _, rows := range pairings {
			r := m.read(from, want, rows)
			r.events = events
			r.layout = layout
			all = append(all, r)
		}
	}
	return all
}

// eventChoices returns what could be the input's events, the likeliest first. A nil route is the documents.
func (s *Survey) eventChoices() []route {
	const mostLists = 8
	lists := s.lists()
	likeliest := []route{s.chooseEvents(lists), nil}
	var choices []route
	for _, r := range append(likeliest, lists[:min(len(lists), mostLists)]...) {
		isRepeat := slices.ContainsFunc(choices, func(earlier route) bool { return slices.Equal(earlier, r) })
		if !isRepeat && (r == nil || r.isTelemetry() || s.inEveryDocument(r)) {
			choices = append(choices, r)
		}
	}
	return choices
}

// read matches the example's events with the given rows of the input. It works on a copy of the matcher.
func (m matcher) read(from *scope, want series, rows []int) reading {
	r := reading{example: m.example, rows: rows, total: len(want.rows)}
	m.surplus = len(rows) < len(want.rows)
	want.rows = want.rows[:len(rows)]
	from = from.pick(rows)
	r.match = m.value(from, want, nil)
	if r.misses > r.hits {
		m.byName = true
		r.byName = true
		r.match = m.value(from, want, nil)
	}
	return r
}
