package plan

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/validate"
	"github.com/evmap/evmap/pkg/mapping"
)

// Schemas are what the events of one mapping have to meet. Either may be nil.
type Schemas struct {
	Input, Output *validate.Schema
	// OmitsNull says that fields which are null are not written, and so do not count for Output.
	OmitsNull bool
}

// schemasOf returns the schemas of each link of a mapping.
func (in Input) schemasOf(index, links int) []Schemas {
	all := make([]Schemas, links)
	if in.Schemas != nil {
		own := in.Schemas[index]
		all[links-1] = Schemas{Output: own.Output, OmitsNull: own.OmitsNull}
		all[0].Input = own.Input
	}
	return all
}

// validateInput checks the events that a mapping reads, the first time that it is called for that mapping.
func (b *builder) validateInput() {
	if schema := b.schemas.Input; schema != nil {
		b.schemas.Input = nil
		b.validateEvent(schema.NewChecker().Check)
	}
}

// validateLink checks what a mapping passes on to the next of a chain.
func (b *builder) validateLink() {
	if b.schemas.Output != nil {
		b.validateEvent(b.outputCheck())
	}
}

func (b *builder) validateEvent(check func(value.Value) error) {
	f := b.Frame
	event := b.consume()
	b.stages = append(b.stages, func(next func()) func() {
		return func() {
			var err error
			if f.Event.Kind() != value.Missing { // which stands for an empty list
				err = check(event())
			}
			if err != nil {
				b.out.Reject(err)
				return
			}
			next()
		}
	})
}

// validated adds the check of the output's schema to a function that fills in a record.
func (b *builder) validated(fill func(*format.Record)) func(*format.Record) {
	if b.schemas.Output == nil {
		return fill
	}
	f, check := b.Frame, b.recordCheck()
	return func(record *format.Record) {
		fill(record)
		if f.Err == nil {
			f.Err = check(record)
		}
	}
}

func (b *builder) recordCheck() func(*format.Record) error {
	if b.layout.Templates != nil {
		return b.templateCheck()
	}
	a, shape, check := b.Frame.Arena, b.layout.Shape, b.outputCheck()
	return func(record *format.Record) error {
		event, _ := shape.Assemble(a, record.Holes)
		return check(event)
	}
}

func (b *builder) outputCheck() func(value.Value) error {
	a, checker := b.Frame.Arena, b.schemas.Output.NewChecker()
	if !b.schemas.OmitsNull {
		return checker.Check
	}
	return func(v value.Value) error { return checker.Check(withoutNulls(a, v)) }
}

// templateCheck returns the check of the values that a template writes.
func (b *builder) templateCheck() func(*format.Record) error {
	last := b.plan.mappings[len(b.plan.mappings)-1]
	as, _ := b.plan.input.TemplateFormat(last)
	if as.ReadTemplate == nil {
		b.Faults.Addf(b.layout.Templates[0].Pos, "of templates, only those of JSON can be validated")
		return nil
	}
	writer, err := as.NewWriter(format.Layout{Templates: b.layout.Templates}, format.Options{})
	if err != nil {
		b.Faults.Add(mapping.Pos{}, err)
		return nil
	}
	var scratch value.Arena // so that no change is counted twice
	encoder, checker := writer.NewEncoder(&scratch), b.schemas.Output.NewChecker()
	return func(record *format.Record) error {
		scratch.Reset()
		written, err := encoder.Append(scratch.Buffer(), record)
		for text := scratch.Keep(written); text != "" && err == nil; {
			var v value.Value
			v, text = as.ReadTemplate(text)
			err = checker.Check(v)
		}
		return err
	}
}

// withoutNulls returns v without the fields that are null, at any depth.
func withoutNulls(a *value.Arena, v value.Value) value.Value {
	if v.Kind() != value.List && v.Kind() != value.Object {
		return v
	}
	members := a.CopyMembers(a.Members(v))
	for i := range members {
		members[i].Value = withoutNulls(a, members[i].Value)
	}
	if v.Kind() == value.List {
		return a.ListOf(members)
	}
	return a.ObjectOf(slices.DeleteFunc(members, func(m value.Member) bool { return m.Value.IsNull() }))
}
