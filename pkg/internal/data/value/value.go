// Package value holds the one type that every reader produces, every expression
// computes and every writer consumes.
//
// A Value borrows: its text is usually a slice of the input block, and its
// members live in an [Arena]. Both are reused, so a value that must outlive its
// event has to go through [Value.Clone].
package value

import (
	"strings"
	"unsafe"
)

// Kind says what a Value is.
type Kind uint8

// The kinds up to Object are JSON's, and are all that a writer ever sees. The
// rest come from XML, and [Arena.AsData] turns them into the former.
const (
	Missing Kind = iota // the zero Value: a path that found nothing
	Null
	Bool
	Number
	String
	List
	Object
	Element   // an XML element with its attributes and children
	Repeated  // the sibling elements that share one name
	Ambiguous // the result of stepping through Repeated; its text is the name
)

// String returns the kind's name as messages use it.
func (k Kind) String() string {
	return [...]string{
		"missing", "null", "bool", "number", "string", "list", "object", "element", "list", "list",
	}[k]
}

// Flags record what is known about a Value's text or origin.
type Flags uint32

const (
	// Escaped marks a String whose text is still the inside of a JSON string,
	// backslashes and all.
	Escaped Flags = 1 << iota
	// JSONSafe marks a String that can stand between JSON quotes as it is.
	JSONSafe
	// CSVSafe marks a String that holds no comma, double quote or control character, and neither | nor (.
	CSVSafe
	// Suffixed marks a String that may end in a numeric suffix, as in 55.6f.
	Suffixed
	// Float marks a Number that was declared a 32-bit float.
	Float
	// Long marks a Number that was declared a 64-bit integer.
	Long
	// Spaced marks JSON text that has white space between its tokens.
	Spaced
	// Untidy marks JSON text in which a key may be repeated.
	Untidy
	// Flat marks an Object whose keys are whole paths, such as a CSV row.
	Flat
	// FromXML marks the data of an element, or a List made from repeated ones.
	FromXML
	// Whole marks an Element that is an object even when it has no children.
	Whole
	// Listed marks elements that form a list even when there is only one.
	Listed
	// Inferred marks an Element whose text becomes a number or bool if it is one.
	Inferred
	// DecimalComma says, beside Inferred, that text with a point in it is no number.
	DecimalComma
	// Nil marks an Element that has xsi:nil set.
	Nil
	// Indentation marks an Element whose only text is a line break and blanks.
	Indentation
	// Binary marks a String that is the base64 of bytes.
	Binary
	// Identifier marks the value of an attribute that the DTD declares an ID.
	Identifier
	// TextOnly marks an Element that has no children, even if it has Members.
	TextOnly
	// XMLSafe marks a run of text that was spelt as it is in its element.
	XMLSafe
	// NeedsDTD marks markup that means something else without the DTD of its document.
	NeedsDTD
	// Mended marks markup that was read although it is not well-formed, and so cannot be copied.
	Mended
	// Renamed marks the cell of a column that was given a number, since an earlier one has its name.
	Renamed
	// Dated marks a String that a typed input, such as a table or a workbook, has as a date, a time or a duration.
	Dated
	// unopened marks an Object whose node is still that of its element.
	unopened

	// declared are the flags that say which type a scalar was given.
	declared = Float | Long | Binary
)

// Value is a piece of event data. It has four fields in four words so that the
// compiler keeps it in registers.
type Value struct {
	text  string
	node  *Node
	kind  Kind
	flags Flags
}

// Member is a field of an object, an item of a list (without a key), or an
// attribute or child of an element.
type Member struct {
	Key   string
	Value Value
}

// NewNull returns null.
func NewNull() Value { return Value{kind: Null} }

// NewBool returns true or false.
func NewBool(b bool) Value {
	if b {
		return Value{kind: Bool, text: "true"}
	}
	return Value{kind: Bool, text: "false"}
}

// NewNumber returns the number that digits spells, which must be a JSON number.
func NewNumber(digits string) Value { return Value{kind: Number, text: digits} }

// NewString returns text as a string.
func NewString(text string) Value { return Value{kind: String, text: text} }

// New returns a scalar, or a List or Object that is still valid JSON text.
func New(kind Kind, text string, flags Flags) Value {
	return Value{kind: kind, text: text, flags: flags}
}

// Infer returns text as a number or bool if how has [Inferred] and text is
// exactly the JSON spelling of one, and as a string otherwise.
func Infer(text string, how Flags) Value {
	switch {
	case how&Inferred == 0 || how&DecimalComma != 0 && strings.Contains(text, "."):
	case text == "true" || text == "false":
		return Value{kind: Bool, text: text}
	case IsNumber(text):
		return NewNumber(text)
	}
	return NewString(text)
}

// Kind returns what v is.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether v is null or missing.
func (v Value) IsNull() bool { return v.kind <= Null }

// Present returns null for a value that is missing, so that it can be a member.
func (v Value) Present() Value {
	v.kind = max(v.kind, Null)
	return v
}

// IsTrue reports whether v is the bool true.
func (v Value) IsTrue() bool { return v.kind == Bool && len(v.text) == len("true") }

// Has reports whether v has any of the flags.
func (v Value) Has(flags Flags) bool { return v.flags&flags != 0 }

// Flags returns what is known about v.
func (v Value) Flags() Flags { return v.flags }

// With returns v with more flags.
func (v Value) With(flags Flags) Value {
	v.flags |= flags
	return v
}

// Without returns v with fewer flags.
func (v Value) Without(flags Flags) Value {
	v.flags &^= flags
	return v
}

// Raw returns v's text as it is held: a number's digits, a string that may be
// [Escaped], or the JSON text of a list or object that was read as JSON.
// [Arena.Text] gives the decoded text.
func (v Value) Raw() string { return v.text }

// Node returns the tree of an Element, or the markup of a value that [Arena.Spelt] made.
func (v Value) Node() *Node { return v.node }

// Same reports whether two values are one and the same piece of memory, which
// takes no longer for large ones. Values that are equal need not be the same.
func Same(a, b Value) bool {
	if a.kind != b.kind || len(a.text) != len(b.text) {
		return false
	}
	if a.text == "" {
		return a.node == b.node
	}
	return SameText(a.text, b.text) && (a.kind <= Object || a.node == b.node)
}

// SameText is [Same] for two texts.
func SameText(a, b string) bool {
	return len(a) == len(b) && unsafe.StringData(a) == unsafe.StringData(b)
}

// View returns b as a string without copying. The string is only good for as
// long as b does not change.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Bytes returns the bytes of s without copying. They must not be written to.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// Offset returns where part begins in whole, if it is a slice of it.
func Offset(whole, part string) (int, bool) {
	at := uintptr(unsafe.Pointer(unsafe.StringData(part))) - uintptr(unsafe.Pointer(unsafe.StringData(whole)))
	return int(at), at <= uintptr(len(whole)) && int(at)+len(part) <= len(whole)
}
