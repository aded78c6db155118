package number_test

import (
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

const anyNumber = `-?(0|[1-9][0-9]{0,9})(\.[0-9]{1,11})?([eE]-?[0-9])?`

// inBlock returns text as a part of a block, before bytes that could go on with a number.
func inBlock(t *rapid.T, text string) (*bytescan.Block, string) {
	whole := text + rapid.StringMatching(`[-0-9.eé]{40}`).Draw(t, "what follows")
	return new(bytescan.NewBlock(whole)), whole[:len(text)]
}

func TestShortNumbersAreThoseOfJSON(t *testing.T) {
	texts := rapid.OneOf(rapid.StringMatching(anyNumber), rapid.StringMatching(`[-+0.19e/:é]{0,6}`))
	rapid.Check(t, func(t *rapid.T) {
		block, text := inBlock(t, texts.Draw(t, "text"))
		whole, _, hasPoint := strings.Cut(text, ".")
		isShort := len(text) <= 16 && (!hasPoint || len(whole) < 8)
		point, ok := number.ShortIn(block, text)
		if want := value.IsNumber(text) && !number.HasExponent(text) && isShort; ok != want {
			t.Fatalf("%q gives %v", text, ok)
		}
		if !ok {
			return
		}
		if point != len(whole) {
			t.Fatalf("%q has its point at %d", text, point)
		}
		printed, _ := number.AppendFloat(nil, text, 64)
		if number.IsUsualDouble(text, point) && string(printed) != text {
			t.Fatalf("%s is printed as %s", text, printed)
		}
	})
}

func TestUnscaledTakesWhatFitsAWord(t *testing.T) {
	edges := rapid.SampledFrom([]string{
		"9223372036854775807", "9223372036854775808", "-9223372036854775808", "18446744073709551617",
		"0.123456789012345678", "0.0000000000000000001",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.StringMatching(anyNumber), edges).Draw(t, "number")
		whole, fraction, _ := strings.Cut(text, ".")
		want, isPlain := new(big.Int).SetString(whole+fraction, 10)
		fits := isPlain && want.BitLen() < 64 && len(strings.TrimPrefix(whole, "-")+fraction) <= 19
		units, places, ok := number.Unscaled(text)
		if ok != fits || ok && (units != want.Int64() || places != len(fraction)) {
			t.Fatalf("%s gives %d, %d, %v", text, units, places, ok)
		}
	})
}

func FuzzUnscaledIn(f *testing.F) {
	for _, sign := range []string{"", "-"} {
		for _, text := range []string{
			"0", "7", "0.0", "0.050", "12345678", "123456789", "1234567.8", "12345678.9", "1.2345678", "1.23456789",
			"1e5", "1E5", "1.5e3", "1.23456e5", "1234567e1", "12345678e1", "1e-5",
		} {
			for _, after := range []string{",", ".5", "99", "e1"} {
				f.Add(sign+text, after)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text, after string) {
		if !value.IsNumber(text) {
			return
		}
		whole := text + after + strings.Repeat("9", 40)
		units, places, ok := number.UnscaledIn(new(bytescan.NewBlock(whole)), whole[:len(text)])
		wantUnits, wantPlaces, wantOK := number.Unscaled(text)
		if ok != wantOK || units != wantUnits || places != wantPlaces {
			t.Fatalf("%s before %q gives %d, %d, %v", text, after, units, places, ok)
		}
	})
}
