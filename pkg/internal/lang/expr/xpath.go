package expr

import (
	"fmt"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/lang/xpath"
)

func xpathFunction() Function {
	return Function{
		Name: "xpath", Params: "x?, path",
		Help: "The first match or the value of an XPath 1.0 expression, from the event or from x. " +
			"It sees the event and its ancestors, but no other event.",
		Examples: examplesOn(`<order id="7"><line>a</line><line>b</line></order>`,
			`xpath('line')`, `"a"`, `xpath('/order/@id')`, `"7"`, `xpath('count(//line)')`, `2`),
		build: buildXPath,
	}
}

func buildXPath(c *call) Expr {
	query, index, ok := c.query()
	if !ok {
		return constant(value.Value{})
	}
	f, shared, own := c.Frame, &c.xmlViews, new(xmlView)
	search, err := c.xpathSearch(query, c.eachCall == c.node, func(element value.Value) *xmlView {
		if view := shared.holding(f, element); view != nil {
			return view
		}
		return own.show(f, element)
	})
	if err != nil {
		return c.fault(index, err)
	}
	return c.onElement(c.subject(nil), search)
}

// onElement builds a function that searches from the XML element that subject gives.
func (c *call) onElement(subject *syntax.Node, search elementSearch) Expr {
	f, context := c.Frame, c.path(subject, single)
	c.usesXPath = true
	if c.FromReader {
		c.Needs.Event = true // the path can lead out of an item of $each
	}
	return c.watchResult(c.node, Expr{Eval: func() value.Value {
		element := context.Eval()
		if element.Kind() != value.Element {
			if element.IsNull() {
				return element
			}
			return f.misfit(element, "is not XML, which xpath needs")
		}
		return search(element)
	}})
}

// elementSearch evaluates a query at an element.
type elementSearch func(element value.Value) value.Value

// viewFinder returns what a query sees from an element.
type viewFinder func(element value.Value) *xmlView

// xpathSearch compiles a query. With all, nodes come back as a list, and otherwise as the first.
func (c *Compiler) xpathSearch(query string, all bool, viewOf viewFinder) (elementSearch, error) {
	tree, err := xpath.Parse(query)
	if err != nil {
		return nil, fmt.Errorf("invalid XPath: %w", err)
	}
	c.Needs.Outside = c.Needs.Outside || tree.SeesOutside()
	plain, isPlain := plainPathOf(tree, c.Namespaces)
	if isPlain && !all {
		return plain.search(c.Frame, viewOf), nil
	}
	search := c.Frame.fullSearch(xpath.Compile(tree, xpath.Options{Namespaces: c.Namespaces, All: all}), viewOf)
	if isPlain && c.inEach && plain.attribute == nil && len(plain.pattern) > 1 {
		return plain.needingHolder(c.Frame, viewOf, search), nil
	}
	return search, nil
}

func (f *Frame) fullSearch(query *xpath.Query, viewOf viewFinder) elementSearch {
	var last lastSearch
	return func(element value.Value) value.Value {
		view := viewOf(element)
		key := searchKey{f.Generation, view.root.Node(), element.Node()}
		if key != last.key {
			result, err := query.Evaluate(&view.document, element, f.Arena)
			if err != nil {
				return f.Fail(err)
			}
			last = lastSearch{key, result}
		}
		return last.result
	}
}

// lastSearch spares a loop the same search in every round.
type lastSearch struct {
	key    searchKey
	result value.Value
}

type searchKey struct {
	generation    uint64
	root, element *value.Node
}
