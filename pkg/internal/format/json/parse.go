package json

import (
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// Parser validates JSON and picks the wanted paths from it in the same pass.
// The zero Parser is ready to use.
//
// Its methods take the offset at which something begins, and return the offset
// at which it ends or else failed.
type Parser struct {
	text    string
	index   bytescan.Index
	slots   []value.Value
	scratch value.Arena // for keys with escapes
	depth   int

	habit *habit // of the events, or nil

	copyState
	keys    []uint64      // hashes of the keys of the open objects that are being copied
	outline value.Outline // of the latest event that has been copied by habit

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
	p.text = text
	p.index.Mark(text)
	p.outline.Object = ""
}

// pick reads the value at i into the slots of want, which may be nil, and also
// returns it if whole is set.
func (p *Parser) pick(i int, want *wanted, slots []value.Value, whole bool) (value.Value, int) {
	p.begin(slots)
	if whole {
		return p.capture(i, want)
	}
	return value.Value{}, p.value(i, want)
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
	if !isSpace(bytescan.At(p.text, i)) {
		return i
	}
	p.layout |= value.Spaced
	if bytescan.At(p.text, i+1) > ' ' { // one blank is the most usual
		return i + 1
	}
	return p.index.NonSpaces.Next(i)
}

// value reads the value at i, and fills the slots of want unless that is nil.
func (p *Parser) value(i int, want *wanted) int {
	if want == nil || want.slot == path.NoSlot {
		return p.validate(i, want)
	}
	v, end := p.capture(i, want)
	p.slots[want.slot] = v
	return end
}

// validate is value without want's own slot.
func (p *Parser) validate(i int, want *wanted) int {
	switch c := bytescan.At(p.text, i); {
	case c == '"':
		if end := p.index.Stops.Next(i + 1); bytescan.At(p.text, end) == '"' {
			return end + 1
		}
		return p.stringFrom(i + 1)
	case c == '{' && p.depth == 0 && p.habit.isFor(want):
		return p.event(i)
	case isOpener(c):
		return p.composite(i, want)
	case !bytescan.HasWindow(p.text, i):
	case c <= '9':
		w := bytescan.WindowAt(p.text, i)
		length, rest := w.IntegerEnd(0, p.index.NonDigits.From(i))
		length, rest = w.FractionEnd(length, rest)
		length = w.ExponentEnd(length, rest)
		if length > 0 {
			return i + length
		}
	default:
		if length := wordEnd(bytescan.WindowAt(p.text, i), 0); length > 0 {
			return i + length
		}
	}
	return p.numberOrWord(i)
}

// capture is validate that also returns the value.
func (p *Parser) capture(i int, want *wanted) (value.Value, int) {
	outer := p.beginCopy()
	end := p.validate(i, want)
	return p.endCopy(outer, i, end), end
}

// copyState is what a parser knows of the text that it is copying, if it is.
type copyState struct {
	copying bool        // inside a value that is wanted whole
	layout  value.Flags // of its text so far
}

// beginCopy returns the state to give to endCopy.
func (p *Parser) beginCopy() (outer copyState) {
	outer = p.copyState
	p.copyState = copyState{copying: true}
	return outer
}

// endCopy returns the value that has been read from i to end, or a missing one if end is no offset.
func (p *Parser) endCopy(outer copyState, i, end int) value.Value {
	layout := p.layout
	p.copyState = outer
	p.layout |= layout
	if end < 0 {
		return value.Value{}
	}
	v := value.OfJSON(p.text[i:end], layout)
	if v.Kind() == value.String && p.index.Stops.Next(i+1) < end-1 {
		v = v.With(value.Escaped)
	}
	return v
}

// key reads a key and its colon, and returns the decoded key and what follows the colon.
func (p *Parser) key(i int) (string, int) {
	i = p.space(i)
	if bytescan.At(p.text, i) != '"' {
		return "", p.fail(i, "a key in quotes")
	}
	quoted, end := p.capture(i, nil)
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
