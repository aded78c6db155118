package draft

import (
	"slices"
	"strings"
	"unicode"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
)

// field sums up the values that a sample has at one path.
type field struct {
	key  string // in the events
	name string // in a path: the key without an XML prefix, where that is clear
	// shadowed says that a sibling has the same name with a prefix, on which a plain path would fall back.
	shadowed bool
	tally
	example value.Value // the first scalar that says something
	odd     string      // the first text that a conversion to a number would change or reject
	varies  bool        // another scalar differs from it
	longest int         // of the lists

	members []*field // of the objects, in order
	byKey   map[string]*field
	items   *field // of the lists
	values  *field // of the objects, in place of members, if their keys are data
}

// mostKeys is the number of different keys beyond which an object's are taken for data.
const mostKeys = 2000

func (f *field) ensureItems() *field {
	if f.items == nil {
		f.items = new(field)
	}
	return f.items
}

// element returns the items of a list, and any other field as it is.
func (f *field) element() *field {
	if f.items != nil {
		return f.items
	}
	return f
}

// member returns the field for a key. A new one goes ahead of the first of the
// following keys that is known, so that the order suits every event.
func (f *field) member(key string, following []value.Member) *field {
	if f.values != nil {
		return f.values
	}
	if m := f.byKey[key]; m != nil {
		return m
	}
	if f.byKey == nil {
		f.byKey = map[string]*field{}
	}
	key = strings.Clone(key)
	m := &field{key: key, name: key}
	f.members = slices.Insert(f.members, f.placeAhead(following), m)
	f.byKey[key] = m
	return m
}

// placeAhead returns the index of the first member that has one of some keys, or else that of the end.
func (f *field) placeAhead(following []value.Member) int {
	const lookAhead = 64
	for _, next := range following[:min(len(following), lookAhead)] {
		if known := f.byKey[next.Key]; known != nil {
			return slices.Index(f.members, known)
		}
	}
	return len(f.members)
}

// foldKeys gives up telling an object's keys apart.
func (f *field) foldKeys() {
	if f.values == nil {
		f.values = new(field)
	}
	for _, m := range f.members {
		f.values.merge(m)
	}
	f.members = nil
	f.byKey = nil
}

func (f *field) merge(other *field) {
	f.add(other.tally)
	f.longest = max(f.longest, other.longest)
	if isBlank(f.example) && other.example.Kind() != value.Missing {
		f.example = other.example
	}
	if other.items != nil {
		f.ensureItems().merge(other.items)
	}
	if other.values != nil || len(f.members) > mostKeys {
		f.foldKeys()
	}
	if other.values != nil {
		f.values.merge(other.values)
	}
	for _, m := range other.members {
		f.member(m.key, nil).merge(m)
	}
}

// hasDataKeys reports whether an object's keys are values such as ids or dates:
// they all look like it, or there are many and hardly any comes twice.
func (f *field) hasDataKeys() bool {
	occurrences, codes := 0, 0
	for _, m := range f.members {
		occurrences += m.count()
		if isCode(m.key) {
			codes++
		}
	}
	keys := len(f.members)
	sameInAll := f.objects > 1 && occurrences == keys*f.objects
	allAreCodes := keys >= 3 && codes == keys
	rarelyRepeat := keys >= 50 && f.objects >= 20 && occurrences < 2*keys
	return allAreCodes && !sameInAll || rarelyRepeat
}

// isCode reports whether a key begins with a digit, or has several.
func isCode(key string) bool {
	digits := len(onlyDigits(key))
	return digits >= 4 || digits > 0 && unicode.IsDigit(rune(key[0]))
}

func (f *field) hasItems() bool { return f.items != nil }

// isRecords reports whether the field holds lists of objects.
func (f *field) isRecords() bool {
	return f.hasItems() && f.items.areObjects() && f.lists+f.nulls == f.count()
}

// isPlainList reports whether the field holds lists, none of which has an object with members.
func (f *field) isPlainList() bool { return f.hasItems() && f.items.members == nil }

// isPair reports whether the field's objects are a name and a value.
func (f *field) isPair() bool {
	if len(f.members) != 2 {
		return false
	}
	isName := slices.Contains([]string{"name", "key", "k"}, fold(f.members[0].name))
	isValue := slices.Contains([]string{"value", "val", "v", "text"}, fold(f.members[1].name))
	return isName && isValue
}

// hasListableMembers reports whether a map can list the field's members.
func (f *field) hasListableMembers() bool {
	hasDirective := f.byKey[native.EachKey] != nil || f.byKey[native.IfKey] != nil || f.byKey[native.ThenKey] != nil
	return len(f.members) > 0 && !hasDirective
}

// isSpeltOut reports whether the field holds only objects, whose members a map can list.
func (f *field) isSpeltOut() bool { return f.areObjects() && f.hasListableMembers() }

// size returns the number of scalars in and below the field.
func (f *field) size() int {
	if f == nil {
		return 0
	}
	n := f.scalars() + f.items.size() + f.values.size()
	for _, m := range f.members {
		n += m.size()
	}
	return n
}
