package expr

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/xpath"
)

// xmlViews are the views that all the XPath expressions of a mapping share.
type xmlViews struct {
	event xmlView
	item  xmlView // of a $each over something outside the event
}

// holding returns the view that an element is part of, or nil.
func (v *xmlViews) holding(f *Frame, element value.Value) *xmlView {
	if f.top.Kind() == value.Missing {
		return v.event.ifHolding(f, f.Event, element)
	}
	if view := v.event.ifHolding(f, f.top, element); view != nil {
		return view
	}
	return v.item.ifHolding(f, f.Event, element)
}

// xmlView is what XPath sees of an element, its top: a document with that and its ancestors.
type xmlView struct {
	generation uint64
	top        *value.Node
	root       value.Value
	document   xpath.Document
}

// ifHolding returns the view of top if element is part of it.
// Parents cannot tell, since an edit leaves them as they were.
func (v *xmlView) ifHolding(f *Frame, top, element value.Value) *xmlView {
	if top.Kind() != value.Element {
		return nil
	}
	v.show(f, top)
	if element.Node() == top.Node() || v.document.Has(element) {
		return v
	}
	return nil
}

// show makes v the view of top, unless it is already.
func (v *xmlView) show(f *Frame, top value.Value) *xmlView {
	if v.top == top.Node() && v.generation == f.Generation {
		return v
	}
	root := top
	for root.Node().Name != "" {
		root = parentAround(f.Arena, root, root.Node() == top.Node())
	}
	v.top = top.Node()
	v.generation = f.Generation
	v.root = root
	v.document.Reset(v.root)
	return v
}

// parentAround returns a copy of an element's parent without the other children, since those may be events.
// A root element that is the event keeps the comments and instructions around it.
func parentAround(a *value.Arena, element value.Value, isEvent bool) value.Value {
	inner, outer := element.Node(), a.NewNode()
	if inner.Parent != nil {
		outer.Name = inner.Parent.Name
		outer.Attrs = inner.Parent.Attrs
		outer.Parent = inner.Parent.Parent
	}
	var before, after []value.Member
	if isEvent {
		before, after = outsideOf(inner)
	}
	mark := a.Mark()
	a.PushAll(before)
	a.Push(inner.Name, element)
	a.PushAll(after)
	outer.Members = a.Take(mark)
	return outer.Element()
}

// outsideOf returns what a document has before and after its root element, and nothing for any other element.
func outsideOf(element *value.Node) (before, after []value.Member) {
	if element.Parent == nil || element.Parent.Name != "" {
		return nil, nil
	}
	members := element.Parent.Members
	root := slices.IndexFunc(members, func(m value.Member) bool { return m.Value.Kind() == value.Element })
	if root < 0 {
		return nil, nil
	}
	return members[:root], members[root+1:]
}
