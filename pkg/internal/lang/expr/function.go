package expr

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Function declares a function. Its examples are its tests and its documentation.
type Function struct {
	Name     string
	Params   string // with ? after one that may be left out, and … for any number more
	Help     string
	Examples []Example
	Group    string
	// ForDialects marks a function that other systems' files need, and that is not suggested to anyone.
	ForDialects bool

	result value.Type // the Type of the expression, if build does not set it
	build  func(*call) Expr

	// What a function reads besides its arguments, so that a loop knows when to call it again.
	isVolatile bool // may give another result for the same arguments
	loops      bool // evaluates its later arguments for each item of the first
	hasSubject bool // reads the event unless it is given two arguments, of which the first stands for that
}

// Example is an expression and the JSON that it gives, or "error: " and a part of the message.
type Example struct {
	Expr, Result string
	Event        string // JSON or XML, for an expression that reads one
}

// examples pairs expressions with their results.
func examples(pairs ...string) []Example { return examplesOn("", pairs...) }

func examplesOn(event string, pairs ...string) []Example {
	all := make([]Example, 0, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		all = append(all, Example{pair[0], pair[1], event})
	}
	return all
}

// Functions returns every function, group by group.
func Functions() []Function {
	var all []Function
	add := func(group string, functions ...Function) {
		for _, function := range functions {
			function.Group = group
			all = append(all, function)
		}
	}
	add("Types", typeFunctions()...)
	add("Absence", absenceFunctions()...)
	add("Text", textFunctions()...)
	add("Encodings and hashes", encodingFunctions()...)
	add("Regular expressions", regexFunctions()...)
	add("Numbers", numberFunctions()...)
	add("Lists and objects", slices.Concat(listFunctions(), objectFunctions(), reshapeFunctions(),
		flattenFunctions())...)
	add("Time", slices.Concat(timeFunctions(), calendarFunctions())...)
	for _, function := range []Function{xpathFunction(), jsonpathFunction(), gjsonFunction()} {
		function.hasSubject = true
		add("Other path languages", function)
	}
	add("Other", slices.Concat(otherFunctions(), worldFunctions())...)
	for _, function := range slices.Concat(dialectFunctions(), javaFunctions()) {
		function.ForDialects = true
		add("For other systems' files", function)
	}
	return all
}

// function returns the function of a name, or nil.
func (c *Compiler) function(name string) *Function {
	if c.Functions == nil {
		c.Functions = Functions()
	}
	at := slices.IndexFunc(c.Functions, func(f Function) bool { return f.Name == name })
	if at < 0 {
		return nil
	}
	return &c.Functions[at]
}

// accepts reports whether the function takes that many arguments.
func (f *Function) accepts(count int) bool {
	params := strings.Fields(f.Params)
	open := strings.Count(f.Params, "…")
	return count >= len(params)-strings.Count(f.Params, "?")-open && (open > 0 || count <= len(params))
}

func (c *Compiler) call(n *syntax.Node) Expr {
	function := c.function(n.Name)
	if function != nil && function.accepts(len(n.Args)) {
		e := function.build(&call{Compiler: c, convert: c.converter(), a: c.Frame.Arena, node: n})
		e.Type = cmp.Or(function.result, e.Type)
		return e
	}
	for _, arg := range n.Args {
		c.compile(arg) // for its own faults
	}
	if function != nil {
		return c.faultf(n, "%s takes (%s), and a value before | or . counts as the first", n.Name, function.Params)
	}
	var names []string
	for _, function := range c.Functions {
		if !function.ForDialects {
			names = append(names, function.Name)
		}
	}
	return c.faultf(n, "there is no function %s%s", message.Quote(n.Name), message.Hint(n.Name, names))
}
