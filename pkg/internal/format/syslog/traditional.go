package syslog

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// parseTraditional reads what follows the priority in RFC 3164, of which senders leave out any part:
//
//	time host app[pid]: message
func (e *entry) parseTraditional(text string) error {
	if e.hasPriority {
		text = e.parseLabels(skipBlanks(text))
	}
	length := timeLength(text)
	if length == 0 && !e.hasPriority {
		return errNoHeader
	}
	if length > 0 {
		e.time = text[:length]
		text = e.parseAfterTime(text[length:])
	}
	if !e.hasPriority && format.IsLevel(e.host) { // the log of some program
		return errNoHeader
	}
	e.message = strings.TrimPrefix(e.parseTag(text), linewise.ByteOrderMark)
	return nil
}

// parseLabels reads what Cisco's devices have before the time, as in "12: 000034: gate: *", if a time does follow.
func (e *entry) parseLabels(text string) (rest string) {
	labelled := *e
	rest = skipBlanks(strings.TrimPrefix(text, ":"))
	for {
		word, after := cutWord(rest)
		label, isLabel := strings.CutSuffix(word, ":")
		if !isLabel || timeLength(rest) > 0 || !labelled.takeLabel(label) {
			break
		}
		rest = after
	}
	if first := bytescan.At(rest, 0); first == '*' || first == '.' {
		labelled.isClockUnset = true
		rest = rest[1:]
	}
	length := timeLength(rest)
	endsInColon := strings.HasPrefix(skipBlanks(rest[length:]), ":")
	isCounted := labelled.counters[0] != "" && labelled.host == "" && strings.HasPrefix(rest, "%")
	if length > 0 && endsInColon || isCounted {
		*e = labelled
		return rest
	}
	return text
}

// takeLabel keeps a counter or the host's name, and reports whether it was one that the entry has room for.
func (e *entry) takeLabel(label string) bool {
	free := slices.Index(e.counters[:], "")
	switch isCounter := label != "" && linewise.CountDigits(label) == len(label); {
	case isCounter && free >= 0:
		e.counters[free] = label
	case !isCounter && e.host == "" && isHost(label):
		e.host = label
	default:
		return false
	}
	return true
}

// parseAfterTime reads the host, if there is one, and the facility and severity that small systems write as words.
func (e *entry) parseAfterTime(text string) (rest string) {
	text = skipBlanks(text)
	if rest, isCisco := strings.CutPrefix(text, ":"); isCisco {
		return skipBlanks(rest)
	}
	word, rest := cutWord(text)
	if e.takeSelector(word) {
		return rest
	}
	name, hasColon := strings.CutSuffix(word, ":")
	isTag := hasColon && !strings.HasPrefix(rest, "%")
	if isTag || !isHost(name) {
		return text
	}
	e.host = name
	if word, after := cutWord(rest); word == ":" || e.takeSelector(word) {
		return after
	}
	return rest
}

// takeSelector keeps a word such as daemon.info, unless the priority says otherwise.
func (e *entry) takeSelector(word string) bool {
	facility, severity, hasDot := strings.Cut(word, ".")
	if !hasDot || !agrees(facility, e.facility, facilities[:]) || !e.takeSeverity(severity) {
		return false
	}
	e.facility = facility
	return true
}

// takeSeverity keeps a word such as info, unless the priority says otherwise.
func (e *entry) takeSeverity(word string) bool {
	if word == "warn" {
		word = "warning"
	}
	if !agrees(word, e.severity, severities[:]) {
		return false
	}
	e.severity = word
	return true
}

// agrees reports whether word is the name that is known or, if none is, one of names.
func agrees(word, known string, names []string) bool {
	if known != "" {
		return word == known
	}
	return slices.Contains(names, word)
}

// isHost reports whether word can be the name or the address of a machine, or the dash that stands for none.
func isHost(word string) bool {
	if word == "" || word[0] == '-' || word[0] == '%' {
		return word == "-"
	}
	for i := range len(word) {
		if c := word[i]; !linewise.IsLetter(c) && !linewise.IsDigit(c) && !isHostMark(c) {
			return false
		}
	}
	return true
}

func isHostMark(c byte) bool {
	switch c {
	case '.', '-', '_', ':', '/', '%', '@', '(', ')':
		return true
	}
	return c >= 0x80
}

func isWordEnd(rest string) bool { return rest == "" || rest[0] <= ' ' }

func skipBlanks(text string) string {
	for text != "" && text[0] == ' ' {
		text = text[1:]
	}
	return text
}
