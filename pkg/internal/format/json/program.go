package json

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// program is a value's constant text, with holes in it.
type program struct {
	leads    []value.Lead     // the text before each hole
	inString []bool           // by hole: it is inside quotes, and not a value of its own
	last     bytescan.Literal // what follows them
}

func (p *program) addText(text string) { p.last = bytescan.NewLiteral(p.last.String() + text) }

func (p *program) addHole(inString bool) {
	hole := len(p.leads)
	if inString {
		hole = value.NoValue
	}
	p.leads = append(p.leads, value.NewLead(p.last.String(), hole))
	p.inString = append(p.inString, inString)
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
