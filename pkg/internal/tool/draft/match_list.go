package draft

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
)

// list matches a list: item by item from another, or else place by place, or else as a whole.
func (m *matcher) list(s *scope, want series, names []string) match {
	const mostPlaces = 16
	each, found := m.each(s, want, names)
	length := m.fixedLength(want)
	needsPlaces := !found && !want.isPlainList() // nothing else gives its objects
	if length > 0 && length <= mostPlaces && (!m.byName || needsPlaces) {
		places := m.places(s, want, names, length)
		if places.score > each.score || needsPlaces || !found && m.named(s, want, names) == nil {
			return places
		}
	}
	if found {
		return each
	}
	return m.scalar(s, want, names)
}

// fixedLength returns the length that a list has in every row, or 0.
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

// places matches each item of a list on its own.
func (m *matcher) places(s *scope, want series, names []string, length int) match {
	list := match{Entry: &native.Entry{IsList: true}}
	for i := range length {
		list.add(m.value(s, m.item(want, i), names))
	}
	return list
}

// each finds the list of the input whose items best explain those of a list of objects.
func (m *matcher) each(s *scope, want series, names []string) (best match, found bool) {
	if !want.element().isSpeltOut() {
		return best, false
	}
	if s.ungrouped != nil {
		if ofGroup, ok := m.eachOfGroup(s, want, names); ok {
			best = ofGroup
			found = true
		}
	}
	for _, list := range s.lists() {
		candidate, ok := m.eachOf(s, list, want, names)
		if ok && (!found || candidate.score > best.score) {
			best = candidate
			found = true
		}
	}
	return best, found
}

// eachOf matches a list of objects by a $each through one list of the input, and reports whether that reads its items.
func (m *matcher) eachOf(s *scope, list route, want series, names []string) (match, bool) {
	from := s.follow(list)
	shared := func(row int) int { return min(m.length(from.rows[row]), m.length(want.rows[row])) }
	wantedItems, _ := m.flatten(want, shared)
	item := m.object(s.enter(list, shared, false), wantedItems, names)
	if !item.readsItems() {
		return match{}, false
	}
	sameLength := func(a, b value.Value) bool { return m.length(a) == m.length(b) }
	found := m.eachItem(list.below(""), item, slices.EqualFunc(from.rows, want.rows, sameLength))
	if fold(list.last().name) == names[len(names)-1] || list.last().hasItems() {
		found.score++
	}
	return found, true
}

// eachItem returns the $each through a list that gives an item for each of its own.
func (m *matcher) eachItem(list string, item match, sameLengths bool) match {
	each := match{Entry: eachEntry(list)}
	found := match{Entry: new(native.Entry)}
	found.add(each)
	for _, part := range item.parts {
		found.add(part)
	}
	if !m.byName && !sameLengths {
		each.doubtf("%s has a different number of items than the example; does it need a filter, as in %s[qty > 0]?",
			list, list)
		found.score -= found.score / 4
	}
	return found
}

// length returns the number of items that $each would find in a value.
func (m *matcher) length(v value.Value) int {
	if v.IsNull() {
		return 0
	}
	return len(items(m.Arena, v))
}
