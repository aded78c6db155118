package draft

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// items returns the items of a list, or a lone value as the only one.
func items(a *value.Arena, v value.Value) []value.Member {
	if v.Kind() == value.List || v.Kind() == value.Missing {
		return a.Members(v)
	}
	return []value.Member{{Value: v}}
}

// isScalar is true of null and of a missing value too.
func isScalar(v value.Value) bool { return v.Kind() <= value.String }

func isBlank(v value.Value) bool {
	return v.IsNull() || v.Kind() == value.String && v.Raw() == ""
}

func isInt(digits string) bool {
	n, err := strconv.ParseInt(digits, 10, 64)
	return err == nil && (n != 0 || digits == "0")
}

func onlyDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasWord(text string) bool { return strings.ContainsFunc(text, isWordRune) }

// isOnlyText reports whether text does not also spell a number, a bool or null.
func isOnlyText(text string) bool { return value.Infer(text, value.Inferred).Kind() == value.String }

// fold returns a name as it is compared: without case, prefix and punctuation.
func fold(name string) string {
	dropPunctuation := func(r rune) rune {
		if !isWordRune(r) {
			return -1
		}
		return r
	}
	return strings.Map(dropPunctuation, strings.ToLower(localName(name)))
}
