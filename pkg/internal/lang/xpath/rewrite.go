package xpath

import "slices"

// The functions here turn a tree into one that gives the same for less work.
// A step to the side is cheap while it is the last: its nodes are a slice of a
// list that is made once (see sideways), and so are those that pass its predicates.

func withoutDots(steps []Step) []Step { return slices.DeleteFunc(slices.Clone(steps), Step.IsDot) }

// isContext reports whether e is ".".
func isContext(e *Expr) bool { return e.IsLocation() && !e.Absolute && len(withoutDots(e.Steps)) == 0 }

// expanded returns the steps with // spelt out. Where no position tells the difference, //a is descendant::a.
func (c *compiler) expanded(steps []Step) []Step {
	var all []Step
	for _, s := range withoutDots(steps) {
		switch {
		case !s.Deep:
		case s.Axis == Child && !slices.ContainsFunc(s.Predicates, c.isPositional):
			s.Axis = Descendant
		default:
			all = append(all, Step{Axis: DescendantOrSelf, Test: Test{Kind: NodeTest}})
		}
		all = append(all, s)
	}
	return all
}

// goesSideways reports whether e is a path whose first step goes to the side.
func goesSideways(e *Expr) bool {
	if !e.IsLocation() || e.Absolute {
		return false
	}
	steps := withoutDots(e.Steps)
	return len(steps) > 0 && steps[0].Axis.isSideways() && !steps[0].Deep
}

// split returns the first step of a path, and the others as a path of their own.
func split(path *Expr) (Step, *Expr) {
	steps := withoutDots(path.Steps)
	return steps[0], &Expr{Kind: Path, Steps: steps[1:]}
}

// where returns the path of one step with one more predicate.
func where(s Step, condition *Expr) *Expr {
	s.Predicates = append(slices.Clip(s.Predicates), condition)
	return &Expr{Kind: Path, Steps: []Step{s}}
}

// forExistence returns a node set that is empty just when e is: following::a[b] for following::a/b.
func forExistence(e *Expr) *Expr {
	if !goesSideways(e) {
		return e
	}
	first, rest := split(e)
	if len(rest.Steps) == 0 {
		return e
	}
	return where(first, rest)
}

// forComparison returns following::a[b = 1] for following::a/b = 1. other must not depend on its context.
func forComparison(operator string, path, other *Expr) *Expr {
	first, rest := split(path)
	return where(first, &Expr{Kind: Operation, Type: Boolean, Text: operator, Args: []*Expr{rest, other}})
}

// forFirst returns a node set that begins as e does: (following-sibling::a[b])[1]/b for following-sibling::a/b.
func forFirst(e *Expr) *Expr {
	if !goesSideways(e) {
		return e
	}
	first, rest := split(e)
	// The rest is compiled twice, which predicates inside predicates would make exponential.
	isUnsuitable := func(s Step) bool { return !s.Axis.Descends() || len(s.Predicates) > 0 }
	if !first.Axis.IsSiblings() || len(rest.Steps) == 0 || slices.ContainsFunc(rest.Steps, isUnsuitable) {
		return e
	}
	one := &Expr{Kind: Literal, Type: Number, Number: 1}
	holder := &Expr{Kind: Filter, Args: []*Expr{where(first, rest)}, Predicates: []*Expr{one}}
	return &Expr{Kind: Path, Args: []*Expr{holder}, Steps: rest.Steps}
}
