package timestamp_test

import (
	"testing"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/timestamp"
)

func FuzzAgainstTime(f *testing.F) {
	for _, seed := range []string{"2024-02-29T23:59:59.125+05:30", "Wed, 31 Jan 2024 09:30:00 -0800", "31.1.2024 1:05 pm", "20240131T0930Z"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := timestamp.Parse(text, time.UTC)
		if err == nil {
			if again, err := timestamp.Parse(string(timestamp.Append(nil, got)), time.UTC); err != nil || !again.Equal(got) {
				t.Fatalf("%v reads back as %v, %v", got, again, err)
			}
		}
		for _, layout := range []string{time.RFC3339Nano, time.RFC1123Z} {
			want, standardErr := time.Parse(layout, text)
			_, offset := want.Zone()
			// Package time also takes an offset of a whole day, and spellings that it would not write.
			if standardErr != nil || want.Format(layout) != text || max(offset, -offset) >= 24*3600 || want.Year() == 0 || want.Year() == 9999 {
				continue
			}
			if err != nil || !got.Equal(want) {
				t.Fatalf("got %v, %v; want %v", got, err, want)
			}
		}
	})
}
