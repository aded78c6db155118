package database

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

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

// fit returns v as a loader takes it: null, a number, bytes, or a string in the spelling of the database.
func (f fitter) fit(s *storage, v value.Value) (value.Value, error) {
	if v.IsNull() {
		return v, nil
	}
	switch s.class {
	case textual:
		return f.fitText(s, f.arena.Text(v))
	case binary:
		return f.fitBinary(v)
	case document:
		return f.fitDocument(s, v)
	case untyped:
		return f.fitUntyped(v), nil
	case array:
		if v.Kind() == value.List {
			literal, err := f.appendArray(nil, s.item, v)
			return value.NewString(value.View(literal)), err
		}
	}
	text := f.arena.Text(v)
	if f.dialect != sql.Postgres && isTruthValue(s, v, text) {
		return zeroOrOne(text), nil
	}
	return f.fitSpelling(s, text)
}

// fitSpelling fits a value to a column that parses it: one of numbers, bools, times or arrays.
func (f fitter) fitSpelling(s *storage, text string) (value.Value, error) {
	switch {
	case text == "": // as CSV says null
		return value.NewNull(), nil
	case s.affinity:
		return f.fitAffinity(s, text)
	case s.class == instant, s.class == date:
		return f.fitTime(s, text)
	case s.class == timeOfDay:
		return value.NewString(text), checkTimeOfDay(s, text)
	case s.class == array, s.class == boolean && f.dialect == sql.Postgres:
		return value.NewString(text), nil
	}
	return f.fitNumber(s, text)
}

// isTruthValue reports whether v, whose text is given, means true or false in a column.
func isTruthValue(s *storage, v value.Value, text string) bool {
	if s.class == boolean {
		return text == "true" || text == "false"
	}
	return v.Kind() == value.Bool
}

// zeroOrOne returns true or false as SQLite and MySQL store them.
func zeroOrOne(truth string) value.Value {
	if truth == "true" {
		return value.NewNumber("1")
	}
	return value.NewNumber("0")
}

func (f fitter) fitText(s *storage, text string) (value.Value, error) {
	if s.affinity { // of a type that SQLite does not know, such as DATE or UUID
		return f.fitAffinity(s, text)
	}
	return value.NewString(text), checkText(s, text)
}

func checkText(s *storage, text string) error {
	mayBeTooLong := s.length > 0 && len(text) > s.length
	switch {
	case mayBeTooLong && utf8.RuneCountInString(text) > s.length:
		return fmt.Errorf("is longer than the column's %s", message.Counted(s.length, "character"))
	case s.members != "" && looksNumeric(text) && !strings.Contains(s.members, "'"+text+"'"):
		return errors.New("is not one of the column's values")
	case s.scaled && value.IsNumber(text): // money
		return checkPlaces(s, text)
	}
	return nil
}

// fitBinary takes bytes, and text that is the base64 of some.
func (f fitter) fitBinary(v value.Value) (value.Value, error) {
	if v.Has(value.Binary) {
		return v, nil
	}
	data, err := base64.StdEncoding.DecodeString(f.arena.Text(v))
	if err != nil {
		return v, errors.New("is not base64, which a binary column takes; convert it with base64")
	}
	return f.arena.NewBytes(data), nil
}

func (f fitter) fitDocument(s *storage, v value.Value) (value.Value, error) {
	becomesNumber := s.affinity && v.Kind() == value.Number
	if becomesNumber && !f.dialect.KeepsNumber(v.Raw()) {
		return v, errFloat
	}
	text := f.arena.AppendJSON(f.arena.Buffer(), v)
	return value.NewString(f.arena.Keep(text)), nil
}

// fitUntyped lets SQLite store a value as what it is, or else as its text.
func (f fitter) fitUntyped(v value.Value) value.Value {
	switch {
	case v.Kind() == value.Bool:
		return zeroOrOne(v.Raw())
	case v.Has(value.Binary), v.Kind() == value.Number && f.dialect.KeepsNumber(v.Raw()):
		return v
	}
	return value.NewString(f.arena.Text(v))
}

// appendArray appends a list as an array of PostgreSQL.
func (f fitter) appendArray(dst []byte, item *storage, list value.Value) ([]byte, error) {
	dst = append(dst, '{')
	for i, member := range f.arena.Members(list) {
		if i > 0 {
			dst = append(dst, ',')
		}
		var err error
		dst, err = f.appendItem(dst, item, member.Value)
		if err != nil {
			return dst, err
		}
	}
	return append(dst, '}'), nil
}

func (f fitter) appendItem(dst []byte, item *storage, v value.Value) ([]byte, error) {
	if v.Kind() == value.List && item.class != document {
		return f.appendArray(dst, item, v)
	}
	v, err := f.fit(item, v)
	switch {
	case err != nil:
		return dst, fmt.Errorf("has an item that %w", err)
	case v.IsNull():
		return append(dst, "NULL"...), nil
	}
	dst = append(dst, '"')
	if v.Has(value.Binary) {
		dst = appendEscapedBytea(dst, f.arena.AppendBytes(nil, v))
	} else {
		text := strings.ReplaceAll(v.Raw(), `\`, `\\`)
		dst = append(dst, strings.ReplaceAll(text, `"`, `\"`)...)
	}
	return append(dst, '"'), nil
}
