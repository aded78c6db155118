package expr

import (
	"errors"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// search finds the matches of an each or $each in an event.
type search struct {
	*Frame
	trail
	text      string
	steps     []syntax.Step
	start     func() value.Value
	holder    func() value.Value // of matches that an expression computes; nil for those of a path
	fromTop   bool               // the path may begin with the name of a root element
	mustExist bool               // an event that lacks the path fails
	walk      visitor
	visit     visitor // the caller's, during a run
}

// matches compiles the search for the matches of n.
func (c *Compiler) matches(n *syntax.Node, sc *scope, keepEmpty bool) func(visit func(value.Value)) {
	s := &search{Frame: c.Frame, text: c.textOf(n), mustExist: !sc.nested && !sc.streamed}
	if n.Kind != syntax.PathNode {
		c.eachCall = n
		n = pathAt(n, nil)
		n.Name = ""
		n.Args = []*syntax.Node{c.eachCall}
	}
	s.countsNull = !sc.nested && !keepEmpty
	s.fromTop = !sc.nested && n.Name == syntax.Here
	sc.ancestors = AncestorsOf(n)
	// A picked field has no holder, and no other element of its name beside it.
	needsHolder := !sc.nested || sc.usesParent
	start, steps := c.origin(n, !needsHolder && sc.ancestors == 1)
	if sc.ancestors == 1 && !slices.ContainsFunc(n.Steps, isName) {
		s.holder = func() value.Value { return value.Value{} }
		if needsHolder {
			s.holder = c.event()
		}
	}
	s.steps = steps
	if mayBeginAtList(n, steps) {
		s.steps = slices.Concat([]syntax.Step{{Kind: syntax.ItemsStep}}, steps)
	}
	s.walk = c.eachWalker(s.steps, &s.trail, keepEmpty, s.match)
	s.start = start.Eval
	if !sc.streamed {
		s.start = c.watchEach(n, start.Eval, s.steps)
	}
	return s.run
}

// mayBeginAtList reports whether a list at which the remaining steps of n begin stands for its items.
func mayBeginAtList(n *syntax.Node, steps []syntax.Step) bool {
	if len(steps) == 0 {
		return true
	}
	isPicked := len(steps) < len(n.Steps)
	isComputed := n.Args != nil || n.Name == "group"
	return isPicked && isName(steps[0]) || isComputed && steps[0].Kind == syntax.KeyStep
}

func (s *search) run(visit func(value.Value)) {
	s.visit = visit
	s.empty = false
	s.count = 0
	from := s.start()
	outer := len(s.Ancestors)
	if s.holder != nil {
		s.Ancestors = append(s.Ancestors, s.holder())
	}
	if s.fromTop {
		from = documentFor(s.Arena, from, s.steps[0])
	}
	s.walk(from)
	s.Ancestors = s.Ancestors[:outer]
	if s.count == 0 && !s.empty && s.mustExist && s.Err == nil {
		s.lacks(from)
	}
}

func (s *search) match(v value.Value) {
	s.count++
	if s.Err == nil {
		s.visit(v)
	}
}

// eachWalker is walker for each. With keepEmpty it makes up a match wherever the last name has none.
func (c *Compiler) eachWalker(steps []syntax.Step, t *trail, keepEmpty bool, visit visitor) visitor {
	for i := range steps {
		if picksMatch(steps, i) {
			return c.pickingWalker(steps, i, t, visit)
		}
	}
	if !keepEmpty {
		return c.walker(steps, t, visit)
	}
	last := 0
	for i, s := range steps {
		if isName(s) {
			last = i
		}
	}
	f, inner := c.Frame, c.walker(steps[last:], t, visit)
	isItem := last > 0 && !isName(steps[last-1])
	return c.walker(steps[:last], t, func(holder value.Value) {
		before := t.count
		t.empty = false
		inner(holder)
		if t.count == before && (t.empty || holder.Kind() == value.Element || isItem) {
			f.Ancestors = append(f.Ancestors, holder)
			visit(value.Value{})
			f.Ancestors = f.Ancestors[:len(f.Ancestors)-1]
		}
	})
}

// pickingWalker is eachWalker where step i picks from a filter's matches, which have to be gathered first.
func (c *Compiler) pickingWalker(steps []syntax.Step, i int, t *trail, visit visitor) visitor {
	var list value.Value
	picked := c.follow(func() value.Value { return list }, steps[i-1:i+1])
	rest := c.eachWalker(steps[i+1:], t, false, visit)
	toList := slices.Concat(steps[:i-1], []syntax.Step{{Kind: syntax.WholeStep}})
	return c.walker(toList, t, func(v value.Value) {
		list = v
		t.empty = true
		if match := picked(); match.Kind() != value.Missing {
			rest(match)
		}
	})
}

// documentFor returns the document around a root element if a path begins with that element's own name.
func documentFor(a *value.Arena, v value.Value, first syntax.Step) value.Value {
	if !v.IsRoot() || first.Kind != syntax.KeyStep {
		return v
	}
	if _, local := value.SplitName(v.Node().Name); local != first.Key || a.Get(v, first.Key).Kind() != value.Missing {
		return v
	}
	return a.Document(v)
}

// lacks fails an event in which each finds nothing. XML has no empty list, so
// there only a name before the last counts.
func (s *search) lacks(document value.Value) {
	var pattern path.Pattern
	for _, step := range s.steps {
		if isName(step) {
			pattern = append(pattern, path.Step{Name: step.Key, Deep: step.Kind == syntax.DeepStep})
		}
	}
	if len(pattern) == 0 {
		s.failf("the document has no %s", message.Printable(s.text))
		return
	}
	if document.Kind() == value.Element {
		holder := document
		for _, step := range pattern[:len(pattern)-1] {
			holder = itemAt(s.Arena, s.Arena.Get(holder, step.Name), 0)
		}
		if holder.Kind() != value.Missing {
			return
		}
	}
	s.Fail(errors.New(pattern.Explain(s.Arena, document)))
}
