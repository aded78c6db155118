package typed

import (
	"slices"
	"strings"
)

// Fields numbers the fields of a record, and finds those that objects have.
type Fields struct {
	names  []string
	byName map[string]int
	// guesses has the number that was last found for a name of some length and letters, which spares most hashing.
	guesses []uint16

	// Most objects have one of a few lists of keys, so the first lists are kept with their numbers.
	kept     map[Keys][]int
	keptSize int
	numbers  []int // of the latest other list

	piles []Pile // by number
	piled []int  // the numbers of those that have values
}

const (
	guessCount  = 128
	largestKept = 8 << 10
)

// Add gives a name the next number.
func (f *Fields) Add(name string) {
	if f.names == nil {
		f.byName = map[string]int{}
		f.guesses = make([]uint16, guessCount)
		f.kept = map[Keys][]int{}
	}
	f.byName[name] = len(f.names)
	f.names = append(f.names, name)
}

// Numbers returns that of each key, if all have one. They last until the next call.
func (f *Fields) Numbers(keys Keys) (numbers []int, areKnown bool) {
	if f.names == nil {
		return nil, keys == ""
	}
	if numbers, isKept := f.kept[keys]; isKept {
		return numbers, true
	}
	f.numbers = f.numbers[:0]
	number := -1
	for key := range keys.All {
		number = f.find(key, number+1)
		if number < 0 {
			return nil, false
		}
		f.numbers = append(f.numbers, number)
	}
	if f.keptSize < largestKept {
		f.kept[Keys(strings.Clone(string(keys)))] = slices.Clone(f.numbers)
		f.keptSize += len(keys)
	}
	return f.numbers, true
}

// find returns the number of a name, or -1. Keys mostly keep their order, so next is a likely one.
func (f *Fields) find(name string, next int) int {
	hash := len(name)
	if name != "" {
		hash += 5*int(name[0]) + 11*int(name[len(name)/2]) + 29*int(name[len(name)-1])
	}
	guess := &f.guesses[hash%guessCount]
	if f.names[*guess] == name {
		return int(*guess)
	}
	number, isKnown := next, next < len(f.names) && f.names[next] == name
	if !isKnown {
		number, isKnown = f.byName[name]
	}
	if !isKnown {
		return -1
	}
	*guess = uint16(number)
	return number
}
