package database

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/timestamp"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Every database rounds, cuts or reinterprets some values without a word, even
// in its strictest mode. A fitter refuses those before they are sent. What a
// database refuses by itself, such as a number out of range, is left to it.
type fitter struct {
	dialect sql.Dialect
	arena   *value.Arena
}

var (
	errNoNumber = errors.New("is not a number as it stands; if it is meant as one, convert it with int or number")
	errNotWhole = errors.New("is not a whole number, and the column would round it")
	errFloat    = errors.New("has more digits than the column keeps; round it, or convert it with float or double")
)

// fit returns v as a loader takes it: null, a number, or a string in the spelling of the database.
func (f fitter) fit(s *storage, v value.Value) (value.Value, error) {
	if v.IsNull() {
		return v, nil
	}
	if s.class == document {
		if s.affinity && v.Kind() == value.Number && !f.dialect.KeepsNumber(v.Raw()) {
			return v, errFloat
		}
		return value.NewString(f.arena.Keep(f.arena.AppendJSON(f.arena.Buffer(), v))), nil
	}
	if s.class == array && v.Kind() == value.List {
		literal, err := f.appendArray(nil, s.item, v)
		return value.NewString(value.View(literal)), err
	}
	text := f.arena.Text(v)
	switch {
	case s.class == textual && s.affinity: // of a type that SQLite does not know, such as DATE or UUID
		return f.fitAffinity(s, text)
	case s.class == textual:
		return value.NewString(text), checkText(s, text)
	case s.class == binary:
		return f.fitBinary(text)
	case f.dialect != sql.Postgres && (v.Kind() == value.Bool || s.class == boolean && (text == "true" || text == "false")):
		if text == "true" {
			return value.NewNumber("1"), nil
		}
		return value.NewNumber("0"), nil
	case s.class == untyped:
		if v.Kind() == value.Number && f.dialect.KeepsNumber(text) {
			return v, nil
		}
		return value.NewString(text), nil
	case text == "": // as CSV says null
		return value.NewNull(), nil
	case s.affinity:
		return f.fitAffinity(s, text)
	case s.class == instant || s.class == date:
		return f.fitTime(s, text)
	case s.class == timeOfDay:
		return value.NewString(text), checkTimeOfDay(s, text)
	case s.class == array || s.class == boolean && f.dialect == sql.Postgres:
		return value.NewString(text), nil
	}
	return f.fitNumber(s, text)
}

func checkText(s *storage, text string) error {
	switch {
	case s.length > 0 && len(text) > s.length && utf8.RuneCountInString(text) > s.length:
		return fmt.Errorf("is longer than the column's %s", message.Counted(s.length, "character"))
	case s.members != "" && looksNumeric(text) && !strings.Contains(s.members, "'"+text+"'"):
		return errors.New("is not one of the column's values")
	case s.scaled && value.IsNumber(text): // money
		return checkPlaces(s, text)
	}
	return nil
}

// looksNumeric reports whether a database would read text as a number.
func looksNumeric(text string) bool {
	text = strings.Trim(text, " \t\n\v\f\r")
	if text == "" || strings.Trim(text, "0123456789+-.eE") != "" {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return !errors.Is(err, strconv.ErrSyntax)
}

// fitBinary checks base64. Only for PostgreSQL is it decoded here, because a block holds nothing but text.
func (f fitter) fitBinary(text string) (value.Value, error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return value.Value{}, errors.New("is not base64, which a binary column takes; convert it with base64")
	}
	if f.dialect == sql.Postgres {
		text = `\x` + hex.EncodeToString(data)
	}
	return value.NewString(text), nil
}

func (f fitter) fitNumber(s *storage, text string) (value.Value, error) {
	if !value.IsNumber(text) {
		if f.dialect == sql.Postgres && s.class != integer && (text == "NaN" || text == "Infinity" || text == "-Infinity") {
			return value.NewString(text), nil
		}
		return value.Value{}, errNoNumber
	}
	var err error
	switch s.class {
	case integer, boolean:
		if text, err = f.whole(text); s.year && len(text) < len("1901") && text != "0" {
			err = errors.New("is not a year of four digits")
		}
	case floating:
		err = checkFloat(text, s.bits)
	}
	if err == nil && s.scaled {
		err = checkPlaces(s, text)
	}
	return value.NewNumber(text), err
}

func isInteger(digits string) bool {
	for i := range len(digits) {
		if c := digits[i]; c == '.' || c > '9' {
			return false
		}
	}
	return true
}

// whole returns a number such as 12.0 or 1e3 as an integer.
func (f fitter) whole(digits string) (string, error) {
	if isInteger(digits) {
		return digits, nil
	}
	n, err := number.Parse(digits)
	if err != nil || number.Compare(n, n.Round(0, number.ToZero)) != 0 {
		return digits, errNotWhole
	}
	return f.arena.Keep(n.Append(f.arena.Buffer(), 0)), nil
}

