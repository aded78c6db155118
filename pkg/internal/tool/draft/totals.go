package draft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// total is a count or a sum over the events of an example. A constant that
// equals one is probably a control figure, and is wrong for any other input.
type total struct {
	amount  number.Decimal
	meaning string
}

// totals are those of one example.
type totals struct {
	known []total
	// partial says that the example has more rows than were added up, so any number could be a total.
	partial bool
}

// totalsAt returns the totals of the events at the end of a route.
func (m *matcher) totalsAt(events route) totals {
	all := m.allEventsAt(events)
	t := totals{partial: m.example.sample.Partial}
	t.addRows(m.walker, all, "events")
	return t
}

// addRows adds the number of some events or items, and the totals inside them.
func (t *totals) addRows(w walker, rows series, name string) {
	t.partial = t.partial || len(rows.rows) >= mostEvents
	t.known = append(t.known, total{number.FromInt(len(rows.rows)), "the number of " + name})
	t.addInside(w, rows, name)
}

func (t *totals) addInside(w walker, s series, name string) {
	if s.hasItems() {
		items, _ := w.flatten(s, takeAll)
		t.addRows(w, items, name)
	}
	for _, m := range s.members {
		inner := name
		if m.key != value.TextKey {
			inner = m.name
		}
		t.addInside(w, w.member(s, m), inner)
	}
	if sum := sumOf(w, s); sum.Sign() != 0 {
		t.known = append(t.known, total{sum, "the total of " + name})
	}
}

// sumOf adds up those values of a series that are numbers.
func sumOf(w walker, s series) number.Decimal {
	var sum number.Decimal
	for _, v := range s.rows {
		if !isScalar(v) {
			continue
		}
		if n, ok := amountOf(w.Text(v)); ok {
			sum, _ = number.Add(sum, n) // one that is too long to add is no control figure
		}
	}
	return sum
}

// amountOf reads a number as a report may spell it: padded with zeros, in groups, or with a decimal comma.
func amountOf(text string) (number.Decimal, bool) {
	if strings.LastIndexByte(text, ',') > strings.LastIndexByte(text, '.') {
		text = strings.NewReplacer(".", "", ",", ".").Replace(text)
	}
	text = strings.ReplaceAll(text, ",", "")
	for len(text) > 1 && text[0] == '0' && text[1] != '.' {
		text = text[1:]
	}
	n, err := number.Parse(text)
	return n, err == nil
}

// meaningOf returns what a word could be a count or a sum of, or "".
func (t *totals) meaningOf(word string) string {
	n, ok := amountOf(word)
	if !ok {
		return ""
	}
	grouped, _ := amountOf(strings.ReplaceAll(word, ",", "")) // 1,200 can be read in two ways
	for _, known := range t.known {
		if number.Compare(n, known.amount) == 0 || number.Compare(grouped, known.amount) == 0 {
			return known.meaning
		}
	}
	if t.partial {
		return "perhaps a count or a total"
	}
	return ""
}

// doubtsIn returns a TODO for each number in a constant text that is one of the totals.
func (t *totals) doubtsIn(text string) []string {
	declaration := regexp.MustCompile(`^<\?xml[^>]*>`)
	// The parts of a date or an address are no numbers of their own.
	word := regexp.MustCompile(`-?\w+(?:[-.,]\w+|[:/]\d+)*`)
	var doubts []string
	seen := map[string]bool{}
	for _, w := range word.FindAllString(declaration.ReplaceAllString(text, ""), -1) {
		for _, part := range t.figuresIn(w) {
			if !seen[part] {
				seen[part] = true
				doubts = append(doubts, todo+message.Quote(part)+" is "+t.meaningOf(part)+
					" in the example, but as a constant it stays the same for any input")
			}
		}
	}
	return doubts
}

// figuresIn returns a word if it is a total, or else those of its parts between commas that are, as in a row of CSV.
func (t *totals) figuresIn(word string) []string {
	if t.meaningOf(word) != "" {
		return []string{word}
	}
	return slices.DeleteFunc(strings.Split(word, ","), func(part string) bool { return t.meaningOf(part) == "" })
}

// doubtConstants marks the constants in a match that are totals, unless they are in doubt already.
func (t *totals) doubtConstants(m match) {
	if !m.hasDoubt() {
		m.Above = t.doubtsIn(m.constant)
	}
	for _, part := range m.parts {
		t.doubtConstants(part)
	}
}

// doubtSurroundings marks the totals in the text that an output section puts before and after the events.
func (t *totals) doubtSurroundings(output *native.Entry, settings mapping.Settings) {
	for _, e := range output.Members {
		if setting, ok := settings.Get(e.Key); ok && (e.Key == "before" || e.Key == "after") {
			e.Above = t.doubtsIn(setting.Value)
		}
	}
}
