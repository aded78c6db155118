package draft

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// series is the value of one field in each of some rows: events, or items of lists.
type series struct {
	*field
	rows []value.Value
}

// walker steps through series, and gives XML the shape that its fields describe.
type walker struct {
	*value.Arena
	xml bool
}

func (w walker) shaped(f *field, v value.Value) value.Value {
	switch {
	case w.xml && f.items != nil:
		list := slices.Clone(items(w.Arena, v))
		for i := range list {
			list[i].Value = w.shaped(f.items, list[i].Value)
		}
		return w.ListOf(list)
	case w.xml && f.scalars() > 0 && v.Kind() == value.Object:
		return w.text(v)
	}
	return w.Open(v)
}

// text returns the text of an element.
func (w walker) text(element value.Value) value.Value {
	if element.Kind() != value.Object {
		return element
	}
	if text := w.Get(element, value.TextKey); text.Kind() != value.Missing {
		return text
	}
	return value.NewString("")
}

func (w walker) derive(from series, f *field, get func(value.Value) value.Value) series {
	to := series{f, make([]value.Value, len(from.rows))}
	for i, v := range from.rows {
		to.rows[i] = w.shaped(f, get(v))
	}
	return to
}

func (w walker) events(s *Survey) series {
	return w.derive(series{rows: s.events}, s.root, func(v value.Value) value.Value { return v })
}

func (w walker) member(object series, m *field) series {
	if w.xml && m.key == value.TextKey {
		return w.derive(object, m, w.text)
	}
	return w.derive(object, m, func(v value.Value) value.Value { return w.Get(v, m.key) })
}

func (w walker) item(list series, index int) series {
	return w.derive(list, list.items, func(v value.Value) value.Value {
		if all := w.Members(v); v.Kind() == value.List && index < len(all) {
			return all[index].Value
		}
		return value.Value{}
	})
}

// flatten returns the items of lists, as many of each row as take says, and the row that each came from.
func (w walker) flatten(list series, take func(row int) int) (flat series, origins []int) {
	flat.field = list.element()
	for row, v := range list.rows {
		all := items(w.Arena, v)
		for _, item := range all[:min(len(all), take(row), mostEvents-len(origins))] {
			if !v.IsNull() {
				flat.rows, origins = append(flat.rows, w.Open(item.Value)), append(origins, row)
			}
		}
	}
	return flat, origins
}

// eachWord visits the text of each scalar in v, and its words if it has several.
func (w walker) eachWord(v value.Value, visit func(string)) {
	for _, inner := range w.Members(v) {
		w.eachWord(inner.Value, visit)
	}
	if v.Kind() <= value.String {
		visit(w.Text(v))
		if words := strings.Fields(w.Text(v)); len(words) > 1 {
			for _, word := range words {
				visit(word)
			}
		}
	}
}

func takeAll(int) int { return mostEvents }

func (s series) pick(rows []int) series {
	picked := series{s.field, make([]value.Value, len(rows))}
	for i, row := range rows {
		picked.rows[i] = s.rows[row]
	}
	return picked
}

// source is an expression that a draft could use, with what it gives in each row.
type source struct {
	series
	origin string // $root, or $parent any number of times, if it starts outside the row
	path   string
	filter string   // the functions that follow the path
	names  []string // those of the path, folded
	change change
	// respells says that the filter changes the text of a row.
	respells bool
	// inList is the path of the list that it reaches into, if any.
	inList string
}

func (s *source) expression() string {
	if s.origin != "" {
		return strings.TrimSuffix(s.origin+"."+s.path, ".") + s.filter
	}
	return orEvent(s.path) + s.filter
}

// scope is what an expression can read in one place of a mapping.
type scope struct {
	walker
	event   series
	sources []*source
	changed []*source // the sources after each function that does something, once they are needed
}

// mostSources bounds the work for events with very many fields.
const mostSources = 3000

func newScope(w walker, event series) *scope {
	s := &scope{walker: w, event: event}
	s.collect(source{series: event})
	return s
}

// collect adds a source and all that can be read inside it.
func (s *scope) collect(from source) {
	if len(s.sources) >= mostSources || len(from.names) > mostLevels {
		return
	}
	switch whole := from; {
	case !s.xml:
		s.sources = append(s.sources, &whole)
	case from.items != nil && from.items.members == nil:
		whole.path += "[*]"
		s.sources = append(s.sources, &whole)
	case from.items == nil && from.members == nil:
		if from.path == "" {
			whole.path = value.TextKey
		}
		s.sources = append(s.sources, &whole)
	}
	hasChildren := slices.ContainsFunc(from.members, func(m *field) bool { return !isAttributeOrText(m.key) })
	for _, m := range from.members {
		inner := from
		inner.series = s.member(from.series, m)
		if isText := s.xml && m.key == value.TextKey; !isText || hasChildren || from.path == "" {
			inner.path = m.below(from.path)
		}
		if m.key != value.TextKey {
			inner.names = append(slices.Clip(from.names), fold(m.name))
		}
		s.collect(inner)
	}
	if from.items != nil && (from.inList == "" || from.longest == 1) {
		s.collectList(from)
	}
}

