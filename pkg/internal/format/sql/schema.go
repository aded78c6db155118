package sql

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// mostColumns is more than MySQL and PostgreSQL allow, and as many as SQLite does.
const mostColumns = 2000

// Schema works out the columns of a new table from the mapping and from rows.
type Schema struct {
	target  *Target
	columns []*survey
	byName  map[string]*survey
	decoder Decoder
	current []*survey // of the decoder's row
}

// NewSchema returns the schema as far as the mapping gives it.
func (t *Target) NewSchema() *Schema {
	s := &Schema{target: t, byName: map[string]*survey{}}
	if t.Names != nil {
		for i, leaf := range t.Shape.Leaves() {
			s.column(t.Names[i]).declared = leaf.Shape.Type
		}
	}
	return s
}

func (s *Schema) column(name string) *survey {
	key := s.target.Dialect.fold(name)
	if s.byName[key] == nil {
		s.byName[key] = &survey{name: name}
		s.columns = append(s.columns, s.byName[key])
	}
	return s.byName[key]
}

// Empty reports whether no column is known yet.
func (s *Schema) Empty() bool { return len(s.columns) == 0 }

// HasRows reports whether a row has been added.
func (s *Schema) HasRows() bool { return len(s.current) > 0 }

// NeedsRows reports whether the columns or their types depend on the events.
func (s *Schema) NeedsRows() bool {
	return s.target.Names == nil || slices.ContainsFunc(s.columns, func(c *survey) bool {
		return c.declared == value.AnyType || c.declared == value.NumberType || c.declared == value.TimeType && s.target.Dialect != SQLite
	})
}

// Add takes the rows of a block into account.
func (s *Schema) Add(block string) error {
	for row := range s.decoder.Rows(block) {
		if row.Renamed {
			s.current = s.current[:0]
			for _, name := range row.Names {
				if s.current = append(s.current, s.column(name)); len(s.columns) > mostColumns {
					return fmt.Errorf("the events have more than %d different fields, the latest %s; if keys are data, pick fields with --select or use entries()",
						mostColumns, message.Quote(name))
				}
			}
		}
		for i, cell := range row.Cells {
			s.current[i].add(cell)
		}
	}
	return nil
}

// Definition returns the table and its columns, as CREATE TABLE takes them.
func (s *Schema) Definition() string {
	d := s.target.Dialect
	columns := make([]string, len(s.columns))
	for i, c := range s.columns {
		columns[i] = d.Quote(c.name) + " " + c.definition(d)
	}
	definition := d.QuoteTable(s.target.Table) + " (" + strings.Join(columns, ", ") + ")"
	if d == MySQL {
		definition += " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4"
	}
	return definition
}

// survey is what is known of the values of one column.
type survey struct {
	name     string
	declared value.Type // by the mapping
	kinds    uint       // a bit for each value.Kind besides null
	numbers  spelling
	places   int // after the point of the first number
	uneven   bool
	longest  int
	tooFine  bool // a time has more than microseconds
}

func (c *survey) add(v value.Value) {
	switch text := v.Raw(); {
	case v.IsNull():
		return
	case v.Kind() == value.Number:
		_, fraction, _ := strings.Cut(text, ".")
		if c.numbers == 0 {
			c.places = len(fraction)
		}
		c.numbers |= spellingOf(text)
		c.uneven, c.longest = c.uneven || c.places != len(fraction), max(c.longest, len(text))
	case c.declared == value.TimeType:
		c.tooFine = c.tooFine || len(text) > len("2006-01-02T15:04:05.000000Z")
	}
	c.kinds |= 1 << v.Kind()
}

func (c *survey) only(kinds uint) bool { return c.kinds != 0 && c.kinds&^kinds == 0 }

