package parquet

import (
	"encoding/binary"
	"math"
	"slices"

	meta "github.com/parquet-go/parquet-go/format"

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
	byName map[string]*shredField
	// lastIn is the latest of the shredder's objects that has had this field.
	lastIn int
}

// shredder takes events apart into columns.
type shredder struct {
	event   *shredField
	isFlat  bool  // each of its fields is a column
	places  []int // see addRows
	cursor  typed.Cursor
	arena   value.Arena
	objects int // how many it has begun
	gaps    int // how many entries of the columns have no value
	misfit  *columnBuffer
}

func newShredder(event *typed.Type) *shredder {
	s := &shredder{event: newShredField(event, nil, nestingLevels{})}
	s.isFlat = !slices.ContainsFunc(s.event.fields, func(f *shredField) bool { return f.column == nil })
	return s
}

func newShredField(t *typed.Type, path []string, at nestingLevels) *shredField {
	f := &shredField{Type: t, nestingLevels: at}
	below := func(names ...string) []string { return slices.Concat(path, names) }
	entry := nestingLevels{at.definition + 1, at.repetition + 1}
	item := nestingLevels{entry.definition + 1, entry.repetition}
	switch t.Kind {
	case typed.Record:
		f.byName = map[string]*shredField{}
		for _, member := range t.Members {
			field := newShredField(member, below(member.Name), nestingLevels{at.definition + 1, at.repetition})
			f.fields = append(f.fields, field)
			f.byName[member.Name] = field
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

// addEvents takes some records that a chunk begins with, and returns how many and their size.
func (s *shredder) addEvents(chunk typed.Chunk) (count, size int) {
	body, size := chunk.First()
	if s.isFlat && typed.Tag(body[0]) == typed.RowTag {
		return s.addRows(chunk)
	}
	s.cursor.Reset(body)
	s.add(s.event, 0)
	return 1, size
}

// add takes the next value. The first entry that it gives each column has the repetition level.
func (s *shredder) add(f *shredField, repetition byte) {
	switch tag := s.cursor.Tag(); {
	case tag == typed.NullTag:
		s.addGap(f, f.definition-1, repetition)
	case tag == typed.WordTag:
		f.column.addEntry(f.definition, repetition)
		f.column.addInteger(int64(s.cursor.Word()))
	case f.Kind == typed.String:
		f.column.addEntry(f.definition, repetition)
		f.column.addText(s.cursor.Text())
	case f.column != nil:
		f.column.addEntry(f.definition, repetition)
		s.addScalar(f.column, tag)
	case f.item != nil:
		s.addItems(f, repetition)
	case tag == typed.RowTag:
		for _, field := range f.fields {
			s.add(field, repetition)
		}
	default:
		s.addObject(f, repetition)
	}
}

func (s *shredder) addGap(f *shredField, definition, repetition byte) {
	for _, column := range f.columns {
		column.addEntry(definition, repetition)
	}
	s.gaps += len(f.columns)
}

// addItems takes a list or a map.
func (s *shredder) addItems(f *shredField, repetition byte) {
	count := s.cursor.Count()
	if count == 0 {
		s.addGap(f, f.definition, repetition)
	}
	for range count {
		if f.Kind == typed.Map {
			keys := f.columns[0]
			keys.addEntry(keys.deepest.definition, repetition)
			keys.addText(s.cursor.Text())
		}
		s.add(f.item, repetition)
		repetition = f.item.repetition
	}
}

func (s *shredder) addObject(f *shredField, repetition byte) {
	s.objects++
	object := s.objects
	count := s.cursor.Count()
	for i := range count {
		field := f.fields[i]
		if key := s.cursor.Text(); key != field.Name {
			field = f.byName[key]
		}
		field.lastIn = object
		s.add(field, repetition)
	}
	if count == len(f.fields) {
		return
	}
	for _, field := range f.fields {
		if field.lastIn != object {
			s.addGap(field, f.definition, repetition)
		}
	}
}

func (s *shredder) addScalar(c *columnBuffer, tag typed.Tag) {
	switch c.Kind {
	case typed.Double:
		c.addInteger(int64(math.Float64bits(typed.NearestFloat(s.cursor.Text(), 64))))
	case typed.Float:
		c.addInteger(int64(math.Float32bits(float32(typed.NearestFloat(s.cursor.Text(), 32)))))
	case typed.Bool:
		c.values = append(c.values, byte(tag-typed.FalseTag))
	case typed.Bytes, typed.JSON:
		s.addBuilt(c, tag)
	default:
		if !c.addExact(s.cursor.Text()) {
			s.misfit = c
		}
	}
}

// addExact takes an integer, a decimal or a time, and reports whether it fits.
func (c *columnBuffer) addExact(text string) (fits bool) {
	var n int64
	switch {
	case c.Kind == typed.Time:
		n, fits = c.Clock.Read(text)
	case c.Kind != typed.Decimal:
		n, fits = typed.Integer(text)
	case c.physical != meta.FixedLenByteArray:
		n, fits = typed.Unscaled(text, c.Scale)
	default:
		c.values, fits = typed.AppendDecimal(c.values, text, c.Precision, c.Scale, c.size)
		return fits
	}
	c.addInteger(n)
	return fits
}

// addBuilt takes a value whose length is only known once it is written.
func (s *shredder) addBuilt(c *columnBuffer, tag typed.Tag) {
	s.arena.Reset()
	v := s.cursor.Value(&s.arena, tag, nil)
	c.addText("")
	start := len(c.values)
	if c.Kind == typed.JSON {
		c.values = s.arena.AppendJSON(c.values, v)
	} else {
		c.values = s.arena.AppendBytes(c.values, v)
	}
	binary.LittleEndian.PutUint32(c.values[start-4:], uint32(len(c.values)-start))
}
