package expr

import (
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func compareTextFunction() Function {
	return Function{
		Name: "compareText", Params: "a, b", result: value.IntType,
		Help: "-1, 0 or 1 as a is less than, like or greater than b. Two texts go by their characters, " +
			"even if they are numbers.",
		Examples: examples(
			`compareText('10', '9')`, `-1`,
			`compareText(10, '9')`, `1`,
			`compareText(null, 'a')`, `null`,
		),
		build: buildCompareText,
	}
}

func buildCompareText(c *call) Expr {
	other := c.arg(1)
	return c.unary(func(v value.Value) value.Value {
		a, b := v.Scalar(), other.Eval().Scalar()
		if a.Kind() == value.String && b.Kind() == value.String {
			return value.NewNumber(strconv.Itoa(strings.Compare(c.a.Text(a), c.a.Text(b))))
		}
		if sign, ok := c.convert.order(a, b); ok {
			return value.NewNumber(strconv.Itoa(sign))
		}
		return value.NewNull()
	})
}
