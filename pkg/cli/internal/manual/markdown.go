package manual

import (
	"fmt"
	"strings"
)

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
		term := strings.ReplaceAll(strings.TrimSpace(r.term), "|", `\|`)
		fmt.Fprintf(m, "| `%s` | %s |\n", term, escapeMarkdown(r.meaning))
	}
}

func escapeMarkdown(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\|*_<[`$&", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
