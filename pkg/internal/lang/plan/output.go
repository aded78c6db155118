package plan

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/mapping"
)

// hole is a value that the writer is given for each event.
type hole struct {
	expr.Expr
	name string
	pos  mapping.Pos
}

// filler returns a function that evaluates holes, up to the first that fails.
func (b *builder) filler(holes []hole) func() []value.Value {
	f := b.Frame
	values := make([]value.Value, len(holes))
	var all, computed []int
	var copies []slotCopy
	for i, h := range holes {
		all = append(all, i)
		switch {
		case h.Slot > 0:
			copies = append(copies, slotCopy{i, h.Slot - 1, value.Missing})
		case h.Preferred > 0:
			copies = append(copies, slotCopy{i, h.Preferred - 1, value.Null})
		default:
			computed = append(computed, i)
		}
	}
	areSlots := len(computed) == 0 && !slices.ContainsFunc(copies, slotCopy.isMore)
	return func() []value.Value {
		if areSlots && areData(f.Slots[:len(values)]) {
			return f.Slots[:len(values)]
		}
		remaining := computed
		if !copySlots(values, f.Slots, copies) {
			remaining = all
		}
		for _, i := range remaining {
			values[i] = f.Arena.AsData(holes[i].Eval())
			if f.Err != nil {
				f.Blame(holes[i].name, holes[i].pos)
				break
			}
		}
		return values
	}
}

func areData(values []value.Value) bool {
	for i := range values {
		if values[i].Kind() >= value.Element {
			return false
		}
	}
	return true
}

// slotCopy is a hole that is a picked field and nothing more.
type slotCopy struct {
	hole, slot int
	least      value.Kind // that the slot has to have
}

// isMore reports whether the copy is more than the slot of the same number.
func (c slotCopy) isMore() bool { return c.hole != c.slot || c.least != value.Missing }

// copySlots fills such holes, unless one of them is XML that takes more to become data, or has to be sought.
func copySlots(holes, slots []value.Value, copies []slotCopy) bool {
	for _, c := range copies {
		v := slots[c.slot]
		if v.IsPlainLeaf() {
			v = value.NewString(v.Raw())
		} else if v.Kind() >= value.Element || v.Kind() < c.least {
			return false
		}
		holes[c.hole] = v
	}
	return true
}

// holes compiles a map into its shape and the function that fills the shape's holes.
func (b *builder) holes(node *mapping.Node) (*format.Shape, func() []value.Value) {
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
	return shape, b.filler(holes)
}

// hasFixedKeys reports whether a node is an object that has the same keys for every event.
func hasFixedKeys(n *mapping.Node) bool {
	isOptional := func(f mapping.Field) bool { return f.Value.If != nil && f.Value.Each == nil }
	isOneObject := n.Kind == mapping.Object && n.Each == nil && n.If == nil
	return isOneObject && len(n.Fields) > 0 && !slices.ContainsFunc(n.Fields, isOptional)
}

func (b *builder) mapStage(node *mapping.Node) {
	a := b.Frame.Arena
	shape, fill := b.holes(node)
	b.transform(func() value.Value {
		v, _ := shape.Assemble(a, fill())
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
	shape, fill := b.holes(node)
	b.layout.Shape = shape
	b.writeRecords(func(r *format.Record) { r.Holes = fill() }, node.Pos)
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
