package number_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

func TestNotation(t *testing.T) {
	for _, c := range []struct{ decimal, thousands, text, want string }{
		{"", "", "+007.50", "7.50"},
		{"", "", "-.5", "-0.5"},
		{"", "", "5.", "5"},
		{"", "", "−1e3", "-1e3"},
		{"", "", "-0xFF", "-255"},
		{"", "", "1,5", ""},
		{"", "", "1 000", ""},
		{"", "", ".", ""},
		{"", "", "--1", ""},
		{"", "", "0x", ""},
		{"", "", "1_0", ""},
		{"", "", "Infinity", ""},
		{",", "", "1,5", "1.5"},
		{",", "", "1.5", ""},
		{",", ".", "1.234.567,80", "1234567.80"},
		{"", ".", "1.234", "1234"},
		{",", ".", "1.5", ""},
		{",", ".", "0.500", ""},
		{"", ",", "12,34,567.5", "1234567.5"},
		{"", ",", "1,23", ""},
		{"", ",", "1234,567", ""},
		{",", " ", "1\u00a0234,5", "1234.5"},
		{"", "'", "1'234.5", "1234.5"},
	} {
		notation, err := number.NewNotation(c.decimal, c.thousands)
		if err != nil {
			t.Fatal(err)
		}
		got, ok := notation.Read(new(value.Arena), c.text)
		if ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%q with decimal %q and thousands %q is %q, %v; want %q",
				c.text, c.decimal, c.thousands, got, ok, c.want)
		}
	}
}

func FuzzNotation(f *testing.F) {
	f.Add("-0012.50e3")
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := number.Notation{}.Read(new(value.Arena), text)
		want, err := strconv.ParseFloat(text, 64)
		decimalOnly := strings.Trim(text, "+-.0123456789eE") == "" && !strings.ContainsAny(text, "xX_")
		if err != nil || !decimalOnly {
			return // each takes spellings that the other does not
		}
		if read, _ := strconv.ParseFloat(got, 64); !ok || read != want {
			t.Fatalf("read as %q, %v; want %v", got, ok, want)
		}
	})
}
