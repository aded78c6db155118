package json

import (
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// program is a value's constant text, with holes in it.
type program struct {
	holes []hole
	last  bytescan.Literal // what follows them
}

type hole struct {
	lead     bytescan.Literal // the text before it
	inString bool             // it is inside quotes, and not a value of its own
}

func (p *program) addText(text string) { p.last = bytescan.NewLiteral(p.last.String() + text) }

func (p *program) addHole(inString bool) {
	p.holes = append(p.holes, hole{p.last, inString})
	p.last = bytescan.Literal{}
}

func (p *program) addShape(shape *format.Shape) {
	if !shape.Object {
		p.addHole(false)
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
