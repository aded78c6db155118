package xml

import (
	"fmt"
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

func (e *SyntaxError) reason() string { return strings.TrimPrefix(e.Message, "invalid XML: ") }

// tokenizer reads the pieces of XML. Its methods take the offset at which one
// begins, and return the offset at which it ends or else failed.
type tokenizer struct {
	text      string
	marks     bytescan.Bitmap // markup characters and control characters
	arena     *value.Arena
	infer     value.Flags
	lenient   bool
	dtd       *dtd // nil unless the document has an internal one
	latestDTD *dtd // since the documents of a stream tend to have the same

	// What has been met since forget was called.
	needs    value.Flags // NeedsDTD and Mended
	room     int         // for what the DTD adds; negative once that is too much
	flaw     string      // the first thing that rejects the event, though reading can go on
	flawedAt int

	faultAt int // the last byte that had to be seen, or len(text) if the text ended too soon
	fault   string
}

const failed = -1

// nonCharLead is the first byte of U+FFFE and U+FFFF, which XML does not allow.
const nonCharLead = 0xEF

func (t *tokenizer) reset(text string) {
	set := bytescan.NewSet("<>&\"'\xef", ' ')
	t.text = text
	t.marks = t.marks.Mark(text, &set)
}

// forget begins an event, to which the DTD may add room bytes.
func (t *tokenizer) forget(room int) {
	t.needs = 0
	t.room = room
	t.flaw = ""
}

func (t *tokenizer) fail(i int, fault string) int {
	t.faultAt = min(i, len(t.text))
	t.fault = fault
	return failed
}

func (t *tokenizer) noteFlaw(i int, flaw string) {
	if t.flaw == "" {
		t.flaw = flaw
		t.flawedAt = i
	}
}

func (t *tokenizer) syntaxError() *SyntaxError {
	if t.faultAt == len(t.text) {
		return &SyntaxError{t.faultAt, "XML ends too soon"}
	}
	return &SyntaxError{t.faultAt, "invalid XML: " + message.Printable(t.fault)}
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func (t *tokenizer) space(i int) int {
	for isSpace(bytescan.At(t.text, i)) {
		i++
	}
	return i
}

// chars validates text up to the byte stop: < for content, or an attribute's
// quote. plain says that the text needs no decoding. Content also stops at the
// & of an entity that holds markup.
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
			end := t.reference(i, stop == '<')
			if end == failed || end == i {
				return end, plain
			}
			i = end - 1
			plain = false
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

// checkChars is checkChar for all from i to end, which it returns.
func (t *tokenizer) checkChars(i, end int) int {
	for at := t.marks.Next(i); at < end; at = t.marks.Next(at + 1) {
		if t.checkChar(at) == failed {
			return failed
		}
	}
	return end
}

// context is a place where text can stand.
type context uint8

const (
	inContent context = iota
	inAttribute
	inCDATA
	inSingleQuotes // an attribute of a template
)

// decode appends valid text with its references replaced and its line ends
// made LF. In an attribute, line ends and tabs become spaces.
func (t *tokenizer) decode(dst []byte, i, end int, in context) []byte {
	for {
		next := min(t.marks.Next(i), end)
		dst = append(dst, t.text[i:next]...)
		if next == end {
			return dst
		}
		c := t.text[next]
		i = next + 1
		switch {
		case c == '&' && in != inCDATA:
			dst, i = t.appendReference(dst, t.text, next, in)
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

// decoded is decode into the arena.
func (t *tokenizer) decoded(i, end int, in context) string {
	return t.arena.Keep(t.decode(t.arena.Buffer(), i, end, in))
}

// attributes pushes the attributes that follow a tag's name at i, and reads
// the end of the tag. empty says that the tag closes itself.
func (t *tokenizer) attributes(i int) (end int, empty bool) {
	mark := t.arena.Mark()
	for i != failed {
		start := t.space(i)
		c := bytescan.At(t.text, start)
		if c != '>' && c != '/' {
			i = t.attribute(start, start > i)
			continue
		}
		if name, twice := t.arena.RepeatedKey(mark); twice {
			return t.fail(start, "the attribute "+message.Quote(name)+" is given twice"), false
		}
		if c == '>' {
			return start + 1, false
		}
		if bytescan.At(t.text, start+1) != '>' {
			return t.fail(start+1, "expected > after /"), false
		}
		return start + 2, true
	}
	return failed, false
}

func (t *tokenizer) attribute(start int, afterSpace bool) int {
	nameStop := nameEnd(t.text, start)
	if !afterSpace || nameStop == start {
		return t.fail(start, "expected an attribute or the end of the tag")
	}
	i := t.space(nameStop)
	if bytescan.At(t.text, i) != '=' {
		return t.fail(i, "expected = after the name of an attribute")
	}
	text, end := t.attributeValue(t.space(i + 1))
	if end != failed {
		t.arena.Push(t.text[start:nameStop], value.Infer(text, t.infer))
	}
	return end
}

func (t *tokenizer) attributeValue(i int) (string, int) {
	quote := bytescan.At(t.text, i)
	if quote != '"' && quote != '\'' {
		return "", t.fail(i, "the value of an attribute needs quotes")
	}
	switch stop, plain := t.chars(i+1, quote); {
	case stop == failed:
		return "", failed
	case plain:
		return t.text[i+1 : stop], stop + 1
	default:
		return t.decoded(i+1, stop, inAttribute), stop + 1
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
		closer := message.Quote("</" + t.text[start:stop] + ">")
		return t.fail(end, message.Quote("<"+name+">")+" is closed by "+closer)
	}
	return end + 1
}

const (
	cdataOpen   = "<![CDATA["
	cdataClose  = "]]>"
	commentOpen = "<!--"
)

// atRemark reports whether what begins at i can only be a comment or a processing instruction.
func (t *tokenizer) atRemark(i int) bool {
	next := bytescan.At(t.text, i+1)
	return bytescan.At(t.text, i) == '<' && (next == '?' || next == '!' && !t.atCDATA(i))
}

func (t *tokenizer) atTag(i int) bool {
	next := bytescan.At(t.text, i+1)
	return bytescan.At(t.text, i) == '<' && next != '?' && next != '!'
}

func (t *tokenizer) atCDATA(i int) bool { return strings.HasPrefix(t.text[i:], cdataOpen) }

func (t *tokenizer) cdata(i int) int {
	end := t.through(i+len(cdataOpen), cdataClose)
	if end == failed {
		return failed
	}
	return t.checkChars(i, end)
}

// remark reads the comment or processing instruction at i, and pushes it if keep is set.
func (t *tokenizer) remark(i int, keep bool) int {
	start, end := t.remarkText(i)
	if end == failed {
		return failed
	}
	key, stop := value.CommentKey, end-len("-->")
	if t.text[i+1] == '?' {
		key, stop = t.text[i+1:start], end-len("?>")
		start = min(t.space(start), stop)
	}
	// What only a remark gets wrong harms no data, and the writer mends it.
	var flags value.Flags
	isDeclaration := strings.EqualFold(key, value.InstructionKey+"xml")
	if isDeclaration || t.checkChars(i, end) == failed {
		flags = value.Mended
		t.needs |= flags
	}
	if keep && !isDeclaration {
		t.arena.Push(key, t.arena.Spelt(t.decoded(start, stop, inCDATA), t.text[i:end], flags))
	}
	return end
}

// remarkText returns where the text of the remark at i begins, and where the remark ends.
func (t *tokenizer) remarkText(i int) (start, end int) {
	if t.text[i+1] == '?' {
		start = nameEnd(t.text, i+len("<?"))
		if start == i+len("<?") {
			return 0, t.fail(start, "expected a name after <?")
		}
		return start, t.through(start, "?>")
	}
	if !strings.HasPrefix(t.text[i:], commentOpen) {
		end = i + len("<!")
		for end < len(t.text) && (t.text[end] == '[' || isASCIIName(t.text[end])) {
			end++ // the word may yet turn out to be one of them
		}
		return 0, t.fail(end, "expected a comment or a CDATA section after <!")
	}
	start = i + len(commentOpen)
	end = t.through(start, "--")
	switch {
	case end == failed:
		return 0, failed
	case bytescan.At(t.text, end) != '>':
		return 0, t.fail(end, "-- inside a comment")
	}
	return start, end + 1
}

// through returns the offset that follows the next closer.
func (t *tokenizer) through(i int, closer string) int {
	at := strings.Index(t.text[i:], closer)
	if at < 0 {
		return t.fail(len(t.text), "")
	}
	return i + at + len(closer)
}
