package expr

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// realFunction is a function from one or two doubles to a double. It has the forms that are not nil.
type realFunction struct {
	ofOne func(x float64) float64
	ofTwo func(x, y float64) float64
}

func realFunctions() map[string]realFunction {
	return map[string]realFunction{
		"math:sin":       {ofOne: math.Sin},
		"math:cos":       {ofOne: math.Cos},
		"math:tan":       {ofOne: math.Tan},
		"math:asin":      {ofOne: math.Asin},
		"math:acos":      {ofOne: acos},
		"math:atan":      {ofOne: math.Atan, ofTwo: math.Atan2},
		"math:sinh":      {ofOne: math.Sinh},
		"math:cosh":      {ofOne: math.Cosh},
		"math:tanh":      {ofOne: math.Tanh},
		"math:sqrt":      {ofOne: math.Sqrt},
		"math:cbrt":      {ofOne: math.Cbrt},
		"math:exp":       {ofOne: math.Exp},
		"math:ln":        {ofOne: math.Log},
		"math:log10":     {ofOne: log10},
		"math:log2":      {ofOne: func(x float64) float64 { return logarithm(x, 2) }},
		"math:toDegrees": {ofOne: func(x float64) float64 { return x * (180 / math.Pi) }},
		"math:toRadians": {ofOne: func(x float64) float64 { return x * (math.Pi / 180) }},
		"math:log":       {ofTwo: logarithm},
		"math:power":     {ofTwo: power},
		"math:copySign":  {ofTwo: math.Copysign},
		"math:min":       {ofTwo: math.Min},
		"math:max":       {ofTwo: math.Max},
	}
}

func (f realFunction) params() string {
	switch {
	case f.ofTwo == nil:
		return "x"
	case f.ofOne == nil:
		return "x, y"
	}
	return "x, y?"
}

func mathExtensions() []Function {
	all := []Function{
		extension("math:isNan", "x", value.BoolType, ofDouble(func(_ *call, x float64) value.Value {
			return value.NewBool(math.IsNaN(x))
		})),
		extension("math:isInfinite", "x", value.BoolType, ofDouble(func(_ *call, x float64) value.Value {
			return value.NewBool(math.IsInf(x, 0))
		})),
		extension("math:signum", "x", value.Int32Type, ofDouble(signum)),
		extension("math:getExponent", "x", value.Int32Type, ofDouble(func(c *call, x float64) value.Value {
			return c.intValue(max(math.Ilogb(x), -1023))
		})),
		extension("math:bin", "x, type", value.StringType, func(c *call) Expr { return c.inBase(2) }),
		extension("math:oct", "x, type", value.StringType, func(c *call) Expr { return c.inBase(8) }),
		extension("math:hex", "x, type", value.StringType, buildHexadecimal),
		extension("math:conv", "text, from, to", value.StringType, buildChangeOfBase),
	}
	for name, f := range realFunctions() {
		all = append(all, extension(name, f.params(), value.DoubleType, f.build))
	}
	return all
}

func (f realFunction) build(c *call) Expr {
	compute := c.applyReal(f, c.node.Args)
	var digits []byte
	return Expr{Eval: func() value.Value {
		x, ok := compute()
		if !ok {
			return value.NewNull()
		}
		digits = strconv.AppendFloat(digits[:0], x, 'g', -1, 64)
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return c.Frame.failf("%s gives %s, which is not a number", c.node.Name, digits)
		}
		buf, _ := number.AppendFloat(c.a.Buffer(), value.View(digits), 64) // it is in range
		return value.NewNumber(c.a.Keep(buf))
	}}
}

func (c *call) applyReal(f realFunction, args []*syntax.Node) func() (float64, bool) {
	first := c.double(args[0])
	if len(args) == 1 {
		return func() (float64, bool) {
			x, ok := first()
			return f.ofOne(x), ok
		}
	}
	second := c.double(args[1])
	return func() (float64, bool) {
		x, hasFirst := first()
		y, hasSecond := second()
		return f.ofTwo(x, y), hasFirst && hasSecond
	}
}

