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

// Key returns the key that the row was given.
func (r Row) Key() string {
	key, _ := value.CutSized(string(r))
	return key
}

// open returns the number of the row's header, and what follows that.
func (r Row) open() (header uint64, rest string) {
	_, rest = value.CutSized(string(r))
	return value.CutNumber(rest)
}

// cutCell reads the next entry of a directory.
func cutCell(directory string) (length, style uint64, rest string) {
	length, rest = value.CutNumber(directory)
	style, rest = value.CutNumber(rest)
	return length, style, rest
}

func newCell(text string, style uint64) value.Value {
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
