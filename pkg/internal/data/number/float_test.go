package number_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/number"
)

func TestFloatsArePrintedAsJavaDoes(t *testing.T) {
	for text, want := range map[string]string{
		"0":          "0.0",
		"-0.0":       "-0.0",
		"100":        "100.0",
		"9999999":    "9999999.0",
		"10000000":   "1.0E7",
		"12345678.9": "1.23456789E7",
		"0.001":      "0.001",
		"0.00099":    "9.9E-4",
		"1e-400":     "",
	} {
		if got, _ := number.AppendFloat(nil, text, 64); string(got) != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?(0|[1-9][0-9]{0,8})(\.0{0,4}[0-9]{1,17})?`).Draw(t, "number")
		size := rapid.SampledFrom([]int{32, 64}).Draw(t, "size")
		// An exponent keeps the number from the short cut that copies its digits.
		short, _ := number.AppendFloat(nil, text, size)
		if long, _ := number.AppendFloat(nil, text+"e0", size); string(short) != string(long) {
			t.Fatalf("%s by the short cut, %s by way of a float", short, long)
		}
	})
}
