package avro

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/twmb/avro"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/logical"
	"github.com/evmap/evmap/pkg/internal/format/unpack"
	"github.com/evmap/evmap/pkg/internal/text/message"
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

// compileSchema compiles the schema of a file's header.
func compileSchema(text string) (_ *schema, err error) {
	defer unpack.Recover(&err)
	anyName := avro.WithLaxNames(func(string) error { return nil })
	parsed, err := avro.Parse(text, anyName)
	if err != nil {
		return nil, errors.New(message.Printable(strings.TrimPrefix(err.Error(), "avro: ")))
	}
	c := schemaCompiler{named: map[string]*schema{}}
	return c.compile(parsed.Root(), "")
}

type schemaCompiler struct {
	named map[string]*schema // by full name
}

// compile compiles a type that stands in a namespace.
func (c *schemaCompiler) compile(node *avro.SchemaNode, namespace string) (*schema, error) {
	if s := primitive(node.Type); s != nil {
		s.annotate(node)
		return s, nil
	}
	switch node.Type {
	case "record", "error":
		return c.record(node)
	case "enum":
		s := c.define(node, newSchema(enumKind, longStorage, value.StringType))
		s.names = node.Symbols
		return s, nil
	case "fixed":
		s := c.define(node, fixed(bytesKind, node.Size, value.BytesType))
		s.annotate(node)
		return s, nil
	case "array":
		return c.withItems(newSchema(arrayKind, arrayStorage, value.ListType), namespace, node.Items)
	case "map":
		return c.withItems(newSchema(mapKind, mapStorage, value.ObjectType), namespace, node.Values)
	case "union":
		return c.union(node, namespace)
	}
	for _, name := range []string{fullName(namespace, node.Type), fullName("", node.Type)} {
		if s := c.named[name]; s != nil {
			return s, nil
		}
	}
	return nil, fmt.Errorf("it does not define %s", message.Quote(node.Type))
}

func primitive(name string) *schema {
	switch name {
	case "null":
		return fixed(nullKind, 0, value.AnyType)
	case "boolean":
		return fixed(boolKind, 1, value.BoolType)
	case "int":
		s := newSchema(intKind, longStorage, value.Int32Type)
		s.isInt = true
		return s
	case "long":
		return newSchema(intKind, longStorage, value.IntType)
	case "float":
		return fixed(floatKind, 4, value.FloatType)
	case "double":
		return fixed(doubleKind, 8, value.DoubleType)
	case "bytes":
		return newSchema(bytesKind, bytesStorage, value.BytesType)
	case "string":
		return newSchema(stringKind, bytesStorage, value.StringType)
	}
	return nil
}

func fixed(k kind, size int, t value.Type) *schema {
	s := newSchema(k, fixedStorage, t)
	s.size = size
	return s
}

func fullName(namespace, name string) string {
	if namespace == "" || strings.Contains(name, ".") {
		return strings.TrimPrefix(name, ".")
	}
	return namespace + "." + name
}

func (c *schemaCompiler) define(node *avro.SchemaNode, s *schema) *schema {
	c.named[fullName(node.Namespace, node.Name)] = s
	return s
}

func (c *schemaCompiler) withChildren(s *schema, namespace string, nodes ...avro.SchemaNode) (*schema, error) {
	for i := range nodes {
		child, err := c.compile(&nodes[i], namespace)
		if err != nil {
			return nil, err
		}
		s.children = append(s.children, child)
	}
	return s, nil
}

func (c *schemaCompiler) withItems(s *schema, namespace string, node *avro.SchemaNode) (*schema, error) {
	item, err := c.compile(node, namespace)
	if err != nil {
		return nil, err
	}
	s.children = []*schema{item}
	s.column.Item = new(item.column)
	return s, nil
}

// record leaves the column of a record without fields where it stands inside itself.
func (c *schemaCompiler) record(node *avro.SchemaNode) (*schema, error) {
	s := c.define(node, newSchema(recordKind, recordStorage, value.ObjectType))
	var types []avro.SchemaNode
	for _, field := range node.Fields {
		s.names = append(s.names, field.Name)
		types = append(types, field.Type)
	}
	if _, err := c.withChildren(s, node.Namespace, types...); err != nil {
		return nil, err
	}
	s.column.Fields = make([]format.Column, len(s.children))
	for i, field := range s.children {
		s.column.Fields[i] = field.column
		s.column.Fields[i].Name = s.names[i]
	}
	s.findSize()
	return s, nil
}

// findSize lets a record of a fixed size be skipped at once. Records of empty records could take any time otherwise.
func (s *schema) findSize() {
	const largest = 1 << 30
	size := 0
	for _, child := range s.children {
		size += child.size
		if child.storage != fixedStorage || size > largest {
			return
		}
	}
	s.storage = fixedStorage
	s.size = size
}

// union gives a union of null and one other type the column of that type.
func (c *schemaCompiler) union(node *avro.SchemaNode, namespace string) (*schema, error) {
	s, err := c.withChildren(newSchema(unionKind, unionStorage, value.AnyType), namespace, node.Branches...)
	if err != nil {
		return nil, err
	}
	if only := s.onlyBranch(); only != nil {
		s.column = only.column
	}
	return s, nil
}

func (s *schema) onlyBranch() (only *schema) {
	for _, branch := range s.children {
		switch {
		case branch.kind == nullKind:
		case only != nil:
			return nil
		default:
			only = branch
		}
	}
	return only
}

// annotate applies a logical type. As the format has it, one that is unknown or does not fit has no effect.
func (s *schema) annotate(node *avro.SchemaNode) {
	isBytes := s.kind == bytesKind
	switch name := node.LogicalType; {
	case s.kind == intKind:
		s.annotateTime(name)
	case isBytes && name == "decimal" && node.Precision > 0 && logical.IsScale(node.Scale):
		s.kind = decimalKind
		s.column = format.Column{Type: value.NumberType, Precision: node.Precision, Scale: node.Scale}
	case isBytes && name == "big-decimal":
		s.kind = bigDecimalKind
		s.column.Type = value.NumberType
	case name == "uuid" && s.size == logical.UUIDSize:
		s.kind = uuidKind
		s.column.Type = value.StringType
	case name == "duration" && s.size == logical.IntervalSize:
		s.kind = durationKind
		s.column.Type = value.StringType
	}
}

func (s *schema) annotateTime(name string) {
	name, isLocal := strings.CutPrefix(name, "local-")
	what, unit, _ := strings.Cut(name, "-")
	s.unit = unitNamed(unit)
	switch {
	case name == "date" && s.isInt:
		s.kind = dateKind
		s.column = format.Column{Type: value.StringType, Calendar: format.Date}
	case s.unit == 0:
	case what == "time":
		s.kind = timeOfDayKind
		s.column = format.Column{Type: value.StringType, Calendar: format.TimeOfDay}
	case what == "timestamp" && !s.isInt:
		s.kind = instantKind
		s.column = format.Column{Type: value.TimeType, Calendar: format.Instant, IsLocal: isLocal}
	}
}

func unitNamed(name string) time.Duration {
	switch name {
	case "millis":
		return time.Millisecond
	case "micros":
		return time.Microsecond
	case "nanos":
		return time.Nanosecond
	}
	return 0
}

// columns returns the columns of a file with this schema.
func (s *schema) columns() []format.Column {
	if s.kind != recordKind {
		return []format.Column{{IsEvent: true}}
	}
	return s.column.Fields
}
