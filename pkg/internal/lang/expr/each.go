package expr

import (
	"errors"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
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
	steps := n.Steps
	if streams != nil {
		if each.Pattern, steps = c.streamable(n, keepEmpty); len(each.Pattern) == 0 || !streams(each.Pattern) {
			each.Pattern, steps = nil, n.Steps
		}
	}
	if s.streamed = each.Pattern != nil; s.streamed {
		c.Root, c.Parent = path.NewSet(), path.NewSet()
		if len(steps) == 0 {
			return each
		}
		n = &syntax.Node{Kind: syntax.PathNode, Name: syntax.Here, Steps: steps, Start: n.Start, End: n.End}
	}
	c.Fields = nil
	each.Run = c.matches(n, s, keepEmpty, !s.streamed)
	return each
}

// EndMapping forgets the scopes of one mapping before the next in a chain is compiled.
func (c *Compiler) EndMapping() { c.scopes, c.StepIDs, c.Root, c.Parent = nil, nil, nil, nil }

// ownPath returns a call of jsonpath or gjson as evmap's own path, if it is one.
func (c *Compiler) ownPath(n *syntax.Node) *syntax.Node {
	if n.Kind != syntax.CallNode || len(n.Args) != 1 || n.Args[0].Kind != syntax.LiteralNode {
		return n
	}
	var steps []syntax.Step
	switch query := n.Args[0].Value.Raw(); n.Name {
	case "jsonpath":
		steps = jsonpathSteps(query)
	case "gjson":
		if plain, rest := gjsonSteps(query); rest == "" {
			steps = plain
		}
	}
	if len(steps) == 0 || steps[0].Kind != syntax.KeyStep {
		return n
	}
	return &syntax.Node{Kind: syntax.PathNode, Name: syntax.Here, Steps: steps, At: n.At, Start: n.Start, End: n.End}
}

// streamable splits a path into the names that a reader could follow and the steps after them.
func (c *Compiler) streamable(n *syntax.Node, keepEmpty bool) (pattern path.Pattern, rest []syntax.Step) {
	if n.Kind == syntax.CallNode && n.Name == "xpath" && len(n.Args) == 1 && n.Args[0].Kind == syntax.LiteralNode {
		if plain, ok := c.plainXPath(n.Args[0].Value.Raw()); ok && plain.attribute == nil {
			return plain.pattern, nil
		}
	}
	if n.Kind != syntax.PathNode || n.Args != nil || n.Name != syntax.Here && n.Name != syntax.Event {
		return nil, nil
	}
	rest = n.Steps
	if len(rest) > 0 && rest[0].Kind == syntax.ItemsStep {
		rest = rest[1:] // of a top-level array, which is a batch anyway
	}
	for len(rest) > 0 && isName(rest[0]) && len(pattern) < path.MaxSteps {
		name, after := rest[0], rest[1:]
		next := path.Step{Name: name.Key, Deep: name.Kind == syntax.DeepStep}
		if name.Kind == syntax.ValuesStep {
			next.Match = path.Any
		}
		if len(after) > 0 && (after[0].Kind == syntax.ItemsStep || after[0].Kind == syntax.MembersStep) {
			next.Values, after = after[0].Kind == syntax.MembersStep, after[1:]
		}
		// An index needs the whole list, and so does knowing that a filter passed nothing.
		needsList := len(after) > 0 && !isName(after[0]) &&
			(after[0].Kind != syntax.FilterStep || keepEmpty || len(after) > 1 && after[1].Kind == syntax.IndexStep)
		if needsList || name.Key != "" && (name.Key[0] == '@' && len(after) == 0 || name.Key == value.TextKey) {
			break
		}
		pattern, rest = append(pattern, next), after
	}
	return pattern, rest
}

// nestedEach compiles the path of a $each, after body has compiled what is inside it.
func (c *Compiler) nestedEach(source mapping.Expr, body func()) func(visit func(value.Value)) {
	n := c.parse(source)
	s := &scope{nested: true, ancestors: 1}
	if n != nil {
		n = c.ownPath(n)
		s.ancestors = ancestorsOf(n)
	}
	c.scopes = append(c.scopes, s)
	body()
	c.scopes, c.source = c.scopes[:len(c.scopes)-1], source
	if n == nil {
		return func(func(value.Value)) {}
	}
	return c.matches(n, s, false, false)
}

// ancestorsOf returns how many ancestors the matches of n get, or -1 if that varies.
func ancestorsOf(n *syntax.Node) int {
	count := 0
	for _, s := range n.Steps {
		if s.Kind == syntax.DeepStep {
			return -1
		} else if isName(s) {
			count++
		}
	}
	if count == 0 && (n.Kind != syntax.PathNode || n.Args != nil || n.Name != syntax.Here) {
		return 1 // the event holds what an expression computes
	}
	return count
}

