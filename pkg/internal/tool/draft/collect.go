package draft

import (
	"slices"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// mostSources bounds the work for events with very many fields.
const mostSources = 3000

// collect adds a source and all that can be read inside it.
func (s *scope) collect(from source) {
	if len(s.sources) >= mostSources || len(from.names) > mostLevels {
		return
	}
	s.collectWhole(from)
	s.collectMembers(from)
	if from.hasItems() && (from.list == nil || from.longest == 1) {
		s.collectList(from)
	}
}

// collectWhole adds a source itself. Of XML, only text and lists of text can be copied.
func (s *scope) collectWhole(whole source) {
	switch {
	case !s.xml:
	case whole.isPlainList():
		whole.path = whole.path.into("*")
	case whole.hasItems() || whole.members != nil:
		return
	case len(whole.path) == 0:
		whole.path = path{}.to(&field{key: value.TextKey, name: value.TextKey})
	}
	s.sources = append(s.sources, &whole)
}

func (s *scope) collectMembers(object source) {
	// The path of an element without children gives its text.
	standsForText := s.xml && len(object.path) > 0 && !slices.ContainsFunc(object.members, (*field).isChild)
	for _, m := range object.members {
		isText := m.key == value.TextKey
		inner := object
		inner.series = s.member(object.series, m)
		if !isText || !standsForText {
			inner.path = object.path.to(m)
		}
		if !isText {
			inner.names = append(slices.Clip(object.names), fold(m.name))
		}
		s.collect(inner)
	}
}

// collectList adds the ways to get a value out of a list.
func (s *scope) collectList(list source) {
	for _, m := range list.items.members {
		if m.scalars() > 0 && !m.shadowed {
			s.sources = append(s.sources, s.column(list, m))
		}
	}
	if list.items.isPair() {
		s.collectPairs(list)
	} else {
		s.collectFirstItems(list)
	}
	s.sources = append(s.sources, s.length(list))
}

func (s *scope) collectFirstItems(list source) {
	const most = 4
	for i := range min(list.longest, most) {
		s.collect(source{
			series: s.item(list.series, i),
			path:   list.path.into(strconv.Itoa(i)),
			names:  list.names,
			list:   list.field,
		})
	}
}

// column returns the source that lists one member of every item.
func (s *scope) column(list source, m *field) *source {
	pick := func(v value.Value) value.Value {
		all, _ := s.flatten(series{list.field, []value.Value{v}}, takeAll)
		var picked []value.Member
		for _, item := range s.member(all, m).rows {
			if item.Kind() != value.Missing {
				picked = append(picked, value.Member{Value: item})
			}
		}
		return s.ListOf(picked)
	}
	return &source{
		series: s.derive(list.series, &field{items: m}, pick),
		path:   list.path.into("*").to(m),
		names:  append(slices.Clip(list.names), fold(m.name)),
		list:   list.field,
	}
}

// length returns the source that counts the items of a list.
func (s *scope) length(list source) *source {
	count := func(v value.Value) value.Value { return value.NewNumber(strconv.Itoa(len(s.Members(v)))) }
	length := &source{
		series:    s.derive(list.series, &field{tally: tallyOf(value.IntType)}, count),
		path:      list.path,
		functions: []string{"length"},
		names:     []string{"count"},
		change:    reworded,
	}
	if s.xml {
		length.path = list.path.into("*")
	}
	return length
}

// collectPairs adds the values of a list of names and values, each by its name.
func (s *scope) collectPairs(list source) {
	pairs, origins := s.flatten(list.series, takeAll)
	names := s.member(pairs, list.items.members[0])
	values := s.member(pairs, list.items.members[1])
	byName := map[string]*source{}
	for i, row := range origins {
		name := s.Text(names.rows[i])
		found := byName[name]
		if found == nil {
			found = pairSource(list, name)
			byName[name] = found
			s.sources = append(s.sources, found)
		}
		if found.rows[row].Kind() == value.Missing { // the first of a name counts
			found.rows[row] = values.rows[i]
		}
	}
}

// pairSource returns the source for the value that has a name in a list of pairs. Its rows are yet to be filled.
func pairSource(list source, name string) *source {
	key, val := list.items.members[0], list.items.members[1]
	hasName := syntax.Key(key.name) + " == " + syntax.Literal(name)
	pair := &source{
		series: series{val, make([]value.Value, len(list.rows))},
		path:   list.path.into(hasName).into("0"),
		names:  []string{fold(name)},
	}
	if val.key != value.TextKey {
		pair.path = pair.path.to(val)
	}
	return pair
}
