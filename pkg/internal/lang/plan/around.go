package plan

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// Around evaluates the placeholders of text that stands around the events. They see the last mapping's tables.
// Calls with the same number draw the same from a repeatable uuid(), which no event does.
func (p *Plan) Around(a *value.Arena, text mapping.Template, number int) ([]value.Value, error) {
	c := expr.Compiler{
		Frame:      &expr.Frame{Arena: a, Draws: expr.Draws{Event: -1 - int64(number)}},
		FromReader: true,
		World:      p.input.World,
		Tables:     p.tables[len(p.tables)-1],
	}
	var values []value.Value
	for _, part := range text.Parts {
		if part.Expr != nil {
			values = append(values, evaluateAlone(&c, *part.Expr))
		}
	}
	return values, c.Faults.Err()
}

// evaluateAlone evaluates an expression without an event, and adds to the compiler's faults if it cannot.
func evaluateAlone(c *expr.Compiler, source mapping.Expr) value.Value {
	c.Fields = path.NewSet()
	c.Needs = expr.Needs{}
	e := c.Expression(source)
	if len(c.Faults) > 0 {
		return value.Value{}
	}
	if c.Needs.Event || len(c.Fields.Paths) > 0 || readsVariable(source) {
		c.Faults.Addf(source.Pos, "before and after stand outside the events, and cannot read one; "+
			"for the braces themselves write {{ '{{' }}")
		return value.Value{}
	}
	v := e.Eval()
	c.Faults.Add(source.Pos, c.Frame.Err)
	return v
}

func readsVariable(source mapping.Expr) bool {
	n, _ := syntax.Parse(source) // it has compiled
	return slices.ContainsFunc(syntax.Reads(n), func(r syntax.Read) bool { return r.Origin == syntax.FromVariable })
}
