package draft

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// series is the value of one field in each of some rows: events, or items of lists.
type series struct {
	*field
	rows []value.Value
}

func (s series) pick(rows []int) series {
	return series{s.field, pickRows(s.rows, rows)}
}

func pickRows[T any](all []T, rows []int) []T {
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = all[row]
	}
	return picked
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

// derive returns the series of a field whose value get finds in each row of another.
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
		if v.IsNull() {
			continue
		}
		all := items(w.Arena, v)
		room := mostEvents - len(origins)
		for _, item := range all[:min(len(all), take(row), room)] {
			flat.rows = append(flat.rows, w.Open(item.Value))
			origins = append(origins, row)
		}
	}
	return flat, origins
}

func takeAll(int) int { return mostEvents }

// eachWord visits the text of each scalar in v, and its words if it has several.
func (w walker) eachWord(v value.Value, visit func(string)) {
	if !isScalar(v) {
		for _, inner := range w.Members(v) {
			w.eachWord(inner.Value, visit)
		}
		return
	}
	text := w.Text(v)
	visit(text)
	if words := strings.Fields(text); len(words) > 1 {
		for _, word := range words {
			visit(word)
		}
	}
}
