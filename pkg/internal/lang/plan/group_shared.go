package plan

import (
	"cmp"
	"fmt"
	"hash"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow/gather"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// A group keeps $file, $line, $parent and the like only of its first event. A loop over
// $group would pass those off as each event's own, so its events have to share them.

// shared is the paths in which the events of a group have to agree. Each event keeps a mark of its values.
type shared struct {
	paths   []string
	reads   []func() value.Value // by path
	hash    hash.Hash64
	encoded []byte
}

// markSize is that of the hash of one value.
const markSize = 8

// newShared compiles, ahead of a group, what loops over it read in the steps after it.
func (b *builder) newShared(after []mapping.Step) shared {
	search := loopSearch{ids: b.StepIDs}
	search.steps(after)
	s := shared{paths: search.found, hash: fnv.New64a()}
	for _, path := range s.paths {
		source := mapping.Expr{Text: "try(" + path + ", null)"} // the loop itself reports a failure
		s.reads = append(s.reads, b.Expression(source).Eval)
	}
	return s
}

// size returns the length of an event's marks.
func (s *shared) size() int { return markSize * len(s.reads) }

// appendMarks appends those of the event in the frame.
func (s *shared) appendMarks(dst []byte) []byte {
	for _, read := range s.reads {
		s.encoded = value.Encode(s.encoded[:0], read().Scalar())
		s.hash.Reset()
		s.hash.Write(s.encoded)
		dst = s.hash.Sum(dst)
	}
	return dst
}

// check compares the marks, with which the fields of each event of a group begin.
func (s *shared) check(group *gather.Group) error {
	for i, path := range s.paths {
		first := ""
		for _, fields := range membersOf(group) {
			mark := fields[i*markSize:][:markSize]
			first = cmp.Or(first, mark)
			if mark != first {
				return fmt.Errorf("the events of the group differ in %s, and a loop over $group has only that of "+
					"the first; set it as a field in a step before the group", path)
			}
		}
	}
	return nil
}

// loopSearch finds the paths inside loops over $group that start at what was around its events.
type loopSearch struct {
	ids   []string // of the steps before the group
	found []string
}

// nesting is where an expression stands, seen from the group.
type nesting struct {
	inLoop  bool // over $group
	parents int  // how many have been added since the group
	unsure  bool // of that number
}

func (s *loopSearch) steps(steps []mapping.Step) {
	var at nesting
	for i, step := range steps {
		if i > 0 && step.Reread {
			return
		}
		at = s.enter(step.Each, at)
		s.expressions(mapping.Step{Where: step.Where, Unique: step.Unique, Group: step.Group}, at)
		if step.Group != nil {
			return
		}
		s.expressions(mapping.Step{Template: step.Template, Choice: step.Choice}, at)
		for _, assignment := range step.Set {
			s.node(assignment.Value, at)
		}
		s.node(step.Map, at)
	}
}

func (s *loopSearch) node(n *mapping.Node, at nesting) {
	if n == nil {
		return
	}
	at = s.enter(n.Each, at)
	s.expressions(mapping.Step{Where: n.If, Template: &n.Text}, at)
	s.node(n.Then, at)
	for _, field := range n.Fields {
		s.node(field.Value, at)
	}
}

// enter searches the path of an each, if there is one, and returns the nesting inside it.
func (s *loopSearch) enter(each *mapping.Expr, at nesting) nesting {
	if each == nil {
		return at
	}
	s.expressions(mapping.Step{Each: each}, at)
	n, err := syntax.Parse(*each)
	if err != nil {
		return at // which the compiler reports
	}
	added := expr.AncestorsOf(n)
	return nesting{inLoop: at.inLoop || isGroup(n), parents: at.parents + added, unsure: at.unsure || added < 0}
}

// expressions searches those of a step, which all have one nesting.
func (s *loopSearch) expressions(step mapping.Step, at nesting) {
	syntax.VisitSteps([]mapping.Step{step}, func(tree *syntax.Node, _ bool) {
		for _, read := range syntax.Reads(tree) {
			if at.inLoop || isOverGroup(read.Loop) {
				s.add(read.Path, at)
			}
		}
	})
}

// add notes a path, as far as it has names, if it starts around the events.
func (s *loopSearch) add(n *syntax.Node, at nesting) {
	parts := []string{"$" + n.Name}
	switch {
	case slices.Contains([]string{"file", "line", "sheet", "root"}, n.Name), slices.Contains(s.ids, n.Name):
	case n.Name == "parent" && !at.unsure && n.Up >= at.parents:
		parts = slices.Repeat(parts, 1+n.Up-at.parents)
	default:
		return
	}
	for _, step := range n.Steps {
		if step.Kind != syntax.KeyStep {
			break
		}
		parts = append(parts, syntax.Key(step.Key))
	}
	text := strings.Join(parts, ".")
	if !slices.Contains(s.found, text) {
		s.found = append(s.found, text)
	}
}

func isGroup(n *syntax.Node) bool { return n.Kind == syntax.PathNode && n.Name == "group" }

// isOverGroup reports whether a filter or a map, or one around it, goes through $group.
func isOverGroup(loop *syntax.Loop) bool {
	return loop != nil && (isGroup(loop.List) || isOverGroup(loop.Outer))
}
