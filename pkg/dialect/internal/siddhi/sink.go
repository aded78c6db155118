package siddhi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/xml"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// sink translates a sink's mapper.
type sink struct {
	*builder
	*mapper
	fields []attribute // of the stream; nil if it lists none
}

// sink adds the output settings, and the step that shapes the message.
func (b *builder) sink(m *mapper, attributes []attribute) {
	b.checkOptions(m, sinkOptions(m.kind))
	s := sink{b, m, attributes}
	for i, e := range m.payload {
		if e.key != "" && hasKey(m.payload[:i], e.key) {
			b.faults.Addf(e.pos, "the payload has %s twice", message.Quote(e.key))
		}
		m.payload[i].value = b.expand(e.value, e.pos)
	}
	switch m.kind {
	case "keyvalue":
		s.toKeyValue()
	case "json":
		s.toJSON()
	case "xml":
		s.toXML()
	case "csv":
		s.toCSV()
	case "text":
		s.toText()
	case "avro":
		s.toAvro()
	case passThrough:
		if m.payload != nil {
			b.faults.Addf(m.payload[0].pos, "a payload needs a mapper other than passThrough")
		}
	}
}

func (s sink) write(settings ...string) {
	s.m.Output = append(s.m.Output, translate.Settings(s.pos, settings...)...)
}

func (s sink) build(node *mapping.Node) { s.m.Steps = append(s.m.Steps, translate.Map(node)) }

// event returns the node for the whole event.
func (s sink) event() *mapping.Node {
	if s.fields == nil {
		return mapping.Placeholder("$", s.pos)
	}
	return copyOf(s.fields, s.pos)
}

// field returns the path of an attribute that the payload names.
func (s sink) field(name string, pos mapping.Pos) string {
	if s.fields != nil && indexOf(s.fields, name) < 0 {
		s.faults.Addf(pos, "there is no attribute %s", withHint(name, names(s.fields)))
	}
	return syntax.Key(name)
}

// printed is field as text, in which null is the word null.
func (s sink) printed(name string, pos mapping.Pos) string {
	return translate.Call("coalesce", s.field(name, pos), "'null'")
}

// template returns the one payload of a mapper that takes a template.
func (s sink) template() element {
	e := s.payload[0]
	if len(s.payload) > 1 {
		s.faults.Addf(s.payload[1].pos, "the payload of a %s mapper is one template", s.kind)
	} else if name := strings.TrimSpace(e.value); indexOf(s.fields, name) >= 0 {
		s.faults.Addf(e.pos, "the payload of a %s mapper is a template; write {{%s}}", s.kind, name)
	}
	e.value = strings.ReplaceAll(unquoted(e.value), "\r\n", "\n")
	return e
}

func (s sink) render(text string, pos mapping.Pos, read func(string, mapping.Pos) string) {
	s.m.Steps = append(s.m.Steps, mapping.Step{Template: new(translate.Template(text, pos, read)), Pos: pos})
}

// unquoted takes off the backticks that keep a word from being an attribute's name.
func unquoted(text string) string {
	if len(text) > 2 && text[0] == '`' && text[len(text)-1] == '`' && !strings.ContainsFunc(text, unicode.IsSpace) {
		return text[1 : len(text)-1]
	}
	return text
}

func (s sink) toKeyValue() {
	s.write("format", "kv", "style", "typed")
	if s.payload == nil {
		return
	}
	pairs := translate.Object(s.pos)
	for _, e := range s.payload {
		if e.key == "" {
			s.faults.Addf(e.pos, "each value in the payload of a keyvalue mapper needs a key")
		}
		field := translate.Constant(e.key, unquoted(e.value), e.pos)
		text := translate.Template(unquoted(e.value), e.pos, s.printed)
		name := strings.TrimSpace(e.value)
		isWord := name != "" && nameLength(name) == len(name)
		switch {
		case indexOf(s.fields, name) >= 0 || s.fields == nil && isWord:
			field = translate.Field(e.key, syntax.Key(name), e.pos)
		case len(text.Parts) == 1 && text.Parts[0].Expr != nil:
			field = translate.Field(e.key, translate.String.Convert(text.Parts[0].Expr.Text), e.pos)
		case len(text.Parts) > 1:
			field.Value = &mapping.Node{Kind: mapping.Computed, Text: text, Pos: e.pos}
		}
		pairs.Fields = append(pairs.Fields, field)
	}
	s.build(pairs)
}

func (s sink) toJSON() {
	s.write("format", "json")
	path, pos := s.builder.option(s.mapper, "", "enclosing.element")
	keys, plain := translate.JSONNames(path)
	if !plain {
		s.faults.Addf(pos, "the enclosing.element of a sink is names with dots between them")
	}
	if s.payload == nil {
		node := s.event()
		for _, key := range slices.Backward(append(keys, "event")) {
			node = translate.Under(key, node)
		}
		s.build(node)
		return
	}
	e := s.template()
	text := translate.StrictJSON(withoutSpareQuotes(e.value))
	for _, key := range slices.Backward(keys) {
		text = `{"` + string(value.AppendJSONEscaped(nil, key)) + `":` + text + "}"
	}
	s.render(text, e.pos, s.field)
}

// withoutSpareQuotes mends the payloads in Macrometa's manual, which have four quotes on each side for three.
func withoutSpareQuotes(template string) string {
	if strings.HasPrefix(template, `"{"`) && strings.HasSuffix(template, `}"`) {
		return template[1 : len(template)-1]
	}
	return template
}

