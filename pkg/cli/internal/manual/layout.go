package manual

import (
	"strings"
	"unicode/utf8"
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
		t.wrap("  "+r.term+strings.Repeat(" ", column+2-utf8.RuneCountInString(r.term)), r.meaning)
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

// markdown is GitHub's flavour.
type markdown struct{ strings.Builder }

func (m *markdown) heading(text string) { m.WriteString("\n## " + escapeMarkdown(text) + "\n") }

func (m *markdown) paragraph(text string) {
	eachParagraph(m, text, func(paragraph string) { m.WriteString("\n" + escapeMarkdown(paragraph) + "\n") })
}

func (m *markdown) code(lines string) { m.WriteString("\n```\n" + lines + "\n```\n") }

func (m *markdown) table(t table) {
	m.WriteString("\n| " + t.of + " | meaning |\n|---|---|\n")
	for _, r := range t.rows {
		m.WriteString("| `" + strings.ReplaceAll(strings.TrimSpace(r.term), "|", `\|`) + "` | " + escapeMarkdown(r.meaning) + " |\n")
	}
}

func escapeMarkdown(text string) string {
	return strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`, "`", "\\`", "$", `\$`, "&", `\&`).Replace(text)
}

// roff is the language of man pages.
type roff struct{ strings.Builder }

func (r *roff) heading(text string) { r.WriteString(".SH " + escapeRoff(strings.ToUpper(text)) + "\n") }

func (r *roff) paragraph(text string) {
	eachParagraph(r, text, func(paragraph string) { r.WriteString(".PP\n" + escapeRoff(paragraph) + "\n") })
}

func (r *roff) code(lines string) { r.WriteString(".PP\n.nf\n" + escapeRoff(lines) + "\n.fi\n") }

func (r *roff) table(t table) {
	for _, row := range t.rows {
		r.WriteString(".TP\n\\fB" + escapeRoff(strings.TrimSpace(row.term)) + "\\fR\n" + escapeRoff(row.meaning) + "\n")
	}
}

// escapeRoff keeps a line from reading as a request, and signs from being set as their typographic cousins.
func escapeRoff(text string) string {
	return strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "^", `\(ha`, "~", `\(ti`, "…", "...", "\n.", "\n\\&.").Replace("\n" + text)[1:]
}
