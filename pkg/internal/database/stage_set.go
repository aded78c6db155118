package database

import (
	"slices"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// changeSet is changes with different keys, as the stage holds them.
type changeSet struct {
	changes []change
	places  []int // of the columns that any of them gives
	deletes bool  // any of them does
	shapes  []*shape
	shapeOf []*shape // for each change; nil if it only deletes
}

// shape is the rows that one UPDATE and one INSERT can store: those that leave the same columns to the database.
type shape struct {
	number string
	rows   int
	giving []int // for each column of the table, how many of the rows give it
}

// deleting stands for the shape in a row of the stage that deletes.
const deleting = "0"

func newChangeSet(table *keyedTable, changes []change) *changeSet {
	set := &changeSet{changes: changes, shapeOf: make([]*shape, len(changes))}
	byDefaults := map[string]*shape{}
	var defaults []byte
	for i, c := range changes {
		set.deletes = set.deletes || c.deletes
		if !c.stores {
			continue
		}
		defaults = appendDefaults(defaults[:0], table, c.cells)
		found := byDefaults[string(defaults)]
		if found == nil {
			found = &shape{number: strconv.Itoa(len(set.shapes) + 1), giving: make([]int, len(c.cells))}
			byDefaults[string(defaults)] = found
			set.shapes = append(set.shapes, found)
		}
		found.add(c.cells)
		set.shapeOf[i] = found
	}
	for place := range table.columns {
		gives := func(s *shape) bool { return s.giving[place] > 0 }
		if table.isKey(place) || slices.ContainsFunc(set.shapes, gives) {
			set.places = append(set.places, place)
		}
	}
	return set
}

// appendDefaults appends a text that is the same for rows which lack the same columns with defaults.
func appendDefaults(dst []byte, table *keyedTable, cells []value.Value) []byte {
	for place, cell := range cells {
		if !isGiven(cell) && table.columns[place].mayHaveDefault() {
			dst = strconv.AppendInt(dst, int64(place), 10)
			dst = append(dst, ',')
		}
	}
	return dst
}

func (s *shape) add(cells []value.Value) {
	s.rows++
	for place, cell := range cells {
		if isGiven(cell) {
			s.giving[place]++
		}
	}
}

// places returns those of the columns that any of the rows gives.
func (s *shape) places() []int {
	var places []int
	for place, rows := range s.giving {
		if rows > 0 {
			places = append(places, place)
		}
	}
	return places
}
