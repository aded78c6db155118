package xlsx

import (
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// valueOf returns what a cell holds. shared has the strings that it may need.
func (b *book) valueOf(a *value.Arena, c *cell, shared *texts) (value.Value, error) {
	switch c.kind {
	case numberCell:
		return b.formatted(a, c), nil
	case sharedCell:
		text, err := shared.at(a, c.index)
		return value.NewString(text), err
	case boolCell:
		return boolValue(c.text), nil
	case dateCell:
		return isoValue(a, strings.TrimSpace(c.text), b.styleOf(c).meaning), nil
	case noResultCell:
		a.Changes[value.NoResult]++
		return value.NewNull(), nil
	}
	return value.NewString(c.text), nil
}

// boolValue returns text that is no bool as it is.
func boolValue(text string) value.Value {
	b, err := strconv.ParseBool(strings.TrimSpace(text))
	if err != nil {
		return value.NewString(text)
	}
	return value.NewBool(b)
}

func (b *book) styleOf(c *cell) numberFormat {
	if int(c.index) < len(b.styles) {
		return b.styles[c.index]
	}
	return numberFormat{}
}

// formatted returns a number as what its format makes of it.
func (b *book) formatted(a *value.Arena, c *cell) value.Value {
	style := b.styleOf(c)
	switch style.meaning {
	case plainNumber:
		return numberValue(a, c.text)
	case paddedNumber:
		return padded(a, numberValue(a, c.text), style.padding)
	}
	if serial, ok := parseDouble(c.text); ok {
		if v, isDate := b.epoch.dateValue(a, serial, style.meaning); isDate {
			return v
		}
	}
	return numberValue(a, c.text)
}
