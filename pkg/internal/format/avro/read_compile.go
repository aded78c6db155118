package avro

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/twmb/avro"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/unpack"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// compileSchema compiles the schema of a file's header.
func compileSchema(text string) (_ *schema, err error) {
	defer unpack.Recover(&err)
	var tree any
	if err := json.Unmarshal([]byte(text), &tree); err != nil {
		return nil, errors.New("it is not JSON")
	}
	relax(tree)
	relaxed, _ := json.Marshal(tree)
	anyName := avro.WithLaxNames(func(string) error { return nil })
	parsed, err := avro.Parse(string(relaxed), anyName)
	if err != nil {
		return nil, errors.New(message.Printable(strings.TrimPrefix(err.Error(), "avro: ")))
	}
	c := schemaCompiler{named: map[string]*schema{}}
	return c.compile(parsed.Root(), "")
}

// relax takes out what the library is stricter about than the programs that write files, and
// reading has no need of. Logical types go under a name that it does not check.
func relax(tree any) {
	switch node := tree.(type) {
	case []any:
		for _, item := range node {
			relax(item)
		}
	case map[string]any:
		node[logicalKey] = node["logicalType"]
		for _, key := range []string{"logicalType", "default", "aliases", "order", "doc"} {
			delete(node, key)
		}
		for _, inner := range node {
			relax(inner)
		}
	}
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

// namespaceOf returns the namespace that a record gives its fields. One in its name counts most.
func namespaceOf(node *avro.SchemaNode) string {
	if dot := strings.LastIndexByte(node.Name, '.'); dot >= 0 {
		return node.Name[:dot]
	}
	return node.Namespace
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
		s.names = append(s.names, keyOf(&field))
		types = append(types, field.Type)
	}
	format.NumberRepeats(s.names)
	if _, err := c.withChildren(s, namespaceOf(node), types...); err != nil {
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
