// Package siddhi translates Siddhi apps and Macrometa stream workers: a source's
// mapper, queries that filter and project, and a sink's mapper.
package siddhi

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/mapping"
)

// Detect reports whether text begins as an app does.
func Detect(text string) bool {
	text = skipComments(text)
	word := token{kind: wordToken, text: text[:nameLength(text)]}
	nameFollows := nameLength(skipComments(text[len(word.text):])) > 0
	return strings.HasPrefix(text, "@") || word.is("define", "create", "from", "insert") && nameFollows
}

// builder translates the way from a source to one stream.
type builder struct {
	*app
	m      *mapping.Mapping
	faults mapping.Diagnostics
	env    func(name string) (string, bool)
	origin *stream // the one that is read
}

// Parse translates an app. pipeline names the stream to write, if there are several,
// and env looks up each ${NAME}.
func Parse(source *mapping.Source, pipeline string, env func(name string) (string, bool)) (*mapping.Mapping, error) {
	a, err := parse(source)
	if err != nil {
		return nil, err
	}
	b := &builder{app: a, m: new(mapping.Mapping), env: env}
	if pipeline == "" {
		for _, refused := range a.refused {
			b.faults = append(b.faults, refused.Diagnostic)
		}
	}
	if len(b.faults) == 0 {
		b.pipeline(pipeline, source.At(0))
	}
	if len(b.faults) > 0 {
		return nil, b.faults.Err()
	}
	return b.m, nil
}

// pipeline adds the steps from a source to the stream that is written, and that stream's sink.
func (b *builder) pipeline(name string, pos mapping.Pos) {
	output, ok := b.output(name, pos)
	if !ok {
		return
	}
	attributes := b.fill(output, nil)
	if len(b.faults) > 0 {
		return
	}
	b.checkSources(output.text, name != "")
	if s := b.stream(output.text); s != nil && len(s.sinks) > 0 {
		b.sink(b.choose(s.sinks, "sinks"), attributes)
	}
}

// output picks the stream to write: the one with a sink, or else the one that no query reads.
func (b *builder) output(pipeline string, pos mapping.Pos) (token, bool) {
	var all, sinks []token
	for _, s := range b.streams {
		all = append(all, s.name)
		if len(s.sinks) > 0 {
			sinks = append(sinks, s.name)
		}
	}
	for _, q := range b.queries {
		if !slices.Contains(texts(all), q.into.text) {
			all = append(all, q.into)
		}
	}
	if pipeline != "" {
		if at := slices.Index(texts(all), pipeline); at >= 0 {
			return all[at], true
		}
		if !b.refuses(pipeline) {
			b.faults.Addf(pos, "there is no stream %s", withHint(pipeline, texts(all)))
		}
		return token{}, false
	}
	candidates := sinks
	if len(sinks) == 0 {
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
		const fault = "the app writes several streams; name one with --pipeline: %s"
		b.faults.Addf(candidates[1].pos, fault, strings.Join(texts(candidates), ", "))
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
	readsOther := func(q *query) bool { return q.from.text != queries[0].from.text }
	switch {
	case b.refuses(name.text):
	case slices.Contains(later, name.text):
		b.faults = append(b.faults, cannotRun(name.pos, "a loop of queries"))
	case len(queries) == 0 && s == nil:
		b.faults.Addf(name.pos, "the stream %s is not defined", name.text)
	case len(queries) == 0:
		b.origin = s
		b.source(s)
		return s.attributes
	case s != nil && len(s.sources) > 0 || slices.ContainsFunc(queries, readsOther):
		b.faults = append(b.faults, cannotRun(queries[len(queries)-1].into.pos, "a stream that has several inputs"))
	default:
		before := len(b.faults)
		if attributes := b.fill(queries[0].from, append(later, name.text)); len(b.faults) == before {
			return b.run(queries, attributes, s)
		}
	}
	return nil
}
