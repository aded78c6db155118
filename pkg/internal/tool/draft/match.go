package draft

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// matcher finds where the values of an example come from.
type matcher struct {
	walker // of the example
	*changer
	example *Example
	// byName says that the example was not made from the input, so that names count for more than values.
	byName bool
	// surplus says that the example has more events than the input.
	surplus bool
}

// match is an entry of a draft, and how well it explains the example.
type match struct {
	*entry
	evidence
}

type evidence struct {
	score   int
	hits    int // fields whose values were found
	misses  int // fields whose name was found, with other values
	indexed bool
}

func (e *evidence) add(other evidence) {
	e.score, e.hits, e.misses = e.score+other.score, e.hits+other.hits, e.misses+other.misses
}

// value matches a field of the example. names are the folded ones that lead to it.
func (m *matcher) value(s *scope, want series, names []string) match {
	isObject := len(want.members) > 0 && want.scalars()+want.tally[value.List] == 0 && want.byKey[native.EachKey] == nil
	isList := want.items != nil && want.scalars()+want.tally[value.Object] == 0
	if !isObject && !isList {
		return m.scalar(s, want, names)
	}
	if !m.byName && len(names) > 0 {
		if whole, ok := m.byValue(s, want, names); ok && (isList && want.items.members == nil || !m.xml) {
			return whole
		}
	}
	if isList {
		return m.list(s, want, names)
	}
	object := m.object(s, want, names)
	if m.xml && object.indexed && len(names) > 0 { // it may be a list that happens to have one item
		if each, ok := m.each(s, want, names); ok && each.score > object.score {
			return each
		}
	}
	object.indexed = false
	return object
}

func (m *matcher) object(s *scope, want series, names []string) match {
	object := match{entry: new(entry)}
	wholes := m.spreadObjects(s, want)
	for _, f := range want.members {
		if at := slices.IndexFunc(wholes, func(whole match) bool { return isWithin(f.key, whole.key) }); at >= 0 {
			if !slices.Contains(object.members, wholes[at].entry) {
				object.members = append(object.members, wholes[at].entry)
				object.add(wholes[at].evidence)
			}
			continue
		}
		inner := names
		if f.key != value.TextKey {
			inner = append(slices.Clip(names), fold(f.key))
		}
		found := m.value(s, m.member(want, f), inner)
		if m.hasParts(want, f) && found.sources != nil && found.sources[0].tally[value.Object] > 0 {
			found.off, found.above = true, nil
			found.doubt("an object here would repeat the keys that begin with %s", message.Quote(f.key+"."))
		}
		found.key, object.members = f.key, append(object.members, found.entry)
		object.add(found.evidence)
		object.indexed = object.indexed || found.indexed
	}
	return object
}

func isWithin(key, outer string) bool { return key == outer || strings.HasPrefix(key, outer+".") }

// hasParts reports whether key-value pairs have both a key such as a, and others such as a.b.
func (m *matcher) hasParts(pairs series, f *field) bool {
	return m.example.format == "kv" && slices.ContainsFunc(pairs.members, func(other *field) bool { return other != f && isWithin(other.key, f.key) })
}

// spreadObjects matches each key that has parts with a source that would be written as just those pairs.
func (m *matcher) spreadObjects(s *scope, want series) (wholes []match) {
	for _, f := range want.members {
		if !m.hasParts(want, f) {
			continue
		}
		pairs := func(event value.Value) []value.Member {
			all, _ := format.Flatten(m.Arena, nil, event) // pairs with a key twice fit no example
			return slices.DeleteFunc(all, func(p value.Member) bool { return p.Value.IsNull() || !isWithin(p.Key, f.key) })
		}
		fitting := slices.DeleteFunc(slices.Clone(s.sources), func(from *source) bool {
			return from.members == nil || !slices.EqualFunc(from.rows, want.rows, func(got, event value.Value) bool {
				mark := m.Mark()
				m.Push(f.key, got)
				return slices.EqualFunc(pairs(m.Object(mark)), pairs(event),
					func(a, b value.Member) bool { return a.Key == b.Key && m.Text(a.Value) == m.Text(b.Value) })
			})
		})
		if len(fitting) > 0 {
			whole := m.use(best(fitting, []string{fold(f.key)}), want, "")
			whole.key, whole.hits = f.key, 1
			wholes = append(wholes, whole)
		}
	}
	slices.SortStableFunc(wholes, func(a, b match) int { return len(a.key) - len(b.key) }) // outer ones first
	return wholes
}

