package yaml

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// disguise gets past the library what YAML 1.2 allows and YAML 1.1 does not, by
// replacing single characters with some that the text neither has nor spells.
type disguise struct {
	originals *strings.Replacer
	backslash string // what stands for those of an escaped surrogate pair, if there is one
}

// hide returns the text for the library, and its disguise unless it needs none.
func hide(text string) (string, *disguise) {
	var pairs []string
	for _, oldBreak := range [...]string{"\u0085", "\u2028", "\u2029"} { // these no longer end a line
		if strings.Contains(text, oldBreak) {
			standIn := unusedCharacter(text)
			text = strings.ReplaceAll(text, oldBreak, standIn)
			pairs = append(pairs, standIn, oldBreak)
		}
	}
	backslash := ""
	if strings.Contains(text, `\ud`) || strings.Contains(text, `\uD`) {
		backslash = unusedCharacter(text)
		text = hideSurrogates(text, backslash)
		pairs = append(pairs, backslash, `\`)
	}
	if pairs == nil {
		return text, nil
	}
	return text, &disguise{originals: strings.NewReplacer(pairs...), backslash: backslash}
}

const pairLength = len(`\uD83D\uDE00`)

func hideSurrogates(text, backslash string) string {
	var hidden strings.Builder
	for text != "" {
		length := 1
		switch _, isPair := surrogatePair(text); {
		case isPair:
			hidden.WriteString(strings.ReplaceAll(text[:pairLength], `\`, backslash))
			text = text[pairLength:]
			continue
		case strings.HasPrefix(text, `\\`):
			length = 2
		}
		hidden.WriteString(text[:length])
		text = text[length:]
	}
	return hidden.String()
}

// surrogatePair returns the character that text begins with, if that is escaped in two halves as JSON does it.
func surrogatePair(text string) (rune, bool) {
	const half = pairLength / 2
	if len(text) < pairLength || text[:2] != `\u` || text[half:half+2] != `\u` {
		return 0, false
	}
	high, _ := strconv.ParseUint(text[2:half], 16, 16)
	low, _ := strconv.ParseUint(text[half+2:pairLength], 16, 16)
	r := utf16.DecodeRune(rune(high), rune(low))
	return r, r != utf8.RuneError
}

// unusedCharacter returns one from the planes for private use.
func unusedCharacter(text string) string {
	const first, escapeLength = 0xF0000, len(`\U000F0000`)
	used := map[rune]bool{}
	for i, r := range text {
		if strings.HasPrefix(text[i:], `\U`) {
			_, _ = fmt.Sscanf(text[i:min(i+escapeLength, len(text))], `\U%x`, &r) // or else it is no escape
		}
		if r >= first {
			used[r] = true
		}
	}
	r := rune(first)
	for used[r] {
		r++
	}
	return string(r)
}

// restore takes the disguise off the scalars of a tree.
func (d *disguise) restore(n *yaml.Node) {
	if d.backslash != "" && n.Style&yaml.DoubleQuotedStyle != 0 {
		n.Value = d.joinSurrogates(n.Value)
	}
	n.Value = d.originals.Replace(n.Value)
	for _, child := range n.Content {
		d.restore(child)
	}
}

// joinSurrogates decodes the pairs that have been hidden in text.
func (d *disguise) joinSurrogates(text string) string {
	parts := strings.Split(text, d.backslash) // each pair begins two of them
	for i := 1; i+1 < len(parts); i += 2 {
		r, _ := surrogatePair(`\` + parts[i] + `\` + parts[i+1])
		parts[i] = string(r)
		parts[i+1] = parts[i+1][len("uDE00"):]
	}
	return strings.Join(parts, "")
}
