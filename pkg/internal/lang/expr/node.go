package expr

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// FieldError is a failure with the output field and the place in the mapping that it belongs to.
type FieldError struct {
	Field string
	Pos   mapping.Pos
	Err   error
}

func (e *FieldError) Error() string {
	text := e.Err.Error()
	if e.Field != "" {
		text = message.Printable(e.Field) + ": " + text
	}
	if e.Pos.Source != nil {
		text += " (" + e.Pos.String() + ")"
	}
	return text
}

func (e *FieldError) Unwrap() error { return e.Err }

// Blame names the field that the frame's failure belongs to, unless a field inside it has been named.
func (f *Frame) Blame(field string, pos mapping.Pos) {
	if _, named := f.Err.(*FieldError); !named { //nolint:errorlint // only the outermost error matters
		f.Err = &FieldError{field, pos, f.Err}
	}
}

// Node compiles a value that the mapping builds for a field, and returns its shape.
func (c *Compiler) Node(n *mapping.Node, field string) (Expr, *format.Shape) {
	shape := &format.Shape{Pos: n.Pos}
	var e Expr
	switch {
	case n.Kind == mapping.Constant:
		e = constant(n.Value)
	case n.Kind == mapping.Computed:
		e = c.Text(n.Text)
	case n.Each != nil:
		e = c.repeated(n, field, shape)
	default:
		e = c.single(n, field, shape)
	}
	shape.Type = e.Type
	return e, shape
}

// single compiles a list, or one object or what stands in for it, and gives shape the shapes of what it holds.
func (c *Compiler) single(n *mapping.Node, field string, shape *format.Shape) Expr {
	var e Expr
	var inner *format.Shape
	if n.Then != nil {
		e, inner = c.Node(n.Then, field)
	} else {
		e, inner = c.fields(n, field)
	}
	shape.Items = []*format.Shape{inner}
	if n.Kind == mapping.List {
		shape.Items = inner.Fields
	}
	if n.If == nil {
		return e
	}
	f, passes := c.Frame, c.Condition(*n.If)
	return Expr{Type: e.Type, optional: true, Eval: func() value.Value {
		if !passes() {
			if f.Err != nil {
				f.Blame(field, n.If.Pos)
			}
			return value.Value{}
		}
		if v := e.Eval(); v.Kind() != value.Missing || !e.optional {
			return v.Present()
		}
		return value.Value{}
	}}
}

// Whole is Node for a value that no object or list holds, and so cannot leave out.
func (c *Compiler) Whole(n *mapping.Node, field string) (Expr, *format.Shape) {
	if n.If != nil && n.Each == nil {
		c.Faults.Addf(n.If.Pos,
			"$if leaves a field out of an object; for a whole event use where, and otherwise c ? a : b")
	}
	return c.Node(n, field)
}

// fields compiles the members of an object or list, each of which takes the blame for itself.
func (c *Compiler) fields(n *mapping.Node, outer string) (Expr, *format.Shape) {
	f := c.Frame
	shape := &format.Shape{Object: true, Pos: n.Pos}
	var keys, names []string
	var items []Expr
	for _, field := range n.Fields {
		name := strings.Trim(outer+"."+field.Key, ".")
		e, inner := c.Node(field.Value, name)
		inner.Key = field.Key
		if n.Kind == mapping.Object {
			inner.Pos = field.Pos
		}
		keys = append(keys, field.Key)
		names = append(names, name)
		items = append(items, e)
		shape.Fields = append(shape.Fields, inner)
	}
	blame := func(item int) { f.Blame(names[item], n.Fields[item].Value.Pos) }
	e := c.build(n.Kind == mapping.Object, keys, items, blame)
	if c.IsOutput && n.Kind == mapping.Object && len(c.scopes) > 0 {
		e.appendJSON = c.Frame.objectAsJSON(keys, items, blame)
	}
	return e, shape
}

// repeated compiles an object with $each.
func (c *Compiler) repeated(n *mapping.Node, field string, shape *format.Shape) Expr {
	if len(n.Fields) == 0 && n.Then == nil {
		c.Faults.Addf(n.Each.Pos, "$each makes an object of each match, and needs fields beside it; "+
			"for the matches themselves write \"{{ %s[*] }}\"", n.Each.Text)
	}
	l := &loop{Frame: c.Frame}
	l.each = c.nestedEach(*n.Each, func() {
		l.item = c.single(n, field+"[*]", shape)
	})
	return l.compile(c.IsOutput)
}

// Text compiles a string with placeholders. One lone placeholder keeps its value's type.
func (c *Compiler) Text(template mapping.Template) Expr {
	var parts []Expr
	for _, part := range template.Parts {
		if part.Expr != nil {
			parts = append(parts, c.Expression(*part.Expr))
		} else {
			parts = append(parts, constant(value.NewString(part.Literal)))
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return c.concatenation(parts)
}

func (c *Compiler) concatenation(parts []Expr) Expr {
	a := c.Frame.Arena
	return Expr{Type: value.StringType, Eval: func() value.Value {
		buf := a.Buffer()
		for i := range parts {
			buf = a.AppendText(buf, parts[i].Eval().Scalar())
		}
		return value.NewString(a.Keep(buf))
	}}
}
