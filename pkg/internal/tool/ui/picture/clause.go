package picture

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/tool/yamledit"
	"github.com/evmap/evmap/pkg/mapping"
)

// Clause is a key of a step that says which events there are.
type Clause struct {
	Key  string `json:"key"`
	Help string `json:"help"`
	// Text is an expression, or YAML in brackets.
	Text  string   `json:"text"`
	Reads []string `json:"reads,omitempty"`
	Lines Lines    `json:"lines"`
}

func (p *Picture) drawClauses() {
	var groupBy []mapping.Expr
	if p.step.Group != nil {
		groupBy = p.step.Group.By
	}
	p.drawClause("each", p.step.Each)
	p.drawClause("where", p.step.Where)
	p.drawClause("unique", pointersTo(p.step.Unique)...)
	p.drawClause("group", pointersTo(groupBy)...)
}

func pointersTo(expressions []mapping.Expr) []*mapping.Expr {
	pointers := make([]*mapping.Expr, len(expressions))
	for i := range expressions {
		pointers[i] = &expressions[i]
	}
	return pointers
}

func (p *Picture) drawClause(key string, expressions ...*mapping.Expr) {
	keys := native.StepKeys()
	c := Clause{Key: key, Help: keys[slices.IndexFunc(keys, func(k native.Key) bool { return k.Name == key })].Help}
	if key != "each" {
		c.Reads = p.reads(p.event, expressions...)
	}
	var texts []string
	for _, source := range expressions {
		if source != nil {
			texts = append(texts, source.Text)
		}
	}
	c.Text = strings.Join(texts, ", ")
	if written, ok := p.file.value(p.address.To(key)); ok && !written.IsScalar() {
		c.Text = written.Inline()
	}
	if span, ok := p.file.find(p.address.To(key)); ok {
		c.Lines = p.file.linesOf(span)
	}
	p.Clauses = append(p.Clauses, c)
}

// SetClause gives a key of the step a value, or for empty text removes it.
func (e *Editor) SetClause(key, text string) error {
	if !slices.ContainsFunc(e.picture.Clauses, func(c Clause) bool { return c.Key == key }) {
		return yamledit.ErrNotFound
	}
	text = strings.TrimSpace(text)
	address := e.picture.address.To(key)
	if text == "" {
		return e.removeIfThere(address)
	}
	v := yamledit.String(text)
	if takesYAML := key == "group" || key == "unique"; takesYAML && strings.IndexAny(text, "[{") == 0 {
		if parsed, err := yamledit.Parse(text); err == nil {
			v, _ = parsed.Value(nil)
		}
	}
	return e.set(address, v, keysAfter(key))
}

// SetOption gives a key of the input or output section a value, or for empty text removes it.
func (e *Editor) SetOption(section, key, text string) error {
	address := yamledit.Path{section}
	options, isThere := e.yaml.Value(address)
	v := yamledit.String(text)
	if text == "true" || text == "false" || value.IsNumber(text) {
		v = yamledit.Bare(text)
	}
	switch {
	case section != "input" && section != "output":
		return yamledit.ErrNotFound
	case text == "" && len(options.Members) == 1 && options.Members[0].Key == key:
		return e.removeIfThere(address)
	case text == "":
		return e.removeIfThere(address.To(key))
	case !isThere:
		return e.set(address, yamledit.Object(yamledit.Member{Key: key, Value: v}), keysAfter(section))
	}
	return e.set(address.To(key), v, nil)
}

// keysAfter returns the keys of a file that usually stand after one.
func keysAfter(key string) []string {
	order := []string{"input", "tables", "steps"}
	for _, k := range native.StepKeys() {
		order = append(order, k.Name)
	}
	order = append(order, "output")
	return order[slices.Index(order, key)+1:]
}
