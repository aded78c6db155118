package number_test

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/number"
)

func TestSpeltIntAgreesWithStrconv(t *testing.T) {
	check := func(n int64) {
		if got, want := string(new(number.Spelling).Int(n)), strconv.FormatInt(n, 10); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	for n := range int64(10_000) {
		check(n)
		check(n * 10_001)
		check(n * 1_000_100_010_001)
	}
	for n := int64(1); n <= math.MaxInt64/10; n *= 10 {
		check(10*n - 1)
		check(10 * n)
		check(-n)
	}
}

func TestSpeltFloatAgreesWithStrconv(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		units := float64(rapid.Int64Range(-1e16, 1e16).Draw(t, "units"))
		for places := range 18 {
			short := units / math.Pow10(places)
			for _, f := range []float64{short, -short, math.Nextafter(short, 0), math.Nextafter(short, 1e9)} {
				notation := byte('f')
				if f != 0 && math.Abs(f) < 1e-6 {
					notation = 'e'
				}
				want := strconv.FormatFloat(f, notation, -1, 64)
				if got := string(new(number.Spelling).Float(f, 64)); got != want {
					t.Fatalf("got %s, want %s", got, want)
				}
			}
		}
	})
}
