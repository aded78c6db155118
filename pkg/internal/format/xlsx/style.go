package xlsx

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/format/xml"
)

// meaning is what a cell's format makes of its number.
type meaning uint8

const (
	plainNumber meaning = iota
	paddedNumber
	date
	timeOfDay
	localTime
	instant // a localTime that its format says is in UTC
	duration
)

// numberFormat is what matters of a cell's style.
type numberFormat struct {
	meaning meaning
	padding []token // of a paddedNumber
}

// readStyles returns the format of each style. Without the part, all numbers are plain.
func (a *archive) readStyles(part string) ([]numberFormat, error) {
	if !a.has(part) {
		return nil, nil
	}
	custom := map[string]numberFormat{}
	var ids []string
	err := a.walk(part, func(w *xml.Walker) {
		for w.Child(1) {
			switch w.Name() {
			case "numFmts":
				for w.Find(2, "numFmt") {
					custom[w.Attribute("numFmtId")] = parseFormat(w.Attribute("formatCode"))
				}
			case "cellXfs":
				ids = formatIDs(w)
			}
		}
	})
	styles := make([]numberFormat, len(ids))
	for i, id := range ids {
		own, isCustom := custom[id]
		if !isCustom {
			own.meaning = builtInMeaning(id)
		}
		styles[i] = own
	}
	return styles, err
}

// formatIDs returns the format of each style in the list that the walker has just entered.
func formatIDs(w *xml.Walker) []string {
	var ids []string
	for depth := w.Depth(); w.Child(depth); {
		hasChoices := w.Name() == "AlternateContent" // of which one counts
		if w.Name() == "xf" || hasChoices && w.Child(depth+1) && w.Find(depth+2, "xf") {
			ids = append(ids, w.Attribute("numFmtId"))
		}
	}
	return ids
}

// builtInMeaning knows the formats that a file need not spell out. Those from 27 on, but for 45 to 47, are Asian.
func builtInMeaning(id string) meaning {
	n, _ := strconv.Atoi(id)
	switch n {
	case 14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58, 71, 72, 73, 74, 81:
		return date
	case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80:
		return timeOfDay
	case 22, 77:
		return localTime
	case 46, 79:
		return duration
	}
	return plainNumber
}

// token is a piece of a format's code: a symbol in lower case, or else text that is shown as it is.
type token struct {
	symbol  byte
	literal string
}

// The symbols that stand for something in brackets.
const (
	elapsed   = 'E' // [h], [m] or [s]
	condition = 'C'
)

func parseFormat(code string) numberFormat {
	tokens := firstSection(code)
	var symbols, literals strings.Builder
	for _, t := range tokens {
		if t.symbol != 0 {
			symbols.WriteByte(t.symbol)
		}
		literals.WriteString(t.literal)
	}
	switch meaning := meaningOf(symbols.String()); {
	case meaning == paddedNumber:
		return numberFormat{meaning, tokens}
	case meaning == localTime && namesUTC(literals.String()):
		return numberFormat{meaning: instant}
	default:
		return numberFormat{meaning: meaning}
	}
}

func namesUTC(text string) bool {
	return strings.HasSuffix(text, "Z") || strings.HasSuffix(text, "UTC")
}

func meaningOf(symbols string) meaning {
	symbols = strings.NewReplacer("general", "", "standard", "", "am/pm", "h", "a/p", "h").Replace(symbols)
	// A zero among the parts of a time is a fraction of a second. Letters after the digits of a number are its unit.
	first := strings.IndexAny(symbols, "0#?ymdhs")
	isNumber := first >= 0 && symbols[first] < 'a'
	hasDate := strings.ContainsAny(symbols, "yd") || strings.Contains(symbols, "mmm")
	hasTime := strings.ContainsAny(symbols, "hs")
	switch {
	case strings.IndexByte(symbols, elapsed) >= 0:
		return duration
	case isNumber:
		return numberMeaning(symbols)
	case hasDate && hasTime:
		return localTime
	case hasTime:
		return timeOfDay
	case hasDate, strings.Contains(symbols, "m"):
		return date
	}
	return plainNumber
}

// numberMeaning tells a format that has only digits, of which two or more before the point may be zeros.
func numberMeaning(symbols string) meaning {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(symbols, "#"), ".")
	if len(whole) > 1 && strings.Trim(whole+fraction, "0") == "" {
		return paddedNumber
	}
	return plainNumber
}

// firstSection returns the tokens of a format for numbers that are not negative.
func firstSection(code string) []token {
	var tokens []token
	for code != "" && code[0] != ';' {
		var t token
		t, code = cutToken(code)
		if t != (token{}) {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

// cutToken returns the zero token for what only affects the look, such as a colour.
func cutToken(code string) (_ token, rest string) {
	first, rest := cutCharacter(code)
	switch first {
	case `"`:
		text, rest, _ := strings.Cut(rest, `"`)
		return token{literal: text}, rest
	case `\`:
		text, rest := cutCharacter(rest)
		return token{literal: text}, rest
	case "_", "*": // room as wide as a character, or filled with it
		_, rest = cutCharacter(rest)
		return token{}, rest
	case "[":
		inside, rest, _ := strings.Cut(rest, "]")
		return bracketToken(strings.ToLower(inside)), rest
	}
	if len(first) > 1 || strings.Contains(" ():$+-", first) {
		return token{literal: first}, rest
	}
	return token{symbol: strings.ToLower(first)[0]}, rest
}

func cutCharacter(text string) (first, rest string) {
	_, size := utf8.DecodeRuneInString(text)
	return text[:size], text[size:]
}

func bracketToken(inside string) token {
	switch {
	case inside == "":
		return token{}
	case strings.Trim(inside, "hms") == "":
		return token{symbol: elapsed}
	case strings.ContainsAny(inside[:1], "<=>"):
		return token{symbol: condition}
	}
	return token{}
}