func (s sink) toXML() {
	s.write("format", "xml")
	if s.payload != nil {
		e := s.template()
		start, end, _ := s.enclosingTag("")
		s.render(start+strings.TrimSpace(e.value)+end, e.pos, s.field)
		return
	}
	const isNil = `{'@xmlns:xsi': 'http://www.w3.org/2001/XMLSchema-instance', '@xsi:nil': 'true'}`
	if s.fields == nil {
		s.build(translate.Under("event", mapping.Placeholder(translate.Call("fillNull", "$", isNil), s.pos)))
	} else {
		event := translate.Object(s.pos)
		for _, a := range s.fields {
			orNil := translate.Call("coalesce", syntax.Key(a.name), isNil)
			event.Fields = append(event.Fields, translate.Field(a.name, orNil, a.pos))
		}
		s.build(translate.Under("event", event))
	}
	_, _, outer := s.enclosingTag("<events>")
	message := s.m.Steps[len(s.m.Steps)-1].Map
	for _, attr := range slices.Backward(outer.Attrs) {
		message.Fields = slices.Insert(message.Fields, 0, translate.Constant("@"+attr.Key, attr.Value.Raw(), s.pos))
	}
	s.write("item", outer.Name, "wrap", "false")
}

// enclosingTag returns the tags around an XML message, and the element that they make.
func (s sink) enclosingTag(fallback string) (start, end string, outer value.Node) {
	start, pos := s.builder.option(s.mapper, "", "enclosing.element")
	start = cmp.Or(strings.TrimSpace(start), fallback)
	if start == "" {
		return "", "", outer
	}
	nameEnd := strings.IndexAny(start+">", "> \t\r\n")
	end = "</" + strings.TrimPrefix(start[:nameEnd], "<") + ">"
	parsed, err := new(xml.Parser).Parse(new(value.Arena), start+end)
	if err != nil {
		s.faults.Addf(pos, "the enclosing.element of a sink is one start tag, such as <orders>")
		return "", "", outer
	}
	return start, end, *parsed.Node()
}

func (s sink) toCSV() {
	s.write("format", "csv", "null", "null")
	s.m.Output = append(s.m.Output, s.delimiter(s.mapper))
	if !s.enabled(s.mapper, false, "header") {
		s.write("header", "false")
	}
	if s.payload == nil {
		return
	}
	row := translate.Object(s.pos, make([]mapping.Field, len(s.payload))...)
	for _, e := range s.payload {
		column := s.position(e.value, len(s.payload), e.pos)
		if row.Fields[column].Value != nil && len(s.faults) == 0 {
			s.faults.Addf(e.pos, "column %d is taken", column)
		}
		row.Fields[column] = translate.Field(e.key, s.field(e.key, e.pos), e.pos)
	}
	s.build(row)
}

func (s sink) toText() {
	s.write("format", "text")
	s.m.Output = append(s.m.Output, s.separator(s.mapper)...)
	if s.crlf(s.mapper) {
		s.write("crlf", "true")
	}
	switch {
	case s.payload != nil && s.enabled(s.mapper, false, "mustache.enabled"):
		e := s.template()
		s.render(withAmpersands(e.value), e.pos, s.mustache)
	case s.payload != nil:
		e := s.template()
		s.render(e.value, e.pos, s.printed)
	case s.fields == nil:
		s.faults.Addf(s.pos, "a text mapper needs a payload, or a stream that lists its attributes")
	default:
		var pairs []string
		for _, a := range s.fields {
			pairs = append(pairs, a.name+":{{"+a.name+"}}")
		}
		s.render(strings.Join(pairs, ",\n"), s.pos, func(name string, _ mapping.Pos) string {
			return quoted(syntax.Key(name), s.fields[indexOf(s.fields, name)].kind) + " | coalesce('null')"
		})
	}
}

// quoted returns x as the default text format writes it. Double quotes hold a string
// as it stands, so one with a line break goes into single quotes, which have escapes.
func quoted(x string, kind translate.Type) string {
	asJSON := translate.Call("toJSON", x)
	if kind != translate.String {
		return asJSON
	}
	between := func(quote, text string) string {
		return translate.Call("concat", syntax.Literal(quote), text, syntax.Literal(quote))
	}
	escaped := translate.CallWith("replace", asJSON+` | replaceRe('^"|"$', '')`, "'", `\'`)
	hasBreak := translate.CallWith("matches", x, `[\r\n]`)
	return "(" + x + " == null ? null : " + hasBreak + " ? " + between("'", escaped) + " : " + between(`"`, x) + ")"
}

// withAmpersands spells each {{{name}}} of a Mustache template as {{&name}}.
func withAmpersands(template string) string {
	return regexp.MustCompile(`\{\{\{([^{}]*)\}\}\}`).ReplaceAllString(template, "{{&$1}}")
}

// mustache reads a tag of a Mustache template, which escapes HTML unless it begins with &.
func (s sink) mustache(tag string, pos mapping.Pos) string {
	name, raw := strings.CutPrefix(tag, "&")
	if strings.IndexAny(tag, "#^/!>=") == 0 {
		s.faults.Addf(pos, "evmap cannot run the Mustache tag %s; it fills in names only", message.Quote(tag))
		return "null"
	}
	text := s.field(strings.TrimSpace(name), pos)
	if raw {
		return text
	}
	var escaped strings.Builder
	escaped.WriteString(text + " | string")
	entities := [][2]string{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {`"`, "&quot;"}, {"'", "&#39;"}}
	for _, pair := range entities {
		escaped.WriteString(" | " + translate.Call("replace", syntax.Literal(pair[0]), syntax.Literal(pair[1])))
	}
	return escaped.String()
}
