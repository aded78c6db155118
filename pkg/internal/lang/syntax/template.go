package syntax

import (
	"strings"

	"github.com/evmap/evmap/pkg/mapping"
)

// ParseTemplate splits text into literals and placeholders. pos gives the
// position of an offset in text.
func ParseTemplate(text string, pos func(offset int) mapping.Pos) (mapping.Template, error) {
	template := mapping.Template{Pos: pos(0)}
	literal := 0
	for i := 0; i < len(text); i++ {
		var source *mapping.Expr
		var end int
		switch rest := text[i:]; {
		case strings.HasPrefix(rest, "{{") && !strings.HasPrefix(rest, "{{{"):
			if end = placeholderEnd(text, i+2, "}}"); end < 0 {
				return template, mapping.Errorf(pos(i), "this {{ has no }}; for the braces themselves write {{ '{{' }}")
			}
			inner := text[i+2 : end]
			trimmed := strings.TrimSpace(inner)
			source, end = &mapping.Expr{Text: trimmed, Pos: pos(i + 2 + strings.Index(inner, trimmed))}, end+2
		case strings.HasPrefix(rest, "${"):
			if source, end = reference(rest); source == nil {
				continue
			}
			source.Pos, end = pos(i), i+end
		default:
			continue
		}
		if i > literal {
			template.Parts = append(template.Parts, mapping.Part{Literal: text[literal:i]})
		}
		template.Parts = append(template.Parts, mapping.Part{Expr: source})
		literal, i = end, end-1
	}
	if literal < len(text) {
		template.Parts = append(template.Parts, mapping.Part{Literal: text[literal:]})
	}
	return template, nil
}

// placeholderEnd returns the offset of the first closer from i on that is
// outside quotes and brackets, or -1.
func placeholderEnd(text string, i int, closer string) int {
	if end := indexOutside(text, i, func(i int) bool { return strings.HasPrefix(text[i:], closer) }); end >= 0 {
		return end
	}
	if first := strings.Index(text[i:], closer); first >= 0 {
		return i + first // so that the parser reports the quote or bracket that is open
	}
	return -1
}

// reference translates ${payload.x}, ${ID|payload.x} or ${env|NAME} at the
// start of text, and returns its length. Any other ${…} is literal.
func reference(text string) (*mapping.Expr, int) {
	const longest = 1024
	end := placeholderEnd(text[:min(len(text), longest)], len("${"), "}")
	if end < 0 {
		return nil, 0
	}
	inner := strings.TrimSpace(text[len("${"):end])
	id, rest, named := strings.Cut(inner, "|")
	if !named || strings.HasPrefix(inner, "payload") && !strings.HasPrefix(strings.TrimSpace(rest), "payload") {
		id, rest = "", inner
	}
	id, rest = strings.TrimSpace(id), strings.TrimSpace(rest)
	steps, isPayload := strings.CutPrefix(rest, "payload")
	switch {
	case isPayload && (steps == "" || strings.IndexByte(".[ |", steps[0]) >= 0):
		return &mapping.Expr{Text: "$" + id + steps}, end + 1
	case id == "env":
		return &mapping.Expr{Text: "env(" + Literal(rest) + ")"}, end + 1
	}
	return nil, 0
}
