package wso2

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// resolve is find for a name in a publisher. Where the event lacks it as it stands, it is an expression.
func resolve(name string, pos mapping.Pos, s *stream) (string, translate.Type) {
	a := attributeNamed(name, pos)
	if s.find(a) >= 0 || isOnlyName(name) {
		return find(a, s)
	}
	return seek(append(a.places(), asExpression(name, s))...), translate.Any
}

// isOnlyName reports whether a name has nothing that would make it an expression.
func isOnlyName(name string) bool {
	return !strings.ContainsAny(name, " .[(|$`'\"+*/%<>=!?&") || value.IsNumber(name)
}

// asExpression returns an expression with its paths made to fit an event of any shape. One that
// is invalid rejects the event. It must not fail the load: price (EUR) may be a column's name.
func asExpression(text string, s *stream) string {
	source := mapping.Expr{Text: text}
	compiler := expr.Compiler{Frame: &expr.Frame{Arena: new(value.Arena)}}
	compiler.Expression(source)
	if len(compiler.Faults) > 0 {
		reason := "the event has no such name, and it is no expression: " + compiler.Faults[0].Message
		return translate.Call("fail", syntax.Literal(reason))
	}
	tree, _ := syntax.Parse(source) // the compiler has found no fault
	optional := optionalParts(tree)
	var edits []syntax.Edit
	for _, read := range syntax.Reads(tree) {
		steps := read.Path.Steps
		if read.Origin == syntax.FromEvent && len(steps) > 0 && steps[0].Kind == syntax.KeyStep {
			p := eventPath{Read: read, text: text, isOptional: optional[read.Path]}
			edits = append(edits, p.edits(s)...)
		}
	}
	return syntax.Splice(text, edits...)
}

// optionalParts returns the nodes that stand in an argument whose absence its function provides for.
func optionalParts(tree *syntax.Node) map[*syntax.Node]bool {
	optional := map[*syntax.Node]bool{}
	syntax.Walk(tree, func(n *syntax.Node) bool {
		providesForAll := n.IsCall("coalesce") || n.IsCall("either") || n.IsCall("exists")
		if n.IsCall("default") || n.IsCall("try") {
			optional[n.Args[0]] = true
		}
		for child := range n.Children() {
			optional[child] = optional[child] || optional[n] || providesForAll
		}
		return true
	})
	return optional
}

// eventPath is a path in an expression that begins with the name of an attribute.
type eventPath struct {
	syntax.Read
	text       string // of the whole expression
	isOptional bool
}

// edits make the path look for its attribute in every place, and reject an event in which it leads nowhere.
func (p eventPath) edits(s *stream) []syntax.Edit {
	steps := p.Path.Steps
	a := attributeNamed(steps[0].Key, mapping.Pos{})
	if len(steps) == 1 && p.Loop == nil && s.find(a) >= 0 {
		return []syntax.Edit{{Span: p.Path.Span(), Text: "(" + read(a, s) + ")"}}
	}
	// The steps up to the first that fans out go into each place. The others stay, to go on from what is found.
	count := slices.IndexFunc(steps, fansOut)
	if count < 0 {
		count = len(steps)
	}
	head := syntax.Span{Start: p.Path.Start, End: steps[count-1].End}
	places := p.places(a, steps[1:count], steps[count:])
	if p.isOptional {
		return []syntax.Edit{{Span: head, Text: seek(places...)}}
	}
	found := seek(append(places, translate.Missing(head.In(p.text)))...)
	if !slices.ContainsFunc(steps[count:], isIndex) {
		return []syntax.Edit{{Span: head, Text: found}}
	}
	// A filter may leave no item for the index.
	end := steps[len(steps)-1].End
	return []syntax.Edit{
		{Span: head, Text: "either(" + found},
		{Span: syntax.Span{Start: end, End: end}, Text: ", " + translate.Missing(p.text[head.Start:end]) + ")"},
	}
}

// places returns the attribute's places with steps after each. later are the steps that will follow those.
func (p eventPath) places(a attribute, steps, later []syntax.Step) []string {
	var before, after string
	if p.Loop != nil {
		before = "$."
	}
	for _, step := range steps {
		after += step.Span().In(p.text)
	}
	if len(later) > 0 && (later[0].Kind == syntax.ItemsStep || later[0].Kind == syntax.FilterStep) {
		after += "[*]" // which takes all the XML elements of a name
	}
	places := a.places()
	for i, place := range places {
		places[i] = before + place + after
	}
	return places
}

func isIndex(step syntax.Step) bool { return step.Kind == syntax.IndexStep }

func fansOut(step syntax.Step) bool { return step.Kind != syntax.KeyStep && !isIndex(step) }
