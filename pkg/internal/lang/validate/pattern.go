package validate

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/regex"
)

func (k *keyword) pattern(text string) *regex.Regexp {
	pattern, err := regex.Compile(respelt(text))
	k.loader.faults.Add(k.pos, err)
	return pattern
}

func (c *Checker) matches(pattern *regex.Regexp, text string) bool {
	bounds, found, err := pattern.Find(c.bounds, text)
	c.bounds = bounds
	c.note(err)
	return found
}

// The parts of a pattern that JavaScript and Go may read differently.
const (
	escapeSyntax = `\\u(?i:d[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|[\da-f]{4})|\\u\{\w+\}|` +
		`\\[xpP]\{[^}]*\}|\\x\w\w|\\[cpP][a-zA-Z]|\\.`
	classSyntax = `\[(?:\[:\^?\w+:\]|\\.|[^\]])*\]`
	atomSyntax  = `(?s)(` + classSyntax + `|` + escapeSyntax + `|\.)(?:\{(\d+)(,\d*)?\})?`
)

// What JavaScript's \s and \S stand for, as the inside of a class.
const (
	blanks = `\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`

	nonBlanks = `\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
)

// respelt returns a pattern of JavaScript, as a schema has them, in the spelling that means the same to Go.
func respelt(pattern string) string {
	atoms, escapes := regexp.MustCompile(atomSyntax), regexp.MustCompile(escapeSyntax+`-?`)
	return atoms.ReplaceAllStringFunc(pattern, func(token string) string {
		parts := atoms.FindStringSubmatch(token)
		atom, least, most := parts[1], parts[2], parts[3]
		atom = respeltAtom(atom, escapes)
		if least == "" {
			return atom
		}
		return repeated(atom, least, most)
	})
}

func respeltAtom(atom string, escapes *regexp.Regexp) string {
	switch atom {
	case "[^]":
		return `[\x00-\x{10ffff}]`
	case "[]":
		return `[^\x00-\x{10ffff}]`
	case `\s`, `\S`:
		atom = "[" + atom + "]"
	}
	return escapes.ReplaceAllStringFunc(atom, respeltEscape)
}

func respeltEscape(escape string) string {
	switch {
	case escape == `\s`, escape == `\s-`:
		return blanks + strings.ReplaceAll(escape[2:], "-", `\-`) // which would begin a range
	case escape == `\S`, escape == `\S-`:
		return nonBlanks + strings.ReplaceAll(escape[2:], "-", `\-`)
	case strings.HasPrefix(escape, `\u{`):
		return `\x` + escape[2:]
	case strings.HasPrefix(escape, `\u`) && len(escape) >= len(`\u0000`):
		character, _ := utf8.DecodeRuneInString(new(value.Arena).Text(value.FromJSON(`"` + escape + `"`)))
		return fmt.Sprintf(`\x{%x}`, character)
	case strings.HasPrefix(escape, `\c`) && len(escape) == len(`\cA`):
		return fmt.Sprintf(`\x{%x}`, escape[2]%32)
	}
	return escape
}

// repeated returns an atom with the count {least} or {least,most}, which it divides if it is more than Go allows.
// most has its comma.
func repeated(atom, least, most string) string {
	const goAllows, worthDividing = 1000, 100_000
	low, _ := strconv.Atoi(least)
	high, err := strconv.Atoi(strings.TrimPrefix(most, ","))
	if err != nil || high <= goAllows || high > worthDividing || low > goAllows {
		return atom + "{" + least + most + "}"
	}
	text := fmt.Appendf(nil, "%s{%d,%d}", atom, low, goAllows)
	for left := high - goAllows; left > 0; left -= goAllows {
		text = fmt.Appendf(text, "%s{0,%d}", atom, min(left, goAllows))
	}
	return string(text)
}