// list matches a list: item by item from another, or else place by place.
func (m *matcher) list(s *scope, want series, names []string) match {
	best, found := m.each(s, want, names)
	const mostPlaces = 16
	if length := m.fixedLength(want); length > 0 && length <= mostPlaces && (!m.byName || !found && want.items.members != nil) {
		places := match{entry: &entry{isList: true}}
		for i := range length {
			place := m.value(s, m.item(want, i), names)
			places.members = append(places.members, place.entry)
			places.add(place.evidence)
		}
		if places.score > best.score || !found && (want.items.members != nil || m.named(s, want, names) == nil) {
			return places
		}
	}
	if !found {
		return m.scalar(s, want, names)
	}
	return best
}

func (m *matcher) fixedLength(list series) int {
	length := 0
	for i, v := range list.rows {
		if i > 0 && len(m.Members(v)) != length {
			return 0
		}
		length = len(m.Members(v))
	}
	return length
}

// each finds the list of the input whose items best explain those of a list of objects.
func (m *matcher) each(s *scope, want series, names []string) (best match, found bool) {
	if !want.element().isSpeltOut() {
		return best, false
	}
	length := func(v value.Value) int {
		if v.IsNull() {
			return 0
		}
		return len(items(m.Arena, v))
	}
	for _, r := range s.lists() {
		from := s.follow(r)
		shared := func(row int) int { return min(length(from.rows[row]), length(want.rows[row])) }
		wanted, _ := m.flatten(want, shared)
		inner := s.enter(r, shared, false)
		candidate := m.object(inner, wanted, names)
		if !candidate.readsItems() {
			continue
		}
		path := r.below("")
		each := eachEntry(path)
		if !m.byName && !slices.EqualFunc(from.rows, want.rows, func(a, b value.Value) bool { return length(a) == length(b) }) {
			each.doubt("%s has a different number of items than the example; does it need a filter, as in %s[qty > 0]?", path, path)
			candidate.score -= candidate.score / 4
		}
		if fold(r.last().name) == names[len(names)-1] || r.last().items != nil {
			candidate.score++
		}
		if candidate.members, candidate.indexed = append([]*entry{each}, candidate.members...), false; !found || candidate.score > best.score {
			best, found = candidate, true
		}
	}
	return best, found
}

// readsItems reports whether an entry inside $each uses anything of the items themselves.
func (e *entry) readsItems() bool {
	return slices.ContainsFunc(e.sources, func(from *source) bool { return from.origin == "" }) ||
		slices.ContainsFunc(e.members, func(inner *entry) bool { return inner.key == native.EachKey || inner.readsItems() })
}

// same reports whether the input's value would be written as the example's.
func (m *matcher) same(got, want value.Value) bool {
	switch {
	case m.xml && got.Kind() == value.List:
		return slices.EqualFunc(m.Members(got), items(m.Arena, want), func(a, b value.Member) bool { return m.same(a.Value, b.Value) })
	case m.example.columns != nil && got.Kind() == value.Number && want.Kind() == value.Number: // a column has its own spelling
		a, errA := number.Parse(got.Raw())
		b, errB := number.Parse(want.Raw())
		return errA == nil && errB == nil && number.Compare(a, b) == 0
	case m.example.typed || got.Kind() == value.Object && m.xml:
		return got.Present().Kind() == want.Present().Kind() && m.Text(got) == m.Text(want)
	}
	return m.Text(got) == m.Text(want)
}

// varies reports whether the example has different values in a series.
func (m *matcher) varies(want series) bool {
	return m.surplus && want.varies || slices.ContainsFunc(want.rows, func(v value.Value) bool { return m.Text(v) != m.Text(want.rows[0]) })
}

// affinity says how much alike two paths are: 0 for not at all, and more for each last name that they share.
func affinity(a, b []string) int {
	shared := 0
	for shared < min(len(a), len(b)) && a[len(a)-1-shared] == b[len(b)-1-shared] {
		shared++
	}
	switch {
	case len(a) == 0 || len(b) == 0:
		return 0
	case shared == len(a) && shared == len(b):
		return 2*shared + 2
	case strings.Join(a, "") == strings.Join(b, ""): // one is the other as a flat key
		return 2*len(b) + 1
	case shared > 0:
		return 2 * shared
	case a[len(a)-1] == lastTwo(b) || b[len(b)-1] == lastTwo(a): // buyer_name and buyer.name
		return 2
	}
	return 0
}

func lastTwo(names []string) string { return strings.Join(names[max(0, len(names)-2):], "") }
