package siddhi

import (
	"regexp"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/json"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

func (s sink) toAvro() {
	s.write("format", "avro")
	s.useSchema()
	if s.payload == nil {
		s.build(s.typedEvent())
		return
	}
	e := s.template()
	text := quoteBareHoles(translate.StrictJSON(withoutSpareQuotes(e.value)))
	payload, err := new(json.Parser).Parse(text)
	if err != nil {
		s.faults.Addf(e.pos, "the payload of an avro mapper is JSON: %v", err)
		return
	}
	s.build(s.nodeOf(new(value.Arena), payload, e.pos))
}

// typedEvent returns the node for the whole event, from which the writer can tell the type of each attribute.
func (s sink) typedEvent() *mapping.Node {
	if s.fields == nil {
		return s.event()
	}
	event := translate.Object(s.pos)
	for _, a := range s.fields {
		event.Fields = append(event.Fields, translate.Field(a.name, a.kind.Convert(syntax.Key(a.name)), a.pos))
	}
	return event
}

// useSchema gives the writer schema.def. Without a schema it makes one, as Siddhi does.
func (s sink) useSchema() {
	schema, pos := s.builder.option(s.mapper, "", "schema.def")
	registry, hasRegistry := s.mapper.option("schema.registry")
	if strings.TrimSpace(schema) == "" {
		if hasRegistry {
			s.faults.Addf(registry.pos, "evmap asks no schema registry; give the schema in schema.def")
		}
		return
	}
	parsed, err := new(json.Parser).Parse(schema)
	if err != nil {
		s.faults.Addf(pos, "schema.def is not JSON: %v", err)
		return
	}
	compact := new(value.Arena).AppendJSON(nil, parsed)
	s.m.Output = append(s.m.Output, mapping.Setting{Key: "schema", Value: string(compact), Pos: pos})
}

// bareMark begins a string that stands for a placeholder without quotes.
const bareMark = "\uffff"

// quoteBareHoles makes JSON of a template.
func quoteBareHoles(template string) string {
	stringOrHole := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\{\{[^{}"]*\}\}`)
	return stringOrHole.ReplaceAllStringFunc(template, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return `"` + bareMark + match + `"`
	})
}

// nodeOf returns the node that builds a part of a payload.
func (s sink) nodeOf(a *value.Arena, part value.Value, pos mapping.Pos) *mapping.Node {
	node := translate.Object(pos)
	switch part.Kind() {
	case value.String:
		return s.nodeOfText(a.Text(part), pos)
	case value.List:
		node.Kind = mapping.List
	case value.Object:
	default:
		return &mapping.Node{Value: part, Pos: pos}
	}
	for _, member := range a.Members(part) {
		field := mapping.Field{Key: member.Key, Value: s.nodeOf(a, member.Value, pos), Pos: pos}
		node.Fields = append(node.Fields, field)
	}
	return node
}

func (s sink) nodeOfText(text string, pos mapping.Pos) *mapping.Node {
	text, isBare := strings.CutPrefix(text, bareMark)
	template := translate.Template(text, pos, s.field)
	switch isOneHole := len(template.Parts) == 1 && template.Parts[0].Expr != nil; {
	case isOneHole && isBare:
		return mapping.Placeholder(template.Parts[0].Expr.Text, pos)
	case isOneHole:
		return mapping.Placeholder(translate.String.Convert(template.Parts[0].Expr.Text), pos)
	case len(template.Parts) > 1:
		return &mapping.Node{Kind: mapping.Computed, Text: template, Pos: pos}
	}
	return &mapping.Node{Value: value.NewString(text), Pos: pos}
}
