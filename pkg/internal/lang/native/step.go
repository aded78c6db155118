package native

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// step reads a step. others are the further keys that could have been meant.
func (l *loader) step(pairs []pair, pos mapping.Pos, others []Key) mapping.Step {
	step := mapping.Step{Pos: pos}
	for _, p := range pairs {
		switch p.key {
		case "id":
			step.ID = l.id(p)
		case "each":
			step.Each = l.expression(p.value, p.key)
		case "reread":
			step.Reread = l.truth(p)
		case "keep-empty":
			step.KeepEmpty = l.keepEmpty(p, pairs)
		case "where":
			step.Where = l.expression(p.value, p.key)
		case "unique":
			step.Unique = l.key(p)
		case "group":
			step.Group = l.group(p)
		case "limit":
			step.Limit = l.count(p)
		case "mask":
			step.Mask = l.paths(p)
		case "set":
			step.Set = l.assignments(p)
		case "drop":
			step.Drop = l.paths(p)
		case "map", "template":
			l.result(&step, p)
		default:
			known := names(slices.Concat(others, StepKeys()))
			l.faults.Addf(p.pos, "unknown key %s%s", message.Quote(p.key), message.HintOrList(p.key, known))
		}
	}
	return step
}

func (l *loader) id(p pair) string {
	if l.isScalar(p.value, p.key) && !syntax.IsID(p.value.Value) {
		l.faults.Addf(l.pos(p.value), "an id has only letters, digits, _ and -")
	}
	return p.value.Value
}

func (l *loader) keepEmpty(p pair, step []pair) bool {
	if !slices.ContainsFunc(step, func(other pair) bool { return other.key == "each" }) {
		l.faults.Addf(p.pos, "keep-empty needs an each")
	}
	return l.truth(p)
}

func (l *loader) truth(p pair) bool {
	v := scalarValue(p.value)
	if v.Kind() != value.Bool {
		l.faults.Addf(l.pos(p.value), "%s is true or false", p.key)
	}
	return v.IsTrue()
}

func (l *loader) assignments(set pair) []mapping.Assignment {
	var assignments []mapping.Assignment
	for _, p := range l.pairs(set.value, set.key) {
		path := mapping.Expr{Text: p.key, Pos: p.pos}
		if !strings.HasPrefix(l.source.Text[p.pos.Offset:], p.key) {
			path.Pos.Offset++ // past the quote
		}
		assignments = append(assignments, mapping.Assignment{Path: path, Value: l.node(p.value)})
	}
	return assignments
}

func (l *loader) paths(p pair) []mapping.Expr {
	var paths []mapping.Expr
	for _, n := range items(p.value) {
		if path := l.expression(n, p.key); path != nil {
			paths = append(paths, *path)
		}
	}
	return paths
}

// result reads a step's map or template.
func (l *loader) result(step *mapping.Step, p pair) {
	switch {
	case step.Map != nil || step.Template != nil:
		l.faults.Addf(p.pos, "a step has a map or a template, not both")
	case isNull(p.value):
		l.faults.Addf(p.pos, "%s is empty; what belongs to it must be indented", p.key)
	case p.key == "map":
		step.Map = l.node(p.value)
	case l.isScalar(p.value, p.key):
		step.Template = new(l.template(p.value))
	}
}

// expression reads a scalar that is an expression, with or without {{ }} around it.
func (l *loader) expression(n *yaml.Node, what string) *mapping.Expr {
	if !l.isScalar(n, what) {
		return nil
	}
	if n.Style&yaml.TaggedStyle != 0 {
		l.faults.Addf(l.pos(n), "put the expression in quotes: to YAML, a bare ! begins a tag")
		return nil
	}
	if text := strings.TrimSpace(n.Value); !strings.HasPrefix(text, "{{") && !strings.HasPrefix(text, "${") {
		locate := l.locator(n)
		return &mapping.Expr{Text: n.Value, Pos: locate(0)}
	}
	parts := slices.DeleteFunc(l.template(n).Parts, isBlankLiteral)
	if len(parts) != 1 || !isPlaceholder(parts[0]) {
		l.faults.Addf(l.pos(n), "%s is one expression, and needs no {{ }}", what)
		return nil
	}
	return parts[0].Expr
}

func isPlaceholder(p mapping.Part) bool { return p.Expr != nil }

func isBlankLiteral(p mapping.Part) bool { return p.Expr == nil && strings.TrimSpace(p.Literal) == "" }

func (l *loader) template(n *yaml.Node) mapping.Template {
	template, err := syntax.ParseTemplate(n.Value, l.locator(n))
	l.faults.Add(l.pos(n), err)
	return template
}

// node reads a value of map or set.
func (l *loader) node(n *yaml.Node) *mapping.Node {
	node := &mapping.Node{Pos: l.pos(n)}
	switch n.Kind {
	case yaml.MappingNode:
		l.object(node, n)
	case yaml.SequenceNode:
		node.Kind = mapping.List
		for _, item := range n.Content {
			node.Fields = append(node.Fields, mapping.Field{Value: l.node(item), Pos: l.pos(item)})
		}
	default:
		template := l.template(n)
		if slices.ContainsFunc(template.Parts, isPlaceholder) {
			node.Kind = mapping.Computed
			node.Text = template
		} else {
			node.Value = scalarValue(n)
		}
	}
	return node
}

func (l *loader) object(node *mapping.Node, n *yaml.Node) {
	node.Kind = mapping.Object
	for _, p := range l.pairs(n, "an object") {
		switch p.key {
		case EachKey:
			node.Each = l.expression(p.value, p.key)
		case IfKey:
			node.If = l.expression(p.value, p.key)
		case ThenKey:
			node.Then = l.node(p.value)
		default:
			node.Fields = append(node.Fields, mapping.Field{Key: p.key, Value: l.node(p.value), Pos: p.pos})
		}
	}
	switch {
	case node.Then == nil:
	case len(node.Fields) > 0:
		l.faults.Addf(node.Fields[0].Pos, "%s stands in for the object, which then has no fields", ThenKey)
	case node.If == nil && node.Each == nil:
		l.faults.Addf(node.Pos, "%s needs an %s", ThenKey, IfKey)
	}
}
