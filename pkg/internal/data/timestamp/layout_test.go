package timestamp_test

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/timestamp"
)

// read returns the time in text as RFC 3339, or else the message.
func read(text, layoutText, zoneName string) string {
	zone, err := timestamp.Zone(zoneName)
	if err != nil {
		return err.Error()
	}
	parse := timestamp.Parse
	if layoutText != "" {
		layout, err := timestamp.NewLayout(layoutText)
		if err := cmp.Or(err, layout.CheckReadable()); err != nil {
			return err.Error()
		}
		parse = layout.Parse
	}
	t, err := parse(text, zone)
	if err != nil {
		return err.Error()
	}
	return string(timestamp.Append(nil, t))
}

func TestRead(t *testing.T) {
	for _, c := range []struct{ text, layout, zone, want string }{
		{"Sun Dec 04 04:47:44 2005", "", "", "2005-12-04T04:47:44Z"},
		{"Sun Dec  4 04:47:44 CET 2005", "", "Europe/Berlin", "2005-12-04T03:47:44Z"},
		{"Sun Dec 4 04:47:44 2005 +0100", "", "", "2005-12-04T03:47:44Z"},
		{"Dec 4 04:47:44", "", "", "known spelling"},
		{"2024 Mar  5 01:02:03", "", "", "2024-03-05T01:02:03Z"},
		{"14/Mar/2025:09:26:53 +0100", "", "", "2025-03-14T08:26:53Z"},
		{"2025-01-02 10:00:00,123", "", "", "2025-01-02T10:00:00.123Z"},
		{"2024-01-31 10:00:00 +0100 CET", "", "", "2024-01-31T09:00:00Z"},
		{"Jan 31 2024 10:00:00 GMT+0100 (Central European Time)", "", "", "2024-01-31T09:00:00Z"},
		{"2024-01-31-05:00", "", "", "2024-01-31T05:00:00Z"},
		{"2024-01-31-09", "", "", "known spelling"},
		{"20240131093000", "", "", "%Y%m%d%H%M%S"},

		{"2016-12-31T23:59:60Z", "", "", "2017-01-01T00:00:00Z"},
		{"2017-01-01 00:59:60.5", "%F %T.%f", "Europe/Berlin", "2017-01-01T00:00:00.5Z"},
		{"2016-12-31 10:00:60", "%F %T", "", "not a time that exists"},

		{"14/08/91", "%d/%m/%Y", "", "1969 to 2068"},
		{"14 Aug 91", "", "", "1969 to 2068"},
		{"14/08/991", "%d/%m/%Y", "", "does not fit"},
		{"14/08/69", "%d/%m/%y", "", "1969-08-14T00:00:00Z"},
		{"14/08/68", "%d/%m/%y", "", "2068-08-14T00:00:00Z"},
		{"2024 Mar  5", "%Y %b %d", "", "2024-03-05T00:00:00Z"},
		{"2024111", "%Y%m%d", "", "does not fit"},
		{"2023-02-29", "%F", "", "not a time that exists"},
		{"2023 366", "%Y %j", "", "not a time that exists"},
		{"2024-01-31 13:00 AM", "%F %R %p", "", "not a time that exists"},
		{"2024-01-31 01:02:03.4567", "%F %T.%3f", "", "does not fit"},
		{"2024-01-31", "%Y-%M-%d", "", "no month"},
		{"2024-01-31 10:05", "%F %H:%m", "", "twice"},
		{"2024-01-31 12:30", "%F %I:%M", "", "no %p"},
		{"2024-05", "%Y-%V", "", "%G goes with %V"},

		{"2024-07-10 10:00 GMT", "%F %R %Z", "Europe/London", "2024-07-10T10:00:00Z"},
		{"2024-07-10 10:00 BST", "", "Europe/London", "2024-07-10T09:00:00Z"},
		{"2024-11-03 01:30 EST", "%F %R %Z", "America/New_York", "2024-11-03T06:30:00Z"},
		{"2024-11-03 01:30 EDT", "%F %R %Z", "America/New_York", "2024-11-03T05:30:00Z"},
		{"2024-07-10 10:00 CET", "", "Europe/Berlin", "2024-07-10T09:00:00Z"},
		{"2024-07-10 10:00 CST", "", "Asia/Shanghai", "2024-07-10T02:00:00Z"},
		{"2012-07-10 10:00 MSK", "", "Europe/Moscow", "2012-07-10T06:00:00Z"},
		{"2024-07-10 10:00 +03", "%F %R %Z", "", "2024-07-10T07:00:00Z"},
		{"2024-07-10 10:00 IST", "", "Europe/Berlin", "could be several"},
	} {
		if got := read(c.text, c.layout, c.zone); !strings.Contains(got, c.want) {
			t.Errorf("%q as %q in %q: got %s, want %s", c.text, c.layout, c.zone, got, c.want)
		}
	}
}

func TestFractionHasThatManyDigits(t *testing.T) {
	layout, _ := timestamp.NewLayout("%S.%3f %6f %9f %f %%3f")
	got := string(layout.Append(nil, time.Unix(5, 12_345_678), time.UTC))
	if want := "05.012 012345 012345678 012345 %3f"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLayoutsReadWhatTheyWrite(t *testing.T) {
	layouts := []string{
		"%+", "%s", "%c %z", "%Y%m%d%H%M%S%3f%:z", "%A, %-d %B %Y %r %Z", "%C%y %j %k:%M:%S %z", "%v %l:%M:%S%P %z",
		"%G-W%V-%u %T%::z", "%Y %U %w %X %Z", "%Y %W %a%t%R:%S%n%Z", "%D %T %% %Z",
	}
	zones := []string{"UTC", "Europe/Dublin", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe"}
	rapid.Check(t, func(t *rapid.T) {
		want := time.Unix(rapid.Int64Range(1e9, 2e9).Draw(t, "time"), 0)
		zone, _ := timestamp.Zone(rapid.SampledFrom(zones).Draw(t, "zone"))
		for _, text := range layouts {
			layout, _ := timestamp.NewLayout(text)
			written := string(layout.Append(nil, want, zone))
			if got, err := layout.Parse(written, zone); err != nil || !got.Equal(want) {
				t.Fatalf("%q as %q: got %v, %v; want %v", written, text, got, err, want)
			}
		}
	})
}

func FuzzLayout(f *testing.F) {
	f.Add("2024 Mar  5 01:02:03.5 CET", "%Y %b %d %T.%f %Z")
	f.Fuzz(func(t *testing.T, text, layoutText string) {
		layout, err := timestamp.NewLayout(layoutText)
		if err != nil {
			return
		}
		got, err := layout.Parse(text, time.UTC)
		if err == nil && (got.UTC().Year() < 0 || got.UTC().Year() > 9999) {
			t.Fatalf("got %v", got)
		}
	})
}
