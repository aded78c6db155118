package table

import (
	"encoding/binary"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Row is one row with its key. It is a head, the key, and then either the number
// of a tree, or an entry for each cell followed by the cells' texts. All numbers
// take four bytes, and offsets count from the start of the row.
type Row string

// The offsets of the numbers in a row's head.
const (
	sizeAt   = 0
	lineAt   = 4
	headerAt = 8
	keyEndAt = 12
	headSize = 16
)

// The offsets in the entry of a cell.
const (
	startAt   = 0
	endAt     = 4
	flagsAt   = 8
	kindAt    = 12 // one byte
	entrySize = 13
)

// Key returns the key that the row was given.
func (r Row) Key() string { return string(r[headSize:r.number(keyEndAt)]) }

// Line returns where the row begins in its file.
func (r Row) Line() int { return r.number(lineAt) }

func (r Row) header() int { return r.number(headerAt) }
func (r Row) tree() int   { return r.number(r.number(keyEndAt)) }

func (r Row) cell(index int) value.Value {
	entry := r[r.number(keyEndAt)+index*entrySize:]
	text := string(r[entry.number(startAt):entry.number(endAt)])
	return value.New(value.Kind(entry[kindAt]), text, value.Flags(entry.number(flagsAt)))
}

func (r Row) number(at int) int { return int(binary.LittleEndian.Uint32(value.Bytes(string(r[at:])))) }

func putNumber(dst []byte, at, n int) { binary.LittleEndian.PutUint32(dst[at:], uint32(n)) }

// appendCells adds the entries and texts of fields to a row. A list or object is kept as JSON.
func appendCells(row []byte, a *value.Arena, fields []value.Member) []byte {
	entries := len(row)
	row = append(row, make([]byte, len(fields)*entrySize)...)
	for i := range fields {
		v := fields[i].Value
		start := len(row)
		var flags value.Flags
		if v.Kind() <= value.String {
			flags = v.Flags()
			row = append(row, v.Raw()...)
		} else {
			row = a.AppendJSON(row, v)
		}
		entry := row[entries+i*entrySize:]
		putNumber(entry, startAt, start)
		putNumber(entry, endAt, len(row))
		putNumber(entry, flagsAt, int(flags))
		entry[kindAt] = byte(v.Kind())
	}
	return row
}
