package syntax

import "iter"

// Children returns the nodes right below n, in the order of the text: its Args, and the filters of its Steps.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, arg := range n.Args {
			if !yield(arg) {
				return
			}
		}
		for _, step := range n.Steps {
			if step.Filter != nil && !yield(step.Filter) {
				return
			}
		}
	}
}

// Walk calls visit for n and then, unless that returns false, walks each of its children.
func Walk(n *Node, visit func(*Node) bool) {
	if !visit(n) {
		return
	}
	for child := range n.Children() {
		Walk(child, visit)
	}
}
