package kv

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/format"
)

func detect(head format.Head) format.Evidence {
	line := head.Line
	switch sign := assignAt(line, 0, 0); {
	case sign == 0:
		return format.Likely.If(beginsWithWords(line))
	case head.Options.Has("assign"):
		return format.Likely
	case !beginsWithName(line) || format.IsLogLine(line):
		return format.NoEvidence
	case sign == '=', head.Options.Has("bare-keys"): // which says what becomes of a part that is no pair
		return format.Likely
	}
	return format.Likely.If(isAllPairs(line))
}

// beginsWithWords reports whether line is nothing but pairs, of which the first has a key of several words.
func beginsWithWords(line string) bool {
	s := spelling{assign: '='}
	if !s.hasKeyOfWords(line) || format.IsLogLine(line) {
		return false
	}
	return !isBlank(s.rareDelimiter(line))
}

// beginsWithName reports whether the key that text begins with is no number, time or address.
func beginsWithName(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, `"_@#$.`))
	return unicode.IsLetter(first)
}

// isAllPairs reports whether some delimiter leaves nothing of line but pairs. A colon is too common to need less.
func isAllPairs(line string) bool {
	hasDelimiter := false
	for _, delimiter := range []byte(",;|\t") {
		parts, pairs := countPairs(line, delimiter)
		if parts > 0 && pairs {
			return true
		}
		hasDelimiter = hasDelimiter || parts > 0
	}
	parts, pairs := countPairs(line, ' ')
	return pairs && (parts > 0 || !hasDelimiter)
}

// countPairs returns how often the delimiter stands after a value, and whether each part that it makes is a pair.
func countPairs(line string, delimiter byte) (delimiters int, allPairs bool) {
	allPairs = true
	for i := 0; i < len(line); i = skipBlanks(line, i) {
		if assignAt(line, i, ':') != 0 && beginsWithName(line[i:]) {
			i = skipBlanks(line, skipBlanks(line, keyEnd(line, i))+1)
			allPairs = allPairs && !strings.HasPrefix(line[i:], "//")
		} else {
			allPairs = false
		}
		if i < len(line) && isQuote(line[i]) {
			i = max(i, closingQuote(line, i))
		}
		length := strings.IndexByte(line[i:], delimiter)
		if length < 0 {
			break
		}
		delimiters++
		i += length + 1
	}
	return delimiters, allPairs
}
