package table

import (
	"encoding/binary"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Row is one row: its key, the number of its header, and then either the number
// of a tree, or a directory followed by the texts of the cells. The directory has
// the length and the style of each. Numbers are varints, and the key and the
// directory come after their lengths.
type Row string

// kindBits is how many of a style's bits are the kind. The rest are the flags.
const kindBits = 3

// cutNumber reads a varint. Unlike the standard library's reader, it is inlined.
func cutNumber(text string) (n int, rest string) {
	for i := 0; ; i++ {
		n |= int(text[i]&0x7f) << (7 * uint(i) & 63)
		if text[i] < 0x80 {
			return n, text[i+1:]
		}
	}
}

// cutSized reads what [value.AppendSized] has written.
func cutSized(text string) (sized, rest string) {
	size, rest := cutNumber(text)
	return rest[:size], rest[size:]
}

// Key returns the key that the row was given.
func (r Row) Key() string {
	size, rest := cutNumber(string(r))
	return rest[:size]
}

// open returns the number of the row's header, and what follows that.
func (r Row) open() (header int, rest string) {
	_, rest = cutSized(string(r))
	return cutNumber(rest)
}

// cutCell reads the next entry of a directory.
func cutCell(directory string) (length, style int, rest string) {
	length, rest = cutNumber(directory)
	style, rest = cutNumber(rest)
	return length, style, rest
}

func newCell(text string, style int) value.Value {
	return value.New(value.Kind(style&(1<<kindBits-1)), text, value.Flags(style>>kindBits))
}

// appendCells adds the directory and the texts of fields to a row. A list or object is kept as JSON.
func appendCells(row []byte, a *value.Arena, fields []value.Member) []byte {
	directory, texts := a.Buffer(), a.Buffer()
	for i := range fields {
		v := fields[i].Value
		start := len(texts)
		style := uint64(v.Kind())
		if v.Kind() <= value.String {
			style |= uint64(v.Flags()) << kindBits
			texts = append(texts, v.Raw()...)
		} else {
			texts = a.AppendJSON(texts, v)
		}
		directory = binary.AppendUvarint(directory, uint64(len(texts)-start))
		directory = binary.AppendUvarint(directory, style)
	}
	kept := a.Keep(texts) // the inner buffer first
	row = value.AppendSized(row, a.Keep(directory))
	return append(row, kept...)
}
