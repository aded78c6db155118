package path

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Get follows keys down from v. In a [value.Flat] object it finds the field
// that is named like the whole path, as a reader of CSV would.
func Get(a *value.Arena, v value.Value, keys []string) value.Value {
	field := v
	for _, key := range keys {
		field = a.Get(field, key)
	}
	if field.Kind() == value.Missing && v.Has(value.Flat) {
		members := a.Members(v)
		if i := Column(members, strings.Join(keys, ".")); i >= 0 {
			return members[i].Value
		}
	}
	return field
}

// Column returns the index of the member called name: exactly, or else ignoring
// case and outer blanks. It returns -1 if there is none.
func Column(members []value.Member, name string) int {
	for i := range members {
		if members[i].Key == name {
			return i
		}
	}
	name = strings.TrimSpace(name)
	for i := range members {
		if strings.EqualFold(strings.TrimSpace(members[i].Key), name) {
			return i
		}
	}
	return -1
}

// Fold returns a column's name as it is compared when no name matches exactly.
func Fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// Index finds columns as [Column] does, in time that does not grow with their number.
type Index struct{ exact, folded map[string]int }

// NewIndex returns the index of the members' keys.
func NewIndex(members []value.Member) Index {
	index := Index{map[string]int{}, map[string]int{}}
	for i, member := range slices.Backward(members) {
		index.exact[member.Key] = i
		index.folded[Fold(member.Key)] = i
	}
	return index
}

// Find returns the place of a column, or -1.
func (x Index) Find(name string) int {
	if i, ok := x.exact[name]; ok {
		return i
	}
	if i, ok := x.folded[Fold(name)]; ok {
		return i
	}
	return -1
}
