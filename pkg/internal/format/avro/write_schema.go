package avro

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/twmb/avro"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/logical"
	"github.com/evmap/evmap/pkg/internal/format/typed"
)

// targetSchema is a schema that is written by.
type targetSchema struct {
	text string
	root *target
}

// target is a type of such a schema.
type target struct {
	kind targetKind
	name string // for messages

	bits             int // of an integer, a float or a time
	size             int // of a fixed, or else -1
	precision, scale int
	clock            typed.Clock

	item     *target
	branches []*target
	fields   []targetField
	places   map[string]int // of the fields by key, or of the symbols
}

type targetKind uint8

const (
	toNull targetKind = iota
	toBool
	toInteger
	toFloat
	toDecimal
	toTime
	toString
	toJSON
	toUUID
	toBytes
	toEnum
	toArray
	toMap
	toRecord
	toUnion
)

type targetField struct {
	key string // of the event's field
	*target
	hasDefault bool
	otherwise  []byte // the default, encoded
}

func compileTarget(text string) (*targetSchema, error) {
	parsed, err := avro.Parse(text)
	if err != nil {
		return nil, err
	}
	c := targetCompiler{named: map[string]*target{}}
	root := c.compile(parsed.Root(), "")
	return &targetSchema{strings.TrimSpace(text), root}, c.err
}

// targetCompiler takes a schema that the library has found valid.
type targetCompiler struct {
	named map[string]*target // by full name
	err   error
}

func (c *targetCompiler) compile(n *avro.SchemaNode, namespace string) *target {
	t := &target{name: n.Type, size: -1}
	switch n.Type {
	case "null", "boolean", "int", "long", "float", "double", "string", "bytes":
		t.setPrimitive(n)
	case "fixed":
		c.named[fullName(n.Namespace, n.Name)] = t
		t.size = n.Size
		t.name = fmt.Sprintf("fixed(%d)", n.Size)
		t.setPrimitive(n)
	case "enum":
		c.named[fullName(n.Namespace, n.Name)] = t
		t.setEnum(n)
	case "record", "error":
		c.compileRecord(t, n)
	case "array":
		t.kind = toArray
		t.item = c.compile(n.Items, namespace)
	case "map":
		t.kind = toMap
		t.item = c.compile(n.Values, namespace)
	case "union":
		c.compileUnion(t, n, namespace)
	default:
		if known := cmp.Or(c.named[fullName(namespace, n.Type)], c.named[n.Type]); known != nil {
			return known
		}
		c.err = cmp.Or(c.err, fmt.Errorf("the type %s is used before it is defined", n.Type))
	}
	return t
}

func (c *targetCompiler) compileUnion(t *target, n *avro.SchemaNode, namespace string) {
	t.kind = toUnion
	var names []string
	for i := range n.Branches {
		branch := c.compile(&n.Branches[i], namespace)
		t.branches = append(t.branches, branch)
		names = append(names, branch.name)
	}
	t.name = strings.Join(names, " or ")
}

func (c *targetCompiler) compileRecord(t *target, n *avro.SchemaNode) {
	full := fullName(n.Namespace, n.Name)
	namespace := full[:max(0, strings.LastIndexByte(full, '.'))]
	c.named[full] = t
	t.kind = toRecord
	t.name = "record " + n.Name
	t.places = make(map[string]int, len(n.Fields))
	for i := range n.Fields {
		given := &n.Fields[i]
		field := targetField{key: keyOf(given), target: c.compile(&given.Type, namespace)}
		if given.Default != nil { // a null is what an absent field is anyway
			field.hasDefault = true
			field.otherwise = c.encodeDefault(given)
		}
		t.places[field.key] = i
		t.fields = append(t.fields, field)
	}
}

func (c *targetCompiler) encodeDefault(field *avro.SchemaField) (encoded []byte) {
	schema, err := field.Type.Schema()
	if err == nil {
		encoded, err = schema.Encode(field.Default)
	}
	if err != nil && c.err == nil {
		c.err = fmt.Errorf("the default of %s: %w", field.Name, err)
	}
	return encoded
}

func (t *target) setEnum(n *avro.SchemaNode) {
	t.kind = toEnum
	t.name = "enum " + n.Name
	t.places = make(map[string]int, len(n.Symbols))
	for i, symbol := range n.Symbols {
		t.places[symbol] = i
	}
}

func (t *target) setPrimitive(n *avro.SchemaNode) {
	t.bits = 64
	if n.Type == "int" || n.Type == "float" {
		t.bits = 32
	}
	switch n.Type {
	case "boolean":
		t.kind = toBool
	case "int", "long":
		t.setInteger(n)
	case "float", "double":
		t.kind = toFloat
	case "string", "bytes", "fixed":
		t.setSequence(n)
	}
}

// setInteger ignores a logical type that is unknown or on the wrong type, as the specification says.
func (t *target) setInteger(n *avro.SchemaNode) {
	t.kind = toInteger
	clock, carrier := clockOfLogical(n.LogicalType)
	if carrier == n.Type {
		t.kind = toTime
		t.name = n.LogicalType
		t.clock = clock
	}
}

// clockOfLogical returns what a logical type of time means and the type that has to carry it, or else "".
func clockOfLogical(name string) (_ typed.Clock, carrier string) {
	switch name {
	case "date":
		return typed.Clock{Calendar: format.Date}, "int"
	case "time-millis":
		return typed.Clock{Calendar: format.TimeOfDay, Unit: time.Millisecond}, "int"
	case "time-micros":
		return typed.Clock{Calendar: format.TimeOfDay, Unit: time.Microsecond}, "long"
	}
	clock := typed.Clock{Calendar: format.Instant}
	name, isLocal := strings.CutPrefix(name, "local-")
	if isLocal {
		clock.Calendar = format.LocalTime
	}
	unit, isTimestamp := strings.CutPrefix(name, "timestamp-")
	clock.Unit = unitNamed(unit)
	if !isTimestamp || clock.Unit == 0 {
		return clock, ""
	}
	return clock, "long"
}

func (t *target) setSequence(n *avro.SchemaNode) {
	isText := n.Type == "string"
	switch {
	case n.LogicalType == "uuid" && (isText || t.size == logical.UUIDSize):
		t.kind = toUUID
		t.name = "uuid"
	case isText && holdsJSON(n):
		t.kind = toJSON
	case isText:
		t.kind = toString
	case n.LogicalType == "decimal" && n.Precision > 0:
		t.kind = toDecimal
		t.name = fmt.Sprintf("decimal(%d,%d)", n.Precision, n.Scale)
		t.precision = n.Precision
		t.scale = n.Scale
	default:
		t.kind = toBytes
	}
}
