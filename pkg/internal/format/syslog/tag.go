package syslog

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format/linewise"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// parseTag reads "app:", "app[pid]:" or "app[pid] ", and returns the message.
func (e *entry) parseTag(text string) (message string) {
	end, hasBlank := nameEnd(text)
	name := text[:end]
	id, rest := cutProcess(text[end:])
	rest, hasColon := strings.CutPrefix(rest, ":")
	isNumbered := id != "" && linewise.CountDigits(id) == len(id)
	switch {
	case name == "":
		return text
	case hasBlank:
		if !isNumbered || !hasColon || !e.takeWords(name) {
			return text
		}
	case hasColon && (id != "" || isWordEnd(rest)), isNumbered && isWordEnd(rest):
		e.app = name
	default:
		return text
	}
	e.pid = id
	return strings.TrimPrefix(rest, " ")
}

// takeWords keeps the name of a program that has several words. Some devices put the severity or the host before it.
func (e *entry) takeWords(name string) bool {
	first, rest := cutWord(name)
	if first == "" || strings.HasSuffix(name, " ") {
		return false
	}
	if first == e.host || e.takeSeverity(first) {
		name = rest
	} else if slices.Contains(severities[:], first) {
		return false
	}
	e.app = name
	return true
}

// nameEnd returns how far the name of a program can reach in text. Those of macOS have up to a few words.
func nameEnd(text string) (end int, hasBlank bool) {
	const mostBlanks = 4
	blanks := 0
	for ; end < len(text); end++ {
		switch text[end] {
		case '[', ':', ',', '=', '"', '{', '|', '\t', '\n':
			return end, blanks > 0
		case ' ':
			blanks++
			if blanks > mostBlanks {
				return end, true
			}
		}
	}
	return end, blanks > 0
}

// cutProcess returns the word in the brackets that text begins with, or "".
func cutProcess(text string) (id, rest string) {
	if bytescan.At(text, 0) != '[' {
		return "", text
	}
	for i := 1; i < len(text) && text[i] > ' '; i++ {
		if text[i] == ']' {
			return text[1:i], text[i+1:]
		}
	}
	return "", text
}
