package javatime_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/javatime"
)

func compiled(t rapid.TB, text string) javatime.Pattern {
	t.Helper()
	pattern, err := javatime.Compile(text)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return pattern
}

func TestAppend(t *testing.T) {
	at := time.Date(2024, 12, 29, 0, 5, 9, 7_000_000, time.UTC)
	for pattern, want := range map[string]string{
		"G y yy yyy yyyyy YYYY":  "AD 2024 24 2024 02024 2025",
		"M MM MMM MMMM":          "12 12 Dec December",
		"w W D d F E EEEE u":     "1 5 364 29 5 Sun Sunday 7",
		"a H k K h mm s S SSSS":  "AM 0 24 0 12 05 9 7 0007",
		"z zzzz Z ZZ X":          "UTC Coordinated Universal Time +0000 +00:00 Z",
		"'o''clock' '' 'T'年 [d]": "o'clock ' T年 [29]",
	} {
		if got := string(compiled(t, pattern).Append(nil, at)); got != want {
			t.Errorf("%s gives %q, want %q", pattern, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{"yyyyMMddHHmm", "202401310930", "2024-01-31T09:30:00Z"},
		{"dd/MM/yy", "1/2/68", "2068-02-01T00:00:00Z"},
		{"dd/MM/yy", "01/02/1969", "1969-02-01T00:00:00Z"},
		{"EEE, d MMM yyyy", "monday, 5 FEBRUARY 2024", "2024-02-05T00:00:00Z"},
		{"yyyy-DDD", "2024-366", "2024-12-31T00:00:00Z"},
		{"h:mm a", "12:30 AM", "1970-01-01T00:30:00Z"},
		{"h:mm a", "12:30 pm", "1970-01-01T12:30:00Z"},
		{"hh:mm", "13:30", "1970-01-01T13:30:00Z"},
		{"ss.SSS", "01.5", "1970-01-01T00:00:01.005Z"},
		{"HH:mmXXX", "09:30+05:30", "1970-01-01T04:00:00Z"},
		{"HH:mm z yyyy", "09:30 PST 2024", "2024-01-01T17:30:00Z"},
		{"HH:mm z", "09:30 GMT+01:00", "1970-01-01T08:30:00Z"},
		{"HH:mmX", "09:30Z", "1970-01-01T09:30:00Z"},
		{"yyyy-MM-dd", "2024-01-31 09:30", "2024-01-31T00:00:00Z"},
		{"yyyy-MM-dd HH", "2024-01-31", "does not fit"},
		{"yyyyMMdd", "20241", "does not fit"},
		{"HH z", "09 XYZ", "does not fit"},
		{"yyyy-MM-dd", "2023-02-29", "no time that exists"},
		{"yyyy-DDD", "2023-366", "no time that exists"},
		{"h a", "13 PM", "no time that exists"},
		{"ss.SSS", "01.123456", "no time that exists"},
	} {
		parsed, err := compiled(t, c.pattern).Parse(c.text, time.UTC)
		got := parsed.UTC().Format(time.RFC3339Nano)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q by %s gives %s, want %s", c.text, c.pattern, got, c.want)
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	patterns := []string{"yyyyMMddHHmmssSSSZ", "EEEE d MMMM y h:m:s.S a XXX", "yyyy DDD kk mm ss SSS ZZ"}
	rapid.Check(t, func(t *rapid.T) {
		pattern := compiled(t, rapid.SampledFrom(patterns).Draw(t, "pattern"))
		zone := time.FixedZone("", 900*rapid.IntRange(-48, 56).Draw(t, "quarters"))
		at := time.UnixMilli(rapid.Int64Range(-1e13, 1e14).Draw(t, "ms")).In(zone)
		text := string(pattern.Append(nil, at))
		got, err := pattern.Parse(text, time.UTC)
		if err != nil || !got.Equal(at) {
			t.Fatalf("%s reads back as %s, %v", text, got, err)
		}
	})
}

func FuzzPattern(f *testing.F) {
	f.Add("EEE, d MMM yy 'at' h:mm:ss.SSS a z", "Mon, 5 Feb 24 at 1:02:03.4 PM GMT+1")
	f.Add("uuuuDDDkkSSSSSSSSSSXXX", "2024366240000000001Z")
	f.Fuzz(func(t *testing.T, text, input string) {
		pattern, err := javatime.CompileModern(text)
		if err != nil {
			return
		}
		at, err := pattern.Parse(input, time.UTC)
		if err == nil && (at.Year() < 0 || at.Year() > 10_000) {
			t.Errorf("%q by %q gives %s", input, text, at)
		}
		pattern.Append(nil, at)
	})
}
