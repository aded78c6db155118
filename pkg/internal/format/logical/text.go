package logical

import (
	"encoding/hex"
	"errors"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// PlainText marks a string that no writer has to look through.
const PlainText = value.JSONSafe | value.CSVSafe

// ErrNotUTF8 rejects a row whose text breaks the rule of its format.
var ErrNotUTF8 = errors.New("the text is not UTF-8")

// Marks finds the bytes of a text that a writer would have to escape, for all the strings in it at once.
type Marks struct{ bitmap bytescan.Bitmap }

// Mark begins on a text.
func (m *Marks) Mark(text []byte) {
	special := bytescan.NewSet(`"\,|(`, ' ')
	m.bitmap = m.bitmap.Mark(value.View(text), &special)
}

// Flags returns what is known of the string from start to end.
func (m *Marks) Flags(start, end int) value.Flags {
	if m.bitmap.Next(start) < end {
		return 0
	}
	return PlainText
}

// UUIDSize is the length of the raw form of a UUID.
const UUIDSize = 16

// UUID returns an identifier in its usual spelling.
func UUID(a *value.Arena, raw []byte) value.Value {
	dst := hex.AppendEncode(a.Buffer(), raw[:4])
	for _, group := range [...][]byte{raw[4:6], raw[6:8], raw[8:10], raw[10:UUIDSize]} {
		dst = append(dst, '-')
		dst = hex.AppendEncode(dst, group)
	}
	return plain(a, dst)
}

func plain(a *value.Arena, buffer []byte) value.Value {
	return value.New(value.String, a.Keep(buffer), PlainText)
}
