package timestamp_test

import (
	"testing"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/timestamp"
)

func FuzzAgainstTime(f *testing.F) {
	f.Add("2024-02-29T23:59:59.125+05:30")
	f.Add("Wed, 31 Jan 2024 09:30:00 -0800")
	f.Add("31.1.2024 1:05 pm")
	f.Add("20240131T0930Z")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := timestamp.Parse(text, time.UTC)
		if err == nil {
			written := string(timestamp.Append(nil, got))
			if again, err := timestamp.Parse(written, time.UTC); err != nil || !again.Equal(got) {
				t.Fatalf("%v reads back as %v, %v", got, again, err)
			}
		}
		for _, layout := range []string{time.RFC3339Nano, time.RFC1123Z} {
			if want, ok := parseStrictly(layout, text); ok && (err != nil || !got.Equal(want)) {
				t.Fatalf("got %v, %v; want %v", got, err, want)
			}
		}
	})
}

// parseStrictly is time.Parse without the spellings that it would not write,
// offsets of a whole day, and the years that an offset can take out of range.
func parseStrictly(layout, text string) (time.Time, bool) {
	t, err := time.Parse(layout, text)
	if err != nil || t.Format(layout) != text {
		return t, false
	}
	_, offset := t.Zone()
	return t, max(offset, -offset) < 24*3600 && t.Year() > 0 && t.Year() < 9999
}
