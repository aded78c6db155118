package value

import (
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// Lead is constant JSON text that a value follows, such as a comma and a key.
type Lead struct {
	opening bytescan.Literal // the text, and then the quote that a string begins with
	value   int              // the index of the value for [Arena.AppendUsual], or NoValue
}

// NoValue is for a lead at which [Arena.AppendUsual] is to stop.
const NoValue = -1

// NewLead returns text as the lead of the value at an index.
func NewLead(text string, value int) Lead {
	l := Lead{bytescan.NewLiteral(text + `"`), value}
	if !l.opening.IsShort() {
		l.value = NoValue
	}
	return l
}

// AppendTo appends the lead alone.
func (l *Lead) AppendTo(dst []byte) []byte {
	dst = l.opening.AppendTo(dst)
	return dst[:len(dst)-len(`"`)]
}

// AppendUsual appends leads, each with its value as JSON, as long as those are short numbers and
// strings of the input or the arena. It returns how many. This is the hot loop of JSON output, and makes no call.
func (a *Arena) AppendUsual(dst []byte, leads []Lead, values []Value) (_ []byte, count int) {
	for i := range leads {
		lead := &leads[i]
		if uint(lead.value) >= uint(len(values)) || !bytescan.HasRoom(dst) {
			return dst, i
		}
		v := &values[lead.value]
		if !a.Input.Has(v.text) && !a.made.Has(v.text) {
			return dst, i
		}
		room := bytescan.RoomAfter(dst)
		end := room.Begin(&lead.opening)
		switch {
		case v.kind == Number:
			end = room.Put(end-len(`"`), v.text)
		case v.flags&JSONSafe != 0 || v.kind == String && needsNoEscape(v.text):
			end = room.Put(end, v.text)
			room.PutByte(end, '"')
			end++
		default:
			return dst, i
		}
		dst = dst[:len(dst)+end]
	}
	return dst, len(leads)
}

// needsNoEscape takes a text that a block has.
func needsNoEscape(text string) bool {
	for i := 0; i < len(text); i += 8 {
		if found := jsonSpecials(bytescan.WordOfPart(text, i)); found != 0 {
			return i+bytescan.First(found) >= len(text)
		}
	}
	return true
}
