package avro

import (
	"time"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// schema is a type as the decoder follows it. A record may lead back to itself.
type schema struct {
	kind     kind
	storage  storage
	size     int           // of fixedStorage
	isInt    bool          // of longStorage: it has 32 bits
	unit     time.Duration // of a time
	children []*schema     // fields, branches, or the one type of items
	names    []string      // of fields or symbols
	column   format.Column
}

// kind is what a type's values mean.
type kind uint8

const (
	nullKind kind = iota
	boolKind
	intKind
	floatKind
	doubleKind
	bytesKind
	stringKind
	jsonKind
	enumKind
	recordKind
	arrayKind
	mapKind
	unionKind
	decimalKind
	bigDecimalKind
	dateKind
	timeOfDayKind
	instantKind
	uuidKind
	durationKind
)

// storage is how they are encoded, which is all that skipping needs.
type storage uint8

const (
	fixedStorage storage = iota
	longStorage
	bytesStorage
	recordStorage
	arrayStorage
	mapStorage
	unionStorage
)

func newSchema(k kind, how storage, t value.Type) *schema {
	return &schema{kind: k, storage: how, column: format.Column{Type: t}}
}

// columns returns the columns of a file with this schema.
func (s *schema) columns() []format.Column {
	if s.kind != recordKind {
		return []format.Column{{IsEvent: true}}
	}
	return s.column.Fields
}
