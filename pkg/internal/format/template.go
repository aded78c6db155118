package format

import (
	"strings"
	"unicode"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Template is literal output text with a hole between each two of its Literals.
type Template struct {
	Literals []string
	Pos      mapping.Pos
	// Guessed says that its mapping names no format, and it has the one that it looks like.
	Guessed bool
}

// TemplateOf returns the literal text of a mapping's template.
func TemplateOf(source mapping.Template) Template {
	t := Template{Literals: []string{""}, Pos: source.Pos}
	for _, part := range source.Parts {
		if part.Expr == nil {
			t.Literals[len(t.Literals)-1] += part.Literal
		} else {
			t.Literals = append(t.Literals, "")
		}
	}
	return t
}

// Fault returns an error about an offset in sample, which is the template with
// its holes filled. It quotes the text that leads up to the place.
func (t Template) Fault(sample string, offset int, reason string) error {
	hint := ""
	if t.Guessed {
		hint = "; if it is plain text, in which nothing is escaped, put format: text under output"
	}
	if offset <= len(t.Literals[0]) {
		return mapping.Errorf(t.Pos.Within(t.Literals[0], offset), "%s%s", reason, hint)
	}
	const quoted = 24
	before := strings.ToValidUTF8(sample[max(0, offset-quoted):offset], "")
	line := 1 + CountLines(sample[:offset])
	return mapping.Errorf(t.Pos, "%s, on its line %d after %s%s", reason, line, message.Quote(before), hint)
}

// FillAsText is the FillAround of a format in which nothing needs an escape.
func FillAsText(a *value.Arena, t Template, holes []value.Value) (string, error) {
	text := []byte(t.Literals[0])
	for i, hole := range holes {
		text = a.AppendText(text, hole)
		text = append(text, t.Literals[i+1]...)
	}
	return string(text), nil
}

// Fill returns the text of before or after with values in its holes. A format
// that cannot tell what they stand in takes only those that can end no field or line.
func (f Format) Fill(a *value.Arena, t Template, holes []value.Value, options Options) (string, error) {
	if f.FillAround != nil {
		return f.FillAround(a, t, holes)
	}
	marks := "\"'`\\,;" + options.Character("delimiter") + options.Text("quote")
	isMark := func(r rune) bool {
		return unicode.IsControl(r) || strings.ContainsRune(marks, r) && !unicode.IsLetter(r)
	}
	for _, hole := range holes {
		if strings.ContainsFunc(a.Text(hole), isMark) {
			const fault = "a placeholder gives %s, but around %s it cannot have a quote, a delimiter or a line break"
			return "", mapping.Errorf(t.Pos, fault, a.Describe(hole), f.Name)
		}
	}
	return FillAsText(a, t, holes)
}
