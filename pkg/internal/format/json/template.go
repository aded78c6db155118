package json

import (
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

const whiteSpace = " \t\r\n"

// sample is a template with its holes filled, so that it is JSON if the template is whatever fills them.
type sample struct {
	text  string
	holes []filledHole
}

type filledHole struct {
	start, end int
	inString   bool
}

func sampleOf(template format.Template) sample {
	s := sample{text: template.Literals[0]}
	inString := false
	for i, next := range template.Literals[1:] {
		inString = endsInString(template.Literals[i], inString)
		filler := "null"
		if inString {
			filler = "z" // completes no escape
		}
		s.holes = append(s.holes, filledHole{len(s.text), len(s.text) + len(filler), inString})
		s.text += filler + next
	}
	return s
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

// valueEnd checks the value that begins at start. It returns the end of its last line, or of the text if
// no other value follows.
func (s sample) valueEnd(start int) (int, *SyntaxError) {
	_, err := new(Parser).Parse(s.text[start:])
	fault, ok := errors.AsType[*SyntaxError](err)
	if !ok {
		return len(s.text), nil
	}
	fault.Offset += start
	lineEnd := strings.LastIndexByte(s.text[:fault.Offset], '\n') + 1
	if lineEnd <= start {
		return 0, fault
	}
	if _, err := new(Parser).Parse(s.text[start:lineEnd]); err != nil {
		return 0, fault
	}
	return lineEnd, nil
}

// program returns the part of the sample from start to end, without the end of its last line.
func (s sample) program(start, end int, options format.Options) program {
	var p program
	for _, hole := range s.holes {
		if hole.start >= start && hole.start < end {
			p.addText(options.Lines(s.text[start:hole.start]))
			p.addHole(hole.inString)
			start = hole.end
		}
	}
	last := strings.TrimSuffix(strings.TrimSuffix(s.text[start:end], "\n"), "\r")
	if end < len(s.text) {
		last = strings.TrimRight(last, whiteSpace)
	}
	p.addText(options.Lines(last))
	return p
}

// compileTemplate returns a program for each value of a template. Each begins on a line of its own.
func compileTemplate(template format.Template, options format.Options) ([]program, error) {
	s := sampleOf(template)
	var values []program
	for start := 0; start < len(s.text) || values == nil; {
		end, fault := s.valueEnd(start)
		if fault != nil {
			reason := strings.TrimPrefix(fault.Message, "invalid JSON: ")
			return nil, template.Fault(s.text, fault.Offset, "the template is not JSON: "+reason)
		}
		values = append(values, s.program(start, end, options))
		start = end
	}
	return values, nil
}

// claimsTemplate takes what begins as only an object does, and objects and arrays that are well-formed.
func claimsTemplate(template format.Template) bool {
	text := strings.Trim(sampleOf(template).text, whiteSpace)
	fields, isObject := strings.CutPrefix(strings.TrimLeft(text, "["+whiteSpace), "{")
	if isObject && strings.HasPrefix(strings.TrimLeft(fields, whiteSpace), `"`) {
		return true
	}
	isBracketed := text != "" && isOpener(text[0]) && strings.ContainsAny(text[len(text)-1:], "]}")
	_, err := compileTemplate(template, format.Options{})
	return isBracketed && err == nil
}

func fillAround(a *value.Arena, template format.Template, holes []value.Value) (string, error) {
	text := []byte(template.Literals[0])
	for i, hole := range sampleOf(template).holes {
		if hole.inString {
			text = value.AppendJSONEscaped(text, a.Text(holes[i]))
		} else {
			text = a.AppendJSON(text, holes[i])
		}
		text = append(text, template.Literals[i+1]...)
	}
	return string(text), nil
}
