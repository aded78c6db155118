package siddhi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// reading is how one attribute is found in a message.
type reading struct {
	attribute
	place string // as the mapper names it: a key, path, column or group
	found string // the expression for it
}

// source adds the input settings and the step that read a stream. One without a source reads any format.
func (b *builder) source(s *stream) {
	m := &mapper{kind: passThrough, pos: s.name.pos}
	if len(s.sources) > 0 {
		m = b.choose(s.sources, "sources")
	}
	all := b.readings(m, s)
	// Whatever is filled already comes from the transport.
	readings := slices.DeleteFunc(slices.Clone(all), func(r *reading) bool { return r.found != "" })
	step := mapping.Step{Pos: m.pos}
	switch m.kind {
	case "json":
		b.fromJSON(m, readings, &step)
	case "xml":
		b.fromXML(m, readings, &step)
	case "csv":
		b.fromCSV(m, readings)
	case "text":
		b.fromText(m, readings)
	case "keyvalue":
		b.m.Input = translate.Settings(m.pos, "bare-keys", "false", "repeated", "last")
		fallthrough
	default:
		byKey(readings)
	}
	if len(all) == 0 && (m.kind == "keyvalue" || m.kind == "text") {
		b.read(m, "infer", "true")
	}
	if len(all) > 0 {
		step.Map = translate.Object(m.pos)
	}
	required := b.enabled(m, true, "fail.on.missing.attribute", "fail.on.unknown.attribute")
	for _, r := range all {
		text := r.kind.Convert(r.found)
		if len(s.sources) > 0 {
			text = r.value(m.kind, required)
		}
		step.Map.Fields = append(step.Map.Fields, translate.Field(r.name, text, r.pos))
	}
	if step.Map != nil || step.Each != nil {
		b.m.Steps = append(b.m.Steps, step)
	}
}

// read adds input settings, given as keys and values in turn.
func (b *builder) read(m *mapper, settings ...string) {
	b.m.Input = append(b.m.Input, translate.Settings(m.pos, settings...)...)
}

// value returns the attribute with its type, by the rules of a kind of mapper.
func (r *reading) value(kind string, required bool) string {
	converted := r.kind.Convert(r.found)
	if kind == "xml" {
		converted = r.kind.ConvertXML(r.found)
	}
	switch nullIsValue := kind != "keyvalue" && kind != "csv"; {
	case required && nullIsValue:
		return translate.Call("either", converted, translate.Missing(r.place))
	case required:
		return translate.Call("coalesce", converted, translate.Missing(r.place))
	case kind == "csv" || kind == "xml":
		return translate.Call("try", converted) // these two also give null for what does not fit
	}
	return translate.Call("coalesce", converted, "null")
}

// readings pairs the attributes with @attributes, which has all their names or none.
func (b *builder) readings(m *mapper, s *stream) []*reading {
	var readings []*reading
	for at, a := range b.mappedAttributes(m, s) {
		r := &reading{attribute: a, place: a.name}
		if m.mapsByName() {
			at = slices.IndexFunc(m.attributes, func(e element) bool { return e.key == a.name })
		}
		if at < 0 {
			b.faults.Addf(a.pos, "the mapping leaves out the attribute %s", message.Quote(a.name))
			continue
		}
		if m.attributes != nil {
			r.pos = m.attributes[at].pos
			r.place = b.expand(m.attributes[at].value, r.pos)
		}
		if r.place == "trp:file.path" {
			r.found = "$file"
		} else if strings.HasPrefix(r.place, "trp:") {
			const fault = "evmap cannot run %s: it reads messages, not the properties of a transport"
			b.faults.Addf(r.pos, fault, message.Quote(r.place))
			continue
		}
		readings = append(readings, r)
	}
	return readings
}

func (m *mapper) mapsByName() bool { return len(m.attributes) > 0 && m.attributes[0].key != "" }

// mappedAttributes checks @attributes against a stream. It returns the stream's attributes, or else those named.
func (b *builder) mappedAttributes(m *mapper, s *stream) []attribute {
	attributes := s.attributes
	named := m.mapsByName()
	if !named && len(m.attributes) > 0 && len(m.attributes) != len(attributes) {
		const fault = "%s has %d attributes, but the mapping gives %d"
		b.faults.Addf(m.attributes[0].pos, fault, s.name.text, len(attributes), len(m.attributes))
		return nil
	}
	for i, e := range m.attributes {
		switch {
		case named != (e.key != ""):
			b.faults.Addf(e.pos, "the attributes are all mapped by name, or all by position")
		case !named:
		case hasKey(m.attributes[:i], e.key):
			b.faults.Addf(e.pos, "%s is mapped twice", message.Quote(e.key))
		case s.attributes == nil:
			attributes = append(attributes, attribute{name: e.key, pos: e.pos})
		case indexOf(attributes, e.key) < 0:
			b.faults.Addf(e.pos, "%s has no attribute %s", s.name.text, withHint(e.key, names(attributes)))
		}
	}
	return attributes
}

func hasKey(elements []element, key string) bool {
	return slices.ContainsFunc(elements, func(e element) bool { return e.key == key })
}

