package syntax

// Origin is what a path starts at.
type Origin uint8

// The origins.
const (
	FromEvent    Origin = iota
	FromItem            // of the innermost loop
	FromVariable        // the one that the path's Name names
)

// Loop is a filter, or the second argument of map: a place where paths start at each item of a list.
type Loop struct {
	// List gives the list, with only the first Steps of its steps: those before the filter, or for map all.
	List  *Node
	Steps int
	Outer *Loop // the loop that List stands in, or nil
}

// Read is a path that starts at the event, an item or a variable, as opposed to a computed value.
type Read struct {
	Path   *Node
	Origin Origin
	Loop   *Loop // the innermost loop around the path, or nil
}

// IsVariable reports whether the path starts at $name.
func (r Read) IsVariable(name string) bool { return r.Origin == FromVariable && r.Path.Name == name }

// Reads returns the paths that an expression reads, in the order in which they begin.
// A function that reads the event by a query of its own, as xpath does, is not among them.
func Reads(n *Node) []Read { return appendReads(nil, n, nil) }

func appendReads(reads []Read, n *Node, loop *Loop) []Read {
	if n.Kind == PathNode && n.Args == nil {
		reads = append(reads, Read{Path: n, Origin: originOf(n, loop), Loop: loop})
	}
	for i, arg := range n.Args {
		around := loop
		if n.IsCall("map") && i == 1 {
			list := n.Args[0]
			around = &Loop{List: list, Steps: len(list.Steps), Outer: loop}
		}
		reads = appendReads(reads, arg, around)
	}
	for i, step := range n.Steps {
		if step.Filter != nil {
			reads = appendReads(reads, step.Filter, &Loop{List: n, Steps: i, Outer: loop})
		}
	}
	return reads
}

// originOf applies the rule of loops: $ alone is the item, but $.name is still in the event.
func originOf(path *Node, loop *Loop) Origin {
	switch {
	case path.Name != Here && path.Name != Event:
		return FromVariable
	case loop != nil && (path.Name == Here || len(path.Steps) == 0):
		return FromItem
	}
	return FromEvent
}
