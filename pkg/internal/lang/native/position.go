package native

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/mapping"
)

// cursor is one position as YAML counts it, from 1 and in characters, and as an offset.
type cursor struct{ line, column, offset int }

func lineStarts(text string) []int {
	starts := []int{0}
	for i := range len(text) {
		isLoneReturn := text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n")
		if text[i] == '\n' || isLoneReturn {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// at returns the position of a line and a column.
func (d *document) at(line, column int) mapping.Pos {
	line = min(max(line, 1), len(d.lines))
	c := &d.latest
	if line != c.line || column < c.column {
		*c = cursor{line: line, column: 1, offset: d.lines[line-1]}
	}
	text := d.source.Text
	for c.column < column && c.offset < len(text) {
		_, size := utf8.DecodeRuneInString(text[c.offset:])
		c.offset += size
		c.column++
	}
	return d.source.At(c.offset)
}

func (d *document) pos(n *yaml.Node) mapping.Pos { return d.at(n.Line, n.Column) }

// locator returns a function that finds offsets of a scalar's value in the
// file, where quotes, escapes and indentation have moved them. The offsets must ascend.
func (d *document) locator(n *yaml.Node) func(offset int) mapping.Pos {
	// The latest place that was found, in the value and in the file.
	inValue := 0
	inFile := d.pos(n).Offset
	return func(offset int) mapping.Pos {
		word := verbatimStart(n.Value[offset:])
		if word == "" {
			return d.source.At(inFile)
		}
		// The word comes as often on the way there in the file as it does in the value.
		at := inFile - len(word)
		for range 1 + strings.Count(n.Value[inValue:offset], word) {
			next := strings.Index(d.source.Text[at+len(word):], word)
			if next < 0 {
				return d.source.At(inFile)
			}
			at += len(word) + next
		}
		inValue = offset
		inFile = at
		return d.source.At(at)
	}
}

// verbatimStart returns a beginning of a value that the file cannot have spelt otherwise.
func verbatimStart(text string) string {
	const longest = 16
	text = text[:min(len(text), longest)]
	if end := strings.IndexAny(text, "'\"\\\n \t"); end >= 0 {
		return text[:end]
	}
	return text
}