// double compiles n as a double, with false for null. NaN and the infinities, which no value can
// hold, pass from one real function to the next.
func (c *call) double(n *syntax.Node) func() (float64, bool) {
	if n.IsCall("siddhi") && len(n.Args) > 1 {
		name, _ := n.Args[0].Text()
		f := realFunctions()[name]
		if len(n.Args) == 2 && f.ofOne != nil || len(n.Args) == 3 && f.ofTwo != nil {
			return c.applyReal(f, n.Args[1:])
		}
	}
	arg := c.compile(n)
	return func() (float64, bool) {
		v := arg.Eval()
		digits, ok := c.convert.digits(v, "a number", false)
		if !ok {
			return 0, false
		}
		x, err := strconv.ParseFloat(digits, 64)
		if err != nil {
			c.Frame.misfit(v, "is out of range for a double")
		}
		return x, err == nil
	}
}

// ofDouble returns the builder of a function of one double.
func ofDouble(apply func(*call, float64) value.Value) func(*call) Expr {
	return func(c *call) Expr {
		arg := c.double(c.node.Args[0])
		return Expr{Eval: func() value.Value {
			if x, ok := arg(); ok {
				return apply(c, x)
			}
			return value.NewNull()
		}}
	}
}

func signum(c *call, x float64) value.Value {
	return c.intValue(int(truthOf(x > 0)) - int(truthOf(x < 0)))
}

func logarithm(x, base float64) float64 { return math.Log(x) / math.Log(base) }

// acos keeps its precision near 1, where Go's loses three digits.
func acos(x float64) float64 { return 2 * math.Atan2(math.Sqrt(1-x), math.Sqrt(1+x)) }

// log10 is exact for the powers of ten, as Java's is and Go's is not.
func log10(x float64) float64 {
	near := math.Log10(x)
	if whole := math.Round(near); math.Abs(whole) <= 308 && math.Pow10(int(whole)) == x {
		return whole
	}
	return near
}

// power rounds once for a whole exponent. Go's rounds at each multiplication, which shows in the last digits.
func power(x, y float64) float64 {
	const bits, largest = 128, 1 << 20
	rough := math.Pow(x, y)
	isOrdinary := rough != 0 && !math.IsNaN(rough) && !math.IsInf(rough, 0)
	isOneStep := y >= -1 && y <= 2
	if !isOrdinary || isOneStep || y != math.Trunc(y) || math.Abs(y) > largest {
		return rough
	}
	product := big.NewFloat(1).SetPrec(bits)
	square := big.NewFloat(x).SetPrec(bits)
	for n := int(math.Abs(y)); n > 0; n /= 2 {
		if n%2 == 1 {
			product.Mul(product, square)
		}
		square.Mul(square, square)
	}
	if y < 0 {
		product.Quo(big.NewFloat(1), product)
	}
	exact, _ := product.Float64()
	return exact
}

// inBase builds a function that writes the bits of an int or a long, as the second argument says.
func (c *call) inBase(base int) Expr {
	bits := 64
	if kind, _ := c.literal(1, "the type"); kind == "int" {
		bits = 32
	}
	return c.unary(func(v value.Value) value.Value {
		n, err := strconv.ParseInt(c.convert.integer(v, bits).Raw(), 10, bits)
		if err != nil {
			return value.NewNull()
		}
		mask := uint64(math.MaxUint64) >> (64 - bits)
		return c.built(strconv.AppendUint(c.a.Buffer(), uint64(n)&mask, base))
	})
}

func buildHexadecimal(c *call) Expr {
	kind, _ := c.node.Args[1].Text()
	if kind != "float" && kind != "double" {
		return c.inBase(16)
	}
	return ofDouble(func(_ *call, x float64) value.Value {
		if kind == "float" {
			x = float64(float32(x))
		}
		return value.NewString(hexadecimalFloat(x))
	})(c)
}

// hexadecimalFloat spells x as Java does, which has 0x1.0p3 for Go's 0x1p+03.
func hexadecimalFloat(x float64) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'x', -1, 64), "p")
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	n, _ := strconv.Atoi(exponent)
	return mantissa + "p" + strconv.Itoa(n)
}

func buildChangeOfBase(c *call) Expr {
	source := c.count(1, 0)
	target := c.count(2, 0)
	return c.onText(func(text string) value.Value {
		from, hasSource := source()
		to, hasTarget := target()
		switch {
		case !hasSource || !hasTarget:
			return value.NewNull()
		case min(from, to) < 2 || max(from, to) > 36:
			return c.Frame.failf("%s takes bases from 2 to 36", c.node.Name)
		}
		n, err := strconv.ParseInt(text, from, 32)
		if err != nil {
			return c.Frame.misfit(value.NewString(text), "is not an int32 in base "+strconv.Itoa(from))
		}
		return c.built(strconv.AppendInt(c.a.Buffer(), n, to))
	})
}
