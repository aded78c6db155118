package typed

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// failer is what *testing.T and *rapid.T have in common.
type failer interface {
	Fatalf(format string, args ...any)
}

func exactly(digits string) *big.Rat {
	r, _ := new(big.Rat).SetString(digits)
	return r
}

func tenTo(n int) *big.Rat { return exactly("1e" + strconv.Itoa(n)) }

func checkInteger(t failer, digits string) {
	want := exactly(digits)
	n, ok := Integer(digits)
	if ok != (want.IsInt() && want.Num().IsInt64()) || ok && n != want.Num().Int64() {
		t.Fatalf("Integer(%s) = %d, %t", digits, n, ok)
	}
}

func checkDecimal(t failer, digits string, precision, scale int) {
	want := new(big.Rat).Mul(exactly(digits), tenTo(scale))
	fits := want.IsInt() && new(big.Rat).Abs(want).Cmp(tenTo(precision)) < 0
	size := DecimalSize(precision)
	data, ok := AppendDecimal(nil, digits, precision, scale, size)
	if ok != fits {
		t.Fatalf("%s fits decimal(%d,%d): %t", digits, precision, scale, ok)
	}
	if !fits {
		return
	}
	got := new(big.Int).SetBytes(data)
	if int8(data[0]) < 0 {
		got.Sub(got, new(big.Int).Lsh(big.NewInt(1), uint(8*size)))
	}
	if len(data) != size || got.Cmp(want.Num()) != 0 {
		t.Fatalf("%s as decimal(%d,%d) is %x", digits, precision, scale, data)
	}
	if n, ok := Unscaled(digits, scale); precision <= DigitsInWord && (!ok || n != got.Int64()) {
		t.Fatalf("Unscaled(%s, %d) = %d, %t", digits, scale, n, ok)
	}
}

func checkFloat(t failer, digits string, bits int) {
	want, err := strconv.ParseFloat(digits, bits)
	if got := NearestFloat(digits, bits); math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("NearestFloat(%s, %d) = %v, want %v", digits, bits, got, want)
	}
	fits := err == nil && exactly(strconv.FormatFloat(want, 'e', -1, bits)).Cmp(exactly(digits)) == 0
	if FitsFloat(digits, bits) != fits {
		t.Fatalf("FitsFloat(%s, %d) = %t", digits, bits, !fits)
	}
}

func checkScaled(t failer, digits string, scale int) {
	n, ok := scaledIn(new(bytescan.Block), digits)
	if !ok {
		return
	}
	want, _ := strconv.ParseFloat(digits, 64)
	if spelt := n.Append(nil); string(spelt) != digits || math.Float64bits(n.Double()) != math.Float64bits(want) {
		t.Fatalf("%s is spelt %s, and is the double %v", digits, spelt, n.Double())
	}
	unscaled, ok := n.Unscaled(scale)
	if wantUnscaled, fits := Unscaled(digits, scale); ok && (!fits || unscaled != wantUnscaled) {
		t.Fatalf("%s with %d places is %d", digits, scale, unscaled)
	}
}

func checkNumber(t failer, digits string, precision, scale int) {
	checkScaled(t, digits, scale)
	checkInteger(t, digits)
	checkDecimal(t, digits, precision, scale)
	checkFloat(t, digits, 32)
	checkFloat(t, digits, 64)
}

func TestNumbersAgreeWithBigOnes(t *testing.T) {
	numbers := rapid.StringMatching(`-?(0|[1-9][0-9]{0,21})(\.[0-9]{1,20})?([eE][+-]?[0-9]{1,3})?`)
	rapid.Check(t, func(t *rapid.T) {
		precision := rapid.IntRange(1, 76).Draw(t, "precision")
		checkNumber(t, numbers.Draw(t, "number"), precision, rapid.IntRange(0, precision).Draw(t, "scale"))
	})
}

func TestASurveyCoversJustWhatWouldNotChangeIt(t *testing.T) {
	numbers := rapid.OneOf(
		rapid.StringMatching(`-?(0|[19][09]{0,2})(\.[019]{1,3})?(e-?[12])?`),
		rapid.StringMatching(`-?(214748364[789]|9{15,20})`),
	)
	rapid.Check(t, func(t *rapid.T) {
		var s numberSurvey
		for _, digits := range rapid.SliceOfN(numbers, 1, 12).Draw(t, "numbers") {
			before := s
			s.add(digits, value.AnyType)
			if n, ok := scaledIn(new(bytescan.Block), digits); ok && before.covers(n) != (s == before) {
				t.Fatalf("%s makes %+v of %+v", digits, s, before)
			}
		}
	})
}

func FuzzNumbers(f *testing.F) {
	for _, seed := range []string{
		"-0", "-0.0", "0.00", "-0.050", "999999999999999", "0.0000000000001",
		"19.90", "-9223372036854775808", "9223372036854775808", "9007199254740993", "1e400", "4.9e-324",
		"16777217", "999999999999999999", "-1200e-2",
	} {
		f.Add(seed, uint8(18), uint8(2))
	}
	f.Fuzz(func(t *testing.T, digits string, precision, scale uint8) {
		_, exponent, _ := strings.Cut(strings.ToLower(digits), "e")
		if value.IsNumber(digits) && len(exponent) <= len("-999") && precision > 0 {
			checkNumber(t, digits, int(precision), int(scale))
		}
	})
}

func TestClocks(t *testing.T) {
	micros, nanos := time.Microsecond, time.Nanosecond
	for _, c := range []struct {
		clock Clock
		text  string
		want  string // the count, if there is one
	}{
		{Clock{format.Date, micros}, "1969-12-31", "-1"},
		{Clock{format.Date, micros}, "2023-02-29", ""},
		{Clock{format.TimeOfDay, micros}, "00:00:01.5", "1500000"},
		{Clock{format.TimeOfDay, micros}, "1:00:00.5", ""},
		{Clock{format.TimeOfDay, micros}, "01:00:00,5", ""},
		{Clock{format.TimeOfDay, micros}, "24:00:00", ""},
		{Clock{format.LocalTime, micros}, "1970-01-01T00:00:01", "1000000"},
		{Clock{format.LocalTime, micros}, "1970-01-01T00:00:01Z", ""},
		{Clock{format.Instant, micros}, "1969-12-31T23:59:59.75Z", "-250000"},
		{Clock{format.Instant, micros}, "0001-01-01T00:00:00Z", "-62135596800000000"},
		{Clock{format.Instant, micros}, "1970-01-01T00:00:00.0000001Z", ""},
		{Clock{format.Instant, micros}, "1970-01-01T01:00:00+01:00", ""},
		{Clock{format.Instant, nanos}, "1970-01-01T00:00:00.0000000001Z", ""},
		{Clock{format.Instant, nanos}, "2262-04-11T23:47:16.854775807Z", "9223372036854775807"},
		{Clock{format.Instant, nanos}, "2262-04-11T23:47:16.854775808Z", ""},
		{Clock{format.Instant, nanos}, "1677-09-21T00:12:43.145224192Z", "-9223372036854775808"},
		{Clock{format.Instant, nanos}, "1677-09-21T00:12:43.145224191Z", ""},
	} {
		got := ""
		if count, ok := c.clock.Read(c.text); ok {
			got = strconv.FormatInt(count, 10)
		}
		if got != c.want {
			t.Errorf("%s in units of %v is %q, want %q", c.text, c.clock.Unit, got, c.want)
		}
	}
}
