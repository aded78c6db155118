// Package siddhi translates Siddhi apps and Macrometa stream workers: a source's
// mapper, queries that filter and project, and a sink's mapper.
package siddhi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Detect reports whether text begins as an app does.
func Detect(text string) bool {
	text = skipComments(text)
	word := token{kind: wordToken, text: text[:nameLength(text)]}
	return strings.HasPrefix(text, "@") || word.is("define", "create", "from", "insert") && nameLength(skipComments(text[len(word.text):])) > 0
}

// builder translates the way from a source to one stream.
type builder struct {
	*app
	m         *mapping.Mapping
	faults    mapping.Diagnostics
	functions map[string]function
}

// Parse translates an app. pipeline names the stream to write, if there are several.
func Parse(source *mapping.Source, pipeline string) (*mapping.Mapping, error) {
	a, err := parse(source)
	if err != nil {
		return nil, err
	}
	b := &builder{app: a, m: new(mapping.Mapping)}
	if pipeline == "" {
		for _, refused := range a.refused {
			b.faults = append(b.faults, refused.Diagnostic)
		}
	}
	if len(b.faults) == 0 {
		if output, ok := b.output(pipeline, source.At(0)); ok {
			attributes := b.fill(output, nil)
			if s := a.stream(output.text); s != nil && len(s.sinks) > 0 && len(b.faults) == 0 {
				b.sink(b.choose(s.sinks, "sinks"), attributes)
			}
		}
	}
	if len(b.faults) > 0 {
		return nil, b.faults.Err()
	}
	return b.m, nil
}

// output picks the stream to write: the one with a sink, or else the one that no query reads.
func (b *builder) output(pipeline string, pos mapping.Pos) (token, bool) {
	var all, sinks []token
	for _, s := range b.streams {
		if all = append(all, s.name); len(s.sinks) > 0 {
			sinks = append(sinks, s.name)
		}
	}
	for _, q := range b.queries {
		if !slices.Contains(texts(all), q.into.text) {
			all = append(all, q.into)
		}
	}
	candidates := sinks
	if pipeline != "" {
		if at := slices.Index(texts(all), pipeline); at >= 0 {
			return all[at], true
		}
		if !b.refuses(pipeline) {
			b.faults.Addf(pos, "there is no stream %s%s", message.Quote(pipeline), message.HintOrList(pipeline, texts(all)))
		}
		return token{}, false
	} else if len(sinks) == 0 {
		candidates = slices.DeleteFunc(all, func(name token) bool {
			return slices.ContainsFunc(b.queries, func(q *query) bool { return q.from.text == name.text })
		})
	}
	switch len(candidates) {
	case 1:
		return candidates[0], true
	case 0:
		b.faults.Addf(pos, "the app has no stream to write")
	default:
		b.faults.Addf(candidates[1].pos, "the app writes several streams; name one with --pipeline: %s", strings.Join(texts(candidates), ", "))
	}
	return token{}, false
}

func texts(tokens []token) []string {
	var all []string
	for _, t := range tokens {
		all = append(all, t.text)
	}
	return all
}

// refuses reports the statements that fill a stream and cannot be run, and whether there are any.
func (b *builder) refuses(name string) bool {
	before := len(b.faults)
	for _, refused := range b.refused {
		if slices.Contains(refused.fills, name) {
			b.faults = append(b.faults, refused.Diagnostic)
		}
	}
	return len(b.faults) > before
}

// fill adds the steps that give the events of a stream, and returns its
// attributes. later are the streams that wait for this one.
func (b *builder) fill(name token, later []string) []attribute {
	s := b.stream(name.text)
	queries := slices.DeleteFunc(slices.Clone(b.queries), func(q *query) bool { return q.into.text != name.text })
	switch {
	case b.refuses(name.text):
	case slices.Contains(later, name.text):
		b.faults = append(b.faults, cannotRun(name.pos, "a loop of queries"))
	case len(queries) == 0 && s == nil:
		b.faults.Addf(name.pos, "the stream %s is not defined", name.text)
	case len(queries) == 0:
		b.source(s)
		return s.attributes
	case s != nil && len(s.sources) > 0 || slices.ContainsFunc(queries, func(q *query) bool { return q.from.text != queries[0].from.text }):
		b.faults = append(b.faults, cannotRun(queries[len(queries)-1].into.pos, "a stream that has several inputs"))
	default:
		before := len(b.faults)
		if attributes := b.fill(queries[0].from, append(later, name.text)); len(b.faults) == before {
			return b.run(queries, attributes, s)
		}
	}
	return nil
}

