package parquet

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/typed"
)

// shredField is a field of the schema, with the columns that are in it.
type shredField struct {
	*typed.Type
	nestingLevels // where it is not null
	columns       []*columnBuffer
	column        *columnBuffer // of a scalar

	item     *shredField
	fields   []*shredField
	numbered typed.Fields
	lastIn   int // the latest of the shredder's runs of objects that has had this field
}

// shredder takes events apart into columns.
type shredder struct {
	event  *shredField
	chunk  typed.Chunk
	places []int
	arena  value.Arena
	digits []byte // of a number that is spelt again
	runs   int    // how many it has begun
	gaps   int    // how many entries of the columns are for an absent field, or for a list or object without values
	misfit *columnBuffer
}

func newShredder(event *typed.Type) *shredder {
	return &shredder{event: newShredField(event, nil, nestingLevels{})}
}

func newShredField(t *typed.Type, path []string, at nestingLevels) *shredField {
	f := &shredField{Type: t, nestingLevels: at}
	below := func(names ...string) []string { return slices.Concat(path, names) }
	entry := nestingLevels{at.definition + 1, at.repetition + 1}
	item := nestingLevels{entry.definition + 1, entry.repetition}
	switch t.Kind {
	case typed.Record:
		for _, member := range t.Members {
			field := newShredField(member, below(member.Name), nestingLevels{at.definition + 1, at.repetition})
			f.numbered.Add(member.Name)
			f.fields = append(f.fields, field)
			f.columns = append(f.columns, field.columns...)
		}
	case typed.List:
		f.item = newShredField(t.Item, below(listGroupName, listItemName), item)
		f.columns = f.item.columns
	case typed.Map:
		keys := newShredField(&typed.Type{Kind: typed.String}, below(mapGroupName, mapKeyName), entry)
		f.item = newShredField(t.Item, below(mapGroupName, mapValueName), item)
		f.columns = slices.Concat(keys.columns, f.item.columns)
	default:
		physical, size := storageOf(t)
		f.column = &columnBuffer{Type: t, path: path, physical: physical, size: size, deepest: at}
		f.columns = []*columnBuffer{f.column}
	}
	return f
}

// addEvents takes some records from an offset of a chunk on, and returns how many and where they end.
func (s *shredder) addEvents(chunk typed.Chunk, start int) (count, end int) {
	s.chunk = chunk
	s.places, end = chunk.AppendPlaces(s.places[:0], start)
	s.add(s.event, s.places, 0)
	return len(s.places), end
}

// add takes the values at some places. The first entry that each gives a column has the repetition level.
func (s *shredder) add(f *shredField, places []int, repetition byte) {
	if f.column != nil {
		s.addScalars(f.column, places, repetition)
		return
	}
	for len(places) > 0 {
		count := 1
		switch {
		case typed.Tag(s.chunk[places[0]]) == typed.NullTag:
			places[0]++
			s.addGaps(f, 1, nestingLevels{f.definition - 1, repetition})
		case f.Kind == typed.List:
			s.addList(f, places[:1], repetition)
		case f.Kind == typed.Map:
			s.addMap(f, places[:1], repetition)
		case s.chunk.AreMixed(places):
			count = s.addMixed(f, places, repetition)
		default:
			count = s.addAlike(f, places, repetition)
		}
		places = places[count:]
	}
}

func (s *shredder) addGaps(f *shredField, count int, levels nestingLevels) {
	for _, column := range f.columns {
		column.addEntries(count, levels)
	}
	s.gaps += count * len(f.columns)
}

func (s *shredder) addList(f *shredField, place []int, repetition byte) {
	cursor := s.chunk.At(place[0] + 1)
	count := cursor.Count()
	place[0] = cursor.Offset()
	if count == 0 {
		s.addGaps(f, 1, nestingLevels{f.definition, repetition})
	}
	for range count {
		s.add(f.item, place, repetition)
		repetition = f.item.repetition
	}
}

func (s *shredder) addMap(f *shredField, place []int, repetition byte) {
	_, keys, _ := s.chunk.Enter(place)
	if keys == "" {
		s.addGaps(f, 1, nestingLevels{f.definition, repetition})
	}
	column := f.columns[0]
	for key := range keys.All {
		column.addEntries(1, nestingLevels{column.deepest.definition, repetition})
		column.addText(key)
		s.add(f.item, place, repetition)
		repetition = f.item.repetition
	}
}

// addAlike takes the first object and those after it that have the same keys, and returns how many.
func (s *shredder) addAlike(f *shredField, places []int, repetition byte) int {
	tag, keys, alike := s.chunk.Enter(places)
	switch tag {
	case typed.RowTag:
		for _, field := range f.fields {
			s.add(field, alike, repetition)
		}
		return len(alike)
	case typed.UsualTag:
		keys = f.UsualKeys
	}
	s.runs++
	run := s.runs
	numbers, _ := f.numbered.Numbers(keys) // the survey has met them all
	for _, number := range numbers {
		f.fields[number].lastIn = run
		s.add(f.fields[number], alike, repetition)
	}
	for _, field := range f.fields {
		if field.lastIn != run {
			s.addGaps(field, len(alike), nestingLevels{f.definition, repetition})
		}
	}
	return len(alike)
}

// addMixed takes the objects that the places begin with, and returns how many.
func (s *shredder) addMixed(f *shredField, places []int, repetition byte) int {
	absent := nestingLevels{f.definition, repetition}
	count := f.numbered.Sort(s.chunk, places, f.UsualKeys)
	for number, field := range f.fields {
		next := 0
		for first, run := range f.numbered.Pile(number).Runs {
			s.addGaps(field, first-next, absent)
			s.add(field, run, repetition)
			next = first + len(run)
		}
		s.addGaps(field, count-next, absent)
	}
	return count
}
