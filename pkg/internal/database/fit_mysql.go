package database

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// members are the values of an ENUM or a SET. MySQL would also take their positions, and all that sorts like them.
type members struct {
	names map[string]bool
	// masked says that a name with an emoji, which a declaration shows as ?, may be left to the server to match.
	masked bool
}

var (
	memberPattern = lazyPattern(`'((?:[^']|'')*)'`)
	memberEscapes = strings.NewReplacer(`''`, `'`, `\\`, `\`, `\n`, "\n", `\r`, "\r", `\0`, "\x00")
	// The older collations take any two emoji for equal.
	tellsEmojiApart = lazyPattern(`_bin$|0900|1400|520`)
)

func membersOf(declared, collation string) members {
	m := members{names: map[string]bool{}, masked: tellsEmojiApart().MatchString(collation)}
	for _, match := range memberPattern().FindAllStringSubmatch(declared, -1) {
		m.names[memberEscapes.Replace(match[1])] = true
	}
	return m
}

func (m members) has(name string) bool {
	return m.names[name] || m.masked && m.names[strings.Map(maskEmoji, name)]
}

func maskEmoji(r rune) rune {
	if utf8.RuneLen(r) == utf8.UTFMax {
		return '?'
	}
	return r
}

func (m members) fitEnum(_ fitter, text string) (value.Value, error) {
	switch {
	case m.has(text):
		return value.NewString(text), nil
	case text == "": // as CSV says null
		return value.NewNull(), nil
	}
	return value.Value{}, errors.New("is not one of the column's values")
}

func (m members) fitSet(_ fitter, text string) (value.Value, error) {
	for name := range strings.SplitSeq(text, ",") {
		if text != "" && !m.has(name) {
			return value.Value{}, errors.New("has a part that is not one of the column's values")
		}
	}
	return value.NewString(text), nil
}

// charsetSyntax is for text in a character set that may have one code for two characters. It is nil for the others.
func charsetSyntax(collation string) syntax {
	charset, _, _ := strings.Cut(collation, "_")
	if charset == "" || charset == "ascii" || charset == "latin1" || strings.HasPrefix(charset, "utf") {
		return nil
	}
	conversion := trial("CONVERT(%[1]s USING " + charset + ")")
	return func(f fitter, text string) (value.Value, error) {
		if utf8.RuneCountInString(text) == len(text) { // ASCII
			return value.NewString(text), nil
		}
		stored, err := conversion.run(f, text)
		if err == nil && stored[0] != text {
			err = errAltered(stored[0])
		}
		return value.NewString(text), err
	}
}

// fitBinaryJSON is for MySQL's own JSON, which makes a double of each fraction, and not always the nearest.
func fitBinaryJSON(f fitter, document string) (value.Value, error) {
	doubtful := doubtfulNumbers(document)
	if len(doubtful) == 0 {
		return value.NewString(document), nil
	}
	row, err := castTo("JSON").run(f, "["+strings.Join(doubtful, ",")+"]")
	if err != nil {
		return value.Value{}, err
	}
	for i, stored := range strings.Split(strings.Trim(row[0], "[]"), ", ") {
		if given := doubtful[i]; checkFloat(given, 64) != nil || !isSameDouble(given, stored) {
			const advice = "round it, or make it text"
			return value.Value{}, fmt.Errorf("has the number %s, which %w; %s", given, errAltered(stored), advice)
		}
	}
	return value.NewString(document), nil
}

func isSameDouble(a, b string) bool {
	first, _ := strconv.ParseFloat(a, 64)
	second, _ := strconv.ParseFloat(b, 64)
	return first == second
}

// doubtfulNumbers returns those of compact JSON text that are neither short nor integers of 64 bits.
func doubtfulNumbers(document string) []string {
	var doubtful []string
	inString := false
	for i := 0; i < len(document); i++ {
		switch c := document[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case !inString && (c == '-' || isDigit(c)):
			end := len(document) - len(strings.TrimLeft(document[i:], "0123456789+-.eE"))
			if digits := document[i:end]; !isKeptInJSON(digits) {
				doubtful = append(doubtful, digits)
			}
			i = end - 1
		}
	}
	return doubtful
}

func isKeptInJSON(digits string) bool {
	if len(digits) <= digitsInDouble && !number.HasExponent(digits) {
		return true
	}
	_, signed := strconv.ParseInt(digits, 10, 64)
	_, unsigned := strconv.ParseUint(digits, 10, 64)
	return signed == nil || unsigned == nil
}
