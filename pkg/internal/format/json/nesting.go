package json

import (
	"encoding/json"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
)

// nesting returns the lists and objects that are open at the end of text.
func nesting(text string) format.Nesting {
	var open format.Nesting
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	afterKey := false
	for {
		token, err := decoder.Token()
		offset := int(decoder.InputOffset())
		if err != nil || offset == len(text) { // a number may be cut short
			return open
		}
		inObject := len(open) > 0 && open[len(open)-1].Closer == "}"
		isKey := false
		switch token {
		case json.Delim('{'):
			open.Enter("}", offset)
		case json.Delim('['):
			open.Enter("]", offset)
		case json.Delim('}'), json.Delim(']'):
			open.Leave(offset)
		default:
			isKey = inObject && !afterKey
			if !isKey {
				open.EndMember(offset)
			}
		}
		afterKey = isKey
	}
}
