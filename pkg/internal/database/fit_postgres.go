package database

import (
	"errors"
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// respelt is the syntax of a type that keeps every value which it takes, as uuid does.
func respelt(_ fitter, text string) (value.Value, error) {
	if text == "" { // as CSV says null
		return value.NewNull(), nil
	}
	return value.NewString(text), nil
}

// atMostBytes returns the syntax of a type that cuts text off.
func atMostBytes(most int) syntax {
	return func(_ fitter, text string) (value.Value, error) {
		if len(text) > most {
			return value.Value{}, fmt.Errorf("is longer than the column's %s", message.Counted(most, "byte"))
		}
		return value.NewString(text), nil
	}
}

// roundedFraction matches a fraction that is finer than microseconds, or that is of years or months.
var roundedFraction = lazyPattern(`(?i)\.\d{6}0*[1-9]|\.0*[1-9]\d*\s*(y|mo|dec|c|mil|mic|ms|us)|^P[^T]*\.`)

// intervalSyntax is for an interval, which may be cut down to some fields or places.
func intervalSyntax(typeName string, m modifier) syntax {
	keep := syntax(respelt)
	if m >= 0 {
		cast := castTo(typeName)
		keep = (cast + ", CASE WHEN " + cast + "::text = %[1]s::interval::text THEN %[1]s END").fit
	}
	return func(f fitter, text string) (value.Value, error) {
		if strings.Contains(text, ".") && roundedFraction().MatchString(text) {
			return value.Value{}, errors.New("has a fraction that the column could round; use smaller units")
		}
		return keep(f, text)
	}
}

var dollarsPattern = lazyPattern(`^-?\$?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?$`)

// moneySyntax takes how the server prints 1234.56, since its locale decides what a point and a comma mean.
func moneySyntax(sample string) syntax {
	const anyLocale trial = "%[1]s::money, %[1]s::money::numeric"
	if sample != "$1,234.56" {
		return anyLocale.fit
	}
	return func(f fitter, text string) (value.Value, error) {
		if !dollarsPattern().MatchString(text) {
			return anyLocale.fit(f, text)
		}
		_, cents, _ := strings.Cut(text, ".")
		return value.NewString(text), checkPlaces(&storage{places: 2}, "0."+cents)
	}
}

// rangePattern matches one range, with its brackets and bounds.
var rangePattern = lazyPattern(`([\[(])([^,]*),([^\])]*)([\])])`)

// rangeSyntax fits each bound of a range or a multirange as a column of its type would.
func rangeSyntax(bound *storage) syntax {
	return func(f fitter, text string) (value.Value, error) {
		var fitted []byte
		done := 0
		for _, at := range rangePattern().FindAllStringSubmatchIndex(text, -1) {
			for _, span := range [...][]int{at[4:6], at[6:8]} {
				v, err := f.fit(bound, value.NewString(strings.Trim(text[span[0]:span[1]], `" `)))
				if err != nil {
					return v, fmt.Errorf("has a bound that %w", err)
				}
				fitted = append(fitted, text[done:span[0]]...)
				fitted = append(fitted, v.Raw()...)
				done = span[1]
			}
		}
		return respelt(f, string(fitted)+text[done:])
	}
}

// fitArray takes a list, or text in PostgreSQL's own syntax.
func (f fitter) fitArray(s *storage, v value.Value) (value.Value, error) {
	if v.Kind() == value.List {
		literal, err := f.appendArray(nil, s, v)
		return value.NewString(value.View(literal)), err
	}
	return s.syntax(f, f.arena.Text(v))
}

func (f fitter) appendArray(dst []byte, s *storage, list value.Value) ([]byte, error) {
	dst = append(dst, '{')
	for i, member := range f.arena.Members(list) {
		if i > 0 {
			dst = append(dst, s.delimiter...)
		}
		var err error
		dst, err = f.appendItem(dst, s, member.Value)
		if err != nil {
			return dst, err
		}
	}
	return append(dst, '}'), nil
}

func (f fitter) appendItem(dst []byte, s *storage, v value.Value) ([]byte, error) {
	isDimension := v.Kind() == value.List && s.item.class != document && s.item.class != array
	if isDimension && len(f.arena.Members(v)) == 0 {
		return dst, errors.New("has an empty list in it, which an array would drop")
	}
	if isDimension {
		return f.appendArray(dst, s, v)
	}
	v, err := f.fit(s.item, v)
	switch {
	case err != nil:
		return dst, fmt.Errorf("has an item that %w", err)
	case v.IsNull():
		return append(dst, "NULL"...), nil
	}
	dst = append(dst, '"')
	if v.Has(value.Binary) {
		dst = appendEscapedBytea(dst, f.arena.AppendBytes(nil, v))
	} else {
		text := strings.ReplaceAll(v.Raw(), `\`, `\\`)
		dst = append(dst, strings.ReplaceAll(text, `"`, `\"`)...)
	}
	return append(dst, '"'), nil
}