// matches compiles the search for the matches of n. With mustExist, an event that lacks the path fails.
func (c *Compiler) matches(n *syntax.Node, s *scope, keepEmpty, mustExist bool) func(visit func(value.Value)) {
	f := c.Frame
	text := c.textOf(n)
	if n.Kind != syntax.PathNode {
		c.eachCall, n = n, &syntax.Node{Kind: syntax.PathNode, Args: []*syntax.Node{n}, Start: n.Start, End: n.End}
	}
	s.ancestors = ancestorsOf(n)
	// A picked field has no holder, and no other element of its name beside it.
	start, steps := c.origin(n, s.nested && !s.usesParent && ancestorsOf(n) == 1)
	computed := !slices.ContainsFunc(n.Steps, isName) && s.ancestors == 1
	holder := func() value.Value { return value.Value{} }
	if computed && (!s.nested || s.usesParent) {
		holder = c.event()
	}
	if len(steps) == 0 || isName(steps[0]) && len(steps) < len(n.Steps) {
		steps = slices.Insert(slices.Clone(steps), 0, syntax.Step{Kind: syntax.ItemsStep})
	}

	var t trail
	var visit func(value.Value)
	count := 0
	walk := c.eachWalker(steps, &t, keepEmpty, &count, func(v value.Value) { visit(v) })
	if c.PathCheck != nil && !s.streamed {
		c.watchEach(n, &start, steps)
	}
	return func(v func(value.Value)) {
		visit, count, t = v, 0, trail{}
		from := start.Eval()
		if computed {
			f.Ancestors = append(f.Ancestors, holder())
			defer func() { f.Ancestors = f.Ancestors[:len(f.Ancestors)-1] }()
		}
		if !s.nested && n.Name == syntax.Here {
			from = documentFor(f.Arena, from, steps[0])
		}
		walk(from)
		if count == 0 && !t.empty && mustExist && f.Err == nil {
			f.lacks(text, from, steps)
		}
	}
}

// eachWalker is walker for each. It counts the matches, and with keepEmpty makes
// up one wherever the last name has none.
func (c *Compiler) eachWalker(steps []syntax.Step, t *trail, keepEmpty bool, count *int, visit visitor) visitor {
	f := c.Frame
	counted := func(v value.Value) {
		*count++
		if f.Err == nil {
			visit(v)
		}
	}
	// An index after a filter picks from the matches, which have to be gathered first.
	for i := 1; i < len(steps); i++ {
		if steps[i].Kind == syntax.IndexStep && steps[i-1].Kind == syntax.FilterStep {
			var list value.Value
			pick := c.follow(func() value.Value { return list }, steps[i-1:i+1])
			rest := c.eachWalker(steps[i+1:], t, false, count, visit)
			return c.walker(append(slices.Clone(steps[:i-1]), syntax.Step{Kind: syntax.WholeStep}), t, func(v value.Value) {
				list, t.empty = v, true
				if match := pick(); match.Kind() != value.Missing {
					rest(match)
				}
			})
		}
	}
	if !keepEmpty {
		return c.walker(steps, t, counted)
	}
	last := 0
	for i, s := range steps {
		if isName(s) {
			last = i
		}
	}
	inner := c.walker(steps[last:], t, counted)
	return c.walker(steps[:last], t, func(holder value.Value) {
		before := *count
		t.empty = false
		if inner(holder); *count == before && (t.empty || holder.Kind() == value.Element || last > 0 && !isName(steps[last-1])) {
			f.Ancestors = append(f.Ancestors, holder)
			counted(value.Value{})
			f.Ancestors = f.Ancestors[:len(f.Ancestors)-1]
		}
	})
}

// documentFor returns the document around an element if a path begins with that element's own name.
func documentFor(a *value.Arena, v value.Value, first syntax.Step) value.Value {
	if v.Kind() != value.Element || v.Node().Name == "" || v.Node().Parent != nil || first.Kind != syntax.KeyStep {
		return v
	}
	if _, local := value.SplitName(v.Node().Name); local != first.Key || a.Get(v, first.Key).Kind() != value.Missing {
		return v
	}
	return a.Document(v)
}

// lacks fails an event in which each finds nothing. XML has no empty list, so
// there only a name before the last counts.
func (f *Frame) lacks(text string, document value.Value, steps []syntax.Step) {
	var pattern path.Pattern
	for _, s := range steps {
		if isName(s) {
			pattern = append(pattern, path.Step{Name: s.Key, Deep: s.Kind == syntax.DeepStep})
		}
	}
	if document.Kind() == value.Element && len(pattern) > 0 {
		holder := document
		for _, s := range pattern[:len(pattern)-1] {
			holder = pick(syntax.Step{Kind: syntax.IndexStep}, f.Arena, f.Arena.Get(holder, s.Name))
		}
		if holder.Kind() != value.Missing {
			return
		}
	}
	if len(pattern) == 0 {
		f.failf("the document has no %s", message.Printable(text))
		return
	}
	f.Fail(errors.New(pattern.Explain(f.Arena, document)))
}
