// Package validate holds events to a JSON Schema of draft 2020-12 or draft-07.
//
// google/jsonschema-go is only the oracle of the tests: it reads a schema's
// numbers as floats, does not say which field failed, and picks among several
// failures at random.
package validate

import (
	"fmt"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// Schema is a compiled schema, which all workers share.
type Schema struct {
	// Files are the schema's own, and those that it refers to.
	Files []string
	root  *node
}

// node is a schema or a part of one.
type node struct {
	rules    []rule
	resource *resource
	pos      mapping.Pos
	inPlace  []*node // the nodes that are given the same value
	// tracks says that a rule asks which members the others have looked at.
	tracks bool
}

// rule reports whether v passes. If it does not, the rule has set the checker's
// failure. seen, unless it is nil, takes the members of v that were evaluated.
type rule func(c *Checker, v value.Value, seen marks) bool

// marks has a place for each member of a list or object.
type marks []bool

func (m marks) set(index int) {
	if m != nil {
		m[index] = true
	}
}

// Checker validates in one goroutine.
type Checker struct {
	root   *node
	arena  value.Arena
	scopes []*resource // those that have been entered, outermost first
	text   []byte
	bounds []int

	failure failure
	err     error // why there is no verdict
}

// failure is the latest rule that was broken. It never quotes the value, which may be one that is masked later.
type failure struct {
	keyword *keyword
	state   string        // of the value, if that helps
	steps   []syntax.Step // to the value, innermost first
}

// NewChecker returns a checker for the schema.
func (s *Schema) NewChecker() *Checker { return &Checker{root: s.root} }

// Check returns an error with the field and the rule, unless the data v is valid.
func (c *Checker) Check(v value.Value) error {
	c.arena.Reset()
	c.err = nil
	if c.passes(c.root, v, nil) || c.err != nil {
		return c.err
	}
	f := c.failure
	subject := "the event"
	if len(f.steps) > 0 {
		slices.Reverse(f.steps)
		subject = syntax.Spell(f.steps) + ":"
	}
	if f.state != "" {
		subject += " is " + f.state + ", which"
	}
	return fmt.Errorf("%s fails %s (%s)", subject, f.keyword.shown, f.keyword.pos)
}

// passes applies a node. What it has evaluated only counts if v is valid.
func (c *Checker) passes(n *node, v value.Value, seen marks) bool {
	v = c.arena.Open(c.arena.AsData(v.Present()))
	var own marks
	if seen != nil || n.tracks {
		own = make(marks, len(c.arena.Members(v)))
	}
	c.scopes = append(c.scopes, n.resource)
	breaks := func(r rule) bool { return !r(c, v, own) }
	valid := !slices.ContainsFunc(n.rules, breaks)
	c.scopes = c.scopes[:len(c.scopes)-1]
	for i := range seen {
		seen[i] = seen[i] || valid && own[i]
	}
	return valid
}

// memberPasses applies a node to a member of a list or object.
func (c *Checker) memberPasses(n *node, holder value.Value, index int, seen marks) bool {
	member := &c.arena.Members(holder)[index]
	if c.passes(n, member.Value, nil) {
		seen.set(index)
		return true
	}
	if holder.Kind() == value.List {
		return c.failIn(syntax.Step{Kind: syntax.IndexStep, Index: index})
	}
	return c.failIn(syntax.Step{Kind: syntax.KeyStep, Key: member.Key})
}

// fail records that a keyword is broken, and returns false.
func (c *Checker) fail(k *keyword, state string) bool {
	c.failure = failure{keyword: k, state: state, steps: c.failure.steps[:0]}
	return false
}

// failIn adds a step to the failure's path, and returns false.
func (c *Checker) failIn(step syntax.Step) bool {
	c.failure.steps = append(c.failure.steps, step)
	return false
}

// holds fails unless a condition is true.
func (c *Checker) holds(k *keyword, condition bool) bool { return condition || c.fail(k, "") }

// note keeps an error that rejects the event whatever the rules say.
func (c *Checker) note(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *Checker) decimal(v value.Value) number.Decimal {
	d, err := number.Parse(v.Raw())
	c.note(err)
	return d
}
