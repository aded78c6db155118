package syntax

import (
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/mapping"
)

// FuzzTemplate checks the seeds' parts, and for any text that a {{ placeholder }} is where its position says.
func FuzzTemplate(f *testing.F) {
	parts := map[string]string{
		`a{{ b }}{{'}}'}}c`:        `a<b><'}}'>c`,
		`{{{ {a: {b: 1}} }}}`:      `{<{a: {b: 1}}>}`,
		`${payload.a | f} ${x}`:    `<$.a | f> ${x}`,
		`${id|payload[0]}${env|A}`: `<$id[0]><env('A')>`,
	}
	for text := range parts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		source := &mapping.Source{Text: text}
		template, _ := ParseTemplate(text, source.At)
		var got strings.Builder
		for _, part := range template.Parts {
			got.WriteString(part.Literal)
			if part.Expr == nil {
				continue
			}
			got.WriteString("<" + part.Expr.Text + ">")
			there := text[part.Expr.Pos.Offset:]
			if !strings.HasPrefix(there, part.Expr.Text) && !strings.HasPrefix(there, "${") {
				t.Errorf("%q is not at %d", part.Expr.Text, part.Expr.Pos.Offset)
			}
		}
		if want, known := parts[text]; known && got.String() != want {
			t.Errorf("got %s, want %s", got.String(), want)
		}
	})
}
