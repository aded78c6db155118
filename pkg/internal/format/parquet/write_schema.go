package parquet

import (
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/typed"
)

// The names of the groups inside a list and a map, and of their fields.
const (
	listGroupName = "list"
	listItemName  = "element"
	mapGroupName  = "key_value"
	mapKeyName    = "key"
	mapValueName  = "value"
)

// elementsOfEvent returns the schema as the footer lists it.
func elementsOfEvent(event *typed.Type) []meta.SchemaElement {
	elements := appendElements(nil, "schema", event)
	elements[0].RepetitionType.Reset()
	return elements
}

// appendElements appends an optional field and all that is inside it.
func appendElements(dst []meta.SchemaElement, name string, t *typed.Type) []meta.SchemaElement {
	switch t.Kind {
	case typed.Record:
		dst = append(dst, groupElement(name, meta.Optional, len(t.Members)))
		for _, field := range t.Members {
			dst = appendElements(dst, field.Name, field)
		}
		return dst
	case typed.List:
		list := annotated(groupElement(name, meta.Optional, 1), new(meta.ListType), deprecated.List)
		dst = append(dst, list, groupElement(listGroupName, meta.Repeated, 1))
		return appendElements(dst, listItemName, t.Item)
	case typed.Map:
		outer := annotated(groupElement(name, meta.Optional, 1), new(meta.MapType), deprecated.Map)
		key := leafElement(mapKeyName, meta.Required, &typed.Type{Kind: typed.String})
		dst = append(dst, outer, groupElement(mapGroupName, meta.Repeated, 2), key)
		return appendElements(dst, mapValueName, t.Item)
	}
	return append(dst, leafElement(name, meta.Optional, t))
}

func groupElement(name string, repetition meta.FieldRepetitionType, fields int) meta.SchemaElement {
	e := meta.SchemaElement{Name: name, RepetitionType: thrift.New(repetition)}
	e.NumChildren.Set(int32(fields))
	return e
}

// annotated gives an element its meaning, as today's readers and as old ones look for it.
func annotated(e meta.SchemaElement, logical meta.LogicalTypeValue, old deprecated.ConvertedType) meta.SchemaElement {
	e.LogicalType.Value = logical
	e.ConvertedType.Set(old)
	return e
}

func leafElement(name string, repetition meta.FieldRepetitionType, t *typed.Type) meta.SchemaElement {
	physical, size := storageOf(t)
	e := meta.SchemaElement{Name: name, RepetitionType: thrift.New(repetition), Type: thrift.New(physical)}
	if physical == meta.FixedLenByteArray {
		e.TypeLength.Set(int32(size))
	}
	switch t.Kind {
	case typed.Null:
		e.LogicalType.Value = new(meta.NullType)
	case typed.String:
		return annotated(e, new(meta.StringType), deprecated.UTF8)
	case typed.JSON:
		return annotated(e, new(meta.JsonType), deprecated.Json)
	case typed.Decimal:
		e.Precision.Set(int32(t.Precision))
		e.Scale.Set(int32(t.Scale))
		return annotated(e, &meta.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}, deprecated.Decimal)
	case typed.Time:
		return timeElement(e, t)
	}
	return e
}

func timeElement(e meta.SchemaElement, t *typed.Type) meta.SchemaElement {
	clock := t.Clock
	unit := meta.TimeUnit{Value: new(meta.MicroSeconds)}
	if clock.Unit == time.Nanosecond {
		unit.Value = new(meta.NanoSeconds)
	}
	switch clock.Calendar {
	case format.Date:
		return annotated(e, new(meta.DateType), deprecated.Date)
	case format.TimeOfDay:
		e = annotated(e, &meta.TimeType{Unit: unit}, deprecated.TimeMicros)
	default:
		isInstant := clock.Calendar == format.Instant && !t.IsLocal
		e = annotated(e, &meta.TimestampType{IsAdjustedToUTC: isInstant, Unit: unit}, deprecated.TimestampMicros)
	}
	if clock.Unit == time.Nanosecond {
		e.ConvertedType.Reset()
	}
	return e
}

// storageOf returns how a scalar is stored, and in how many bytes, which is 0 if that varies.
func storageOf(t *typed.Type) (physical meta.Type, size int) {
	const digitsInInt32 = 9
	isDecimal := t.Kind == typed.Decimal
	switch {
	case t.Kind == typed.Bool:
		return meta.Boolean, 1 // until its page is written
	case t.Kind == typed.Float:
		return meta.Float, 4
	case t.Kind == typed.Double:
		return meta.Double, 8
	case t.Kind == typed.Null, t.Kind == typed.Int32, t.Clock.Calendar == format.Date,
		isDecimal && t.Precision <= digitsInInt32:
		return meta.Int32, 4
	case isDecimal && t.Precision > typed.DigitsInWord:
		return meta.FixedLenByteArray, typed.DecimalSize(t.Precision)
	case t.Kind == typed.Int64, t.Kind == typed.Time, isDecimal:
		return meta.Int64, 8
	}
	return meta.ByteArray, 0
}
