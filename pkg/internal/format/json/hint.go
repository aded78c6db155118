package json

import (
	"strings"
)

// hint returns the advice to add to an error, if lenient reading would have avoided it.
func (s *scanner) hint(avoidable bool) string {
	if s.lenient || !avoidable {
		return ""
	}
	return "; -I lenient=true takes this, and reads a word without quotes as text"
}

// repairs reports whether text is one value in lenient reading, and none otherwise.
func repairs(text string) bool {
	repaired, err := Repair(text + "\n")
	return err == nil && isValid(repaired) && !isValid(text)
}

// isLenientValue reports whether lenient reading takes some text at the top level.
func isLenientValue(text string) bool {
	text = strings.TrimRight(text, ", \t\r\n")
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") && beginsPythonList(text[1:]) {
		return repairs(text)
	}
	return beginsComment(text) || strings.Trim(text, "}], \t") == ""
}

// isLenientAtFault reports whether the parser stopped, between events, at something that lenient reading takes.
func (s *scanner) isLenientAtFault() bool {
	c := s.at(s.parser.faultAt)
	before := trimSpace(s.text[s.pos:max(s.pos, s.parser.faultAt)])
	switch {
	case c == '#' || c == '/':
		return s.parser.expected != "a digit"
	case isCloser(c):
		return strings.HasSuffix(before, ",")
	}
	beginsWord := c == '\'' || c|0x20-'a' < 26
	return beginsWord && (s.parser.expected == "a value" || s.parser.expected == "a key in quotes")
}
