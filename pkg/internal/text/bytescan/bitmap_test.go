package bytescan

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// drawText draws runs of equal bytes, some longer than a word of a bitmap.
func drawText(t *rapid.T) string {
	var text strings.Builder
	for _, c := range rapid.SliceOfN(rapid.Byte(), 0, 200).Draw(t, "bytes") {
		count := rapid.SampledFrom([]int{1, 1, 1, 1, 1, 1, 7, 130}).Draw(t, "count")
		text.Write(slices.Repeat([]byte{c}, count))
	}
	return text.String()
}

// everyByteEverywhere returns a text that has each byte at each place of a chunk.
func everyByteEverywhere() string {
	text := make([]byte, 256*chunk)
	for i := range text {
		text[i] = byte(i/chunk + i%chunk)
	}
	return string(text)
}

func checkMarks(t rapid.TB, marks Bitmap, text string, isMarked func(byte) bool) {
	t.Helper()
	next := len(text)
	for i := len(text); i >= 0; i-- {
		if i < len(text) && isMarked(text[i]) {
			next = i
		}
		if got := marks.Next(i); got != next {
			t.Fatalf("Next(%d) = %d, want %d", i, got, next)
		}
	}
}

func checkSame(t rapid.TB, portable, native Bitmap) {
	t.Helper()
	if !slices.Equal(portable, native[:len(portable)]) {
		t.Fatalf("the portable routine gives %x, the native one %x", portable, native)
	}
}

func wholeChunks(text string) string { return text[:len(text)/chunk*chunk] }

func TestMarkFindsExactlyTheSet(t *testing.T) {
	var marks Bitmap // used again, so that stale bits would show
	rapid.Check(t, func(t *rapid.T) {
		members := string(rapid.SliceOfN(rapid.Byte(), 1, 6).Draw(t, "members"))
		below := rapid.ByteRange(0, 128).Draw(t, "below")
		set := NewSet(members, below)
		for _, text := range []string{everyByteEverywhere(), drawText(t)} {
			marks = marks.Mark(text, &set)
			checkMarks(t, marks, text, func(c byte) bool { return c < below || strings.IndexByte(members, c) >= 0 })

			portable := make(Bitmap, len(wholeChunks(text))/8)
			markWords(portable, wholeChunks(text), &set)
			checkSame(t, portable, marks)
		}
	})
}

func checkIndex(t rapid.TB, x *Index, text string) {
	t.Helper()
	x.Mark(text)
	checkMarks(t, x.Stops, text, func(c byte) bool { return c < ' ' || c == '"' || c == '\\' })
	checkMarks(t, x.NonDigits, text, func(c byte) bool { return c < '0' || c > '9' })
	checkMarks(t, x.NonSpaces, text, func(c byte) bool { return strings.IndexByte(" \t\r\n", c) < 0 })

	size := len(wholeChunks(text)) / 8
	portable := Index{make(Bitmap, size), make(Bitmap, size), make(Bitmap, size)}
	indexWords(portable.Stops, portable.NonDigits, portable.NonSpaces, wholeChunks(text))
	checkSame(t, portable.Stops, x.Stops)
	checkSame(t, portable.NonDigits, x.NonDigits)
	checkSame(t, portable.NonSpaces, x.NonSpaces)
}

func TestIndexFindsWhereRunsEnd(t *testing.T) {
	var x Index
	checkIndex(t, &x, everyByteEverywhere())
	rapid.Check(t, func(t *rapid.T) { checkIndex(t, &x, drawText(t)) })
}
