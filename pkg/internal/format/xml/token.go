package xml

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// SyntaxError is the place where a text stops being XML.
type SyntaxError struct {
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// tokenizer reads the pieces of XML. Its methods take the offset at which one
// begins, and return the offset at which it ends or else failed.
type tokenizer struct {
	text  string
	marks bytescan.Bitmap // markup characters and control characters
	arena *value.Arena
	infer value.Flags

	entity  string // the first entity met that is not built in
	faultAt int    // the last byte that had to be seen, or len(text) if the text ended too soon
	fault   string
}

const failed = -1

// nonCharLead is the first byte of U+FFFE and U+FFFF, which XML does not allow.
const nonCharLead = 0xEF

func (t *tokenizer) reset(text string) {
	set := bytescan.NewSet("<>&\"'\xef", ' ')
	t.text, t.marks = text, t.marks.Mark(text, &set)
}

func (t *tokenizer) fail(i int, fault string) int {
	t.faultAt, t.fault = min(i, len(t.text)), fault
	return failed
}

func (t *tokenizer) syntaxError() *SyntaxError {
	if t.faultAt == len(t.text) {
		return &SyntaxError{t.faultAt, "XML ends too soon"}
	}
	return &SyntaxError{t.faultAt, "invalid XML: " + message.Printable(t.fault)}
}

func (t *tokenizer) entityMessage() string {
	return fmt.Sprintf("the entity %s is not one of XML's five, and declared entities are not expanded", message.Quote("&"+t.entity+";"))
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func (t *tokenizer) space(i int) int {
	for isSpace(bytescan.At(t.text, i)) {
		i++
	}
	return i
}

// chars validates text up to the byte stop: < for content, or an attribute's
// quote. plain says that the text needs no decoding.
func (t *tokenizer) chars(i int, stop byte) (end int, plain bool) {
	start, text := i, t.text
	for plain = true; ; i++ {
		i = t.marks.Next(i)
		switch c := bytescan.At(text, i); c {
		case stop:
			return i, plain
		case '"', '\'':
		case '\n', '\t':
			plain = plain && stop == '<'
		case '\r':
			plain = false
		case '&':
			if _, i = t.reference(i); i == failed {
				return failed, false
			}
			i, plain = i-1, false
		case '>':
			if stop == '<' && strings.HasSuffix(text[start:i], "]]") {
				return t.fail(i, "]]> outside a CDATA section"), false
			}
		case '<':
			return t.fail(i, "< in the value of an attribute"), false
		default:
			if t.checkChar(i) == failed {
				return failed, false
			}
		}
	}
}

// checkChar fails if the marked byte at i begins a character that XML cannot hold.
func (t *tokenizer) checkChar(i int) int {
	if c := bytescan.At(t.text, i); c < ' ' || c == nonCharLead {
		if r, _ := utf8.DecodeRuneInString(t.text[i:]); i == len(t.text) || !isChar(r) {
			return t.fail(i, fmt.Sprintf("the character %U is not allowed", r))
		}
	}
	return i
}

// reference reads an entity or character reference, and returns the character.
func (t *tokenizer) reference(i int) (rune, int) {
	start := i + 1
	if bytescan.At(t.text, start) == '#' {
		start++
	}
	end := start
	for end < len(t.text) && (isASCIIName(t.text[end]) || t.text[end] >= utf8.RuneSelf) {
		end++
	}
	if bytescan.At(t.text, end) != ';' || end == start {
		return 0, t.fail(end, "& must be written as &amp;")
	}
	switch name := t.text[i+1 : end]; name {
	case "amp":
		return '&', end + 1
	case "lt":
		return '<', end + 1
	case "gt":
		return '>', end + 1
	case "quot":
		return '"', end + 1
	case "apos":
		return '\'', end + 1
	default:
		if name[0] != '#' {
			if t.entity == "" {
				t.entity = name
			}
			return utf8.RuneError, end + 1
		}
	}
	digits, base := t.text[start:end], 10
	if digits[0] == 'x' {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseUint(digits, base, 21)
	if err != nil || !isChar(rune(code)) {
		return 0, t.fail(end, message.Quote(t.text[i:end+1])+" is not a character that XML allows")
	}
	return rune(code), end + 1
}

// decode appends valid text with its references replaced and its line ends
// made LF. In an attribute, line ends and tabs become spaces.
func (t *tokenizer) decode(dst []byte, i, end int, in context) []byte {
	for {
		next := min(t.marks.Next(i), end)
		if dst = append(dst, t.text[i:next]...); next == end {
			return dst
		}
		c := t.text[next]
		i = next + 1
		switch {
		case c == '&' && in != inCDATA:
			var r rune
			r, i = t.reference(next)
			dst = utf8.AppendRune(dst, r)
		case c == '\r' && i < end && t.text[i] == '\n':
		case c < ' ' && in == inAttribute:
			dst = append(dst, ' ')
		case c == '\r':
			dst = append(dst, '\n')
		default:
			dst = append(dst, c)
		}
	}
}

// context is a place where text can stand.
type context uint8

const (
	inContent context = iota
	inAttribute
	inCDATA
	inSingleQuotes // an attribute of a template
)

// attributes pushes the attributes that follow a tag's name at i, and reads
// the end of the tag. empty says that the tag closes itself.
func (t *tokenizer) attributes(i int) (end int, empty bool) {
	text, mark := t.text, t.arena.Mark()
	for {
		start := t.space(i)
		if c := bytescan.At(text, start); c == '>' || c == '/' {
			if name, twice := t.arena.RepeatedKey(mark); twice {
				return t.fail(start, "the attribute "+message.Quote(name)+" is given twice"), false
			}
			if c == '>' {
				return start + 1, false
			}
			if bytescan.At(text, start+1) != '>' {
				return t.fail(start+1, "expected > after /"), false
			}
			return start + 2, true
		}
		nameStop := nameEnd(text, start)
		if start == i || nameStop == start {
			return t.fail(start, "expected an attribute or the end of the tag"), false
		}
		if i = t.space(nameStop); bytescan.At(text, i) != '=' {
			return t.fail(i, "expected = after the name of an attribute"), false
		}
		i = t.space(i + 1)
		quote := bytescan.At(text, i)
		if quote != '"' && quote != '\'' {
			return t.fail(i, "the value of an attribute needs quotes"), false
		}
		stop, plain := t.chars(i+1, quote)
		if stop == failed {
			return failed, false
		}
		attr := value.NewString(text[i+1 : stop])
		if !plain {
			attr = value.NewString(t.arena.Keep(t.decode(t.arena.Buffer(), i+1, stop, inAttribute)))
		}
		if t.infer != 0 {
			attr = value.Infer(attr.Raw(), t.infer)
		}
		t.arena.Push(text[start:nameStop], attr)
		i = stop + 1
	}
}

// endTag reads the tag at i, which must close the element called name.
func (t *tokenizer) endTag(i int, name string) int {
	start := i + len("</")
	if end := start + len(name); end < len(t.text) && t.text[end] == '>' && t.text[start:end] == name {
		return end + 1
	}
	stop := nameEnd(t.text, start)
	end := t.space(stop)
	switch {
	case bytescan.At(t.text, end) != '>':
		return t.fail(end, "expected > at the end of a tag")
	case t.text[start:stop] != name:
		return t.fail(end, fmt.Sprintf("%s is closed by %s", message.Quote("<"+name+">"), message.Quote("</"+t.text[start:stop]+">")))
	}
	return end + 1
}

const (
	cdataOpen  = "<![CDATA["
	cdataClose = "]]>"
)

// markup reads the comment, processing instruction or CDATA section at i.
func (t *tokenizer) markup(i int) (end int, cdata bool) {
	switch rest := t.text[i:]; {
	case strings.HasPrefix(rest, cdataOpen):
		end = t.through(i+len(cdataOpen), cdataClose)
		for at := t.marks.Next(i); at < end; at = t.marks.Next(at + 1) {
			if t.checkChar(at) == failed {
				return failed, true
			}
		}
		return end, true
	case strings.HasPrefix(rest, "<!--"):
		if end = t.through(i+len("<!--"), "--"); end == failed {
			return failed, false
		}
		if bytescan.At(t.text, end) != '>' {
			return t.fail(end, "-- inside a comment"), false
		}
		return end + 1, false
	case strings.HasPrefix(rest, "<?"):
		if nameEnd(t.text, i+2) == i+2 {
			return t.fail(i+2, "expected a name after <?"), false
		}
		return t.through(i+2, "?>"), false
	}
	end = i + len("<!")
	for end < len(t.text) && (t.text[end] == '[' || isASCIIName(t.text[end])) {
		end++ // the word may yet turn out to be one of them
	}
	return t.fail(end, "expected a comment or a CDATA section after <!"), false
}

// through returns the offset that follows the next closer.
func (t *tokenizer) through(i int, closer string) int {
	at := strings.Index(t.text[i:], closer)
	if at < 0 {
		return t.fail(len(t.text), "")
	}
	return i + at + len(closer)
}

// prolog reads the comment, processing instruction or DOCTYPE at i, outside any element.
func (t *tokenizer) prolog(i int) int {
	const doctype = "<!DOCTYPE"
	if len(t.text)-i < len(doctype) || !strings.EqualFold(t.text[i:i+len(doctype)], doctype) {
		end, cdata := t.markup(i)
		if cdata {
			return t.fail(i, "text outside any element")
		}
		return end
	}
	for depth := 0; i != failed && i < len(t.text); {
		switch c := t.text[i]; {
		case c == '"' || c == '\'':
			i = t.through(i+1, string(c))
			continue
		case strings.HasPrefix(t.text[i:], "<!--"):
			i = t.through(i+len("<!--"), "-->")
			continue
		case c == '<':
			depth++
		case c == '>':
			if depth--; depth == 0 {
				return i + 1
			}
		}
		i++
	}
	return t.fail(len(t.text), "")
}
