package sql

import (
	"cmp"
	"fmt"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// The most digits that a decimal can have, and the most after its point.
const (
	mysqlDigits    = 65
	mysqlPlaces    = 30
	postgresDigits = 1000 // if its type gives a number
	postgresPlaces = 16383
)

// definition returns the type of a column that keeps every value: that of the
// mapping, or else that of the input's column, or else one that suits the values.
func (c *survey) definition() string {
	return cmp.Or(c.declaredType(), c.sourceType(), c.typeOfValues())
}

func (c *survey) declaredType() string {
	if c.declared != value.TimeType {
		return c.typeFor(c.declared)
	}
	if c.tooFine || c.dialect == SQLite {
		return c.dialect.textType()
	}
	return c.dialect.instantType()
}

func (c *survey) sourceType() string {
	switch {
	case c.source == nil:
		return ""
	case c.source.Calendar == format.Instant:
		return c.dialect.instantType()
	case c.source.Calendar == format.LocalTime:
		return c.dialect.pick("DATETIME", "DATETIME(6)", "TIMESTAMP")
	case c.source.Calendar == format.Date:
		return "DATE"
	case c.source.Calendar == format.TimeOfDay:
		return c.dialect.pick("TIME", fmt.Sprintf("TIME(%d)", c.places), "TIME")
	case c.source.Type == value.NumberType:
		return c.decimalType()
	}
	return c.typeFor(c.source.Type)
}

// typeFor returns the type of column for a type of value, or "" if that depends on the values.
func (c *survey) typeFor(t value.Type) string {
	d := c.dialect
	switch t {
	case value.BoolType:
		return "BOOLEAN"
	case value.IntType, value.Int32Type:
		return d.pick("INTEGER", "BIGINT", "BIGINT")
	case value.FloatType, value.DoubleType:
		return d.pick("REAL", "DOUBLE", "DOUBLE PRECISION")
	case value.StringType:
		return d.textType()
	case value.BytesType:
		return d.pick("BLOB", "LONGBLOB", "BYTEA")
	case value.ListType, value.ObjectType:
		// This is what MariaDB means by JSON. MySQL's own type would sort keys and round numbers.
		return d.pick("JSON", "LONGTEXT CHECK (json_valid("+d.Quote(c.name)+"))", "JSON")
	}
	return ""
}

// decimalType returns the source's precision and scale if the values and the
// database allow, or else a decimal that is wide enough, or else "".
func (c *survey) decimalType() string {
	precision, scale := c.source.Precision, c.source.Scale
	holdsValues := precision > 0 && c.places <= scale && c.whole <= precision-scale
	if holdsValues && c.dialect.hasDecimal(precision, scale) {
		return fmt.Sprintf("%s(%d,%d)", c.dialect.pick("DECIMAL", "DECIMAL", "NUMERIC"), precision, scale)
	}
	switch {
	case c.dialect != MySQL && c.longest < postgresPlaces:
		return "NUMERIC"
	case c.dialect.hasDecimal(c.whole+c.places, c.places):
		return fmt.Sprintf("DECIMAL(%d,%d)", mysqlDigits, c.places)
	}
	return ""
}

func (d Dialect) hasDecimal(precision, scale int) bool {
	if d == MySQL {
		return precision <= mysqlDigits && scale <= mysqlPlaces
	}
	return precision <= postgresDigits
}

// typeOfValues returns a type that gives back every value as it was.
func (c *survey) typeOfValues() string {
	switch {
	case c.only(bools):
		return c.typeFor(value.BoolType)
	case c.only(blobs):
		return c.typeFor(value.BytesType)
	case c.only(lists | objects):
		return c.typeFor(value.ObjectType)
	case c.only(numbers):
		return c.numberType()
	case c.kinds == 0 && c.declared == value.NumberType:
		return c.dialect.pick("NUMERIC", "DOUBLE", "NUMERIC")
	}
	return c.dialect.textType()
}

// numberType returns text only if every type of number would change a value.
func (c *survey) numberType() string {
	isNumeric := c.dialect == Postgres && !c.extreme && c.longest+postgresDigits < postgresPlaces
	switch {
	case isNumeric && (c.declared == value.NumberType || !c.spelt(integer)):
		return "NUMERIC"
	case c.spelt(integer):
		return c.typeFor(value.IntType)
	case c.dialect == SQLite:
		return c.sqliteNumberType()
	case c.dialect == MySQL:
		return c.mysqlNumberType()
	}
	return c.dialect.textType()
}

func (c *survey) sqliteNumberType() string {
	switch {
	case c.numbers&integer != 0 && !c.pastNumeric: // so that 1 is not read as 1.0
		return "NUMERIC"
	case !c.pastDouble:
		return "REAL"
	}
	return SQLite.textType()
}

func (c *survey) mysqlNumberType() string {
	switch {
	case c.spelt(smallInteger|fraction) && c.uneven: // so that 2.5 is not read as 2.500
		return "DOUBLE"
	case c.spelt(plain) && MySQL.hasDecimal(c.whole+c.places, c.places):
		return fmt.Sprintf("DECIMAL(%d,%d)", mysqlDigits, c.places)
	case !c.pastDouble:
		return "DOUBLE"
	}
	return MySQL.textType()
}

// keyType returns the type that a column has instead if it is one of so many in a primary key.
// MySQL indexes only so many bytes, and by default finds "a" equal to "A", "á" and "a ".
func (d Dialect) keyType(declared string, columns int) string {
	const indexBytes, characterBytes = 3072, 4
	const exact = "COLLATE /*M! utf8mb4_nopad_bin */ /*!80017 utf8mb4_0900_bin */" // MariaDB's, and MySQL's
	switch {
	case d == MySQL && declared == "LONGTEXT":
		return fmt.Sprintf("VARCHAR(%d) %s", indexBytes/characterBytes/columns, exact)
	case d == MySQL && declared == "LONGBLOB":
		return fmt.Sprintf("VARBINARY(%d)", indexBytes/columns)
	}
	return declared
}

func (d Dialect) textType() string    { return d.pick("TEXT", "LONGTEXT", "TEXT") }
func (d Dialect) instantType() string { return d.pick("DATETIME", "DATETIME(6)", "TIMESTAMPTZ") }
