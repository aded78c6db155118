package draft

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// reading is one way to take the input and the example as events, and to pair those.
type reading struct {
	match
	events route // in the input
	layout layout
	rows   []int // for each event of the example, the input's
	total  int   // of the example's events
	byName bool
}

// mostPairs is how many events of an example are compared with the input.
const mostPairs = 200

// Like drafts the mapping that gives output like an example. output overrides what the example shows.
func (s *Survey) Like(ctx context.Context, example *Example, output mapping.Settings) (Draft, error) {
	if s.root.count() == 0 {
		return Draft{}, s.noEvents()
	}
	r := s.bestReading(example)
	for _, other := range example.headless {
		if rival := s.bestReading(other); rival.score > r.score && rival.hits > 0 && !rival.byName && rival.rows[0] == 0 {
			r, example = rival, other
		}
	}
	if r.key = "map"; example.columns != nil {
		example.leaveOutUnmatched(r.entry)
	}
	d := s.newDocument(r.events, r.entry, append(slices.Clip(r.layout.settings), output...))
	if r.layout.envelope {
		d.output.above = []string{"The text before and after the events is copied from the example."}
	}
	event := s.root
	if r.events != nil {
		event = r.events.last().element()
	}
	d.head = []string{fmt.Sprintf("Drafted from %s, to give output like %s.", s.origin(event.count()), example.name)}
	switch {
	case len(r.rows) == 0:
		d.head = append(d.head, "Fields are matched by name.")
	case r.byName:
		d.head = append(d.head, "The example has other values than the input, so fields are matched by name.")
	case example.columns != nil:
		d.head = append(d.head, fmt.Sprintf("Fields are matched by the values in %s, and then by name.", message.Counted(len(r.rows), "row")))
	default:
		if err := s.compare(ctx, d, r, example, event.count()); err != nil {
			return Draft{}, err
		}
	}
	return s.tryOut(ctx, d)
}

// bestReading tries each reading, and returns the first of those that explain the most.
func (s *Survey) bestReading(example *Example) reading {
	const mostLists = 8
	arena := new(value.Arena)
	lists := s.lists()
	choices := append([]route{s.chooseEvents(lists), nil}, lists[:min(len(lists), mostLists)]...)
	input := walker{arena, s.format == "xml"}
	documents := newScope(input, input.events(s))
	base := matcher{walker: walker{arena, example.format == "xml"}, changer: newChanger(arena, s.notation, s.sample.Partial), example: example}

	var best reading
	for i, events := range choices {
		if slices.ContainsFunc(choices[:i], func(earlier route) bool { return slices.Equal(earlier, events) }) || events != nil && !s.inEveryDocument(events) {
			continue
		}
		from := documents.enterAll(events)
		for _, layout := range example.layouts {
			want := base.eventsAt(layout.events)
			var pairings [][]int
			if example.columns == nil {
				pairings = base.pairings(from, want)
			} else {
				related, rows := base.relatedRows(from, want)
				want, pairings = related, [][]int{rows}
			}
			for _, rows := range pairings {
				r := base.read(from, want, rows)
				if r.events, r.layout = events, layout; best.entry == nil || r.score > best.score {
					best = r
				}
			}
		}
	}
	return best
}

// eventsAt returns the example's events, which are at the end of a route.
func (m *matcher) eventsAt(r route) series {
	at := m.events(m.example.Survey)
	for _, f := range r {
		at, _ = m.flatten(m.member(at, f), takeAll)
	}
	at.rows = at.rows[:min(len(at.rows), mostPairs)]
	return at
}

// read matches the example's events with the given rows of the input.
func (m matcher) read(from *scope, want series, rows []int) reading {
	r := reading{rows: rows, total: len(want.rows)}
	m.surplus, want.rows, from = len(rows) < len(want.rows), want.rows[:len(rows)], from.pick(rows)
	if r.match = m.value(from, want, nil); r.misses > r.hits {
		m.byName, r.byName = true, true
		r.match = m.value(from, want, nil)
	}
	return r
}

