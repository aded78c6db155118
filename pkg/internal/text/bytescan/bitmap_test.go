package bytescan

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMarkFindsExactlyTheSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOfN(rapid.Byte(), 0, 400).Draw(t, "text"))
		members := string(rapid.SliceOfN(rapid.Byte(), 1, 6).Draw(t, "members"))
		below := rapid.ByteRange(0, 128).Draw(t, "below")
		set := NewSet(members, below)
		marks := Bitmap(nil).Mark(text, &set)

		next := len(text)
		for i := len(text); i >= 0; i-- {
			if i < len(text) && (text[i] < below || strings.IndexByte(members, text[i]) >= 0) {
				next = i
			}
			if got := marks.Next(i); got != next {
				t.Fatalf("Next(%d) = %d, want %d", i, got, next)
			}
		}
		portable := make(Bitmap, len(text)/64)
		markWords(portable, text, &set)
		if !slices.Equal(portable, marks[:len(portable)]) {
			t.Fatalf("the portable routine gives %x, the native one %x", portable, marks)
		}
	})
}
