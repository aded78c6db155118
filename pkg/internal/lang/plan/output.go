package plan

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/mapping"
)

// holes compiles a map into its shape and what fills the shape's holes.
func (b *builder) holes(node *mapping.Node) (*format.Shape, *filler) {
	var holes []hole
	var compile func(n *mapping.Node, name string) *format.Shape
	compile = func(n *mapping.Node, name string) *format.Shape {
		if !hasFixedKeys(n) {
			e, shape := b.Whole(n, name)
			holes = append(holes, hole{e, name, n.Pos})
			return shape
		}
		shape := &format.Shape{Object: true, Pos: n.Pos}
		for _, field := range n.Fields {
			inner := compile(field.Value, strings.TrimPrefix(name+"."+field.Key, "."))
			inner.Key = field.Key
			inner.Pos = field.Pos
			shape.Fields = append(shape.Fields, inner)
		}
		return shape
	}
	shape := compile(node, "")
	return shape, b.newFiller(holes)
}

// hasFixedKeys reports whether a node is an object that has the same keys for every event.
func hasFixedKeys(n *mapping.Node) bool {
	isOptional := func(f mapping.Field) bool { return f.Value.If != nil && f.Value.Each == nil }
	isOneObject := n.Kind == mapping.Object && n.Each == nil && n.If == nil
	return isOneObject && len(n.Fields) > 0 && !slices.ContainsFunc(n.Fields, isOptional)
}

func (b *builder) mapStage(node *mapping.Node) {
	a := b.Frame.Arena
	shape, holes := b.holes(node)
	b.transform(func() value.Value {
		v, _ := shape.Assemble(a, holes.fill())
		return v
	}, node.Pos, shape)
}

// writeRecords makes the last stage, from a function that fills in a record.
func (b *builder) writeRecords(fill func(*format.Record), pos mapping.Pos) {
	fill = b.validated(fill)
	record := new(format.Record)
	fill = b.withExtras(fill)
	b.write = func() {
		fill(record)
		if b.failed("", pos) {
			return
		}
		if err := b.out.Write(record); err != nil {
			b.out.Reject(err)
		}
	}
}

func (b *builder) writeMap(node *mapping.Node) {
	b.IsOutput = b.extras == nil && b.schemas.Output == nil
	shape, holes := b.holes(node)
	b.layout.Shape = shape
	if !b.IsOutput {
		b.writeRecords(func(r *format.Record) { r.Holes = holes.fill() }, node.Pos)
		return
	}
	f, record := b.Frame, new(format.Record)
	b.write = func() { // the same in one call, since this is the usual stage
		record.Holes = holes.fill()
		if f.Err != nil {
			b.reject("", node.Pos)
		} else if err := b.out.Write(record); err != nil {
			holes.explain()
			if !b.failed("", node.Pos) {
				b.out.Reject(err)
			}
		}
	}
}

// passThrough writes the event as it is. If an earlier map fixed its keys, the writer is told so.
func (b *builder) passThrough() {
	a := b.Frame.Arena
	event := b.consume()
	shape := b.shape
	if shape == nil {
		shape = new(format.Shape)
	}
	b.layout.Shape = shape
	b.writeRecords(func(r *format.Record) { r.Holes = shape.Disassemble(a, r.Holes[:0], event()) }, mapping.Pos{})
}
