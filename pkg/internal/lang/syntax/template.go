package syntax

import (
	"strings"

	"github.com/evmap/evmap/pkg/mapping"
)

// ParseTemplate splits text into literals and placeholders. pos gives the
// position of an offset in text.
func ParseTemplate(text string, pos func(offset int) mapping.Pos) (mapping.Template, error) {
	template := mapping.Template{Pos: pos(0)}
	literal := 0 // where the text begins that is in no part yet
	for i := 0; i < len(text); {
		source, end, err := placeholderAt(text, i, pos)
		if err != nil {
			return template, err
		}
		if source == nil {
			i++
			continue
		}
		if i > literal {
			template.Parts = append(template.Parts, mapping.Part{Literal: text[literal:i]})
		}
		template.Parts = append(template.Parts, mapping.Part{Expr: source})
		literal, i = end, end
	}
	if literal < len(text) {
		template.Parts = append(template.Parts, mapping.Part{Literal: text[literal:]})
	}
	return template, nil
}

// placeholderAt returns the expression and the end of the placeholder that begins at i, or nil if none does.
func placeholderAt(text string, i int, pos func(offset int) mapping.Pos) (*mapping.Expr, int, error) {
	rest := text[i:]
	if strings.HasPrefix(rest, "${") {
		expression, length := reference(rest)
		if length == 0 {
			return nil, 0, nil
		}
		return &mapping.Expr{Text: expression, Pos: pos(i)}, i + length, nil
	}
	if !strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "{{{") {
		return nil, 0, nil
	}
	start := i + len("{{")
	end := placeholderEnd(text, start, "}}")
	if end < 0 {
		return nil, 0, mapping.Errorf(pos(i), "this {{ has no }}; for the braces themselves write {{ '{{' }}")
	}
	expression := strings.TrimSpace(text[start:end])
	start += strings.Index(text[start:end], expression)
	return &mapping.Expr{Text: expression, Pos: pos(start)}, end + len("}}"), nil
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
// start of text, and returns its length. Any other ${…} is literal, and gives 0.
func reference(text string) (expression string, length int) {
	const longest = 1024
	end := placeholderEnd(text[:min(len(text), longest)], len("${"), "}")
	if end < 0 {
		return "", 0
	}
	inner := strings.TrimSpace(text[len("${"):end])
	id, rest, named := strings.Cut(inner, "|")
	isPipe := strings.HasPrefix(inner, "payload") && !strings.HasPrefix(strings.TrimSpace(rest), "payload")
	if !named || isPipe {
		id, rest = "", inner
	}
	id, rest = strings.TrimSpace(id), strings.TrimSpace(rest)
	steps, isPayload := strings.CutPrefix(rest, "payload")
	switch {
	case isPayload && (steps == "" || strings.IndexByte(".[ |", steps[0]) >= 0):
		return "$" + id + steps, end + 1
	case id == "env":
		return "env(" + Literal(rest) + ")", end + 1
	}
	return "", 0
}
