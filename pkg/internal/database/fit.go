package database

import (
	"encoding/base64"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Every database rounds, cuts or reinterprets some values without a word, even
// in its strictest mode. A fitter refuses those before they are sent. What a
// database refuses by itself, such as a number out of range, is left to it.
type fitter struct {
	dialect  sql.Dialect
	arena    *value.Arena
	examiner *examiner
}

// fit returns v as a loader takes it: null, a number, bytes, or a string in the spelling of the database.
func (f fitter) fit(s *storage, v value.Value) (value.Value, error) {
	if v.IsNull() {
		return s.null()
	}
	if s.affinity && v.Has(value.Binary) && !s.strict { // SQLite keeps bytes in any such column
		return v, nil
	}
	switch s.class {
	case textual:
		return f.fitText(s, v)
	case binary:
		return f.fitBinary(s, v)
	case document:
		return f.fitDocument(s, v)
	case untyped:
		return f.fitUntyped(s, v)
	case array:
		return f.fitArray(s, v)
	}
	text := f.arena.Text(v)
	if f.dialect != sql.Postgres && isTruthValue(s, v, text) {
		return zeroOrOne(text), nil
	}
	return f.fitSpelling(s, text)
}

func (s *storage) null() (value.Value, error) {
	if s.stamped {
		return value.Value{}, errors.New("cannot be stored, since the column is NOT NULL")
	}
	return value.NewNull(), nil
}

// fitSpelling fits a value to a column that parses it: one of numbers, bools or times.
func (f fitter) fitSpelling(s *storage, text string) (value.Value, error) {
	switch {
	case text == "": // as CSV says null
		return s.null()
	case s.affinity:
		return f.fitAffinity(s, text)
	case s.class == instant, s.class == date:
		return f.fitTime(s, text)
	case s.class == timeOfDay:
		return value.NewString(text), checkTimeOfDay(s, text)
	case s.class == boolean && f.dialect == sql.Postgres:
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

func (f fitter) fitText(s *storage, v value.Value) (value.Value, error) {
	if s.affinity {
		return f.fitUnknownToSQLite(s, v)
	}
	text := f.arena.Text(v)
	mayBeTooLong := s.length > 0 && len(text) > s.length
	if mayBeTooLong && utf8.RuneCountInString(text) > s.length {
		return v, fmt.Errorf("is longer than the column's %s", message.Counted(s.length, "character"))
	}
	if s.syntax != nil {
		return s.syntax(f, text)
	}
	return value.NewString(text), nil
}

// fitUnknownToSQLite is for a type such as UUID or STRING, in which the text 1e3 would become 1000.
func (f fitter) fitUnknownToSQLite(s *storage, v value.Value) (value.Value, error) {
	text := f.arena.Text(v)
	if v.Kind() == value.String && looksNumeric(text) && !sql.IsSpeltAsInSQLite(text) {
		return v, errors.New("is text that the column would turn into a number; only a TEXT column keeps it")
	}
	return f.fitAffinity(s, text)
}

// fitBinary takes bytes, and text that is the base64 of some.
func (f fitter) fitBinary(s *storage, v value.Value) (value.Value, error) {
	if !v.Has(value.Binary) {
		data, err := base64.StdEncoding.Strict().DecodeString(f.arena.Text(v))
		if err != nil {
			return v, errors.New("is not base64, which a binary column takes; " +
				"convert text with base64, or hexadecimal digits with unhex")
		}
		v = f.arena.NewBytes(data)
	}
	if s.length > 0 && len(f.arena.AppendBytes(f.arena.Buffer(), v)) < s.length {
		return v, fmt.Errorf("is shorter than the column's %s, and would get zeros", message.Counted(s.length, "byte"))
	}
	return v, nil
}

func (f fitter) fitDocument(s *storage, v value.Value) (value.Value, error) {
	if s.affinity && v.Kind() == value.Number {
		return f.fitAffinity(s, v.Raw())
	}
	text := f.arena.Keep(f.arena.AppendJSON(f.arena.Buffer(), v))
	if s.syntax != nil {
		return s.syntax(f, text)
	}
	return value.NewString(text), nil
}

// fitUntyped lets SQLite store a value as what it is, or else as its text.
func (f fitter) fitUntyped(s *storage, v value.Value) (value.Value, error) {
	switch {
	case v.Kind() == value.Bool:
		return zeroOrOne(v.Raw()), nil
	case s.affinity:
		return f.fitUnknownToSQLite(s, v)
	case v.Has(value.Binary), v.Kind() == value.Number && sql.KeepsValueInSQLite(v.Raw()):
		return v, nil
	}
	return value.NewString(f.arena.Text(v)), nil
}
