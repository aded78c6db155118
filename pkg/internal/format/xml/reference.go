package xml

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

const lenientHint = "; -I lenient=true takes it"

// cutReference returns the name, or the # and digits, of the reference at text[i], and
// where it ends. If it is none, end is where that shows.
func cutReference(text string, i int) (name string, end int, ok bool) {
	start := i + 1
	if bytescan.At(text, start) == '#' {
		start++
	}
	end = start
	for end < len(text) && (isASCIIName(text[end]) || text[end] >= utf8.RuneSelf) {
		end++
	}
	if bytescan.At(text, end) != ';' || end == start {
		return "", end, false
	}
	return text[i+1 : end], end + 1, true
}

// character returns what a character reference or one of XML's five entities stands for.
func character(name string) (rune, bool) {
	switch name {
	case "amp":
		return '&', true
	case "lt":
		return '<', true
	case "gt":
		return '>', true
	case "quot":
		return '"', true
	case "apos":
		return '\'', true
	}
	digits, isNumber := strings.CutPrefix(name, "#")
	if !isNumber {
		return 0, false
	}
	base := 10
	if digits[0] == 'x' {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseUint(digits, base, 21)
	return rune(code), err == nil && isChar(rune(code))
}

// htmlEntity returns what one of HTML's named entities stands for.
func htmlEntity(name string) (string, bool) {
	text := html.UnescapeString("&" + name + ";")
	// The library also takes an entity that is only the start of the name, and leaves the rest.
	return text, text == ";" || !strings.HasSuffix(text, ";")
}

// reference validates the reference at i. In content, it does not pass an entity that holds markup.
func (t *tokenizer) reference(i int, isContent bool) int {
	name, end, ok := cutReference(t.text, i)
	if !ok {
		if !t.lenient || end == len(t.text) {
			return t.fail(end, "& must be written as &amp;"+lenientHint)
		}
		t.needs |= value.Mended
		return i + 1
	}
	if _, ok := character(name); ok {
		return end
	}
	if name[0] == '#' {
		return t.fail(end-1, message.Quote(t.text[i:end])+" is not a character that XML allows")
	}
	declared := t.dtd.entity(name)
	switch {
	case declared == nil:
		t.undeclared(i, name)
	case declared.flaw != "":
		t.noteFlaw(i, declared.flaw)
	case declared.hasMarkup && isContent:
		return i
	case declared.hasMarkup:
		return t.fail(end-1, "< in the value of an attribute, from the entity "+quoteEntity(name))
	default:
		t.needs |= value.NeedsDTD | declared.needs
		t.spend(declared.size)
	}
	return end
}

// spend counts what the DTD adds to an event, and reports whether there is room for it.
func (t *tokenizer) spend(size int) bool {
	t.room = max(t.room-size, -1)
	return t.room >= 0
}

func (t *tokenizer) undeclared(i int, name string) {
	if _, isHTML := htmlEntity(name); isHTML && t.lenient {
		t.needs |= value.Mended
	} else if t.flaw == "" {
		t.noteFlaw(i, undeclaredEntity(name))
	}
}

func undeclaredEntity(name string) string {
	if _, ok := htmlEntity(name); ok {
		return "the entity " + quoteEntity(name) + " is HTML's, not XML's" + lenientHint
	}
	// Its name may be a part of a password that lacks its escapes.
	return "an entity is not declared in the document, and nothing external is read"
}

func quoteEntity(name string) string { return message.Quote("&" + name + ";") }

// appendReference appends what the valid reference at text[i] stands for, and
// returns its end. One that is a flaw of the event stands for U+FFFD.
func (t *tokenizer) appendReference(dst []byte, text string, i int, in context) ([]byte, int) {
	name, end, ok := cutReference(text, i)
	if !ok {
		return append(dst, '&'), i + 1
	}
	if r, ok := character(name); ok {
		return utf8.AppendRune(dst, r), end
	}
	declared := t.dtd.entity(name)
	if declared != nil && declared.flaw == "" && t.room >= 0 {
		return t.appendReplacement(dst, declared.text, in), end
	}
	if meant, isHTML := htmlEntity(name); isHTML && declared == nil && t.lenient {
		return append(dst, meant...), end
	}
	return utf8.AppendRune(dst, utf8.RuneError), end
}

// appendReplacement appends the text of an entity that has no markup.
func (t *tokenizer) appendReplacement(dst []byte, text string, in context) []byte {
	for i := 0; i < len(text); {
		c := text[i]
		if c == '&' {
			dst, i = t.appendReference(dst, text, i, in)
			continue
		}
		if c < ' ' && in == inAttribute {
			c = ' '
		}
		dst = append(dst, c)
		i++
	}
	return dst
}
