package database

import (
	"encoding/base64"
	"errors"
	"math"
	"slices"
	"sync"
	"unicode/utf8"

	simd "github.com/segmentio/asm/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/json"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// batch holds rows as their driver gave them, so that the one goroutine that
// reads does no more than copy. It implements [format.Batch].
type batch struct {
	columns []Column
	pool    *sync.Pool
	first   int64 // the number of the first row

	cells []cell // row by row
	text  []byte // of the cells, each followed by a NUL, so that no two make up a character
	blobs []byte

	// The rest is for the worker.
	validity validity
	marks    bytescan.Bitmap // of the bytes of text that a writer would have to escape, NUL among them
	parser   json.Parser
}

// validity is what is known of the UTF-8 of a batch's text.
type validity uint8

const (
	unchecked validity = iota
	allValid
	partlyInvalid
)

// cell is a value as a driver gives it.
type cell struct {
	bits   uint64 // a number or bool, or where the cell begins in the batch's text or blobs
	length uint32
	form   form
}

// cellSize is what a cell takes in memory.
const cellSize = 16

// form says how a cell holds its value.
type form uint8

const (
	nullForm form = iota
	boolForm
	intForm
	float32Form
	float64Form
	pointedForm // a float that keeps its point, since one column of SQLite can hold both 4 and 4.0
	// The forms whose cells are in the batch's text.
	stringForm
	datedForm   // a date or a time of day
	digitsForm  // a JSON number
	printedForm // as the database prints the column's type, or else a string
	// The forms whose cells are in its blobs.
	bytesForm
	hexForm // bytes as PostgreSQL prints them
)

// formOfText returns the form of the text that a driver gives for a column.
func (c *Column) formOfText() form {
	switch {
	case c.Calendar == format.Date, c.Calendar == format.TimeOfDay:
		return datedForm
	case c.class == textual:
		return stringForm
	}
	return printedForm
}

func (b *batch) reset(first int64) {
	b.first = first
	b.cells = b.cells[:0]
	b.text = b.text[:0]
	b.blobs = b.blobs[:0]
	b.validity = unchecked
}

func (b *batch) isFull() bool {
	const full = 256 << 10
	return len(b.cells)*cellSize+len(b.text)+len(b.blobs) >= full
}

func (b *batch) addNull() { b.cells = append(b.cells, cell{form: nullForm}) }

func (b *batch) addBool(truth bool) {
	c := cell{form: boolForm}
	if truth {
		c.bits = 1
	}
	b.cells = append(b.cells, c)
}

func (b *batch) addInt(n int64) { b.cells = append(b.cells, cell{form: intForm, bits: uint64(n)}) }

func (b *batch) addFloat(how form, f float64) {
	b.cells = append(b.cells, cell{form: how, bits: math.Float64bits(f)})
}

func (b *batch) addText(how form, text []byte) {
	b.cells = append(b.cells, cell{form: how, bits: uint64(len(b.text)), length: uint32(len(text))})
	b.text = append(b.text, text...)
	b.text = append(b.text, 0)
}

func (b *batch) addBlob(how form, data []byte) {
	b.cells = append(b.cells, cell{form: how, bits: uint64(len(b.blobs)), length: uint32(len(data))})
	b.blobs = append(b.blobs, data...)
}

// in returns the part of a batch's text or blobs that is the cell's.
func (c cell) in(memory []byte) []byte { return memory[c.bits:][:c.length] }

func (b *batch) Len() int             { return len(b.cells) / len(b.columns) }
func (b *batch) Number(row int) int64 { return b.first + int64(row) }

func (b *batch) Size() int {
	const usualNumber = 4
	return len(b.cells)*usualNumber + len(b.text) + base64.StdEncoding.EncodedLen(len(b.blobs))
}

func (b *batch) Release() {
	value.Poison(b.text)
	b.pool.Put(b)
}

func (b *batch) Row(arena *value.Arena, row int, columns []int, cells []value.Value) (failure error) {
	if b.validity == unchecked {
		b.checkText()
	}
	stored := b.cells[row*len(b.columns):][:len(b.columns)]
	for _, i := range columns {
		switch c := stored[i]; c.form {
		case stringForm:
			cells[i] = b.stringValue(c)
		case datedForm:
			cells[i] = b.stringValue(c).With(value.Dated)
		case digitsForm:
			cells[i] = value.NewNumber(value.View(c.in(b.text)))
		case printedForm:
			var err error
			cells[i], err = b.printedValue(arena, &b.columns[i], c)
			if err != nil {
				failure = err
			}
		default:
			cells[i] = b.convert(arena, &b.columns[i], c)
		}
	}
	if b.validity == partlyInvalid && slices.ContainsFunc(stored, b.isInvalidText) {
		return errors.New(format.InvalidText) // the cells keep its bytes, for the record of the rejected row
	}
	return failure
}

// checkText looks at all text at once, which is quicker than cell by cell. SQLite does not see to it that it is UTF-8.
func (b *batch) checkText() {
	b.validity = partlyInvalid
	if simd.Valid(b.text) {
		b.validity = allValid
	}
	special := bytescan.NewSet(`"\,|(`, ' ')
	b.marks = b.marks.Mark(value.View(b.text), &special)
}

func (b *batch) isInvalidText(c cell) bool {
	isText := stringForm <= c.form && c.form <= printedForm
	return isText && !utf8.Valid(c.in(b.text))
}