// run adds the steps for queries from one stream into another, whose definition may be nil.
func (b *builder) run(queries []*query, from []attribute, into *stream) []attribute {
	var attributes []attribute
	if into != nil {
		attributes = into.attributes
	}
	var results []string
	for _, q := range queries {
		s := &scope{b, q, from}
		filter, object := s.filter(), s.projection(&attributes)
		if len(queries) > 1 {
			results = append(results, s.result(filter, object))
			continue
		}
		if filter != nil || object != nil {
			b.m.Steps = append(b.m.Steps, mapping.Step{Where: filter, Map: object, Pos: q.from.pos})
		}
		if s.attributes = attributes; q.having != nil {
			b.m.Steps = append(b.m.Steps, mapping.Step{Where: &mapping.Expr{Text: s.condition(q.having).Text, Pos: q.having.token.pos}})
		}
	}
	if pos := queries[0].from.pos; results != nil {
		each := &mapping.Expr{Text: "[" + strings.Join(results, ", ") + "]", Pos: pos}
		b.m.Steps = append(b.m.Steps, mapping.Step{Each: each, Where: &mapping.Expr{Text: "$ != null", Pos: pos}, Pos: pos})
		if attributes != nil {
			b.m.Steps[len(b.m.Steps)-1].Map = copyOf(attributes, pos)
		}
	}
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
		all = translate.Binary(translate.Bool, all, "and", s.condition(filter))
	}
	return &mapping.Expr{Text: all.Text, Pos: s.query.filters[0].token.pos}
}

// result returns one expression for a query: its event, or null if the filter does not pass.
func (s *scope) result(filter *mapping.Expr, object *mapping.Node) string {
	if s.query.having != nil {
		s.faults = append(s.faults, cannotRun(s.query.having.token.pos, "having in one of several queries into a stream"))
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
	columns := q.columns
	if columns == nil {
		all := s.attributes
		if all == nil {
			all = *target
		}
		for _, a := range all {
			name := token{wordToken, a.name, q.into.pos}
			columns = append(columns, column{name, &node{kind: attributeNode, token: name}})
		}
	}
	object, changes := translate.Object(q.from.pos), len(columns) != len(s.attributes)
	var selected []attribute
	for i, c := range columns {
		before := len(s.faults)
		t := s.term(c.value)
		if c.name.text == "" && len(s.faults) == before {
			s.faults.Addf(c.name.pos, "this needs a name: add as and a name after it")
		} else if c.name.text != "" && indexOf(selected, c.name.text) >= 0 {
			s.faults.Addf(c.name.pos, "%s is selected twice", c.name.text)
		}
		kind := t.Type
		if at := indexOf(*target, c.name.text); at >= 0 {
			kind = s.fit(t.Type, (*target)[at], c.name.pos)
		}
		if kind != translate.Any && (kind != t.Type || kind.IsNumber() && c.value.kind != attributeNode) {
			t.Text = kind.Convert(t.Operand())
		}
		changes = changes || t.Text != syntax.Key(c.name.text) || indexOf(s.attributes, c.name.text) != i
		selected = append(selected, attribute{c.name.text, kind, c.name.pos})
		object.Fields = append(object.Fields, translate.Field(c.name.text, t.Text, c.name.pos))
	}
	if *target == nil {
		*target = selected
	} else if !slices.Equal(names(selected), names(*target)) && indexOf(selected, "") < 0 {
		s.faults.Addf(q.into.pos, "the query gives (%s), but %s has (%s)", strings.Join(names(selected), ", "), q.into.text, strings.Join(names(*target), ", "))
	}
	if !changes {
		return nil
	}
	return object
}

// fit returns the type that a value takes in an attribute. One kind of number may stand for another.
func (s *scope) fit(kind translate.Type, a attribute, pos mapping.Pos) translate.Type {
	if kind != a.kind && kind != translate.Any && a.kind != translate.Any && (!kind.IsNumber() || !a.kind.IsNumber()) {
		s.faults.Addf(pos, "the type of %s is %s here, but %s in %s", a.name, kind, a.kind, s.query.into.text)
	}
	return cmp.Or(a.kind, kind)
}
