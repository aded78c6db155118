package manual

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// width is that of the narrowest usual terminal.
const width = 80

// terminal is plain text that fits the width.
type terminal struct {
	strings.Builder
	afterHeading bool
}

// gap leaves a blank line, except at the top and under a heading.
func (t *terminal) gap() {
	if t.Len() > 0 && !t.afterHeading {
		t.WriteString("\n")
	}
	t.afterHeading = false
}

func (t *terminal) heading(text string) {
	t.gap()
	t.WriteString(text + ":\n")
	t.afterHeading = true
}

func (t *terminal) paragraph(text string) {
	eachParagraph(t, text, func(paragraph string) {
		t.gap()
		t.wrap("", paragraph)
	})
}

func (t *terminal) code(lines string) {
	t.gap()
	for line := range strings.SplitSeq(lines, "\n") {
		t.WriteString(strings.TrimRight("  "+line, " ") + "\n")
	}
}

func (t *terminal) table(tb table) {
	const widestTerm = 24 // a longer one gets a line of its own
	t.gap()
	column := 0
	for _, r := range tb.rows {
		column = max(column, min(utf8.RuneCountInString(r.term), widestTerm))
	}
	for _, r := range tb.rows {
		if utf8.RuneCountInString(r.term) > column {
			t.WriteString("  " + r.term + "\n")
			r.term = ""
		}
		t.wrap(fmt.Sprintf("  %-*s  ", column, r.term), r.meaning)
	}
}

// wrap writes text after a lead, and lines it up there on as many lines as it takes.
func (t *terminal) wrap(lead, text string) {
	t.WriteString(lead)
	indent := utf8.RuneCountInString(lead)
	used := indent
	for i, word := range strings.Fields(text) {
		length := utf8.RuneCountInString(word)
		if i > 0 && used+1+length >= width {
			t.WriteString("\n" + strings.Repeat(" ", indent))
			used = indent
		} else if i > 0 {
			t.WriteString(" ")
			used++
		}
		t.WriteString(word)
		used += length
	}
	t.WriteString("\n")
}
