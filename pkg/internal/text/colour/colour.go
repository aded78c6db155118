// Package colour picks out parts of text on a terminal.
package colour

import "regexp"

// Style is the escape sequence that begins a colour.
type Style string

// The styles.
const (
	Name  Style = "\x1b[1;34m"
	Error Style = "\x1b[1;31m"
	Note  Style = "\x1b[33m"

	plain Style = "\x1b[0m"
)

// Painter returns text with colour added, and nothing else changed.
type Painter func(text []byte) []byte

// Group returns a painter that styles the first group of each match of a
// pattern. A match without it only keeps its text from being searched.
func Group(pattern string, style Style) Painter {
	re := regexp.MustCompile(pattern)
	return func(text []byte) []byte {
		var out []byte
		done := 0
		for _, match := range re.FindAllSubmatchIndex(text, -1) {
			start, end := match[2], match[3]
			if start < 0 {
				continue
			}
			out = append(out, text[done:start]...)
			out = append(out, style...)
			out = append(out, text[start:end]...)
			out = append(out, plain...)
			done = end
		}
		return append(out, text[done:]...)
	}
}
