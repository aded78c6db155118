package draft

import (
	"slices"
)

// mostPairs is how many events of an example are compared with the input.
const mostPairs = 200

// eventsAt returns the example's events, which are at the end of a route.
func (m *matcher) eventsAt(r route) series {
	at := m.allEventsAt(r)
	at.rows = at.rows[:min(len(at.rows), mostPairs)]
	return at
}

// allEventsAt is eventsAt with as many events as the survey has kept.
func (m *matcher) allEventsAt(r route) series {
	at := m.events(m.example.Survey)
	for _, f := range r {
		at, _ = m.flatten(m.member(at, f), takeAll)
	}
	return at
}

// pair returns the events of the example that count, and each list of the input's rows that they may be made from.
func (m *matcher) pair(from *scope, want series) (series, [][]int) {
	if m.example.isDatabaseTable() {
		related, rows := m.relatedRows(from, want)
		return related, [][]int{rows}
	}
	return want, m.pairings(from, want)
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

// relatedRows returns the rows of a table that seem to have been made from the
// input, and for each the event. Any others say nothing about the mapping.
func (m *matcher) relatedRows(from *scope, table series) (related series, events []int) {
	ballots := m.votes(from, table)
	most := 0.0
	for _, votes := range ballots {
		most = max(most, slices.Max(votes))
	}
	var rows []int
	for row, votes := range ballots {
		if top := slices.Max(votes); top > most/2 {
			rows = append(rows, row)
			events = append(events, slices.Index(votes, top))
		}
	}
	return table.pick(rows), events
}

// votes says, for each event of the example, how much it shares with each row of the input.
func (m *matcher) votes(from *scope, want series) (ballots [][]float64) {
	if len(from.event.rows) == 0 {
		return nil
	}
	rowsWith := map[string][]int{}
	for _, s := range from.sources {
		for row, v := range s.rows {
			if isScalar(v) && s.change == unchanged && !isBlank(v) {
				text := m.Text(v)
				rowsWith[text] = append(rowsWith[text], row)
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
