package plan

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// template compiles one template, and the function that fills its holes.
func (b *builder) template(source mapping.Template) (format.Template, func() []value.Value) {
	var holes []hole
	for _, part := range source.Parts {
		if part.Expr != nil {
			holes = append(holes, hole{b.Expression(*part.Expr), cmp.Or(part.Name, part.Expr.Text), part.Expr.Pos})
		}
	}
	return format.TemplateOf(source), b.newFiller(holes).fill
}

// templates compiles a step's template or choice of them.
func (b *builder) templates(step *mapping.Step) ([]format.Template, func(*format.Record)) {
	if step.Choice != nil {
		return b.choice(step.Choice)
	}
	template, fill := b.template(*step.Template)
	return []format.Template{template}, func(r *format.Record) { r.Holes = fill() }
}

func (b *builder) choice(choice *mapping.Choice) ([]format.Template, func(*format.Record)) {
	f := b.Frame
	key := b.Text(choice.Key)
	indexes := map[string]int{}
	templates := make([]format.Template, len(choice.Cases))
	fills := make([]func() []value.Value, len(choice.Cases))
	for i, c := range choice.Cases {
		indexes[c.Name] = i
		templates[i], fills[i] = b.template(c.Template)
	}
	return templates, func(r *format.Record) {
		name := f.Arena.Text(key.Eval())
		index, ok := indexes[name]
		if !ok {
			err := fmt.Errorf("there is no template %s", message.Quote(name))
			f.Fail(&expr.FieldError{Pos: choice.Key.Pos, Err: err})
			return
		}
		r.Template = index
		r.Holes = fills[index]()
	}
}

func (b *builder) writeTemplates(step *mapping.Step, m *mapping.Mapping) {
	templates, fill := b.templates(step)
	for i := range templates {
		_, templates[i].Guessed = b.plan.input.TemplateFormat(m)
	}
	b.layout.Templates = templates
	b.writeRecords(fill, step.Pos)
}

// textStage compiles a template whose text, without the end of its last line, the next step reads as a string.
func (b *builder) textStage(step *mapping.Step) {
	templates, fill := b.templates(step)
	a := b.Frame.Arena
	b.templateStage(step, fill, func(record *format.Record) value.Value {
		literals := templates[record.Template].Literals
		text := a.Buffer()
		for i, hole := range record.Holes {
			text = append(text, literals[i]...)
			text = a.AppendText(text, hole)
		}
		text = append(text, strings.TrimSuffix(literals[len(record.Holes)], "\n")...)
		return value.NewString(a.Keep(text))
	})
}

// pipedTemplateStage compiles a template that ends a mapping, and whose values are read back in its format.
func (b *builder) pipedTemplateStage(step *mapping.Step, m *mapping.Mapping) {
	as, _ := b.plan.input.TemplateFormat(m)
	if as.ReadTemplate == nil {
		b.Faults.Addf(step.Pos, "only a JSON template can feed the next mapping of a chain")
		b.textStage(step)
		return
	}
	templates, fill := b.templates(step)
	writer, err := as.NewWriter(format.Layout{Templates: templates}, format.Options{})
	if err != nil {
		b.Faults.Add(step.Pos, err)
		return
	}
	f, a := b.Frame, b.Frame.Arena
	encoder := writer.NewEncoder(a)
	b.templateStage(step, fill, func(record *format.Record) value.Value {
		text, _ := encoder.Append(a.Buffer(), record) // a template rejects nothing
		return value.NewString(a.Keep(text))
	})
	b.stages = append(b.stages, func(next func()) func() {
		return func() {
			for text := f.Event.Raw(); text != ""; {
				f.Event, text = as.ReadTemplate(text)
				next()
			}
		}
	})
}

// templateStage replaces the event by what read makes of a filled record.
func (b *builder) templateStage(step *mapping.Step, fill func(*format.Record), read func(*format.Record) value.Value) {
	f := b.Frame
	record := new(format.Record)
	b.transform(func() value.Value {
		fill(record)
		if f.Err != nil {
			return value.Value{}
		}
		return read(record)
	}, step.Pos, nil)
}
