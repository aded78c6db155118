package draft

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/mapping"
)

// change says how far a source is from the field that it reads. Of two that fit, the nearer wins.
type change uint8

const (
	unchanged change = iota
	retyped
	reworded
	excerpted
)

// changer applies functions to sources, with the code that a mapping would run.
type changer struct {
	compiler expr.Compiler
	compiled map[string]expr.Expr
	partial  bool // there are more values than the fields know of
}

func newChanger(a *value.Arena, notation number.Notation, partial bool) *changer {
	return &changer{
		compiler: expr.Compiler{Frame: &expr.Frame{Arena: a}, Notation: notation},
		compiled: map[string]expr.Expr{},
		partial:  partial,
	}
}

// compile returns the expression that pipes the event through some functions.
func (c *changer) compile(functions []string) expr.Expr {
	text := "$" + pipe + strings.Join(functions, pipe)
	e, ok := c.compiled[text]
	if !ok {
		e = c.compiler.Expression(mapping.Expr{Text: text})
		c.compiled[text] = e
	}
	return e
}

// apply returns a source after some functions, or nil if they fail, and whether they did anything.
func (c *changer) apply(from *source, how change, functions ...string) (*source, bool) {
	e := c.compile(functions)
	frame := c.compiler.Frame
	to := *from
	to.rows = nil
	to.functions = slices.Concat(from.functions, functions)
	to.change = max(how, from.change)
	retypes := false
	for _, v := range from.rows {
		frame.Event = v
		frame.Err = nil
		frame.Generation++
		result := e.Eval()
		if frame.Err != nil {
			return nil, false
		}
		to.rows = append(to.rows, result)
		to.respells = to.respells || frame.Arena.Text(result) != frame.Arena.Text(v)
		retypes = retypes || result.Present().Kind() != v.Present().Kind()
	}
	return &to, to.respells || retypes
}

// numberType returns the narrower of int and number that takes all of a field's values.
func (c *changer) numberType(f *field) string {
	if !c.partial && f.numberTexts == f.intTexts && f.numbersAreWhole() {
		return "int"
	}
	return "number"
}
