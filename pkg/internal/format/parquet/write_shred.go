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

	item   *shredField
	fields []*shredField
	byName map[string]int // the index in fields

	// These are the keys of the latest object, their fields, and the fields that it lacks.
	keys    []byte
	present []*shredField
	absent  []*shredField
}

// shredder takes events apart into columns.
type shredder struct {
	event  *shredField
	chunk  typed.Chunk
	places []int
	arena  value.Arena
	digits []byte
	gaps   int // how many entries of the columns are for an absent field, or for a list or object without values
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
		f.byName = map[string]int{}
		for _, member := range t.Members {
			field := newShredField(member, below(member.Name), nestingLevels{at.definition + 1, at.repetition})
			f.byName[member.Name] = len(f.fields)
			f.fields = append(f.fields, field)
			f.columns = append(f.columns, field.columns...)
		}
		f.absent = slices.Clone(f.fields)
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
		default:
			count = s.addObjects(f, places, repetition)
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

// addObjects takes the first object and those after it that are alike, and returns how many.
func (s *shredder) addObjects(f *shredField, places []int, repetition byte) int {
	tag, keys, alike := s.chunk.Enter(places)
	if tag == typed.UsualTag {
		keys = f.UsualKeys
	}
	present := f.fields
	if tag != typed.RowTag {
		f.lookUp(keys)
		present = f.present
		for _, field := range f.absent {
			s.addGaps(field, len(alike), nestingLevels{f.definition, repetition})
		}
	}
	for _, field := range present {
		s.add(field, alike, repetition)
	}
	return len(alike)
}

// lookUp makes keys those of the latest object.
func (f *shredField) lookUp(keys typed.Keys) {
	if string(keys) == string(f.keys) {
		return
	}
	f.keys = append(f.keys[:0], keys...)
	f.present = f.present[:0]
	f.absent = append(f.absent[:0], f.fields...)
	next := 0 // keys mostly keep their order, even if some are absent
	for key := range keys.All {
		if next == len(f.fields) || f.fields[next].Name != key {
			next = f.byName[key]
		}
		f.present = append(f.present, f.fields[next])
		f.absent[next] = nil
		next++
	}
	f.absent = slices.DeleteFunc(f.absent, func(field *shredField) bool { return field == nil })
}
