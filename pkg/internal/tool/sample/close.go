package sample

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"slices"
	"strings"
)

// CloseDocument turns a JSON or XML document that the sample ends in the middle
// of into a shorter one that is whole, and reports whether there was one.
func (s *Sample) CloseDocument(format string) bool {
	if len(s.heads) == 0 || !s.heads[len(s.heads)-1].cut {
		return false
	}
	h := &s.heads[len(s.heads)-1]
	var open nesting
	switch format {
	case "json":
		open = jsonNesting(h.text)
	case "xml":
		open = xmlNesting(h.text)
	}
	// The events are where most of the text is. Ending there leaves none of them half.
	best, most := -1, 0
	for i, l := range open {
		if l.whole-l.start > most {
			best, most = i, l.whole-l.start
		}
	}
	if best < 0 {
		return false
	}
	parts := []string{h.text[:open[best].whole]}
	for _, l := range slices.Backward(open[:best+1]) {
		parts = append(parts, l.closer)
	}
	h.text, h.cut = strings.Join(parts, ""), false
	return true
}

// nesting is the lists, objects or elements that are open, from the outside in.
type nesting []level

type level struct {
	closer       string
	start, whole int  // the offsets between which its members are whole
	inValue      bool // a key has been read
}

func (n *nesting) enter(closer string, offset int64) {
	*n = append(*n, level{closer: closer, start: int(offset), whole: int(offset)})
}

// leave ends the innermost level, which is a whole member of the next.
func (n *nesting) leave(offset int64) {
	*n = (*n)[:max(0, len(*n)-1)]
	n.member(offset)
}

func (n *nesting) member(offset int64) {
	if last := len(*n) - 1; last >= 0 {
		(*n)[last].whole, (*n)[last].inValue = int(offset), false
	}
}

func jsonNesting(text string) nesting {
	var open nesting
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for {
		token, err := decoder.Token()
		offset, last := decoder.InputOffset(), len(open)-1
		switch {
		case err != nil || int(offset) == len(text): // a number may be cut short
			return open
		case token == json.Delim('{'):
			open.enter("}", offset)
		case token == json.Delim('['):
			open.enter("]", offset)
		case token == json.Delim('}') || token == json.Delim(']'):
			open.leave(offset)
		case last >= 0 && open[last].closer == "}" && !open[last].inValue:
			open[last].inValue = true
		default:
			open.member(offset)
		}
	}
}

func xmlNesting(text string) nesting {
	var open nesting
	decoder := NewXMLDecoder(text)
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return open
		}
		switch token := token.(type) {
		case xml.StartElement:
			open.enter("</"+strings.TrimPrefix(token.Name.Space+":"+token.Name.Local, ":")+">", decoder.InputOffset())
		case xml.EndElement:
			open.leave(decoder.InputOffset())
		}
	}
}

// NewXMLDecoder returns a decoder for the tags of a sample's text, which need not be whole.
func NewXMLDecoder(text string) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder
}
