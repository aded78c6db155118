package avro

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	simd "github.com/segmentio/asm/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/json"
	"github.com/evmap/evmap/pkg/internal/format/logical"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// decoder makes values of the rows of a block. Their text is a part of its data.
type decoder struct {
	input
	marks  logical.Marks
	parser json.Parser

	// These are of the current row.
	arena     *value.Arena
	rejection error
}

func (d *decoder) begin(data []byte) {
	d.data = data
	d.marks.Mark(data)
}

func (d *decoder) moveTo(offset int) {
	d.at = offset
	d.err = nil
	d.rejection = nil
}

// decodeRow sets the cells of the columns, which ascend, and skips all other fields.
func (d *decoder) decodeRow(arena *value.Arena, s *schema, columns []int, cells []value.Value) {
	d.arena = arena
	if s.kind != recordKind {
		cells[0] = d.value(s, 0)
		return
	}
	for i, field := range s.children {
		if len(columns) == 0 || columns[0] != i {
			d.skip(field, 1)
			continue
		}
		columns = columns[1:]
		cells[i] = d.field(s, i, 0)
	}
}

// field returns a field of a record, and adds its name to a rejection that is its own.
func (d *decoder) field(record *schema, i, depth int) value.Value {
	wasRejected := d.rejection != nil
	v := d.value(record.children[i], depth+1)
	if d.rejection != nil && !wasRejected {
		d.rejection = fmt.Errorf("%s: %w", message.Printable(record.names[i]), d.rejection)
	}
	return v
}

func (d *decoder) reject(why error) {
	if d.rejection == nil {
		d.rejection = why
	}
}

func (d *decoder) value(s *schema, depth int) value.Value {
	if s.kind == unionKind {
		i := d.index(len(s.children))
		if i < 0 {
			return value.NewNull()
		}
		s = s.children[i] // which is no union
	}
	switch s.kind {
	case stringKind:
		return d.text()
	case jsonKind:
		return d.parse(d.text())
	case recordKind:
		return d.record(s, depth)
	case arrayKind, mapKind:
		return d.collection(s, depth)
	}
	switch s.storage {
	case longStorage:
		return d.fromLong(s)
	case bytesStorage:
		return d.fromBytes(s, d.bytes())
	}
	return d.fromBytes(s, d.take(s.size))
}

func (d *decoder) text() value.Value {
	data := d.bytes()
	if !simd.Valid(data) {
		d.reject(logical.ErrNotUTF8)
	}
	return value.New(value.String, value.View(data), d.marks.Flags(d.at-len(data), d.at))
}

func (d *decoder) parse(text value.Value) value.Value {
	v, err := d.parser.Parse(text.Raw())
	if err != nil {
		d.reject(err)
		return text
	}
	return v
}

func (d *decoder) record(s *schema, depth int) value.Value {
	mark := d.arena.Mark()
	for i := 0; i < len(s.names) && d.allows(depth); i++ {
		d.arena.Push(s.names[i], d.field(s, i, depth))
	}
	return d.arena.Object(mark)
}

func (d *decoder) collection(s *schema, depth int) value.Value {
	mark := d.arena.Mark()
	for count := d.count(); count > 0; count = d.count() {
		for ; count > 0 && d.allows(depth); count-- {
			key := ""
			if s.kind == mapKind {
				key = d.text().Raw()
			}
			d.arena.Push(key, d.value(s.children[0], depth+1))
		}
	}
	if s.kind == mapKind {
		return d.arena.UniqueObject(mark)
	}
	return d.arena.List(mark)
}

func (d *decoder) fromLong(s *schema) value.Value {
	if s.kind == enumKind {
		if i := d.index(len(s.names)); i >= 0 {
			return value.NewString(s.names[i])
		}
		return value.NewNull()
	}
	n := d.long()
	if s.isInt && n != int64(int32(n)) {
		d.fail(errors.New("an int has more than 32 bits"))
	}
	switch s.kind {
	case dateKind:
		return logical.Date(d.arena, int32(n))
	case timeOfDayKind:
		return logical.TimeOfDay(d.arena, n, s.unit)
	case instantKind:
		return logical.Instant(d.arena, n, s.unit)
	}
	return logical.Int(d.arena, n)
}

func (d *decoder) fromBytes(s *schema, data []byte) value.Value {
	if d.err != nil {
		return value.NewNull()
	}
	switch s.kind {
	case nullKind:
		return value.NewNull()
	case boolKind:
		return value.NewBool(data[0] != 0)
	case floatKind:
		return logical.Float(d.arena, float64(math.Float32frombits(binary.LittleEndian.Uint32(data))), 32)
	case doubleKind:
		return logical.Float(d.arena, math.Float64frombits(binary.LittleEndian.Uint64(data)), 64)
	case decimalKind:
		return d.decimal(data, s.column.Scale)
	case bigDecimalKind:
		return d.bigDecimal(data)
	case uuidKind:
		return logical.UUID(d.arena, data)
	case durationKind:
		return logical.Interval(d.arena, data)
	}
	return d.arena.NewBytes(data)
}

func (d *decoder) decimal(units []byte, places int) value.Value {
	v, err := logical.WideDecimal(d.arena, units, places)
	if err != nil {
		d.reject(err)
	}
	return v
}

// bigDecimal reads a decimal that has its own number of places after its units.
func (d *decoder) bigDecimal(data []byte) value.Value {
	in := input{data: data}
	units, places := in.bytes(), in.long()
	if in.err != nil || places != int64(int32(places)) {
		d.reject(errors.New("the bytes are no big-decimal"))
		return d.arena.NewBytes(data)
	}
	return d.decimal(units, int(places))
}
