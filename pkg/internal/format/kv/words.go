package kv

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// runOn returns the end of a value without quotes whose first word ends at end. The words after it belong to it, up to
// the next key or the end of the line or, with acrossLines, of the event.
func (s spelling) runOn(line string, end int, acrossLines bool) int {
	for {
		next := end
		for next < len(line) && (line[next] == s.delimiter || isBlank(line[next])) {
			next++
		}
		if acrossLines {
			next = s.nextKey(line, next)
		}
		if next == len(line) || isBreak(line[next]) {
			return end
		}
		after, start := s.word(line, next)
		if start != noPair {
			return end
		}
		end = after + len(s.untilEnd(line[after:]))
	}
}

// noPair stands for the start of the value of a word that is no key.
const noPair = -1

// word reads what may be a key at i. It returns where that ends, and what follows its sign, or else noPair.
func (s spelling) word(line string, i int) (end, start int) {
	end = nameEnd(line, i)
	if end > i && s.isPlainSign(line, end) {
		return end, end + 1
	}
	closing := -1
	if line[i] == '"' {
		closing = closingQuote(line, i)
	}
	if closing >= 0 {
		end = closing + 1
	} else {
		end = s.bareKeyEnd(line, end)
	}
	sign := skipBlanks(line, end)
	if bytescan.At(line, sign) != s.assign || closing < 0 && !looksLikeKey(line[i:sign], line[sign:]) {
		return end, noPair
	}
	return end, sign + 1
}

// isPlainSign reports whether the name before i is a key for sure. = is, even where the sign is a colon: the line is
// then refused.
func (s spelling) isPlainSign(line string, i int) bool {
	sign := bytescan.At(line, i)
	if sign != ':' || s.assign != ':' {
		return sign == '='
	}
	return !isDigit(line[i-1]) && bytescan.At(line, i+1) != '/'
}

// looksLikeKey reports whether word is a key, and not the start of a time, a link or a comparison. rest begins with
// the sign that follows it.
func looksLikeKey(word, rest string) bool {
	name := strings.TrimRight(word, " \t")
	isLink := strings.Contains(name, "://") || strings.Contains(strings.TrimSuffix(name, "?"), "?")
	switch {
	case isLink || strings.Trim(name, "<>!=+*%~^&|") == "":
		return false
	case rest[0] == ':':
		isTime := isDigit(name[0]) && isDigit(bytescan.At(rest, 1))
		return !isTime && !strings.HasPrefix(rest, "://")
	}
	isOperator := strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, "=>")
	return name == word || !isOperator
}

// hidesPair reports whether a value, as it is written, would hold a pair under another delimiter.
func (s spelling) hidesPair(text string) bool {
	if isQuote(bytescan.At(text, 0)) || strings.IndexByte(text, s.assign) < 0 {
		return false
	}
	nested := false // as after the first sign of ?a=1&b=2
	for i := 1; i < len(text); i++ {
		before := text[i-1]
		nested = nested || before == s.assign
		isParted := isBlank(before) || !nested && strings.IndexByte(",;|&", before) >= 0
		end := i
		if isParted {
			end = nameEnd(text, i)
		}
		if end > i && bytescan.At(text, end) == s.assign && looksLikeKey(text[i:end], text[end:]) {
			return true
		}
	}
	return false
}
