package number_test

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/number"
)

// digits draws JSON numbers around the edge of what fits a machine word.
func digits() *rapid.Generator[string] {
	edges := []string{"9223372036854775807", "-9223372036854775808", "922337203685477580.7", "4611686018427387904"}
	return rapid.OneOf(
		rapid.StringMatching(`-?(0|[1-9][0-9]{0,20})(\.[0-9]{1,20})?`),
		rapid.StringMatching(`-?[0-9](\.[0-9]{1,3})?(e-?[0-9]{1,2})?`),
		rapid.SampledFrom(edges),
	)
}

func draw(t *rapid.T) (number.Decimal, *big.Rat) {
	text := digits().Draw(t, "number")
	d, err := number.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return d, rat(text)
}

func rat(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

func TestArithmeticAgreesWithRationals(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, x := draw(t)
		b, y := draw(t)
		check := func(name string, op func(a, b number.Decimal) (number.Decimal, error), want *big.Rat) {
			got, err := op(a, b)
			places, _ := want.FloatPrec()
			if text := string(got.Append(nil, 0)); err != nil || text != want.FloatString(places) {
				t.Fatalf("%s gives %s, %v; want %s", name, text, err, want.FloatString(places))
			}
		}
		check("Add", number.Add, new(big.Rat).Add(x, y))
		check("Sub", number.Sub, new(big.Rat).Sub(x, y))
		check("Mul", number.Mul, new(big.Rat).Mul(x, y))
		if got := number.Compare(a, b); got != x.Cmp(y) {
			t.Fatalf("Compare gives %d", got)
		}
		if y.Sign() == 0 {
			return
		}
		quotient := new(big.Rat).Quo(x, y)
		whole := new(big.Rat).SetInt(new(big.Int).Quo(quotient.Num(), quotient.Denom()))
		check("Mod", number.Mod, new(big.Rat).Sub(x, whole.Mul(whole, y)))
		if _, ends := quotient.FloatPrec(); !ends {
			quotient = rounded(quotient)
		}
		check("Div", number.Div, quotient)
	})
}

// rounded returns x with 16 places, or with as many more as give 16 significant digits.
func rounded(x *big.Rat) *big.Rat {
	places := 16
	scaled := new(big.Rat).Abs(x)
	for ; scaled.Cmp(rat("0.1")) < 0; places++ {
		scaled.Mul(scaled, rat("10"))
	}
	return rat(x.FloatString(places))
}

func TestRoundAgreesWithRationals(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, x := draw(t)
		places := rapid.IntRange(0, 20).Draw(t, "places")
		want := rat(x.FloatString(places)).FloatString(places) // twice, to lose the sign of a zero
		if got := string(d.Round(places, number.HalfAway).Append(nil, places)); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestSmallNumbersAllocateNothing(t *testing.T) {
	buf := make([]byte, 0, 64)
	allocations := testing.AllocsPerRun(10, func() {
		a, _ := number.Parse("-19.90")
		b, _ := number.Parse("3")
		product, _ := number.Mul(a, b)
		sum, _ := number.Add(product, b)
		quotient, _ := number.Div(sum, number.FromInt(11))
		buf = quotient.Round(2, number.HalfAway).Append(buf[:0], 2)
	})
	if string(buf) != "-5.15" || allocations != 0 {
		t.Errorf("got %s with %v allocations, want -5.15 with none", buf, allocations)
	}
}
