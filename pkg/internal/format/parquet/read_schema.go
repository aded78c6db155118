package parquet

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/unpack"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// element is a node of the schema as the file has it.
type element struct {
	*meta.SchemaElement
	children []*element
	levels
	leaf *leaf // nil for a group
}

// levels count the repeated elements, and those that are not required, from the root down to one.
type levels struct{ repetition, definition uint8 }

// leaf is a column as the file stores it: an entry for each value, null and empty list, with its levels.
type leaf struct {
	index int // of its chunk in each row group
	path  string
	levels
	scalar
}

// form is the kind of value that a field has.
type form uint8

const (
	scalarForm form = iota
	objectForm
	listForm    // its one child is the item
	mapForm     // its children are the key and the value
	variantForm // an object that stands for a value of any shape
)

// field is a node of the schema as events have it, without the groups that only wrap lists and maps.
type field struct {
	name     string
	form     form
	children []*field
	leaf     *leaf // of a scalar

	present uint8  // the definition level from which it is not null
	item    levels // those of the repeated element of a list or map

	from, to int // the slots of the leaves below it, once it is in a selection
}

// fieldsOf returns the top fields of a schema, and the number of its leaves.
func fieldsOf(schema []meta.SchemaElement) ([]*field, int, error) {
	if len(schema) == 0 {
		return nil, 0, errors.New("it is empty")
	}
	tree := schemaTree{rest: schema[1:]}
	root := &element{SchemaElement: &schema[0]}
	if err := tree.addChildren(root, "", 0); err != nil {
		return nil, 0, err
	}
	return root.asObject().children, tree.leaves, nil
}

// schemaTree makes a tree of the elements, which the file lists depth first.
type schemaTree struct {
	rest   []meta.SchemaElement
	leaves int
}

func (t *schemaTree) addChildren(parent *element, prefix string, depth int) error {
	if depth == math.MaxUint8 {
		return unpack.Refusal(fmt.Sprintf("it is more than %d levels deep", depth))
	}
	for range parent.NumChildren.V {
		if len(t.rest) == 0 {
			return errors.New("a group lacks some of its fields")
		}
		e := &element{SchemaElement: &t.rest[0], levels: parent.levels}
		t.rest = t.rest[1:]
		if e.isRepeated() {
			e.repetition++
		}
		if e.RepetitionType.V != meta.Required {
			e.definition++
		}
		if err := t.complete(e, prefix+e.Name, depth); err != nil {
			return err
		}
		parent.children = append(parent.children, e)
	}
	return nil
}

func (t *schemaTree) complete(e *element, path string, depth int) error {
	path = message.Shorten(path)
	if e.NumChildren.V > 0 {
		return t.addChildren(e, path+".", depth+1)
	}
	scalar, err := scalarOf(e.SchemaElement)
	if err != nil {
		return fmt.Errorf("column %s: %w", message.Quote(path), err)
	}
	e.leaf = &leaf{index: t.leaves, path: path, levels: e.levels, scalar: scalar}
	t.leaves++
	return nil
}

func (e *element) isRepeated() bool { return e.RepetitionType.V == meta.Repeated }

// asField returns the field of an element. One that is repeated outside a list or map is a list of itself.
func (e *element) asField() *field {
	if !e.isRepeated() {
		return e.asValue()
	}
	children := []*field{e.asValue()}
	return &field{name: e.Name, form: listForm, present: e.definition - 1, item: e.levels, children: children}
}

// asValue returns the field for one occurrence of an element.
func (e *element) asValue() *field {
	wraps := len(e.children) == 1 && e.children[0].isRepeated()
	switch {
	case e.leaf != nil:
		return &field{name: e.Name, form: scalarForm, present: e.definition, leaf: e.leaf}
	case wraps && e.isMap() && len(e.children[0].children) == 2:
		pair := e.children[0]
		return e.asCollection(mapForm, pair.children[0].asField(), pair.children[1].asField())
	case wraps && (e.isList() || e.isMap()): // a map without values is a list of its keys
		return e.asCollection(listForm, e.item())
	}
	object := e.asObject()
	if _, isVariant := e.LogicalType.Value.(*meta.VariantType); isVariant {
		object.becomeVariant()
	}
	return object
}

func (e *element) asCollection(how form, children ...*field) *field {
	return &field{name: e.Name, form: how, present: e.definition, item: e.children[0].levels, children: children}
}

// item returns the item of a list. Before the format had a rule, the repeated element was often the item itself.
func (e *element) item() *field {
	repeated := e.children[0]
	hasOldName := repeated.Name == "array" || repeated.Name == e.Name+"_tuple"
	if len(repeated.children) != 1 || repeated.children[0].isRepeated() || hasOldName {
		return repeated.asValue()
	}
	return repeated.children[0].asValue()
}

func (e *element) asObject() *field {
	names := make([]string, len(e.children))
	for i, child := range e.children {
		names[i] = strings.ToValidUTF8(child.Name, "\ufffd")
	}
	format.NumberRepeats(names)
	object := &field{name: e.Name, form: objectForm, present: e.definition}
	for i, child := range e.children {
		f := child.asField()
		f.name = names[i]
		object.children = append(object.children, f)
	}
	return object
}

func (e *element) isList() bool {
	_, ok := e.LogicalType.Value.(*meta.ListType)
	return ok || e.ConvertedType.V == deprecated.List
}

func (e *element) isMap() bool {
	_, ok := e.LogicalType.Value.(*meta.MapType)
	return ok || e.ConvertedType.V == deprecated.Map || e.ConvertedType.V == deprecated.MapKeyValue
}

func (f *field) column() format.Column {
	var column format.Column
	switch f.form {
	case scalarForm:
		column = f.leaf.column
	case listForm:
		column = format.Column{Type: value.ListType, Item: new(f.children[0].column())}
	case mapForm:
		column = format.Column{Type: value.ObjectType, Item: new(f.children[1].column())}
	case objectForm:
		column = format.Column{Type: value.ObjectType, Fields: columnsOf(f.children)}
	}
	column.Name = f.name
	return column
}

func columnsOf(fields []*field) []format.Column {
	columns := make([]format.Column, len(fields))
	for i, f := range fields {
		columns[i] = f.column()
	}
	return columns
}
