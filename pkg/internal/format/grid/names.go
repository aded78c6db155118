package grid

import (
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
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
	taken := make(map[string]bool, len(names))
	for _, name := range names {
		taken[name.Key] = true
	}
	tried := map[string]int{} // by name, the last number; 1 for the name alone
	for i, name := range names {
		n := tried[name.Key]
		for n > 0 && taken[names[i].Key] {
			n++
			names[i].Key = name.Key + "_" + strconv.Itoa(n)
			names[i].Value = value.NewNull().With(value.Renamed)
		}
		tried[name.Key] = max(n, 1)
		taken[names[i].Key] = true
	}
}
