package json

import (
	"github.com/evmap/evmap/pkg/internal/format"
)

// program is a value's constant text, with a hole between each two literals.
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