// collectList adds the ways to get a value out of a list.
func (s *scope) collectList(list source) {
	path := orEvent(list.path)
	inside := func(rest string, of series) source {
		return source{series: of, path: path + rest, names: list.names, inList: path}
	}
	for _, m := range list.items.members {
		if m.scalars() == 0 || m.shadowed {
			continue
		}
		column := inside("[*]."+syntax.Key(m.name), s.derive(list.series, &field{items: m}, func(v value.Value) value.Value {
			all, _ := s.flatten(series{list.field, []value.Value{v}}, takeAll)
			var picked []value.Member
			for _, item := range s.member(all, m).rows {
				if item.Kind() != value.Missing {
					picked = append(picked, value.Member{Value: item})
				}
			}
			return s.ListOf(picked)
		}))
		column.names = append(slices.Clip(list.names), fold(m.name))
		s.sources = append(s.sources, &column)
	}
	if list.items.isPair() {
		s.collectPairs(list)
	} else {
		const mostIndexes = 4
		for i := range min(list.longest, mostIndexes) {
			s.collect(inside(fmt.Sprintf("[%d]", i), s.item(list.series, i)))
		}
	}
	length := inside("", s.derive(list.series, &field{tally: tally{value.Number: 1, wholeNumber: 1}}, func(v value.Value) value.Value {
		return value.NewNumber(fmt.Sprint(len(s.Members(v))))
	}))
	if length.filter, length.change, length.inList = " | length", reworded, ""; s.xml {
		length.path += "[*]"
	}
	length.names = []string{"count"}
	s.sources = append(s.sources, &length)
}

// collectPairs adds the values of a list of names and values, each by its name.
func (s *scope) collectPairs(list source) {
	key, val := list.items.members[0], list.items.members[1]
	pairs, origins := s.flatten(list.series, takeAll)
	values, byName := s.member(pairs, val), map[string]*source{}
	for i, name := range s.member(pairs, key).rows {
		text := s.Text(name)
		if byName[text] == nil {
			path := fmt.Sprintf("%s[%s == %s][0]", orEvent(list.path), syntax.Key(key.name), syntax.Literal(text))
			if val.key != value.TextKey {
				path = val.below(path)
			}
			byName[text] = &source{series: series{val, make([]value.Value, len(list.rows))}, path: path, names: []string{fold(text)}}
			s.sources = append(s.sources, byName[text])
		}
		if found := &byName[text].rows[origins[i]]; found.Kind() == value.Missing {
			*found = values.rows[i]
		}
	}
}

// follow returns the series at the end of a route that passes through no list.
func (s *scope) follow(r route) series {
	at := s.event
	for _, m := range r {
		at = s.member(at, m)
	}
	return at
}

// enter returns the scope inside each or $each. The route passes through no
// list. With root set, the present rows are whole documents.
func (s *scope) enter(r route, take func(row int) int, root bool) *scope {
	event, origins := s.flatten(s.follow(r), take)
	inner, path, holder := newScope(s.walker, event), r.below(""), orEvent(r[:len(r)-1].below(""))+"."
	for _, outer := range s.sources {
		if outer.origin == "" && (outer.inList == path || outer.filter == "" && (outer.members != nil || strings.HasPrefix(outer.path+".", path+"."))) {
			continue
		}
		if strings.HasPrefix(outer.path, "xpath(") { // which cannot follow $parent
			continue
		}
		moved := *outer
		moved.series = outer.pick(origins)
		parents := strings.TrimSuffix(strings.Repeat("$parent.", len(r)), ".")
		switch rest, inHolder := strings.CutPrefix(outer.path, holder); {
		case outer.origin == "$root":
		case outer.origin != "":
			moved.origin += "." + parents
		case inHolder:
			moved.origin, moved.path = "$parent", rest
		case root:
			moved.origin = "$root"
		default:
			moved.origin = parents
		}
		inner.sources = append(inner.sources, &moved)
	}
	return inner
}

// enterAll is enter for any route from whole documents.
func (s *scope) enterAll(r route) *scope {
	for root := true; len(r) > 0; root = false {
		end := slices.IndexFunc(r, func(f *field) bool { return f.items != nil || f == r.last() }) + 1
		s, r = s.enter(r[:end], takeAll, root), r[end:]
	}
	return s
}

func (s *scope) pick(rows []int) *scope {
	picked := &scope{walker: s.walker, event: s.event.pick(rows)}
	for _, original := range s.sources {
		copied := *original
		copied.series = original.pick(rows)
		picked.sources = append(picked.sources, &copied)
	}
	return picked
}

// lists returns the routes to the lists that $each can go through.
func (s *scope) lists() []route {
	found := s.event.routes(func(_, m *field) bool { return m.items != nil || s.xml && m.members != nil })
	return slices.DeleteFunc(found, func(r route) bool {
		return slices.ContainsFunc(r[:len(r)-1], func(f *field) bool { return f.items != nil })
	})
}
