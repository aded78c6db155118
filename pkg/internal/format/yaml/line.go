package yaml

import "strings"

const byteOrderMark = "\ufeff" // which each of several joined files may begin with

// line is a line of a block, or as much of it as the block has.
type line struct {
	text  string // without its end
	next  int    // where the line after it begins; a CR LF has an empty one in its middle
	ended bool
}

// lineAt returns the line that begins at start. last says that nothing follows text.
func lineAt(text string, start int, last bool) line {
	for end := start; end < len(text); end++ {
		if text[end] == '\n' || text[end] == '\r' {
			return line{text: text[start:end], next: end + 1, ended: true}
		}
	}
	return line{text: text[start:], next: len(text), ended: last}
}

// role is what the start of a line says of the pieces.
type role uint8

const (
	content       role = iota
	documentStart      // ---
	documentEnd        // ...
	directive          // %YAML or %TAG
	nextItem           // a dash at the margin of the open list
)

// role returns that of the line. margin is the [state]'s.
func (l line) role(margin int) role {
	text := strings.TrimPrefix(l.text, byteOrderMark)
	switch {
	case beginsWithWord(text, "---"):
		return documentStart
	case beginsWithWord(text, "..."):
		return documentEnd
	case beginsWithWord(text, "%YAML"), beginsWithWord(text, "%TAG"):
		return directive
	case margin > 0 && marginOf(text) == margin:
		return nextItem
	}
	return content
}

// hasRole reports whether enough of the line is there to tell its role.
func (l line) hasRole(margin int) bool {
	return l.ended || len(l.text) > margin+len(byteOrderMark+"%YAML")
}

// marginOf returns the column, from 1, of the dash with which a line begins an item, or else 0.
func marginOf(text string) int {
	rest := strings.TrimLeft(text, " ")
	if !beginsWithWord(rest, "-") {
		return 0
	}
	return len(text) - len(rest) + 1
}

func beginsWithWord(text, word string) bool {
	rest, found := strings.CutPrefix(text, word)
	return found && (rest == "" || rest[0] == ' ' || rest[0] == '\t')
}

// saysNothing reports whether the rest of a line is blank or a comment.
func saysNothing(text string) bool {
	text = strings.TrimLeft(text, " \t")
	return text == "" || text[0] == '#'
}

// locator finds the offsets of the library's lines and columns, which must not descend.
type locator struct {
	text         string
	offset       int
	line, column int // at offset
}

func (l *locator) find(line, column int) int {
	from := l.offset
	for i, r := range l.text[from:] {
		l.offset = from + i
		if l.line > line || l.line == line && l.column >= column {
			return l.offset
		}
		l.column++
		if r == '\n' || r == '\r' && !strings.HasPrefix(l.text[l.offset:], "\r\n") {
			l.line++
			l.column = 1
		}
	}
	l.offset = len(l.text)
	return l.offset
}
