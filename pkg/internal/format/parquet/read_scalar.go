package parquet

import (
	"errors"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/logical"
)

// scalar is the type of a leaf: how its values are stored, and what they mean.
type scalar struct {
	physical meta.Type
	width    int // of a value in bytes, if all have the same
	meaning  meaning
	unit     time.Duration // of a time
	column   format.Column
}

type meaning uint8

const (
	// The meanings of values that fit a word.
	asBool meaning = iota
	asInt
	asUint32
	asUint64
	asFloat
	asDouble
	asDecimal
	asDate
	asTimeOfDay
	asInstant
	// The meanings of bytes.
	asText
	asJSON
	asBytes
	asWideDecimal
	asInt96
	asHalf
	asUUID
	asInterval
	asEncoded // a part of a variant
)

func (s *scalar) isWord() bool { return s.meaning < asText }

func (s *scalar) isText() bool { return s.meaning == asText || s.meaning == asJSON }

func (s *scalar) mean(m meaning, t value.Type) {
	s.meaning = m
	s.column.Type = t
}

// scalarOf returns the type of a leaf. An annotation that is unknown, or does not fit the storage, has no effect.
func scalarOf(e *meta.SchemaElement) (scalar, error) {
	s := scalar{physical: e.Type.V}
	if !e.Type.Valid || !s.store(int(e.TypeLength.V)) {
		return s, errors.New("it has no type")
	}
	annotation := e.LogicalType.Value
	if annotation == nil && e.ConvertedType.Valid {
		annotation = modernAnnotation(e)
	}
	switch decimal, isDecimal := annotation.(*meta.DecimalType); {
	case isDecimal:
		return s, s.annotateDecimal(int(decimal.Precision), int(decimal.Scale))
	case e.ConvertedType.V == deprecated.Interval && s.isFixed(logical.IntervalSize):
		s.mean(asInterval, value.StringType)
	case s.meaning == asInt:
		s.annotateInt(annotation)
	case s.meaning == asBytes:
		s.annotateBytes(annotation)
	}
	return s, nil
}

// store sets what follows from the physical type alone, and reports whether that is one.
func (s *scalar) store(fixedLength int) bool {
	switch s.physical {
	case meta.Boolean:
		s.mean(asBool, value.BoolType)
	case meta.Int32:
		s.width = 4
		s.mean(asInt, value.Int32Type)
	case meta.Int64:
		s.width = 8
		s.mean(asInt, value.IntType)
	case meta.Int96:
		s.width = 12
		s.mean(asInt96, value.TimeType)
		s.column.Calendar = format.Instant
	case meta.Float:
		s.width = 4
		s.mean(asFloat, value.FloatType)
	case meta.Double:
		s.width = 8
		s.mean(asDouble, value.DoubleType)
	case meta.ByteArray:
		s.mean(asBytes, value.BytesType)
	case meta.FixedLenByteArray:
		s.width = fixedLength
		s.mean(asBytes, value.BytesType)
		return fixedLength > 0
	default:
		return false
	}
	return true
}

func (s *scalar) isFixed(width int) bool {
	return s.physical == meta.FixedLenByteArray && s.width == width
}

func (s *scalar) annotateDecimal(precision, scale int) error {
	switch {
	case !logical.IsScale(scale):
		return errors.New("its scale is out of range")
	case s.meaning == asInt:
		s.mean(asDecimal, value.NumberType)
	case s.meaning == asBytes:
		s.mean(asWideDecimal, value.NumberType)
	default:
		return errors.New("it cannot hold decimals")
	}
	s.column.Precision = max(precision, scale)
	s.column.Scale = scale
	return nil
}

func (s *scalar) annotateInt(annotation meta.LogicalTypeValue) {
	switch a := annotation.(type) {
	case *meta.IntType:
		s.annotateSign(a)
	case *meta.DateType:
		if s.physical == meta.Int32 {
			s.mean(asDate, value.StringType)
			s.column.Calendar = format.Date
		}
	case *meta.TimeType:
		if a.Unit.Value != nil {
			s.mean(asTimeOfDay, value.StringType)
			s.unit = a.Unit.Value.Duration()
			s.column.Calendar = format.TimeOfDay
		}
	case *meta.TimestampType:
		if a.Unit.Value != nil {
			s.mean(asInstant, value.TimeType)
			s.unit = a.Unit.Value.Duration()
			s.column.Calendar = format.Instant
			s.column.IsLocal = !a.IsAdjustedToUTC
		}
	}
}

func (s *scalar) annotateSign(a *meta.IntType) {
	switch {
	case a.IsSigned || a.BitWidth < 32:
	case s.physical == meta.Int32:
		s.mean(asUint32, value.IntType)
	default:
		s.mean(asUint64, value.NumberType)
		s.column.Precision = len("18446744073709551615")
	}
}

func (s *scalar) annotateBytes(annotation meta.LogicalTypeValue) {
	switch annotation.(type) {
	case *meta.StringType, *meta.EnumType:
		s.mean(asText, value.StringType)
	case *meta.JsonType:
		s.mean(asJSON, value.ObjectType)
	case *meta.UUIDType:
		if s.isFixed(logical.UUIDSize) {
			s.mean(asUUID, value.StringType)
		}
	case *meta.Float16Type:
		if s.isFixed(2) {
			s.mean(asHalf, value.FloatType)
		}
	}
}

// modernAnnotation returns the logical type for the converted type of an older file, or nil if it changes no value.
func modernAnnotation(e *meta.SchemaElement) meta.LogicalTypeValue {
	millis := meta.TimeUnit{Value: new(meta.MilliSeconds)}
	micros := meta.TimeUnit{Value: new(meta.MicroSeconds)}
	switch e.ConvertedType.V {
	case deprecated.UTF8, deprecated.Enum:
		return new(meta.StringType)
	case deprecated.Json:
		return new(meta.JsonType)
	case deprecated.Decimal:
		return &meta.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}
	case deprecated.Date:
		return new(meta.DateType)
	case deprecated.TimeMillis:
		return &meta.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &meta.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &meta.TimestampType{IsAdjustedToUTC: true, Unit: millis}
	case deprecated.TimestampMicros:
		return &meta.TimestampType{IsAdjustedToUTC: true, Unit: micros}
	case deprecated.Uint32, deprecated.Uint64:
		return &meta.IntType{BitWidth: 64}
	}
	return nil
}
