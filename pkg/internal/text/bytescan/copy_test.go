package bytescan

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestQuickAppendsGiveWhatAppendDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := drawText(t)
		start := rapid.IntRange(0, len(text)).Draw(t, "start")
		part := text[start:rapid.IntRange(start, len(text)).Draw(t, "end")]
		block, literal := NewBlock(text), NewLiteral(part)
		room := rapid.IntRange(1, 2*short).Draw(t, "room")
		for name, appendPart := range map[string]func([]byte) []byte{
			"a part":     func(dst []byte) []byte { return block.Append(dst, part) },
			"other text": func(dst []byte) []byte { return block.Append(dst, strings.Clone(part)) },
			"a literal":  literal.AppendTo,
		} {
			memory := []byte(strings.Repeat("-", 4*short))
			if got := string(appendPart(memory[:1:room])); got != "-"+part {
				t.Fatalf("%s %q is appended as %q", name, part, got)
			}
			if beyond := string(memory[room:]); strings.Trim(beyond, "-") != "" {
				t.Fatalf("appending %s writes %q beyond the capacity", name, beyond)
			}
		}
	})
}
