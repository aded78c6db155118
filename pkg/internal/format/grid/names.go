package grid

import (
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Numbered returns what a column without a name is called. The first is column 0.
func Numbered(column int) string { return "field" + strconv.Itoa(column+1) }

// Keys returns the text of each name.
func Keys(names []value.Member) []string {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = name.Key
	}
	return keys
}

// Filled returns how many of the names are not blank.
func Filled(names []value.Member) int {
	count := 0
	for _, name := range names {
		if strings.TrimSpace(name.Key) != "" {
			count++
		}
	}
	return count
}

// RenameRepeats gives a repeated name the first number from 2 on that is free,
// and its value the flags that the cells of its column get.
func RenameRepeats(names []value.Member) {
	keys := Keys(names)
	format.NumberRepeats(keys)
	for i, key := range keys {
		if key != names[i].Key {
			names[i] = value.Member{Key: key, Value: value.NewNull().With(value.Renamed)}
		}
	}
}
