// Package message words the parts of messages: users' text made safe for a
// terminal, counts, sizes, and the name that a misspelt one probably meant.
package message

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Quote returns text shortened and in quotes, safe to show on a terminal.
func Quote(text string) string { return strconv.Quote(Shorten(text)) }

// Printable returns text with whatever a terminal would act on escaped.
func Printable(text string) string {
	out := make([]byte, 0, len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if strconv.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			out = append(out, text[:size]...)
		} else {
			quoted := strconv.Quote(text[:size])
			out = append(out, quoted[1:len(quoted)-1]...)
		}
		text = text[size:]
	}
	return string(out)
}

// Shorten cuts text that is too long for a message.
func Shorten(text string) string {
	const limit = 60
	count := 0
	for i := range text {
		count++
		if count > limit {
			return text[:i] + "…"
		}
	}
	return text
}

// Size returns a number of bytes as --max-event-size takes it.
func Size(bytes int) string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if shift := 30 - 10*i; bytes >= 1<<shift && bytes%(1<<shift) == 0 {
			return fmt.Sprintf("%d%s", bytes>>shift, unit)
		}
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// Counted returns a number and a noun, in the plural unless the number is 1.
func Counted[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// DisplayWidth returns the number of terminal columns that text takes.
func DisplayWidth(text string) int {
	columns := 0
	for _, r := range text {
		columns++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}

// List returns names quoted and with commas between them, cut short if there are many.
func List(names []string) string {
	const most = 30
	quoted := make([]string, 0, most+1)
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}
