package siddhi

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// app is a file in either syntax.
type app struct {
	streams []*stream
	queries []*query
	refused []refusal
}

// refusal is a statement that evmap cannot run. It only matters if the pipeline needs it.
type refusal struct {
	*mapping.Diagnostic
	fills []string // the streams, tables or windows that it defines or inserts into
}

type stream struct {
	name           token
	attributes     []attribute // nil if the definition lists none
	sources, sinks []*mapper
}

type attribute struct {
	name string
	kind translate.Type
	pos  mapping.Pos
}

// annotation is @name(…), or the options after WITH.
type annotation struct {
	name     token
	elements []element
	nested   []annotation
}

// element is key='value', or a value alone.
type element struct {
	key, value string
	pos        mapping.Pos // of the value
}

func parse(source *mapping.Source) (*app, error) {
	p := newParser(source.At(0), len(source.Text))
	a := new(app)
	for p.kind != endToken {
		if !p.accept(";") {
			p.statement(a)
		}
	}
	if p.fault != nil {
		return nil, p.fault
	}
	return a, nil
}

func (p *parser) statement(a *app) {
	var annotations []annotation
	for p.is("@") {
		annotations = append(annotations, p.annotation())
	}
	start := *p
	refuse := func(why *mapping.Diagnostic) {
		*p = start
		a.refused = append(a.refused, refusal{why, p.skipStatement()})
	}
	awaitsStatement := len(annotations) > 0 && !annotations[len(annotations)-1].name.is("app")
	switch {
	case p.accept("define", "create"):
		p.define(a, annotations)
	case p.is("from", "insert"):
		if q, refused := p.query(); refused != nil {
			refuse(refused)
		} else {
			a.queries = append(a.queries, q)
		}
	case p.is("partition", "update", "delete", "select"):
		refuse(cannotRun(p.pos, "a statement that begins with "+strings.ToLower(p.text)))
	case p.kind != endToken || awaitsStatement:
		p.unexpected("a definition or a query")
	}
}

// define reads what follows define or create, and refuses all but a stream.
func (p *parser) define(a *app, annotations []annotation) {
	if p.accept("or") {
		p.expect("replace")
	}
	if p.is("stream", "source", "sink") {
		p.definition(a, annotations)
		return
	}
	what := p.name("what to define")
	if what.is("unique") {
		what = p.next()
	}
	for p.is("global", "local") {
		p.next()
	}
	const fault = "evmap cannot run the %s %s: it maps each event on its own"
	refused := mapping.Errorf(what.pos, fault, strings.ToLower(what.text), p.text)
	a.refused = append(a.refused, refusal{refused, []string{p.text}})
	p.skipStatement()
}

func cannotRun(pos mapping.Pos, what string) *mapping.Diagnostic {
	return mapping.Errorf(pos, "evmap cannot run %s; its queries filter and project one event at a time", what)
}

// skipStatement passes over a statement, and returns the streams that it inserts into.
func (p *parser) skipStatement() (targets []string) {
	closer := ";"
	if p.is("partition") {
		closer = "end"
	}
	for p.kind != endToken && !p.accept(closer) {
		if p.next().is("into") {
			targets = append(targets, p.text)
		}
	}
	return targets
}

// definition reads the definition of a stream, from the word stream, source or sink on.
func (p *parser) definition(a *app, annotations []annotation) {
	role := p.next()
	if !role.is("stream") {
		p.acceptBeforeName("stream")
	}
	p.acceptBeforeName("global", "local")
	s := &stream{name: p.name("the stream's name")}
	with := annotation{name: role}
	for p.is("with", "(") {
		if p.accept("with") {
			p.expect("(")
			p.elements(&with, ")")
		} else {
			p.next()
			p.list(")", func() { p.attribute(s) })
		}
	}
	for _, an := range append(annotations, with) {
		if an.name.is("source") {
			s.sources = append(s.sources, p.mapper(an, an.name == role))
		} else if an.name.is("sink") {
			s.sinks = append(s.sinks, p.mapper(an, an.name == role))
		}
	}
	if role.is("stream") && len(with.elements) > 0 {
		p.failAt(role.pos, "only a source or a sink takes WITH")
	}
	if a.stream(s.name.text) != nil {
		p.failAt(s.name.pos, "the stream %s is defined twice", s.name.text)
	}
	a.streams = append(a.streams, s)
}

// acceptBeforeName passes one of the keywords, unless it is the stream's name itself.
func (p *parser) acceptBeforeName(keywords ...string) {
	if before := *p; p.accept(keywords...) && (!p.isName() || p.is("with")) {
		*p = before
	}
}

const unknownType = "the type is %s; it must be object, " + translate.TypeNames

func (p *parser) attribute(s *stream) {
	name := p.name("an attribute's name")
	typeName := p.name("the type of " + name.text)
	kind, known := translate.ParseType(typeName.text)
	if !known && !typeName.is("object") {
		p.failAt(typeName.pos, unknownType, message.Quote(typeName.text))
	}
	if indexOf(s.attributes, name.text) >= 0 {
		p.failAt(name.pos, "the stream %s has %s twice", s.name.text, name.text)
	}
	s.attributes = append(s.attributes, attribute{name.text, kind, name.pos})
}

func (p *parser) annotation() annotation {
	p.expect("@")
	an := annotation{name: p.name("the name of an annotation")}
	if p.accept(":") {
		p.name("a name")
	}
	if p.accept("(") {
		p.nest(func() { p.elements(&an, ")") })
	}
	return an
}

func (p *parser) nest(read func()) {
	p.depth++
	if p.depth > translate.MaxDepth {
		p.failAt(p.pos, "this is nested more than %d levels deep", translate.MaxDepth)
	} else {
		read()
	}
	p.depth--
}

func (p *parser) elements(an *annotation, closer string) {
	p.list(closer, func() {
		if p.is("@") {
			an.nested = append(an.nested, p.annotation())
			return
		}
		e := p.elementText()
		if p.accept("=") {
			key := e.value
			e = p.elementText()
			e.key = key
		}
		an.elements = append(an.elements, e)
	})
}

// elementText reads a string, or names joined by punctuation.
func (p *parser) elementText() element {
	if p.kind == endToken || p.kind == symbolToken {
		p.unexpected("a value in quotes")
	}
	first := p.next()
	e := element{value: first.text, pos: first.pos}
	for first.kind != stringToken && p.is(".", "-", ":") {
		e.value += p.next().text
		if p.kind == wordToken || p.kind == numberToken {
			e.value += p.next().text
		}
	}
	return e
}

func (a *app) stream(name string) *stream {
	if at := slices.IndexFunc(a.streams, func(s *stream) bool { return s.name.text == name }); at >= 0 {
		return a.streams[at]
	}
	return nil
}

func indexOf(attributes []attribute, name string) int {
	return slices.IndexFunc(attributes, func(a attribute) bool { return a.name == name })
}

func names(attributes []attribute) []string {
	var all []string
	for _, a := range attributes {
		all = append(all, a.name)
	}
	return all
}
