package dialect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// The expressions that do to an event what writing it as JSON and reading it again does.
const (
	// batch gives the items of a list, and any other event as it is. keep-empty stands for an object without fields.
	batch = "type($) == 'list' ? $ : [either($, {})]"
	// isRow tells a CSV or key-value row by the way it finds a name in spite of blanks.
	isRow = "type($) == 'object' and exists(keys($)[0]) and exists(get($, concat(keys($)[0], ' ')))"
	// plainBatch also gives each XML element as data, as jsonpath does, and copies each row into a plain object.
	// A step's map could do both, but an element would lose its own name by it.
	plainBatch = "jsonpath(" + batch + ", '$') | map(" + isRow + " ? prefix($, '') : $)"
)

// handOver returns steps with those added that pass their events on to the next mapping as a chain would.
func handOver(steps []mapping.Step, next *mapping.Mapping, nextIsLast bool) []mapping.Step {
	if len(steps) == 0 {
		steps = make([]mapping.Step, 1) // an each in the first step would see whole documents
	}
	last := &steps[len(steps)-1]
	switch {
	case last.Template != nil:
		values, template := escapedAsJSON(*last.Template)
		last.Map, last.Template = values, nil
		parse := translate.Map(mapping.Placeholder("parseJSON($)", mapping.Pos{}))
		return append(steps, mapping.Step{Template: &template}, parse, each(batch))
	case !givesBuiltObjects(steps):
		return append(steps, each(plainBatch))
	case nextIsLast && !slices.ContainsFunc(next.Steps, changesEvents):
		// In a chain, the writer does not know the fields of an earlier mapping's map.
		return append(steps, each("$"))
	}
	return steps
}

func each(path string) mapping.Step { return mapping.Step{Each: &mapping.Expr{Text: path}} }

// checkOutput reports a chain that only filters and edits, unless its output is known to be unaffected by the each
// between two mappings. After that, an XML document is no longer written as itself, nor a row with its columns' types.
func checkOutput(chain []*mapping.Mapping, faults *mapping.Diagnostics) {
	reshapes := func(m *mapping.Mapping) bool { return slices.ContainsFunc(m.Steps, splitsOrRebuilds) }
	if len(chain) == 1 || slices.ContainsFunc(chain, reshapes) {
		return
	}
	format, _ := chain[len(chain)-1].Output.Get("format")
	if name := strings.ToLower(format.Value); name == "" || name == "xml" || name == "sql" {
		faults.Addf(format.Pos, cannotHold+"it has no each, map or template, "+
			"so its last mapping must name an output format, other than xml and sql")
	}
}

func splitsOrRebuilds(step mapping.Step) bool {
	return step.Each != nil || step.Map != nil || step.Template != nil || step.Choice != nil
}

// givesBuiltObjects reports whether every event after the steps is an object that a map has spelt out.
func givesBuiltObjects(steps []mapping.Step) bool {
	for _, step := range slices.Backward(steps) {
		if step.Map != nil {
			return step.Map.Kind == mapping.Object && step.Map.Each == nil
		}
		if step.Each != nil || step.Template != nil || step.Choice != nil {
			return false
		}
	}
	return false
}

func changesEvents(step mapping.Step) bool {
	return splitsOrRebuilds(step) || len(step.Set) > 0 || len(step.Drop) > 0
}

// escapedAsJSON splits a JSON template into the object of its placeholders' values, and a template that escapes
// these itself. The output's format does that only in a mapping's last step.
func escapedAsJSON(template mapping.Template) (values *mapping.Node, escaped mapping.Template) {
	values = translate.Object(template.Pos)
	inString := false
	for _, part := range template.Parts {
		if part.Expr == nil {
			inString = endsInString(part.Literal, inString)
			escaped.Parts = append(escaped.Parts, part)
			continue
		}
		name := freeKey(values, cmp.Or(part.Name, part.Expr.Text))
		computed := mapping.Placeholder(part.Expr.Text, part.Expr.Pos)
		values.Fields = append(values.Fields, mapping.Field{Key: name, Value: computed})
		text := syntax.Key(name) + " | toJSON | coalesce('null')"
		if inString {
			text = syntax.Key(name) + ` | string | coalesce('') | toJSON | replaceRe('^"|"$', '')`
		}
		escaped.Parts = append(escaped.Parts, mapping.Part{Expr: &mapping.Expr{Text: text}})
	}
	return values, escaped
}

// freeKey returns name, with a number after it if the object has that key.
func freeKey(object *mapping.Node, name string) string {
	key := name
	for n := 2; slices.ContainsFunc(object.Fields, func(f mapping.Field) bool { return f.Key == key }); n++ {
		key = name + " " + strconv.Itoa(n)
	}
	return key
}

// endsInString reports whether a string is open after a piece of JSON, given whether one was before it.
func endsInString(json string, inString bool) bool {
	for i := 0; i < len(json); i++ {
		switch json[i] {
		case '"':
			inString = !inString
		case '\\':
			i++
		}
	}
	return inString
}
