package csv

import (
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func (s *scanner) givenNames(width int) []value.Member {
	if len(s.columns) > 0 {
		width = len(s.columns)
	}
	names := make([]value.Member, width)
	for i := range names {
		if i < len(s.columns) {
			names[i].Key = s.columns[i]
		} else {
			names[i].Key = "field" + strconv.Itoa(i+1)
		}
	}
	return names
}

// renameRepeats gives a repeated name the first number from 2 on that is free.
func renameRepeats(names []value.Member) {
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
