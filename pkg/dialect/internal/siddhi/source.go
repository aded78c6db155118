package siddhi

import (
	"slices"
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

	isMatch    bool // of a regular expression
	isProperty bool // of the transport, and so not in the message
}

// bareStream adds the step that reads a stream without a source, from any format. Its events may be
// wrapped as a json sink writes them.
func (b *builder) bareStream(s *stream) {
	if s.attributes == nil {
		// Without try, event would be a column that CSV must have, and an element that XML must not repeat.
		const unwrapped = "exists(event) and length($) == 1 and type(try(event)) == 'object' ? try(event) : $"
		b.m.Steps = append(b.m.Steps, translate.Map(mapping.Placeholder(unwrapped, s.name.pos)))
		return
	}
	object := translate.Object(s.name.pos)
	for _, a := range s.attributes {
		found := term{Text: syntax.Key(a.name)}
		if indexOf(s.attributes, "event") < 0 {
			// The plain name stands alone too, so that a slip in it is still reported.
			inner := term{Text: syntax.Path("event", a.name)}
			isWrapped := translate.Apply(translate.Bool, "exists", inner)
			wrapped := translate.Apply(translate.Any, "try", inner)
			found = translate.Choose(isWrapped, translate.Apply(translate.Any, "either", found, wrapped), found)
		}
		object.Fields = append(object.Fields, translate.Field(a.name, a.kind.Convert(found.Operand()), a.pos))
	}
	b.m.Steps = append(b.m.Steps, translate.Map(object))
}

// source adds the input settings and the step that read a stream.
func (b *builder) source(s *stream) {
	if len(s.sources) == 0 {
		b.bareStream(s)
		return
	}
	m := b.choose(s.sources, "sources")
	b.checkOptions(m, sourceOptions(m.kind))
	all := b.readings(m, s)
	readings := slices.DeleteFunc(slices.Clone(all), func(r *reading) bool { return r.isProperty })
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
	case "avro":
		b.fromAvro(m, readings)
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
		step.Map.Fields = append(step.Map.Fields, translate.Field(r.name, r.value(m.kind, required), r.pos))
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
	switch nullIsValue := kind != "keyvalue" && kind != "csv" && !r.isProperty; {
	case required && nullIsValue && r.kind.IsNumber():
		return translate.Call("coalesce", converted, r.nullOrMissing())
	case required && nullIsValue:
		return translate.Call("either", converted, translate.Missing(r.place))
	case required:
		return translate.Call("coalesce", converted, translate.Missing(r.place))
	case r.isMatch:
		return converted // bare, so that a regular expression that never matches is reported
	case kind == "csv" || kind == "xml":
		return translate.Call("try", converted) // these two also give null for what does not fit
	}
	return translate.Call("coalesce", converted, "null")
}

// nullOrMissing stands for a number that has converted to null. Null itself is a value, but empty text is none.
func (r *reading) nullOrMissing() string {
	isNull := translate.Test(term{Text: translate.Call("either", r.found, "''")}, "==", null())
	typedNull := term{Text: r.kind.Convert("null")}
	return translate.Choose(isNull, typedNull, term{Text: translate.Missing(r.place)}).Text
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
		if name, found := strings.CutPrefix(strings.TrimSpace(r.place), "trp:"); found {
			r.fromTransport(strings.TrimSpace(name))
		}
		readings = append(readings, r)
	}
	return readings
}

// fromTransport reads a property. evmap has no transport, so all but a file's path come from the environment.
func (r *reading) fromTransport(name string) {
	r.isProperty = true
	r.found = translate.Call("env", syntax.Literal(name))
	r.place = "trp:" + name + ", which --env " + name + "=… gives,"
	if name == "file.path" {
		r.found = "$file"
	}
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
