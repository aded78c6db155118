package expr

import (
	"math"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// converter reads values as other types, and compares them. What does not fit
// fails the frame.
type converter struct {
	*Frame
	notation number.Notation
}

func (c *Compiler) converter() *converter { return &converter{c.Frame, c.Notation} }

// trimmed returns a string's text without outer blanks.
func (c *converter) trimmed(v value.Value) string {
	text := c.Arena.Text(v)
	if text != "" && (text[0]-'!' > '~'-'!' || text[len(text)-1]-'!' > '~'-'!') {
		return strings.TrimSpace(text)
	}
	return text
}

// digits returns v as a JSON number, or false for null and empty text. what
// names the type for a message, and suffix allows f, d or L where the format does.
func (c *converter) digits(v value.Value, what string, suffix bool) (string, bool) {
	v = v.Scalar()
	switch v.Kind() {
	case value.Number:
		return v.Raw(), true
	case value.Missing, value.Null:
		return "", false
	case value.String:
	default:
		c.misfit(v, "is not "+what)
		return "", false
	}
	text := c.trimmed(v)
	if text == "" {
		return "", false
	}
	digits, ok := c.notation.Read(c.Arena, text)
	last := len(text) - 1
	if !ok && suffix && v.Has(value.Suffixed) && strings.IndexByte("fdLFDl", text[last]) >= 0 {
		digits, ok = c.notation.Read(c.Arena, text[:last])
	}
	if !ok && number.NeedsNotation(text) {
		what += "; say how it is written with -I decimal=… and -I thousands=…"
	}
	if !ok {
		c.misfit(v, "is not "+what)
	}
	return digits, ok
}

func (c *converter) decimal(v value.Value) (number.Decimal, bool) {
	digits := v.Raw()
	if v.Kind() != value.Number {
		var ok bool
		digits, ok = c.digits(v, "a number", false)
		if !ok {
			return number.Decimal{}, false
		}
	}
	return c.checked(number.Parse(digits))
}

// checked fails the frame if there is an error.
func (c *converter) checked(d number.Decimal, err error) (number.Decimal, bool) {
	if err != nil {
		c.Fail(err)
	}
	return d, err == nil
}

// number returns v as a number with the digits that it has.
func (c *converter) number(v value.Value) value.Value {
	if v.Kind() == value.String && c.notation == (number.Notation{}) && value.IsNumber(v.Raw()) {
		return value.NewNumber(v.Raw())
	}
	if digits, ok := c.digits(v, "a number", false); ok {
		return value.NewNumber(digits)
	}
	return value.NewNull()
}

// integer returns v as a whole number of the given size.
func (c *converter) integer(v value.Value, bits int) value.Value {
	what, limit := "an int", int64(math.MaxInt64)
	if bits == 32 {
		what, limit = "an int32", math.MaxInt32
	}
	if text := v.Raw(); (v.Kind() == value.Number || v.Kind() == value.String) && isSmallInt(text, bits) {
		return value.NewNumber(text)
	}
	digits, ok := c.digits(v, what, true)
	if !ok {
		return absent(v)
	}
	d, err := number.Parse(digits)
	n, whole := d.Int64()
	if err != nil || !whole || n > limit || n < -limit-1 {
		return c.misfit(v, "is not "+what)
	}
	return value.NewNumber(c.Arena.Keep(strconv.AppendInt(c.Arena.Buffer(), n, 10)))
}

// isSmallInt reports whether text is an integer as JSON spells it, and too short to overflow.
func isSmallInt(text string, bits int) bool {
	digits := strings.TrimPrefix(text, "-")
	if digits == "" || len(digits) > bits*9/32 || digits[0] == '0' && len(text) > 1 {
		return false
	}
	for i := range len(digits) {
		if digits[i]-'0' > 9 {
			return false
		}
	}
	return true
}

// absent returns null for a value that is there, and keeps one that is missing so.
func absent(v value.Value) value.Value {
	if v.Kind() == value.Missing {
		return v
	}
	return value.NewNull()
}

func (c *converter) float(v value.Value, bits int, what string) value.Value {
	digits, ok := c.digits(v, what, true)
	if !ok {
		return absent(v)
	}
	buf, ok := number.AppendFloat(c.Arena.Buffer(), digits, bits)
	if result := value.NewNumber(c.Arena.Keep(buf)); ok {
		return result
	}
	return c.misfit(v, "is out of range for "+what)
}

// truthIn returns the bool that a word stands for.
func truthIn(word string) truth {
	switch {
	case word == "1" || strings.EqualFold(word, "true") || strings.EqualFold(word, "yes"):
		return yes
	case word == "0" || strings.EqualFold(word, "false") || strings.EqualFold(word, "no"):
		return no
	}
	return unknown
}

func (c *converter) bool(v value.Value) value.Value {
	v = v.Scalar()
	if v.Kind() <= value.Bool {
		return v
	}
	word := c.trimmed(v)
	if t := truthIn(word); t != unknown {
		return value.NewBool(t == yes)
	}
	if word == "" {
		return value.NewNull()
	}
	return c.misfit(v, "is not a bool")
}

// text returns a scalar as text, or false for null.
func (c *converter) text(v value.Value) (string, bool) {
	v = v.Scalar()
	if v.Kind() > value.String {
		c.misfit(v, "is not text")
		return "", false
	}
	return c.Arena.Text(v), !v.IsNull()
}

// list returns the items of a list, or false for null.
func (c *converter) list(v value.Value) ([]value.Member, bool) {
	switch {
	case v.Kind() == value.List:
		return c.Arena.Members(v), true
	case v.Kind() == value.Element:
		c.misfit(v, "is one element, not a list; add [*] to its path")
	case !v.IsNull():
		c.misfit(v, "is not a list")
	}
	return nil, false
}

// object returns the fields of an object or element, or false for null.
func (c *converter) object(v value.Value) ([]value.Member, bool) {
	if v.Kind() == value.Element {
		v = c.Arena.AsData(v.With(value.Whole))
	}
	if v.Kind() != value.Object && !v.IsNull() {
		c.misfit(v, "is not an object")
	}
	return c.Arena.Members(v), v.Kind() == value.Object
}
