package manual

import (
	"strings"
)

// layout sets out the parts of a page for one medium. All the text that it is given is plain.
type layout interface {
	heading(text string)
	// paragraph takes running text. A blank line parts paragraphs, and one that is indented is code.
	paragraph(text string)
	code(lines string)
	table(t table)
}

// table lists terms, such as flags, with what each means.
type table struct {
	of   string // what the terms are
	rows []row
}

type row struct{ term, meaning string }

// eachParagraph lays out the parts of a running text.
func eachParagraph(l layout, text string, write func(paragraph string)) {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if strings.HasPrefix(paragraph, "  ") {
			l.code(dedent(paragraph))
		} else if paragraph != "" {
			write(strings.Join(strings.Fields(paragraph), " "))
		}
	}
}

// dedent removes the indentation of the first line from all.
func dedent(lines string) string {
	indent := lines[:len(lines)-len(strings.TrimLeft(lines, " "))]
	return strings.ReplaceAll(lines[len(indent):], "\n"+indent, "\n")
}
