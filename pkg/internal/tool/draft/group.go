package draft

import (
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
)

// groupVariable is the list of a group's events.
const groupVariable = "$group"

// grouping is one way to divide the input's rows by a key.
type grouping struct {
	keys   []*source // that all divide them so, the likeliest first
	groups [][]int   // the rows of each, in the order of first appearance
}

// readGroups returns the best reading in which each event of the example is a group of the input's. It may be empty.
func (m *matcher) readGroups(from *scope, events route) reading {
	var best reading
	for _, g := range m.groupings(from) {
		grouped := from.groupBy(g.groups)
		for _, r := range m.readings(grouped, events) {
			r.grouping = &grouping{g.keys, pickRows(g.groups, r.rows)}
			if r.score > best.score && r.showsGroups() {
				best = r
			}
		}
	}
	return best
}

// showsGroups reports whether the example leaves little doubt that it has groups: it
// shows their key, and either nests their rows or has totals that are right for several.
func (r reading) showsGroups() bool {
	hasSeveral := slices.ContainsFunc(r.grouping.groups, func(rows []int) bool { return len(rows) > 1 })
	showsKey := r.reads(func(from *source) bool { return slices.ContainsFunc(r.grouping.keys, from.hasPathOf) })
	if r.byName || !hasSeveral || !showsKey {
		return false
	}
	hasTotals := r.reads(func(from *source) bool { return from.origin.group })
	return r.nestsGroup() || hasTotals && len(r.rows) > 1 && countDoubts(nil, r.Entry) == 0
}

// inputRows returns the rows of the input that the example was made from.
func (r reading) inputRows() []int {
	if r.grouping == nil {
		return r.rows
	}
	return slices.Concat(r.grouping.groups...)
}

// groupings returns the ways in which a field divides the rows. Those whose values the example has come first.
func (m *matcher) groupings(from *scope) []*grouping {
	const most = 8
	var all []*grouping
	for _, key := range from.sources {
		if !key.isOwnScalar() {
			continue
		}
		groups := from.divide(key.rows)
		if len(groups) == len(key.rows) {
			continue
		}
		same := func(g *grouping) bool { return slices.EqualFunc(g.groups, groups, slices.Equal) }
		if at := slices.IndexFunc(all, same); at >= 0 {
			all[at].keys = append(all[at].keys, key)
		} else {
			all = append(all, &grouping{[]*source{key}, groups})
		}
	}
	words := m.wordsOfExample()
	isShown := func(key *source) bool {
		return slices.ContainsFunc(key.rows, func(v value.Value) bool { return words[m.Text(v)] })
	}
	for _, g := range all {
		g.keys = preferring(preferring(g.keys, isShown), (*source).isIdentifier)
	}
	all = preferring(all, func(g *grouping) bool { return slices.ContainsFunc(g.keys, isShown) })
	return all[:min(len(all), most)]
}

func (m *matcher) wordsOfExample() map[string]bool {
	words := map[string]bool{}
	for _, event := range m.eventsAt(nil).rows {
		m.eachWord(event, func(word string) { words[word] = true })
	}
	return words
}

// preferring returns the items with those first that meet a condition.
func preferring[T any](items []T, isPreferred func(T) bool) []T {
	var first, rest []T
	for _, item := range items {
		if isPreferred(item) {
			first = append(first, item)
		} else {
			rest = append(rest, item)
		}
	}
	return append(first, rest...)
}

// divide returns the rows that have each value. As for group, values are the same if their text is.
func (w walker) divide(values []value.Value) [][]int {
	type key struct {
		text   string
		isNull bool
	}
	var groups [][]int
	places := map[key]int{}
	for row, v := range values {
		k := key{w.Text(v), v.IsNull()}
		if _, seen := places[k]; !seen {
			places[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], row)
	}
	return groups
}

// isOwnScalar reports whether a source is a plain field of the row that holds no list or object.
func (s *source) isOwnScalar() bool {
	isPlainField := len(s.path) > 0 && s.functions == nil && s.list == nil && !s.path.needsXPath()
	return isPlainField && !s.origin.isOuter() && s.scalars() > 0 && s.lists+s.objects == 0
}

// isIdentifier reports whether a source has a name such as order_id or invoiceNo.
func (s *source) isIdentifier() bool {
	endsIn := func(ending string) bool { return strings.HasSuffix(lastTwo(s.names), ending) }
	return slices.ContainsFunc([]string{"id", "no", "nr", "number", "key", "ref"}, endsIn)
}

func (s *source) hasPathOf(other *source) bool {
	return s.origin == other.origin && slices.Equal(s.path, other.path)
}

// groupBy returns the scope after group: the first row of each, and what can be read from all its rows.
func (s *scope) groupBy(groups [][]int) *scope {
	var firsts []int
	counts := series{field: &field{tally: tallyOf(value.IntType)}}
	for _, rows := range groups {
		firsts = append(firsts, rows[0])
		counts.rows = append(counts.rows, value.NewNumber(strconv.Itoa(len(rows))))
	}
	grouped := s.pick(firsts)
	grouped.ungrouped = s
	grouped.groups = groups
	for _, from := range s.sources {
		if from.isOwnScalar() {
			grouped.sources = append(grouped.sources, s.groupColumn(from, groups))
		}
	}
	grouped.sources = append(grouped.sources, &source{
		series:    counts,
		origin:    origin{group: true},
		functions: []string{"length"},
		names:     []string{"count"},
		change:    reworded,
	})
	return grouped
}

// groupColumn returns the source that lists one field of a group's rows.
func (s *scope) groupColumn(from *source, groups [][]int) *source {
	list := &field{items: from.field}
	column := &source{
		series: series{field: list},
		origin: origin{group: true},
		path:   slices.Concat(path{}.into("*"), from.path),
		names:  from.names,
		list:   list,
	}
	for _, rows := range groups {
		var items []value.Member
		for _, v := range pickRows(from.rows, rows) {
			if v.Kind() != value.Missing {
				items = append(items, value.Member{Value: v})
			}
		}
		column.rows = append(column.rows, s.ListOf(items))
	}
	return column
}

// eachOfGroup matches a list of objects by a $each through the group, and reports whether that reads its rows.
func (m *matcher) eachOfGroup(s *scope, want series, names []string) (match, bool) {
	shared := func(row int) int { return min(len(s.groups[row]), m.length(want.rows[row])) }
	var rows []int
	for row, group := range s.groups {
		rows = append(rows, group[:shared(row)]...)
	}
	wantedItems, _ := m.flatten(want, shared)
	inner := s.ungrouped.pick(rows)
	inner.sources = slices.DeleteFunc(inner.sources, func(from *source) bool { return from.origin.isOuter() })
	item := m.object(inner, wantedItems, names)
	sameLength := func(group []int, v value.Value) bool { return len(group) == m.length(v) }
	return m.eachItem(groupVariable, item, slices.EqualFunc(s.groups, want.rows, sameLength)), item.readsItems()
}

// nestsGroup reports whether a match has a $each through the group.
func (m match) nestsGroup() bool {
	if m.isEach() {
		return m.parts[0].Value == native.String(groupVariable)
	}
	return slices.ContainsFunc(m.parts, match.nestsGroup)
}

// doubtKey says in a draft that other fields would give the same groups, unless only the key is named like one.
func (g *grouping) doubtKey(entry *native.Entry) {
	others := g.keys[1:]
	isClear := g.keys[0].isIdentifier() && !slices.ContainsFunc(others, (*source).isIdentifier)
	if len(others) > 0 && !isClear {
		match{Entry: entry}.doubtf("%s as well", alternatives(others))
	}
}
