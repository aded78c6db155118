package typed

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// promise is what the mapping or the input says of a field before any event is read. Unless it is sure,
// it only counts if all values bear it out: SQLite stores anything anywhere, and an edit can change a column.
type promise struct {
	format.Column
	// isSure says that the mapping sees to the type, and that the values can add nothing to it.
	isSure bool
	// isOfInput says that the value is a copy of a typed input's.
	isOfInput bool
	// isRow says that the value is always an object with just these fields, and is encoded without their keys.
	isRow bool
	// mayLackFields says that a field is only there if it is seen.
	mayLackFields bool

	// These are what the mapping builds, or the columns of a row. What is inside a column gets
	// its promise when it is met, since a small schema can use one record in countless places.
	members   []*promise
	byName    map[string]*promise
	builtItem *promise
}

// promiseOfLayout returns the promise of a whole event.
func promiseOfLayout(layout format.Layout) *promise {
	switch {
	case layout.Shape.Object:
		return promiseOfRow(layout.Shape)
	case len(layout.Columns) > 0:
		p := promiseOfColumns(layout.Columns)
		p.isRow = len(p.members) == len(layout.Columns)
		return p
	case len(layout.Edited) > 0:
		p := promiseOfColumns(layout.Edited)
		p.mayLackFields = true
		return p
	}
	p := promiseOfHole(layout.Shape)
	if p.Type == value.ObjectType {
		return p
	}
	p.Name = format.ScalarColumn
	event := &promise{mayLackFields: p.Type == value.AnyType}
	event.add(p)
	return event
}

func promiseOfColumns(columns []format.Column) *promise {
	p := new(promise)
	for _, column := range columns {
		p.add(promiseOfColumn(column))
	}
	return p
}

func promiseOfColumn(column format.Column) *promise {
	if column.Type == value.TimeType && column.Calendar == format.NoCalendar {
		column.Calendar = format.Instant
	}
	return &promise{Column: column, isOfInput: true}
}

func promiseOfRow(shape *format.Shape) *promise {
	if !shape.Object {
		p := promiseOfHole(shape)
		p.isSure = !p.isOfInput && needsNoValues(p.Type)
		return p
	}
	p := &promise{isRow: true, isSure: true}
	p.Name = shape.Key
	for _, field := range shape.Fields {
		inner := promiseOfRow(field)
		p.isSure = p.isSure && inner.isSure
		p.add(inner)
	}
	return p
}

func needsNoValues(t value.Type) bool {
	switch t {
	case value.BoolType, value.IntType, value.Int32Type, value.FloatType, value.DoubleType, value.StringType:
		return true
	}
	return false
}

// promiseOfHole returns the promise of a hole, or of something that the mapping builds inside one.
func promiseOfHole(shape *format.Shape) *promise {
	if shape.Column != nil {
		p := promiseOfColumn(*shape.Column)
		p.Name = shape.Key
		return p
	}
	p := promiseOfColumn(format.Column{Name: shape.Key, Type: shape.Type})
	p.isOfInput = false
	fields := shape.Fields
	switch {
	case shape.Object:
		p.Type = value.ObjectType
	case len(shape.Items) != 1:
	case shape.Type == value.ListType:
		p.builtItem = promiseOfHole(shape.Items[0])
	default:
		fields = shape.Items[0].Fields
	}
	for _, field := range fields {
		p.add(promiseOfHole(field))
	}
	return p
}

// add gives p a field, unless it has one of that name.
func (p *promise) add(field *promise) {
	if p.byName == nil {
		p.Type = value.ObjectType
		p.byName = map[string]*promise{}
	}
	if p.byName[field.Name] == nil {
		p.byName[field.Name] = field
		p.members = append(p.members, field)
	}
}

// ofField returns the promise of a field, which may say nothing.
func (p *promise) ofField(name string) *promise {
	if known := p.byName[name]; known != nil {
		return known
	}
	described := p.Fields
	if i := slices.IndexFunc(described, func(c format.Column) bool { return c.Name == name }); i >= 0 {
		return promiseOfColumn(described[i])
	}
	return p.ofAnyField()
}

// ofAnyField is ofField for the values of a map.
func (p *promise) ofAnyField() *promise {
	if p.isMap() {
		return promiseOfColumn(*p.Item)
	}
	return &promise{isOfInput: p.isOfInput}
}

// ofItem is ofField for the items of a list.
func (p *promise) ofItem() *promise {
	switch {
	case p.builtItem != nil:
		return p.builtItem
	case p.Item != nil:
		return promiseOfColumn(*p.Item)
	}
	return &promise{isOfInput: p.isOfInput}
}

func (p *promise) isMap() bool { return p.Type == value.ObjectType && p.Item != nil }

// fieldNames returns the names of the fields that are promised.
func (p *promise) fieldNames() []string {
	var names []string
	for _, field := range p.members {
		names = append(names, field.Name)
	}
	for _, column := range p.Fields {
		names = append(names, column.Name)
	}
	return names
}

// depth returns how many objects deep the fields of a row are.
func (p *promise) depth() int {
	depth := 0
	for _, field := range p.members {
		if p.isRow {
			depth = max(depth, 1+field.depth())
		}
	}
	return depth
}
