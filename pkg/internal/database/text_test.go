package database

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func FuzzInstantValue(f *testing.F) {
	for _, seed := range []string{
		"2024-01-31 10:00:00", "2024-01-31T10:00:00.500+00", "0000-00-00 00:00:00",
		"2024-01-31 10:00:00.", `2024-01-31 10:00:00."`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := instantValue(new(value.Arena), new(Column), text)
		if got.Has(value.JSONSafe) && strconv.Quote(got.Raw()) != `"`+got.Raw()+`"` {
			t.Fatalf("%q gives %q, which cannot stand between quotes", text, got.Raw())
		}
		const layout = "2006-01-02 15:04:05.999999999"
		want, err := time.Parse(layout, text)
		isPrinted := err == nil && want.Format(layout) == text
		if isPrinted && got.Raw() != want.Format(time.RFC3339Nano) {
			t.Fatalf("%q gives %q, want %v", text, got.Raw(), want)
		}
	})
}

func FuzzParseURL(f *testing.F) {
	for _, seed := range []string{"", "a@b", "1/", "1?x=", "%", "#", "[", "1,h:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, start string) {
		for _, scheme := range []string{"mysql", "postgres"} {
			address, err := ParseURL(scheme + "://me:" + start + "secret@db.invalid/shop")
			if strings.Contains(address.Name, "secret") || err != nil && strings.Contains(err.Error(), "secret") {
				t.Fatalf("the password shows in %q, %v", address.Name, err)
			}
		}
	})
}

func TestEveryPrintedFloatFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := rapid.Float64().Draw(t, "f")
		places := rapid.SampledFrom([]int{-1, 16, 25}).Draw(t, "places")
		if digits := strconv.FormatFloat(f, 'e', places, 64); checkFloat(digits, 64) != nil {
			t.Fatalf("%s is refused", digits)
		}
	})
}
