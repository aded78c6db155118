package database

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

var (
	errNoNumber = errors.New("is not a number as it stands; if it is meant as one, convert it with int or number")
	errNotWhole = errors.New("is not a whole number, and the column would round it")
	errFloat    = errors.New("has more digits than the column keeps; round it, or convert it with float or double")
)

// digitsInDouble is how many decimal digits every double keeps.
const digitsInDouble = 15

// fitNumber fits a value to a server's column of numbers.
func (f fitter) fitNumber(s *storage, text string) (value.Value, error) {
	if !value.IsNumber(text) {
		if f.dialect == sql.Postgres && s.class != integer && number.IsNonFinite(text) {
			return value.NewString(text), nil
		}
		return value.Value{}, errNoNumber
	}
	if s.class == integer || s.class == boolean {
		return f.fitInteger(s, text)
	}
	var err error
	if s.class == floating {
		err = checkFloat(text, s.bits)
	}
	if err == nil && s.scaled {
		err = checkPlaces(s, text)
	}
	return value.NewNumber(text), err
}

func (f fitter) fitInteger(s *storage, digits string) (value.Value, error) {
	digits, err := f.whole(digits)
	switch {
	case s.year && len(digits) < len("1901") && digits != "0":
		err = errors.New("is not a year of four digits")
	case s.unsigned && digits[0] == '-':
		err = errors.New("is negative, and the column has no sign")
	}
	return value.NewNumber(digits), err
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
		digits, err := f.whole(text)
		if err != nil {
			return value.Value{}, errors.New("is not a whole number, which is all that the column takes")
		}
		text = digits
	}
	if s.class == floating {
		return value.NewNumber(text), checkFloat(text, 64)
	}
	return f.fitNumeric(text)
}

// fitNumeric is for the columns of SQLite that keep a whole number as an integer, if it has no more than 64 bits.
func (f fitter) fitNumeric(digits string) (value.Value, error) {
	if len(digits) <= digitsInDouble && !number.HasExponent(digits) {
		return value.NewNumber(digits), nil
	}
	whole, err := f.whole(digits)
	if err != nil {
		return value.NewNumber(digits), checkFloat(digits, 64)
	}
	if _, err := strconv.ParseInt(whole, 10, 64); err == nil {
		return value.NewNumber(whole), nil
	}
	if !sql.KeepsValueInSQLite(digits) {
		return value.Value{}, errors.New("is too large for the column, which would round it")
	}
	return value.NewNumber(digits), nil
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

// isInteger reports whether a JSON number has neither a point nor an exponent.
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
	if err != nil || exceedsPlaces(n, 0) {
		return digits, errNotWhole
	}
	return f.arena.Keep(n.Append(f.arena.Buffer(), 0)), nil
}

func exceedsPlaces(n number.Decimal, places int) bool {
	return number.Compare(n, n.Round(places, number.ToZero)) != 0
}

func checkPlaces(s *storage, digits string) error {
	_, fraction, _ := strings.Cut(digits, ".")
	if len(fraction) <= s.places && !number.HasExponent(digits) {
		return nil
	}
	if n, err := number.Parse(digits); err != nil || exceedsPlaces(n, s.places) {
		return fmt.Errorf("has more than the column's %s; round it", message.Counted(s.places, "decimal place"))
	}
	return nil
}

// checkFloat refuses a number that is not the nearest float, printed as briefly as can be or to as many digits.
func checkFloat(digits string, bits int) error {
	sure := digitsInDouble
	if bits == 32 {
		sure = 6
	}
	if len(digits) <= sure && !number.HasExponent(digits) {
		return nil
	}
	nearest, err := strconv.ParseFloat(digits, bits)
	if err != nil {
		return errFloat
	}
	const shortest = -1
	wanted := number.Significant(digits)
	for _, places := range [...]int{shortest, len(wanted) - 1} {
		if number.Significant(strconv.FormatFloat(nearest, 'e', places, bits)) == wanted {
			return nil
		}
	}
	return errFloat
}
