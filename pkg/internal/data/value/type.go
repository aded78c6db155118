package value

// Type is what a field is known to hold besides null, before any event is read.
// A mapping's functions and the columns of a typed input declare it.
type Type uint8

// The types. A number of any type is held as its digits, a time as RFC 3339 text, and bytes as base64.
const (
	AnyType Type = iota // depends on the event
	BoolType
	IntType // of 64 bits
	Int32Type
	NumberType // an exact decimal
	FloatType
	DoubleType
	StringType
	TimeType
	BytesType
	ListType
	ObjectType
)

// String returns the type's name as messages and the manual use it.
func (t Type) String() string {
	return [...]string{
		"any", "bool", "int", "int32", "number", "float", "double", "string", "time", "bytes", "list", "object",
	}[t]
}

// Type returns the type that v has by its kind, which is AnyType for null.
func (v Value) Type() Type {
	switch v.kind {
	case Bool:
		return BoolType
	case Number:
		return NumberType
	case String:
		if v.Has(Binary) {
			return BytesType
		}
		return StringType
	case List:
		return ListType
	case Object:
		return ObjectType
	}
	return AnyType
}
