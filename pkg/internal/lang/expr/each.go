package expr

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// Each is a step's compiled each.
type Each struct {
	// Pattern, if set, is the part of the path that the reader has to follow.
	Pattern path.Pattern
	// Run visits the matches in Frame.Event. It is nil if Pattern is the whole
	// path. An event that stands for an empty list is Missing.
	Run func(visit func(value.Value))
}

// Each compiles a step's each. streams, unless it is nil, says whether the reader can follow a pattern.
func (c *Compiler) Each(source mapping.Expr, keepEmpty bool, streams func(path.Pattern) bool) Each {
	s := &scope{}
	c.scopes = append(c.scopes, s)
	n := c.parse(source)
	if n == nil {
		return Each{}
	}
	c.inEach = true
	defer func() { c.inEach = false }()
	n = c.ownPath(n)
	var each Each
	if pattern, rest := c.streamable(n, keepEmpty); len(pattern) > 0 && streams != nil && streams(pattern) {
		each.Pattern = pattern
		s.streamed = true
		c.Root, c.Parent = path.NewSet(), path.NewSet()
		if len(rest) == 0 {
			return each
		}
		n = pathAt(n, rest)
	}
	c.Fields = nil
	each.Run = c.matches(n, s, keepEmpty)
	return each
}

// pathAt returns the path that steps make from the event, in the place of n.
func pathAt(n *syntax.Node, steps []syntax.Step) *syntax.Node {
	p := &syntax.Node{Kind: syntax.PathNode, Name: syntax.Here, Steps: steps, At: n.At}
	p.Start, p.End = n.Start, n.End
	return p
}

// EndMapping forgets the scopes of one mapping before the next in a chain is compiled.
func (c *Compiler) EndMapping() {
	c.scopes = nil
	c.StepIDs = nil
	c.masks = nil
	c.groups = nil
	c.Root, c.Parent = nil, nil
}

// queryOf returns the one argument of a call, if that is written out.
func queryOf(n *syntax.Node) (string, bool) {
	if n.Kind != syntax.CallNode || len(n.Args) != 1 || n.Args[0].Kind != syntax.LiteralNode {
		return "", false
	}
	return n.Args[0].Value.Raw(), true
}

// ownPath returns a call of jsonpath or gjson as evmap's own path, if it is one.
func (c *Compiler) ownPath(n *syntax.Node) *syntax.Node {
	var steps []syntax.Step
	switch query, ok := queryOf(n); {
	case ok && n.Name == "jsonpath":
		steps = jsonpathSteps(query)
	case ok && n.Name == "gjson":
		if plain, rest := gjsonSteps(query); rest == "" {
			steps = plain
		}
	}
	if len(steps) == 0 || steps[0].Kind != syntax.KeyStep {
		return n
	}
	return pathAt(n, steps)
}

// streamable splits a path into the names that a reader could follow and the steps after them.
func (c *Compiler) streamable(n *syntax.Node, keepEmpty bool) (pattern path.Pattern, rest []syntax.Step) {
	if query, ok := queryOf(n); ok && n.Name == "xpath" {
		if plain, ok := c.plainXPath(query); ok && plain.attribute == nil {
			return plain.pattern, nil
		}
	}
	if !isEventPath(n) {
		return nil, nil
	}
	rest = n.Steps
	if len(rest) > 0 && rest[0].Kind == syntax.ItemsStep {
		rest = rest[1:] // of a top-level array, which is a batch anyway
	}
	for len(pattern) < path.MaxSteps {
		step, after, ok := streamableStep(rest, keepEmpty)
		if !ok {
			break
		}
		pattern = append(pattern, step)
		rest = after
	}
	return pattern, rest
}

// streamableStep returns the name that steps begin with, if a reader can follow it, and the steps after it.
func streamableStep(steps []syntax.Step, keepEmpty bool) (_ path.Step, after []syntax.Step, ok bool) {
	if len(steps) == 0 || !isName(steps[0]) {
		return path.Step{}, nil, false
	}
	name, after := steps[0], steps[1:]
	step := path.Step{Name: name.Key, Deep: name.Kind == syntax.DeepStep}
	if name.Kind == syntax.ValuesStep {
		step.Match = path.Any
	}
	if len(after) > 0 && (after[0].Kind == syntax.ItemsStep || after[0].Kind == syntax.MembersStep) {
		step.Values = after[0].Kind == syntax.MembersStep
		after = after[1:]
	}
	isText := name.Key == value.TextKey || strings.HasPrefix(name.Key, "@") && len(after) == 0
	return step, after, !isText && !needsList(after, keepEmpty)
}

// needsList reports whether steps need the whole list that they begin at.
// An index does, and so does knowing that a filter has passed nothing.
func needsList(steps []syntax.Step, keepEmpty bool) bool {
	if len(steps) == 0 || isName(steps[0]) {
		return false
	}
	return steps[0].Kind != syntax.FilterStep || keepEmpty || len(steps) > 1 && picksMatch(steps, 1)
}

// nestedEach compiles the path of a $each, after body has compiled what is inside it.
func (c *Compiler) nestedEach(source mapping.Expr, body func()) func(visit func(value.Value)) {
	n := c.parse(source)
	s := &scope{nested: true, ancestors: 1}
	if n != nil {
		n = c.ownPath(n)
		s.ancestors = AncestorsOf(n)
		s.rows = c.rowsOf(n)
	}
	c.scopes = append(c.scopes, s)
	leave := c.enterLoop(event)
	body()
	leave()
	c.scopes = c.scopes[:len(c.scopes)-1]
	c.source = source
	if n == nil {
		return func(func(value.Value)) {}
	}
	if s.rows != nil {
		return c.eachRow(s)
	}
	return c.matches(n, s, false)
}

// AncestorsOf returns how many ancestors the matches of n get, or a negative number if that varies.
func AncestorsOf(n *syntax.Node) int {
	count := 0
	for _, s := range n.Steps {
		if s.Kind == syntax.DeepStep {
			return varying
		}
		if isName(s) {
			count++
		}
	}
	if count == 0 && (!isEventPath(n) || n.Name != syntax.Here) {
		return 1 // the event holds what an expression computes
	}
	return count
}
