package manual

import (
	"strings"
)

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
	escaper := strings.NewReplacer(
		`\`, `\e`,
		"-", `\-`,
		"'", `\(aq`,
		"`", `\(ga`,
		"^", `\(ha`,
		"~", `\(ti`,
		"…", "...",
		"\n.", "\n\\&.",
	)
	lines := escaper.Replace("\n" + text) // so that the first line begins like the others
	return strings.TrimPrefix(lines, "\n")
}
