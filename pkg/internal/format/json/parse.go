package json

import (
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// Parser validates JSON and picks the wanted paths from it in the same pass.
// The zero Parser is ready to use.
//
// Its methods take the offset at which something begins, and return the offset
// at which it ends or else failed.
type Parser struct {
	text    string
	marks   bytescan.Bitmap // quotes, backslashes and control characters
	slots   []value.Value
	scratch value.Arena // for keys with escapes
	depth   int

	habit      habit     // of the values that pick is given
	anyMember  [1]member // whose guess is empty
	remembered int       // members, in all habits

	copying bool        // inside a list or object that is wanted whole
	layout  value.Flags // what is known of that composite's text so far
	keys    []uint64    // hashes of the keys of the open objects inside it

	faultAt  int    // the last byte that had to be seen, or len(text) if the text ended too soon
	expected string // what should have been there
}

const failed = -1

// Parse returns the one JSON value in text.
func (p *Parser) Parse(text string) (value.Value, error) {
	p.reset(text)
	v, end := p.pick(p.space(0), nil, nil, true)
	if end != failed && p.space(end) < len(text) {
		end = p.fail(p.space(end), "the end of the text")
	}
	if end == failed {
		return value.Value{}, p.syntaxError()
	}
	return v, nil
}

func (p *Parser) reset(text string) {
	set := bytescan.NewSet(`"\`, ' ')
	p.text = text
	p.marks = p.marks.Mark(text, &set)
	p.anyMember[0].Guess = bytescan.EmptyGuess()
}

// pick reads the value at i into the slots of want, which may be nil, and also
// returns it if whole is set.
func (p *Parser) pick(i int, want *path.Node, slots []value.Value, whole bool) (value.Value, int) {
	p.begin(slots)
	if whole {
		return p.capture(i, want, &p.habit)
	}
	if want == nil {
		return value.Value{}, p.value(i, nil, nil) // what is skipped has no habit in common with the events
	}
	return value.Value{}, p.value(i, want, &p.habit)
}

func (p *Parser) begin(slots []value.Value) {
	p.slots = slots
	p.depth = 0
	p.copying = false
	p.keys = p.keys[:0]
}

func (p *Parser) fail(i int, expected string) int {
	p.faultAt, p.expected = i, expected
	if i > len(p.text) || !utf8.FullRuneInString(p.text[i:]) {
		p.faultAt = len(p.text)
	}
	return failed
}

func (p *Parser) syntaxError() *SyntaxError { return newSyntaxError(p.text, p.faultAt, p.expected) }

// space skips white space.
func (p *Parser) space(i int) int {
	for text := p.text; isSpace(bytescan.At(text, i)); i++ {
		p.layout |= value.Spaced
	}
	return i
}

// value reads the value at i, and fills the slots of want unless that is nil.
func (p *Parser) value(i int, want *path.Node, h *habit) int {
	if want == nil || want.Slot == path.NoSlot {
		return p.validate(i, want, h)
	}
	v, end := p.capture(i, want, h)
	p.slots[want.Slot] = v
	return end
}

// validate is value without want's own slot.
func (p *Parser) validate(i int, want *path.Node, h *habit) int {
	switch bytescan.At(p.text, i) {
	case '{':
		return p.object(i, want, h)
	case '[':
		return p.list(i, h)
	case '"':
		return p.stringFrom(i + 1)
	case 't':
		return p.word(i, "true")
	case 'f':
		return p.word(i, "false")
	case 'n':
		return p.word(i, "null")
	}
	end, ok := value.ScanNumber(p.text, i)
	switch {
	case ok:
		return end
	case end == i:
		return p.fail(i, "a value")
	}
	return p.fail(end, "a digit")
}

// capture is validate that also returns the value.
func (p *Parser) capture(i int, want *path.Node, h *habit) (value.Value, int) {
	outerLayout, outerCopying := p.layout, p.copying
	p.layout, p.copying = 0, true
	end := p.validate(i, want, h)
	layout := p.layout
	p.layout, p.copying = outerLayout|layout, outerCopying
	if end == failed {
		return value.Value{}, failed
	}
	switch text := p.text[i:end]; text[0] {
	case '{':
		return value.New(value.Object, text, layout), end
	case '[':
		return value.New(value.List, text, layout), end
	case '"':
		flags := value.JSONSafe
		if p.marks.Next(i+1) < end-1 {
			flags |= value.Escaped
		}
		return value.New(value.String, text[1:len(text)-1], flags), end
	case 't', 'f':
		return value.New(value.Bool, text, 0), end
	case 'n':
		return value.NewNull(), end
	default:
		return value.NewNumber(text), end
	}
}

func (p *Parser) word(i int, word string) int {
	if strings.HasPrefix(p.text[i:], word) {
		return i + len(word)
	}
	for n := 0; bytescan.At(p.text, i) == word[n]; n++ {
		i++
	}
	return p.fail(i, word+" or text in quotes")
}

// stringFrom reads the rest of a string, up to and with its closing quote.
func (p *Parser) stringFrom(i int) int {
	for text := p.text; ; {
		i = p.marks.Next(i)
		switch bytescan.At(text, i) {
		case '"':
			return i + 1
		case '\\':
		default:
			return p.fail(i, "a closing quote")
		}
		switch bytescan.At(text, i+1) {
		case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
			i += 2
		case 'u':
			for digit := i + 2; digit < i+6; digit++ {
				if !isHexDigit(bytescan.At(text, digit)) {
					return p.fail(digit, "a hexadecimal digit")
				}
			}
			i += 6
		default:
			return p.fail(i+1, "an escape after the backslash")
		}
	}
}

// key reads a key and its colon, and returns the decoded key and where its value begins.
func (p *Parser) key(i int) (string, int) {
	i = p.space(i)
	if bytescan.At(p.text, i) != '"' {
		return "", p.fail(i, "a key in quotes")
	}
	quoted, end := p.capture(i, nil, nil)
	if end == failed {
		return "", failed
	}
	end = p.space(end)
	if bytescan.At(p.text, end) != ':' {
		return "", p.fail(end, `":"`)
	}
	key := quoted.Raw()
	if quoted.Has(value.Escaped) {
		p.scratch.Reset()
		key = p.scratch.Text(quoted)
	}
	return key, end + 1
}

func (p *Parser) list(i int, h *habit) int {
	p.depth++
	if p.depth > format.MaxDepth {
		return p.fail(i, tooDeep)
	}
	i = p.space(i + 1)
	if bytescan.At(p.text, i) == ']' {
		p.depth--
		return i + 1
	}
	for {
		i = p.validate(i, nil, h)
		if i == failed {
			return failed
		}
		i = p.space(i)
		switch bytescan.At(p.text, i) {
		case ',':
			i = p.space(i + 1)
		case ']':
			p.depth--
			return i + 1
		default:
			return p.fail(i, `"," or "]"`)
		}
	}
}
