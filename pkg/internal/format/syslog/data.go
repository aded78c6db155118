package syslog

import (
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
	wording "github.com/evmap/evmap/pkg/internal/text/message"
)

// beginsWithElement reports whether text begins as structured data does, with `[id]` or `[id name="`.
// Some devices have brackets of their own in its place, which are then a part of the message.
func beginsWithElement(text string) bool {
	id, rest := cutID(text)
	if id == "" {
		return false
	}
	name, _ := cutName(rest)
	return name != "" || rest == "" || rest[0] == ']'
}

// elementsLength returns the length of the structured data that text begins with.
func elementsLength(text string) (int, error) {
	rest := text
	for beginsWithElement(rest) {
		var id string
		id, rest = cutID(rest)
		for found := true; found; {
			_, _, rest, found = cutParameter(rest)
		}
		rest = skipBlanks(rest)
		if bytescan.At(rest, 0) != ']' {
			const reason = `the structured data %s has neither name="value" nor ] where one is due`
			return 0, fmt.Errorf(reason, wording.Quote(id))
		}
		rest = rest[1:]
	}
	return len(text) - len(rest), nil
}

// cutID returns the name after the bracket that text begins with, or "".
func cutID(text string) (id, rest string) {
	if bytescan.At(text, 0) != '[' {
		return "", text
	}
	end := 1 + nameLength(text[1:])
	return text[1:end], text[end:]
}

// cutName returns the name in the ` name="` that text begins with, or "".
func cutName(text string) (name, rest string) {
	rest = skipBlanks(text)
	name = rest[:nameLength(rest)]
	rest, hasValue := strings.CutPrefix(rest[len(name):], `="`)
	if !hasValue {
		return "", text
	}
	return name, rest
}

func cutParameter(text string) (name, written, rest string, found bool) {
	name, rest = cutName(text)
	if name == "" {
		return "", "", text, false
	}
	end := linewise.IndexUnescaped(rest, '"')
	if end < 0 {
		return "", "", text, false
	}
	return name, rest[:end], rest[end+1:], true
}

func nameLength(text string) int {
	for i := range len(text) {
		if c := text[i]; c <= ' ' || c == '=' || c == ']' || c == '"' {
			return i
		}
	}
	return len(text)
}

func (e *entry) hasData() bool { return e.elements != "" || e.counters[0] != "" || e.isClockUnset }

// buildData returns an object of parameters for each element. Cisco's labels get the names that RFC 5424 has for them.
func (e *entry) buildData(arena *value.Arena) value.Value {
	mark := arena.Mark()
	for rest := e.elements; rest != ""; {
		rest = pushElement(arena, rest)
	}
	if e.counters[0] != "" {
		pushParameters(arena, "meta", "sequenceId", e.counters[:]...)
	}
	if e.isClockUnset {
		pushParameters(arena, "timeQuality", "isSynced", "0")
	}
	return linewise.Object(arena, mark)
}

// pushElement pushes the element that text begins with, and returns what follows it.
func pushElement(arena *value.Arena, text string) (rest string) {
	const escaped = `"\]`
	escapes := linewise.Escapes{Mark: '\\', Codes: escaped, Meanings: escaped, Essential: escaped}
	id, rest := cutID(text)
	mark := arena.Mark()
	for {
		name, written, after, found := cutParameter(rest)
		if !found {
			break
		}
		arena.Push(name, value.NewString(escapes.Undo(arena, written)))
		rest = after
	}
	arena.Push(id, linewise.Object(arena, mark))
	return skipBlanks(rest)[len("]"):]
}

// pushParameters pushes an element that has one name, with each of the values that is not empty.
func pushParameters(arena *value.Arena, id, name string, values ...string) {
	mark := arena.Mark()
	for _, text := range values {
		if text != "" {
			arena.Push(name, value.NewString(text))
		}
	}
	arena.Push(id, linewise.Object(arena, mark))
}
