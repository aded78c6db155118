package sample

import (
	stdxml "encoding/xml"

	"github.com/evmap/evmap/pkg/internal/format/xml"
)

// NewXMLDecoder returns a decoder for the tags of a sample's text, which need not be whole.
func NewXMLDecoder(text string) *stdxml.Decoder { return xml.NewTagDecoder(text) }
