package json

import (
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
)

// program is an event's constant text, with a hole between each two literals.
type program struct {
	literals []string
	inString []bool // by hole: inside quotes, not a value of its own
}

func (p *program) addText(text string) { p.literals[len(p.literals)-1] += text }

func (p *program) addShape(shape *format.Shape) {
	if !shape.Object {
		p.literals = append(p.literals, "")
		p.inString = append(p.inString, false)
		return
	}
	p.addText("{")
	for i, field := range shape.Fields {
		if i > 0 {
			p.addText(",")
		}
		p.addText(string(appendString(nil, field.Key)) + ":")
		p.addShape(field)
	}
	p.addText("}")
}

// compileTemplate finds which holes stand inside strings, and checks that the
// template is JSON whatever fills them.
func compileTemplate(template format.Template, options format.Options) (program, error) {
	var p program
	var sample strings.Builder
	inString := false
	for n, literal := range template.Literals {
		if n > 0 {
			p.inString = append(p.inString, inString)
			if inString {
				sample.WriteString("z") // completes no escape
			} else {
				sample.WriteString("null")
			}
		}
		inString = endsInString(literal, inString)
		sample.WriteString(literal)
		if n == len(template.Literals)-1 {
			literal = strings.TrimSuffix(strings.TrimSuffix(literal, "\n"), "\r")
		}
		p.literals = append(p.literals, options.Lines(literal))
	}
	_, err := new(Parser).Parse(sample.String())
	if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		reason := strings.TrimPrefix(syntax.Message, "invalid JSON: ")
		return p, template.Fault(sample.String(), syntax.Offset, "the template is not JSON: "+reason)
	}
	return p, nil
}

// endsInString reports whether text ends inside quotes, given whether it begins there.
func endsInString(text string, inString bool) bool {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			inString = !inString
		case '\\':
			i++
		}
	}
	return inString
}
