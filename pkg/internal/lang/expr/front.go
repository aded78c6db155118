package expr

import (
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// frontOrField is field for a path that is looked for in c.Front first.
func (c *Compiler) frontOrField(n *syntax.Node, picks bool) (Expr, []syntax.Step) {
	c.optional++ // the input need not have it
	behind, steps := c.field(n, picks)
	c.optional--

	a, front := c.Frame.Arena, c.Front
	keys, _ := leadingKeys(n.Steps)
	isPicked := len(steps) < len(n.Steps)
	return Expr{Eval: func() value.Value {
		switch found := path.Get(a, front(), keys); {
		case found.Kind() == value.Missing:
			return behind.Eval()
		case isPicked:
			return found
		}
		return front()
	}}, steps
}
