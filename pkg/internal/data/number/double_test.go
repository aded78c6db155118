package number_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// checkDouble compares with strconv, and reports whether the number was found to be the shortest.
func checkDouble(t *testing.T, text string) bool {
	units, places, ok := number.Unscaled(text)
	if !ok {
		return false
	}
	want, _ := strconv.ParseFloat(text, 64)
	if got, ok := number.Double(units, places); ok && math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("%s gives %v, want %v", text, got, want)
	}
	isShortest := number.IsShortestDouble(units, places)
	if shortest := strconv.FormatFloat(want, 'f', -1, 64); isShortest && shortest != text {
		t.Fatalf("%s is taken for the shortest, but that is %s", text, shortest)
	}
	return isShortest
}

func TestDoublesAgreeWithStrconv(t *testing.T) {
	const count = 50_000
	random := rand.New(rand.NewPCG(1, 2))
	found := 0
	for range count {
		f := math.Ldexp(1+random.Float64(), random.IntN(44)-3)
		if checkDouble(t, strconv.FormatFloat(-f, 'f', -1, 64)) {
			found++
		}
		// Around a power of two the gaps between doubles change.
		nearPower := math.Float64frombits(math.Float64bits(math.Ldexp(1, random.IntN(74)-10)) + random.Uint64N(5) - 2)
		for _, f := range []float64{f, nearPower} {
			text := []byte(strconv.FormatFloat(f, 'f', random.IntN(19), 64))
			checkDouble(t, string(text))
			text[len(text)-1] = byte('0' + random.IntN(10))
			checkDouble(t, string(text))
		}
	}
	if found < count*99/100 {
		t.Errorf("only %d of %d printed doubles are known for such", found, count)
	}
}

func FuzzDouble(f *testing.F) {
	for _, seed := range []string{
		"0", "-0.0", "0.30000000000000004", "0.30000000000000005", "0.10000000000000001", "0.9999999999999999",
		"0.99999999999999999", "9007199254740993", "4503599627370496.5", "4503599627370497.5", "9223372036854775807",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if value.IsNumber(text) {
			checkDouble(t, text)
		}
	})
}
