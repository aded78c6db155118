// Package typed is what the writers of formats with a schema share. It finds the types that
// keep every value, holds events back until they are known, and hands them out in chunks.
package typed

import (
	"time"

	"github.com/evmap/evmap/pkg/internal/format"
)

// Kind is a family of types.
type Kind uint8

// The kinds.
const (
	Null Kind = iota // nothing else has been seen
	Bool
	Int32
	Int64
	Float
	Double
	Decimal
	String
	Bytes
	Time // of any calendar
	JSON // any value, as its JSON text
	List
	Map
	Record
	Union
)

// Type is the type of a field. Each type also holds null.
type Type struct {
	Name string // of the field
	Kind Kind

	Precision, Scale int   // of a Decimal
	Clock            Clock // of a Time
	IsLocal          bool  // an instant was only taken as UTC, and is stored without a zone again

	Item    *Type   // of a List, or the values of a Map
	Members []*Type // the fields of a Record, or the branches of a Union

	UsualKeys Keys // of the events: those of the first, unless all are rows
}

// Abilities are the types that a format has besides the usual ones.
type Abilities struct {
	// UsualDigits is the most digits of a decimal that the format's readers all take,
	// and MostDigits the most that one gets whose column in the input has as many.
	UsualDigits, MostDigits int

	Unions       bool
	EmptyRecords bool
	// FinestTimeOfDay is the smallest unit of a time without a date.
	FinestTimeOfDay time.Duration
}

func (a Abilities) has(clock Clock) bool {
	return clock.Calendar != format.TimeOfDay || clock.Unit >= a.FinestTimeOfDay
}
