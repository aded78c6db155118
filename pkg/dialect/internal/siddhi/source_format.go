package siddhi

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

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

// fromAvro needs none of the mapper's schemas, since a container file has the one that it was written with.
func (b *builder) fromAvro(m *mapper, readings []*reading) {
	b.read(m, "format", "avro")
	if m.attributes == nil {
		byKey(readings)
		return
	}
	for _, r := range readings {
		r.found = translate.JSONPath(r.place)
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
	isEvent := container != "" && b.enabled(m, false, "enclosing.element.as.event")
	if container != "" {
		events = translate.Contained(container, !isEvent, queries)
	}
	step.Each = &mapping.Expr{Text: events.Each, Pos: pos}
	for i, r := range readings {
		r.found = events.Fields[i]
		if isEvent {
			r.orOwnText()
		}
	}
}

// orOwnText lets a bare name stand for the event itself, if that is a leaf element of the name in any case.
func (r *reading) orOwnText() {
	name := strings.TrimSpace(r.place)
	if name == "" || strings.TrimLeftFunc(name, isXMLNamePart) != "" || name[0] == '.' {
		return
	}
	upper, lower := strings.ToUpper(name), strings.ToLower(name)
	self := fmt.Sprintf("self::*[not(*)][translate(local-name(), '%s', '%s') = '%[2]s']", upper, lower)
	r.found = translate.Call("either", r.found, translate.XPath(self))
}

func isXMLNamePart(r rune) bool { return isNamePart(r) || r == '-' || r == '.' }

func (b *builder) fromCSV(m *mapper, readings []*reading) {
	delimiter := b.delimiter(m)
	b.m.Input = append(translate.Settings(m.pos, "format", "csv"), delimiter)
	if delimiter.Value == "tab" {
		b.read(m, "trim", "true")
	}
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
		cell := term{Text: columns[column], Type: r.kind}
		if isReal(cell) {
			cell = withSuffix(cell)
		}
		r.found = cell.Text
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
		r.isMatch = true
		if strings.Contains(pattern, `\n`) && b.separator(m) == nil {
			r.place += ", which spans lines and so needs -I separator=LINE to name the line between messages,"
		}
		b.faults.Add(pos, err)
	}
}
