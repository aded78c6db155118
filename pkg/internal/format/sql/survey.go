package sql

import (
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// survey is what is known of the values of one column.
type survey struct {
	dialect  Dialect
	name     string
	declared value.Type // by the mapping, which sees to it

	// source is the column of the input that this one copies, or that of a first value which is dated.
	// Its type is only a promise: SQLite stores anything anywhere, and the servers have values such
	// as NaN that the others lack. It is dropped at the first value that is not of it.
	source *format.Column

	kinds   kinds
	numbers spelling
	longest int  // the length of the longest number
	whole   int  // the most digits before the point of a number
	places  int  // the most after it, or after the point of a time of day
	uneven  bool // not all numbers have that many
	// Whether there is a number whose value would change in a double, in SQLite's NUMERIC, or in PostgreSQL's.
	pastDouble, pastNumeric, extreme bool
	tooFine                          bool // a time has more than microseconds
}

// kinds is a set of what values can be besides null.
type kinds uint

const (
	bools   kinds = 1 << value.Bool
	numbers kinds = 1 << value.Number
	lists   kinds = 1 << value.List
	objects kinds = 1 << value.Object
	blobs         = objects << 1
)

func kindOf(v value.Value) kinds {
	if v.Has(value.Binary) {
		return blobs
	}
	return 1 << v.Kind()
}

// only reports whether there are values, and all are of some kinds.
func (c *survey) only(allowed kinds) bool { return c.kinds != 0 && c.kinds&^allowed == 0 }

// spelt reports whether all numbers have one of some spellings.
func (c *survey) spelt(allowed spelling) bool { return c.numbers&^allowed == 0 }

// needsValues reports whether the column's type depends on them.
func (c *survey) needsValues() bool {
	if c.declared == value.TimeType {
		return c.dialect != SQLite
	}
	return c.declared == value.AnyType || c.declared == value.NumberType
}

func (c *survey) add(v value.Value) {
	switch {
	case v.IsNull():
		return
	case v.Kind() == value.Number:
		c.addNumber(v.Raw())
	case c.declared == value.TimeType:
		c.tooFine = c.tooFine || len(v.Raw()) > longestInstant
	case c.kinds == 0 && c.source == nil && v.Has(value.Dated):
		c.source = &format.Column{Calendar: format.CalendarOf(v.Raw())}
	}
	c.kinds |= kindOf(v)
	if c.source != nil && !c.confirm(v) {
		c.source = nil
	}
}

func (c *survey) addNumber(digits string) {
	whole, places, _ := strings.Cut(strings.TrimPrefix(digits, "-"), ".")
	isFirst := c.numbers == 0
	c.uneven = c.uneven || !isFirst && c.places != len(places)
	spelt := spellingOf(digits)
	c.numbers |= spelt
	if spelt != fraction && !isShort(digits) {
		c.addLongNumber(digits)
	}
	c.longest = max(c.longest, len(digits))
	c.places = max(c.places, len(places))
	if whole != "0" {
		c.whole = max(c.whole, len(whole))
	}
}

func (c *survey) addLongNumber(digits string) {
	c.pastDouble = c.pastDouble || !keepsValueInDouble(digits)
	c.pastNumeric = c.pastNumeric || !keepsValueInNumeric(digits)
	exponent := strings.IndexAny(digits, "eE")
	c.extreme = c.extreme || exponent >= 0 && len(strings.TrimLeft(digits[exponent+1:], "+-")) > len("999")
}

// confirm reports whether a column of the source's type would keep v, which has just been added.
func (c *survey) confirm(v value.Value) bool {
	if c.source.Calendar != format.NoCalendar {
		return v.Kind() == value.String && c.confirmTime(v.Raw())
	}
	switch c.source.Type {
	case value.BoolType:
		return c.only(bools)
	case value.IntType, value.Int32Type:
		return c.only(numbers) && c.spelt(integer)
	case value.NumberType:
		return c.confirmDecimal(v)
	case value.FloatType, value.DoubleType:
		return c.confirmFloat(v)
	case value.BytesType:
		return c.only(blobs)
	case value.ListType, value.ObjectType:
		return c.only(lists | objects)
	}
	return false
}

func (c *survey) confirmDecimal(v value.Value) bool {
	if v.Kind() != value.Number {
		return c.dialect == Postgres && v.Raw() == "NaN"
	}
	if c.dialect == SQLite {
		return !c.pastNumeric
	}
	return c.spelt(plain)
}

func (c *survey) confirmFloat(v value.Value) bool {
	if v.Kind() != value.Number {
		return c.dialect == Postgres && number.IsNonFinite(v.Raw())
	}
	if isMinusZero(v.Raw()) {
		return c.dialect == Postgres
	}
	return c.spelt(smallInteger|wholeFloat|fraction) || isShortestFloat(v.Raw())
}

// The lengths of the longest times that the servers keep, which have microseconds.
const (
	longestInstant   = len("2006-01-02T15:04:05.000000Z")
	longestTimeOfDay = len("15:04:05.000000")
)

func (c *survey) confirmTime(text string) bool {
	if c.dialect == Postgres && IsEndOfTime(text) {
		return c.source.Calendar != format.TimeOfDay
	}
	hasYearZero := strings.HasPrefix(text, "0000") // which PostgreSQL lacks
	switch c.source.Calendar {
	case format.Date:
		return isTime(time.DateOnly, text) && !hasYearZero
	case format.TimeOfDay:
		c.places = max(c.places, len(text)-len("15:04:05."))
		return isTime(time.TimeOnly, text) && len(text) <= longestTimeOfDay
	case format.LocalTime:
		return isTime("2006-01-02T15:04:05", text) && len(text) < longestInstant && !hasYearZero
	case format.Instant:
		fitsServer := strings.HasSuffix(text, "Z") && len(text) <= longestInstant && !hasYearZero
		return isTime(time.RFC3339, text) && (fitsServer || c.dialect == SQLite)
	}
	return false
}

// isTime reports whether text is a time in a layout, with any fraction of a second after a point.
func isTime(layout, text string) bool {
	_, err := time.Parse(layout, text)
	hasShortHour := strings.IndexByte(text, ':') == len("9") // which Parse lets pass, as it does a comma
	return err == nil && !hasShortHour && !strings.Contains(text, ",")
}

// IsEndOfTime reports whether text is one of the two times that only PostgreSQL has.
func IsEndOfTime(text string) bool { return text == "infinity" || text == "-infinity" }