func checkPlaces(s *storage, digits string) error {
	_, fraction, _ := strings.Cut(digits, ".")
	if len(fraction) <= s.places && strings.IndexByte(digits, 'e') < 0 && strings.IndexByte(digits, 'E') < 0 {
		return nil
	}
	if n, err := number.Parse(digits); err != nil || number.Compare(n, n.Round(s.places, number.ToZero)) != 0 {
		return fmt.Errorf("has more than the column's %s; round it", message.Counted(s.places, "decimal place"))
	}
	return nil
}

// checkFloat refuses a number that is not the nearest float, printed as briefly as can be or to as many digits.
func checkFloat(digits string, bits int) error {
	sure := 15 // digits that every double keeps
	if bits == 32 {
		sure = 6
	}
	if len(digits) <= sure && !strings.ContainsAny(digits, "eE") {
		return nil
	}
	nearest, err := strconv.ParseFloat(digits, bits)
	if err != nil {
		return errFloat
	}
	wanted := significant(digits)
	for _, places := range [...]int{-1, len(wanted) - 1} {
		if significant(strconv.FormatFloat(nearest, 'e', places, bits)) == wanted {
			return nil
		}
	}
	return errFloat
}

// significant returns a number's digits from the first to the last that is not zero.
func significant(digits string) string {
	if exponent := strings.IndexAny(digits, "eE"); exponent >= 0 {
		digits = digits[:exponent]
	}
	return strings.Replace(strings.Trim(digits, "-0."), ".", "", 1)
}

// fitAffinity lets SQLite store text as it is, and a number as the integer or float that equals it.
func (f fitter) fitAffinity(s *storage, text string) (value.Value, error) {
	if !value.IsNumber(text) {
		if s.strict || looksNumeric(text) {
			return value.Value{}, errNoNumber
		}
		return value.NewString(text), nil
	}
	if s.strict && s.class == integer {
		var err error
		if text, err = f.whole(text); err != nil {
			return value.Value{}, errors.New("is not a whole number, which is all that the column takes")
		}
	}
	if s.class != floating && isInteger(text) {
		if _, err := strconv.ParseInt(text, 10, 64); err != nil {
			return value.Value{}, errors.New("is too large for the column, which would round it")
		}
		return value.NewNumber(text), nil
	}
	return value.NewNumber(text), checkFloat(text, 64)
}

// fitTime writes a time in UTC, which is the session's zone, and without an
// offset: MySQL takes none, and PostgreSQL would drop it from a plain timestamp.
func (f fitter) fitTime(s *storage, text string) (value.Value, error) {
	if f.dialect == sql.Postgres && (text == "infinity" || text == "-infinity") {
		return value.NewString(text), nil
	}
	t, err := timestamp.Parse(text, time.UTC)
	if err != nil {
		return value.Value{}, err
	}
	step := time.Second
	for range s.places {
		step /= 10
	}
	if s.class == date && !t.Truncate(24*time.Hour).Equal(t) {
		return value.Value{}, errors.New("has a time of day, which the column would drop")
	} else if t.Nanosecond()%int(step) != 0 {
		return value.Value{}, errTooFine(s)
	}
	dst := timestamp.Append(f.arena.Buffer(), t)
	dst[len(time.DateOnly)] = ' '
	text = f.arena.Keep(dst[:len(dst)-len("Z")])
	if s.class == date {
		text = text[:len(time.DateOnly)]
	}
	return value.NewString(text), nil
}

func errTooFine(s *storage) error {
	return fmt.Errorf("is finer than the column, whose seconds have %s", message.Counted(s.places, "decimal place"))
}

// checkTimeOfDay refuses what is more than hours, minutes and seconds, since a date or an offset would be dropped.
func checkTimeOfDay(s *storage, text string) error {
	clock, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	if !strings.Contains(clock, ":") || strings.Trim(clock+fraction, "0123456789:") != "" {
		return errors.New("is not a time of day such as 14:30:00")
	}
	if len(strings.TrimRight(fraction, "0")) > s.places {
		return errTooFine(s)
	}
	return nil
}

// appendArray appends a list as an array of PostgreSQL.
func (f fitter) appendArray(dst []byte, item *storage, list value.Value) (_ []byte, err error) {
	dst = append(dst, '{')
	for i, member := range f.arena.Members(list) {
		if i > 0 {
			dst = append(dst, ',')
		}
		v := member.Value
		if v.Kind() == value.List && item.class != document {
			if dst, err = f.appendArray(dst, item, v); err != nil {
				return dst, err
			}
		} else if v, err = f.fit(item, v); err != nil {
			return dst, fmt.Errorf("has an item that %w", err)
		} else if v.IsNull() {
			dst = append(dst, "NULL"...)
		} else {
			dst = append(dst, `"`+strings.ReplaceAll(strings.ReplaceAll(v.Raw(), `\`, `\\`), `"`, `\"`)+`"`...)
		}
	}
	return append(dst, '}'), nil
}

// decodeBinary returns the bytes of a cell that has been fitted to a binary column.
func decodeBinary(cell value.Value) []byte {
	data, _ := base64.StdEncoding.DecodeString(cell.Raw()) // fitBinary has checked it
	return data
}
