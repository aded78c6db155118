package xml

import (
	"encoding/xml"
	"io"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
)

// nesting returns the elements that are open at the end of text.
func nesting(text string) format.Nesting {
	var open format.Nesting
	decoder := NewTagDecoder(text)
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return open
		}
		offset := int(decoder.InputOffset())
		switch token := token.(type) {
		case xml.StartElement:
			name := strings.TrimPrefix(token.Name.Space+":"+token.Name.Local, ":")
			open.Enter("</"+name+">", offset)
		case xml.EndElement:
			open.Leave(offset)
		}
	}
}

// NewTagDecoder returns a decoder for the tags of text in UTF-8, which need not be whole.
func NewTagDecoder(text string) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder
}
