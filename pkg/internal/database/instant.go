package database

import (
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/logical"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// instantValue returns a time as RFC 3339, and text that is no time as it is.
func instantValue(arena *value.Arena, column *Column, text string) value.Value {
	if fraction, ok := fractionOfInstant(text); ok {
		dst := append(arena.Buffer(), text[:len(instantPattern)]...)
		dst[len(time.DateOnly)] = 'T'
		dst = append(dst, fraction...)
		dst = append(dst, 'Z')
		return value.New(value.String, arena.Keep(dst), logical.PlainText)
	}
	if column.affinity {
		text = respellTime(text)
	}
	return value.NewString(text)
}

// instantPattern is how all three databases print a time in UTC, with 0 for any digit.
const instantPattern = "0000-00-00 00:00:00"

// fractionOfInstant reports whether text is a time in UTC, and returns the
// fraction of its second: from the point on, and without trailing zeros.
func fractionOfInstant(text string) (string, bool) {
	if !hasInstantPattern(text) {
		return "", false
	}
	fraction := strings.TrimSuffix(text[len(instantPattern):], "+00")
	if fraction == "" {
		return "", true
	}
	if fraction[0] != '.' || strings.Trim(fraction[1:], "0123456789") != "" {
		return "", false
	}
	return strings.TrimSuffix(strings.TrimRight(fraction, "0"), "."), true
}

func hasInstantPattern(text string) bool {
	if len(text) < len(instantPattern) {
		return false
	}
	month, day := text[5:7], text[8:10]
	isDate := fitsPattern(text, 0) && isDigit(day[0]) && isDigit(day[1])
	hasZeroPart := month == "00" || day == "00" // as MySQL allows
	joint := text[len(time.DateOnly)]
	return isDate && !hasZeroPart && (joint == ' ' || joint == 'T') && fitsPattern(text, len("2006-01-02T"))
}

// fitsPattern compares the eight bytes at an offset with those of instantPattern.
func fitsPattern(text string, at int) bool {
	pattern := bytescan.Word(instantPattern, at)
	// A digit differs from 0 by less than 10, and any other byte must not differ at all.
	difference := bytescan.Word(text, at) ^ pattern
	digits := bytescan.Below(difference, 10) & bytescan.Equal(pattern, '0')
	const allBytes = 0x8080808080808080
	return digits|bytescan.Equal(difference, 0) == allBytes
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// respellTime returns the other spellings of a time that SQLite knows as RFC 3339,
// with their offsets, and any other text as it is.
func respellTime(text string) string {
	joined := strings.Replace(text, " ", "T", 1)
	joined = strings.Replace(joined, " ", "", 1)
	for _, clock := range [...]string{"T15:04:05", "T15:04", ""} {
		for _, zone := range [...]string{"Z07:00", "", "Z0700", "Z07"} {
			if t, err := time.Parse(time.DateOnly+clock+zone, joined); err == nil {
				return t.Format(time.RFC3339Nano)
			}
		}
	}
	return text
}
