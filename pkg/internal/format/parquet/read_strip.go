package parquet

import (
	"math"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/logical"
)

// A strip ends at whichever comes first, but has a row.
const (
	stripRows  = 64
	stripCells = 2048
)

// strip is the values of a batch's flat columns, for the rows from first up to end.
// They are made a column at a time, in which the processor works on several at once.
type strip struct {
	converter
	memory     value.Arena
	first, end int
	cells      []value.Value     // row by row
	spellings  []number.Spelling // column by column
}

// fill makes the strip that begins at a row.
func (s *strip) fill(b *batch, row int) {
	s.memory.Reset()
	s.begin(&s.memory)
	s.first = row
	columns := len(b.flat)
	rows := min(stripRows, 1+stripCells/(1+columns), b.rows-row)
	s.end = row + rows
	s.cells = resized(s.cells, rows*columns)
	s.spellings = resized(s.spellings, rows*columns)
	for i, column := range b.flat {
		p := &b.parts[b.fields[column].from]
		s.convert(s.cells[i:], columns, s.spellings[i*rows:][:rows], p.segment, p.first+row)
	}
}

// row sets the cells of the flat columns.
func (s *strip) row(row int, flat []int, cells []value.Value) {
	made := s.cells[(row-s.first)*len(flat):][:len(flat)]
	for i, column := range flat {
		cells[column] = made[i]
	}
}

// convert sets every so many cells to the value of an entry. The commonest types have loops of their own.
func (s *strip) convert(cells []value.Value, step int, rooms []number.Spelling, from *segment, first int) {
	words := from.words[first:][:len(rooms)]
	switch meaning := from.leaf.meaning; {
	case meaning == asInt:
		for i, word := range words {
			cells[i*step] = value.NewNumber(value.View(rooms[i].Int(int64(word))))
		}
	case meaning == asDouble:
		for i, word := range words {
			if f := math.Float64frombits(word); logical.IsFinite(f) {
				cells[i*step] = value.NewNumber(value.View(rooms[i].Float(f, 64)))
			} else {
				cells[i*step] = logical.Float(s.arena, f, 64)
			}
		}
	case meaning == asText && from.isUTF8:
		start := from.offsetOf(first)
		for i, word := range words {
			end := max(start, int(word)-gapSize)
			cells[i*step] = value.New(value.String, value.View(from.data[start:end]), from.marks.Flags(start, end))
			start = int(word)
		}
	default:
		for i := range words {
			cells[i*step] = s.scalar(from, first+i)
		}
	}
	present := from.leaf.definition
	for i, definition := range from.definitions[first:][:len(words)] {
		if definition < present {
			cells[i*step] = value.NewNull()
		}
	}
}