func byKey(readings []*reading) {
	for _, r := range readings {
		r.found = syntax.Key(r.place)
	}
}

// enclosing returns the enclosing.element of a source, which only counts along with @attributes.
func (b *builder) enclosing(m *mapper) (string, mapping.Pos) {
	path, pos := b.option(m, "", "enclosing.element")
	path = strings.TrimSpace(path)
	if m.attributes == nil && path != "" && path != "$" {
		b.m.Warnings.Addf(pos, "enclosing.element is ignored, since the mapper has no attributes")
		return "", pos
	}
	return path, pos
}

func (b *builder) fromJSON(m *mapper, readings []*reading, step *mapping.Step) {
	b.m.Input = translate.Settings(m.pos, "format", "json")
	if path, pos := b.enclosing(m); translate.JSONPath(path) != "$" {
		step.Each = &mapping.Expr{Text: translate.JSONPath(path), Pos: pos}
	}
	step.Map = mapping.Placeholder("either(event, $)", m.pos) // unless the stream lists attributes
	for _, r := range readings {
		r.found = translate.JSONPath(r.place)
		if m.attributes == nil {
			r.found = translate.Call("either", syntax.Path("event", r.name), syntax.Key(r.name))
		}
	}
}

func (b *builder) fromXML(m *mapper, readings []*reading, step *mapping.Step) {
	b.m.Input = translate.Settings(m.pos, "format", "xml")
	if leaves, _ := m.option("extract.leaf.node.data"); b.enabled(m, false, "extract.leaf.node.data") {
		b.faults.Addf(leaves.pos, "evmap cannot run extract.leaf.node.data")
	}
	container, pos := b.enclosing(m)
	if m.attributes == nil {
		byKey(readings)
		step.Each = &mapping.Expr{Text: "events.event", Pos: m.pos}
		return
	}
	declared, at := b.option(m, "", "namespaces")
	for pair := range strings.FieldsFuncSeq(declared, func(r rune) bool { return r == ',' }) {
		prefix, uri, ok := strings.Cut(pair, "=")
		if !ok {
			b.faults.Addf(at, "a namespace is written prefix=URI")
		}
		namespace := mapping.Setting{Key: strings.TrimSpace(prefix), Value: strings.TrimSpace(uri), Pos: at}
		b.m.Namespaces = append(b.m.Namespaces, namespace)
	}
	var queries []string
	for _, r := range readings {
		queries = append(queries, r.place)
	}
	events := translate.Contained("/*", false, queries)
	if container != "" {
		events = translate.Contained(container, !b.enabled(m, false, "enclosing.element.as.event"), queries)
	}
	step.Each = &mapping.Expr{Text: events.Each, Pos: pos}
	for i, r := range readings {
		r.found = events.Fields[i]
	}
}

func (b *builder) fromCSV(m *mapper, readings []*reading) {
	b.m.Input = append(translate.Settings(m.pos, "format", "csv"), b.delimiter(m))
	hasHeader := b.enabled(m, false, "header", "header.present")
	if hasHeader && len(readings) == 0 {
		return // nothing but the header can name the columns
	}
	b.read(m, "header", "false")
	if hasHeader {
		b.read(m, "skip", "1")
	}
	var columns []string
	for column, r := range readings {
		if m.attributes != nil {
			column = b.position(r.place, maxColumns, r.pos)
		}
		for len(columns) <= column {
			columns = append(columns, "field"+strconv.Itoa(len(columns)+1))
		}
		r.found = columns[column]
		r.place = "column " + strconv.Itoa(column)
	}
	if columns != nil {
		b.read(m, "columns", strings.Join(columns, ","), "extra", "ignore")
	}
}

const maxColumns = 10_000

// position reads the number of a CSV column, which counts from 0.
func (b *builder) position(text string, count int, pos mapping.Pos) int {
	column, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || column < 0 || column >= count {
		b.faults.Addf(pos, "a column is a number from 0 to %d, not %s", count-1, message.Quote(text))
		return 0
	}
	return column
}

func (b *builder) fromText(m *mapper, readings []*reading) {
	b.crlf(m) // the reader takes both
	if m.attributes == nil {
		b.m.Input = append(translate.TextPairs(m.pos), b.separator(m)...)
		b.read(m, "escapes", "false")
		byKey(readings)
		return
	}
	b.m.Input = append(translate.Settings(m.pos, "format", "text"), b.separator(m)...)
	for _, r := range readings {
		id, digits, hasGroup := strings.Cut(strings.TrimSuffix(strings.TrimSpace(r.place), "]"), "[")
		group, err := strconv.Atoi(digits)
		if !hasGroup {
			group, err = 1, nil
		}
		if _, set := m.option("regex." + id); !set || err != nil || group < 0 {
			const fault = "%s is not a group of a regex option; with regex.A='…', write 'A' or 'A[2]'"
			b.faults.Addf(r.pos, fault, message.Quote(r.place))
			continue
		}
		pattern, pos := b.option(m, "", "regex."+id)
		r.found, err = translate.Match("$", pattern, group)
		r.place = "a match for regex." + id
		b.faults.Add(pos, err)
	}
}