// pairings returns the rows of the input that the example's events may have been
// made from: the first ones, or else those that share the most values with them.
func (m *matcher) pairings(from *scope, want series) [][]int {
	inOrder := make([]int, min(len(want.rows), len(from.event.rows)))
	for i := range inOrder {
		inOrder[i] = i
	}
	var nearest []int
	for _, votes := range m.votes(from, want.pick(inOrder)) {
		for _, taken := range nearest {
			votes[taken] = -1
		}
		nearest = append(nearest, slices.Index(votes, slices.Max(votes)))
	}
	if slices.Equal(nearest, inOrder) {
		return [][]int{inOrder}
	}
	return [][]int{inOrder, nearest}
}

// votes says, for each event of the example, how much it shares with each row of the input.
func (m *matcher) votes(from *scope, want series) (ballots [][]float64) {
	if len(from.event.rows) == 0 {
		return nil
	}
	rowsWith := map[string][]int{}
	for _, s := range from.sources {
		for row, v := range s.rows {
			if v.Kind() <= value.String && s.change == unchanged && !isBlank(v) {
				rowsWith[m.Text(v)] = append(rowsWith[m.Text(v)], row)
			}
		}
	}
	for _, event := range want.rows {
		votes := make([]float64, len(from.event.rows))
		m.eachWord(event, func(text string) {
			for _, row := range rowsWith[text] {
				votes[row] += 1 / float64(len(rowsWith[text])) // a rare value says more
			}
		})
		ballots = append(ballots, votes)
	}
	return ballots
}

// compare runs a document on the events that the example was made from, and says in its head how near it comes.
func (s *Survey) compare(ctx context.Context, d *document, r reading, example *Example, events int) error {
	switch last := slices.Max(r.rows); {
	case !slices.IsSorted(r.rows):
		d.head = append(d.head, todo+"the example has its events in another order; a mapping keeps that of the input.")
		return nil
	case last >= len(r.rows) && len(r.rows) > 1:
		d.head = append(d.head, fmt.Sprintf(todo+"the example has only %d of the first %s; add a where if the others are not wanted.", len(r.rows), message.Counted(last+1, "event")))
	}
	if len(r.rows) < r.total || r.total == mostPairs || example.sample.Partial || d.draft().Doubts > 0 {
		return nil
	}
	var indexes []string
	for _, row := range r.rows {
		indexes = append(indexes, strconv.Itoa(row))
	}
	var out bytes.Buffer
	if _, err := s.run(ctx, d, "$index in ["+strings.Join(indexes, ",")+"]", &out); err != nil {
		return err
	}
	got, want := strings.TrimRight(out.String(), "\r\n"), strings.TrimRight(example.sample.Text(), "\r\n")
	claim := "It gives the example"
	if len(r.rows) < events || s.sample.Partial {
		claim = "On the same events, it gives the example"
	}
	switch _, encoded := r.layout.settings.Get("encoding"); {
	case encoded:
	case got == want:
		d.head = append(d.head, claim+" exactly.")
	case strings.Join(strings.Fields(got), "") == strings.Join(strings.Fields(want), ""):
		d.head = append(d.head, claim+", apart from white space.")
	default:
		d.head = append(d.head, todo+difference(got, want))
	}
	return nil
}

// difference describes the first place at which two texts differ by more than white space.
func difference(got, want string) string {
	line := 1
	for {
		got = strings.TrimLeft(got, " \t\r\n")
		rest := strings.TrimLeft(want, " \t\r\n")
		line, want = line+format.CountLines(want[:len(want)-len(rest)]), rest
		size := len(string([]rune(want[:min(len(want), 4)] + " ")[0]))
		if len(want) < size || !strings.HasPrefix(got, want[:size]) {
			break
		}
		got, want = got[size:], want[size:]
	}
	got, _, _ = strings.Cut(got, "\n")
	want, _, _ = strings.Cut(want, "\n")
	return fmt.Sprintf("where line %d of the example goes on with %s, this writes %s.", line, message.Quote(want), message.Quote(got))
}