// definition returns the type of a column that gives back every value as it was.
func (c *survey) definition(d Dialect) string {
	switch {
	case c.declared == value.IntType || c.declared == value.Int32Type:
		return d.integerType()
	case c.declared == value.FloatType || c.declared == value.DoubleType:
		return d.pick("REAL", "DOUBLE", "DOUBLE PRECISION")
	case c.declared == value.TimeType && !c.tooFine:
		return d.pick("TEXT", "DATETIME(6)", "TIMESTAMPTZ")
	case c.declared == value.BoolType || c.only(1<<value.Bool):
		return "BOOLEAN"
	case c.declared == value.ListType || c.declared == value.ObjectType || c.only(1<<value.List|1<<value.Object):
		// This is what MariaDB means by JSON. MySQL's own type would sort keys and round numbers.
		return d.pick("JSON", "LONGTEXT CHECK (json_valid("+d.Quote(c.name)+"))", "JSON")
	case c.only(1 << value.Number):
		return c.numberType(d)
	case c.declared == value.NumberType && c.kinds == 0 && d == Postgres:
		return "NUMERIC"
	}
	return d.textType()
}

func (c *survey) numberType(d Dialect) string {
	const mysqlDigits, mysqlPlaces, postgresPlaces = 65, 30, 16383
	all := func(allowed spelling) bool { return c.numbers&^allowed == 0 }
	switch {
	case d == Postgres && c.declared == value.NumberType && all(plain) && c.longest < postgresPlaces:
		return "NUMERIC"
	case all(integer):
		return d.integerType()
	case d == SQLite && all(wholeFloat|fraction):
		return "REAL"
	case d == SQLite && all(integer|fraction):
		return "NUMERIC"
	case d == Postgres && all(plain) && c.longest < postgresPlaces:
		return "NUMERIC"
	case d == MySQL && all(plain) && !c.uneven && c.places <= mysqlPlaces && c.longest <= mysqlDigits:
		return fmt.Sprintf("DECIMAL(%d,%d)", mysqlDigits, c.places)
	case d == MySQL && all(smallInteger|fraction):
		return "DOUBLE"
	}
	return d.textType()
}

func (d Dialect) integerType() string { return d.pick("INTEGER", "BIGINT", "BIGINT") }
func (d Dialect) textType() string    { return d.pick("TEXT", "LONGTEXT", "TEXT") }

func (d Dialect) pick(sqlite, mysql, postgres string) string {
	switch d {
	case SQLite:
		return sqlite
	case MySQL:
		return mysql
	}
	return postgres
}

// spelling sorts numbers by which types would give back their digits.
type spelling uint8

const (
	smallInteger spelling = 1 << iota // 12, which a double holds too
	largeInteger                      // of 64 bits
	wholeFloat                        // 12.0
	fraction                          // 12.5, the shortest spelling of a double
	decimal                           // 12.50, or more digits than a double has
	unusual                           // 1e5 or -0

	integer = smallInteger | largeInteger
	plain   = integer | wholeFloat | fraction | decimal
)

func spellingOf(digits string) spelling {
	const inDouble = 15
	if strings.ContainsAny(digits, "eE") || digits[0] == '-' && strings.Trim(digits, "-0.") == "" {
		return unusual
	}
	if !strings.Contains(digits, ".") {
		if len(digits) <= inDouble {
			return smallInteger
		} else if _, err := strconv.ParseInt(digits, 10, 64); err == nil {
			return largeInteger
		}
		return decimal
	}
	f, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return decimal
	}
	var buf [32]byte
	switch shortest := string(AppendFloat(buf[:0], f, 64)); shortest {
	case digits:
		return fraction
	case strings.TrimSuffix(digits, ".0"):
		return wholeFloat
	}
	return decimal
}

// AppendFloat appends the shortest JSON number that is a finite float of 32 or 64 bits.
func AppendFloat(dst []byte, f float64, bits int) []byte {
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bits)
}

// KeepsNumber reports whether the database, given digits as a number and not as text, keeps every one of them.
func (d Dialect) KeepsNumber(digits string) bool {
	const inMySQL = 30
	if d == SQLite {
		return spellingOf(digits)&(integer|wholeFloat|fraction) != 0
	}
	return len(digits) <= inMySQL && spellingOf(digits) != unusual
}
