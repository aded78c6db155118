package siddhi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// run adds the steps for queries from one stream into another, whose definition may be nil.
func (b *builder) run(queries []*query, from []attribute, into *stream) []attribute {
	var attributes []attribute
	if into != nil {
		attributes = into.attributes
	}
	if len(queries) > 1 {
		return b.runSeveral(queries, from, attributes)
	}
	q := queries[0]
	s := &scope{b, q, from}
	filter := s.filter()
	object := s.projection(&attributes)
	if filter != nil || object != nil {
		b.m.Steps = append(b.m.Steps, mapping.Step{Where: filter, Map: object, Pos: q.from.pos})
	}
	if q.having != nil {
		s.attributes = attributes
		having := &mapping.Expr{Text: s.condition(q.having).Text, Pos: q.having.token.pos}
		b.m.Steps = append(b.m.Steps, mapping.Step{Where: having})
	}
	return attributes
}

// runSeveral adds one step that gives the result of each query in turn.
func (b *builder) runSeveral(queries []*query, from, attributes []attribute) []attribute {
	var results []string
	for _, q := range queries {
		s := &scope{b, q, from}
		results = append(results, s.result(s.filter(), s.projection(&attributes)))
	}
	pos := queries[0].from.pos
	step := mapping.Step{
		Each:  &mapping.Expr{Text: "[" + strings.Join(results, ", ") + "]", Pos: pos},
		Where: &mapping.Expr{Text: "$ != null", Pos: pos},
		Pos:   pos,
	}
	if attributes != nil {
		step.Map = copyOf(attributes, pos)
	}
	b.m.Steps = append(b.m.Steps, step)
	return attributes
}

// copyOf returns the object that has the attributes as they are.
func copyOf(attributes []attribute, pos mapping.Pos) *mapping.Node {
	object := translate.Object(pos)
	for _, a := range attributes {
		object.Fields = append(object.Fields, translate.Field(a.name, syntax.Key(a.name), a.pos))
	}
	return object
}

func (s *scope) filter() *mapping.Expr {
	if len(s.query.filters) == 0 {
		return nil
	}
	all := s.condition(s.query.filters[0])
	for _, filter := range s.query.filters[1:] {
		all = translate.Test(all, "and", s.condition(filter))
	}
	return &mapping.Expr{Text: all.Text, Pos: s.query.filters[0].token.pos}
}

// result returns one expression for a query: its event, or null if the filter does not pass.
func (s *scope) result(filter *mapping.Expr, object *mapping.Node) string {
	if s.query.having != nil {
		const what = "having in one of several queries into a stream"
		s.faults = append(s.faults, cannotRun(s.query.having.token.pos, what))
	}
	event := "$"
	if object != nil {
		var fields []string
		for _, field := range object.Fields {
			fields = append(fields, syntax.Literal(field.Key)+": "+field.Value.Text.Parts[0].Expr.Text)
		}
		event = "{" + strings.Join(fields, ", ") + "}"
	}
	if filter == nil {
		return event
	}
	return filter.Text + " ? " + event + " : null"
}

// projection returns what the query selects, or nil if that is the event as it
// is. It must fit the attributes of the target, which it defines if they are nil.
func (s *scope) projection(target *[]attribute) *mapping.Node {
	q := s.query
	columns := s.columns(*target)
	object := translate.Object(q.from.pos)
	changes := len(columns) != len(s.attributes)
	var selected []attribute
	for i, c := range columns {
		t := s.column(c, selected, *target)
		isCopy := t.Text == syntax.Key(c.name.text) && indexOf(s.attributes, c.name.text) == i
		changes = changes || !isCopy
		selected = append(selected, attribute{c.name.text, t.Type, c.name.pos})
		object.Fields = append(object.Fields, translate.Field(c.name.text, t.Text, c.name.pos))
	}
	if *target == nil {
		*target = selected
	} else if !slices.Equal(names(selected), names(*target)) && indexOf(selected, "") < 0 {
		gives := strings.Join(names(selected), ", ")
		has := strings.Join(names(*target), ", ")
		s.faults.Addf(q.into.pos, "the query gives (%s), but %s has (%s)", gives, q.into.text, has)
	}
	if !changes {
		return nil
	}
	return object
}

// columns returns what the query selects, with * spelt out as far as either stream lists its attributes.
func (s *scope) columns(target []attribute) []column {
	if s.query.columns != nil {
		return namedByPlace(s.query.columns, target)
	}
	all := s.attributes
	if all == nil {
		all = target
	}
	var columns []column
	for _, a := range all {
		name := token{wordToken, a.name, s.query.into.pos}
		columns = append(columns, column{name, &node{kind: attributeNode, token: name}})
	}
	return columns
}

// namedByPlace gives each column that has no name the one that the target has in its place.
func namedByPlace(columns []column, target []attribute) []column {
	columns = slices.Clone(columns)
	for i := range min(len(columns), len(target)) {
		columns[i].name.text = cmp.Or(columns[i].name.text, target[i].name)
	}
	return columns
}

// column translates the column that follows those selected, with the type that it has in the target.
func (s *scope) column(c column, selected, target []attribute) term {
	before := len(s.faults)
	t := s.term(c.value)
	name := c.name.text
	if name == "" && len(s.faults) == before {
		s.faults.Addf(c.name.pos, "this needs a name: add as and a name after it")
	} else if name != "" && indexOf(selected, name) >= 0 {
		s.faults.Addf(c.name.pos, "%s is selected twice", name)
	}
	kind := t.Type
	if at := indexOf(target, name); at >= 0 {
		kind = s.fit(t.Type, target[at], c.name.pos)
	}
	isComputedNumber := kind.IsNumber() && c.value.kind != attributeNode
	if kind != translate.Any && (kind != t.Type || isComputedNumber) {
		return term{Text: kind.Convert(t.Operand()), Type: kind}
	}
	return t
}

// fit returns the type that a value takes in an attribute. One kind of number may stand for another.
func (s *scope) fit(kind translate.Type, a attribute, pos mapping.Pos) translate.Type {
	if !compatible(kind, a.kind) {
		s.faults.Addf(pos, "the type of %s is %s here, but %s in %s", a.name, kind, a.kind, s.query.into.text)
	}
	return cmp.Or(a.kind, kind)
}
