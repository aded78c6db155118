package plan

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/json"
	"github.com/evmap/evmap/pkg/internal/format/text"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/text/message"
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
	f, values := b.Frame, make([]value.Value, len(holes))
	var all, computed []int
	var copies []slotCopy
	for i, h := range holes {
		if all = append(all, i); h.Slot > 0 {
			copies = append(copies, slotCopy{i, h.Slot - 1})
		} else {
			computed = append(computed, i)
		}
	}
	return func() []value.Value {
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

// slotCopy is a hole that is a picked field and nothing more.
type slotCopy struct{ hole, slot int }

// copySlots fills such holes, unless one of them is XML that takes more to settle.
func copySlots(holes, slots []value.Value, copies []slotCopy) bool {
	for _, c := range copies {
		v := slots[c.slot]
		if v.IsPlainLeaf() {
			v = value.NewString(v.Raw())
		} else if v.Kind() >= value.Element {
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
		if n.Kind != mapping.Object || n.Each != nil || len(n.Fields) == 0 {
			e, shape := b.Node(n, name)
			holes = append(holes, hole{e, name, n.Pos})
			return shape
		}
		shape := &format.Shape{Object: true, Pos: n.Pos}
		for _, field := range n.Fields {
			inner := compile(field.Value, strings.TrimPrefix(name+"."+field.Key, "."))
			inner.Key, inner.Pos = field.Key, field.Pos
			shape.Fields = append(shape.Fields, inner)
		}
		return shape
	}
	shape := compile(node, "")
	return shape, b.filler(holes)
}

// writeRecords makes the last stage, from a function that fills in a record.
func (b *builder) writeRecords(fill func(*format.Record), pos mapping.Pos) {
	record := new(format.Record)
	b.write = func() {
		if fill(record); b.failed("", pos) {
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
	a, event, shape := b.Frame.Arena, b.consume(), b.shape
	if shape == nil {
		shape = new(format.Shape)
	}
	b.layout.Shape = shape
	b.writeRecords(func(r *format.Record) { r.Holes = shape.Disassemble(a, r.Holes[:0], event()) }, mapping.Pos{})
}

// templates compiles a step's template or choice of them.
func (b *builder) templates(step *mapping.Step) (format.Layout, func(*format.Record)) {
	var layout format.Layout
	var fills []func() []value.Value
	add := func(source mapping.Template) {
		template := format.Template{Literals: []string{""}, Pos: source.Pos}
		var holes []hole
		for _, part := range source.Parts {
			if part.Expr == nil {
				template.Literals[len(holes)] += part.Literal
				continue
			}
			holes = append(holes, hole{b.Expression(*part.Expr), cmp.Or(part.Name, part.Expr.Text), part.Expr.Pos})
			template.Literals = append(template.Literals, "")
		}
		layout.Templates, fills = append(layout.Templates, template), append(fills, b.filler(holes))
	}
	if step.Choice == nil {
		add(*step.Template)
		return layout, func(r *format.Record) { r.Holes = fills[0]() }
	}

	f, key, indexes := b.Frame, b.Text(step.Choice.Key), map[string]int{}
	for i, c := range step.Choice.Cases {
		indexes[c.Name] = i
		add(c.Template)
	}
	return layout, func(r *format.Record) {
		name := f.Arena.Text(key.Eval())
		index, ok := indexes[name]
		if !ok {
			f.Fail(&expr.FieldError{Pos: step.Choice.Key.Pos, Err: fmt.Errorf("there is no template %s", message.Quote(name))})
			return
		}
		r.Template, r.Holes = index, fills[index]()
	}
}

func (b *builder) writeTemplates(step *mapping.Step) {
	layout, fill := b.templates(step)
	b.layout = layout
	b.writeRecords(fill, step.Pos)
}

// templateStage compiles a template whose text a later step reads: as a string
// within a mapping, and as JSON at the end of one.
func (b *builder) templateStage(step *mapping.Step, m *mapping.Mapping, endsMapping bool) {
	as, read := text.Format(), func(out string) value.Value { return value.NewString(strings.TrimSuffix(out, "\n")) }
	if endsMapping {
		as, read = json.Format(), value.FromJSON
		if name, _ := m.Output.Get("format"); !strings.EqualFold(name.Value, as.Name) {
			b.Faults.Addf(step.Pos, "only a JSON template can feed the next mapping of a chain")
			as = text.Format()
		}
	}
	layout, fill := b.templates(step)
	writer, err := as.NewWriter(layout, format.Options{})
	if err != nil {
		b.Faults.Add(step.Pos, err)
		return
	}
	f, record, encoder := b.Frame, new(format.Record), writer.NewEncoder(b.Frame.Arena)
	b.transform(func() value.Value {
		if fill(record); f.Err != nil {
			return value.Value{}
		}
		out, _ := encoder.Append(f.Arena.Buffer(), record) // a template rejects nothing
		return read(f.Arena.Keep(out))
	}, step.Pos, nil)
}
