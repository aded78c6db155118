package xlsx

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
	"github.com/evmap/evmap/pkg/internal/format/xml"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Only the sink knows where a cell stands. So in a row's packet each is a byte with its
// width, its XML from the end of its name on, and cellEnd. One that is null is only cellEnd.
const (
	cellEnd = 0
	// widest is the most characters that a column is made wide for.
	widest = 60
)

// encoder writes those packets.
type encoder struct {
	arena  *value.Arena
	types  map[string]format.Column
	nameOf func(cell int) string
}

// Append writes a record whose holes are the columns.
func (e *encoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	start := len(dst)
	dst = format.BeginPacket(dst, grid.RowPacket)
	dst, err := e.AppendRow(dst, record.Holes)
	return format.EndPacket(dst, start), err
}

func (*encoder) CheckNames(names []string) error { return checkNames(names) }

func (*encoder) NullSize() int { return 1 }

func (e *encoder) AppendRow(dst []byte, cells []value.Value) ([]byte, error) {
	for i, v := range cells {
		switch v.Kind() {
		case value.Missing, value.Null:
		case value.Bool:
			dst = appendBool(dst, v.IsTrue())
		case value.Number:
			dst = e.appendNumber(dst, v.Raw(), e.typeOf(i))
		default:
			text := e.arena.Text(v)
			if isTooLong(text) {
				return dst, fmt.Errorf("%s %w", message.Quote(e.nameOf(i)), errTooLong)
			}
			column := e.typeOf(i)
			isTime := v.Has(value.Dated) || column.Calendar != format.NoCalendar || column.Type == value.TimeType
			if isTime {
				dst = e.appendTime(dst, text)
			} else {
				dst = appendText(dst, e.arena, text, styleOfText(text))
			}
		}
		dst = append(dst, cellEnd)
	}
	return dst, nil
}

func (e *encoder) typeOf(cell int) format.Column { return e.types[e.nameOf(cell)] }

var errTooLong = fmt.Errorf("is longer than the %d characters that a cell holds", mostCharacters)

func isTooLong(text string) bool {
	return len(text) > mostCharacters && lengthInUTF16(text) > mostCharacters
}

func lengthInUTF16(text string) int {
	length := 0
	for _, r := range text {
		length += utf16.RuneLen(r)
	}
	return length
}

func beginCell(dst []byte, width int, s style) []byte {
	dst = append(dst, byte(min(max(width, 1), widest)))
	if s == generalStyle {
		return dst
	}
	dst = append(dst, ` s="`...)
	dst = strconv.AppendInt(dst, int64(s), 10)
	return append(dst, '"')
}

func appendBool(dst []byte, b bool) []byte {
	dst = beginCell(dst, len("FALSE"), boolStyle)
	if b {
		return append(dst, ` t="b"><v>1</v></c>`...)
	}
	return append(dst, ` t="b"><v>0</v></c>`...)
}

func (e *encoder) appendNumber(dst []byte, number string, column format.Column) []byte {
	if !isKept(number, column.Scale == 0) {
		e.arena.Changes[value.LongNumber]++
		return appendText(dst, e.arena, number, generalStyle)
	}
	dst = beginCell(dst, len(number), styleOfNumber(number, column.Scale))
	dst = append(dst, "><v>"...)
	dst = append(dst, number...)
	return append(dst, "</v></c>"...)
}

// appendTime appends a date, a time or a duration, as text if a cell cannot hold it.
func (e *encoder) appendTime(dst []byte, text string) []byte {
	millis, meaning, ok := serialOf(text)
	if !ok {
		e.arena.Changes[value.OddTime]++
		return appendText(dst, e.arena, text, styleOfText(text))
	}
	s := styleOfTime(meaning, millis%1000 != 0)
	dst = beginCell(dst, len(s.code()), s)
	dst = append(dst, "><v>"...)
	dst = appendDouble(dst, float64(millis)/millisPerDay)
	return append(dst, "</v></c>"...)
}

func appendText(dst []byte, a *value.Arena, text string, s style) []byte {
	dst = beginCell(dst, message.DisplayWidth(text[:min(len(text), 3*widest)]), s)
	dst = append(dst, ` t="inlineStr"><is><t`...)
	if strings.TrimSpace(text) != text || strings.ContainsAny(text, "\n\t") {
		dst = append(dst, ` xml:space="preserve"`...)
	}
	dst = append(dst, '>')
	dst = xml.AppendText(dst, a, escape(text))
	return append(dst, "</t></is></c>"...)
}
