package json

import (
	"math/bits"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// composite reads the list or object at i.
func (p *Parser) composite(i int, want *wanted) int {
	if p.depth >= format.MaxDepth {
		return p.fail(i, tooDeep)
	}
	closer := closerOf(p.text[i])
	i++
	if bytescan.At(p.text, i) <= ' ' { // which is quicker to test than to call
		i = p.space(i)
	}
	if bytescan.At(p.text, i) == closer {
		return i + 1
	}
	p.depth++
	if closer == '}' {
		i = p.fields(i, want)
	} else {
		i = p.items(i)
	}
	p.depth--
	return i
}

// items reads a list from its first item on.
func (p *Parser) items(i int) int {
	for closed := false; !closed; {
		i = p.validate(i, nil)
		if p.hasBareComma(i) {
			i++
		} else {
			i, closed = p.separator(i, ']')
		}
	}
	return i
}

// fields reads an object from its first key on. With validate, it is the hot loop for text that has no habit.
//
// Each turn begins with i where a key has to be, and p.keys[firstKey:] has those before it if the text is copied.
func (p *Parser) fields(i int, want *wanted) int {
	firstKey := len(p.keys)
	for closed := false; !closed; {
		var field *wanted
		start, length := i+1, 0
		if bytescan.HasWindow(p.text, i) {
			length = bits.TrailingZeros64(p.index.Stops.From(start) | outOfReach) // if a key begins here
		}
		if w := bytescan.WindowAt(p.text, i); isUsualKey(w, length) {
			if want != nil {
				field = want.find(printAt(w, length))
				if length > longestExact {
					field = field.orLater(p.text[start : start+length])
				}
			}
			if p.copying {
				p.noteKey(firstKey, printAt(w, length))
			}
			start += length + len(`":`)
		} else {
			field, start = p.anyKey(i, want, firstKey)
			if start == failed {
				return failed
			}
		}
		if bytescan.At(p.text, start) <= ' ' {
			start = p.space(start)
		}
		if field != nil {
			i = p.field(start, field)
		} else {
			i = p.validate(start, nil)
		}
		if p.hasBareComma(i) {
			i++
		} else {
			i, closed = p.separator(i, '}')
		}
	}
	if len(p.keys) > firstKey {
		p.checkKeys(firstKey)
	}
	return i
}

// outOfReach is added to marks, so that a search for the first ends within their reach.
const outOfReach = 1 << bytescan.Reach

// isUsualKey reports whether w, which may be nil, begins with a key of that length, and has the colon right behind it.
func isUsualKey(w *bytescan.Window, length int) bool {
	return w != nil && w[0] == '"' && uint16(w.Word(1+length)) == '"'|':'<<8
}

// anyKey reads a key of the object whose keys begin at p.keys[first], and returns what is wanted under it or nil.
func (p *Parser) anyKey(i int, want *wanted, first int) (field *wanted, end int) {
	key, end := p.key(i)
	if p.copying {
		p.noteKey(first, printOf(key))
	}
	return want.child(key), end
}

// hasBareComma reports whether i is at a comma that has no white space after it.
func (p *Parser) hasBareComma(i int) bool {
	text := p.text
	return i >= 0 && i+1 < len(text) && text[i] == ',' && text[i+1] > ' '
}

// separator reads from the end of a member up to the next, or past the closing bracket.
// If that member has failed, or this does, the list or object counts as closed.
func (p *Parser) separator(i int, closer byte) (end int, closed bool) {
	if i == failed {
		return failed, true
	}
	if bytescan.At(p.text, i) <= ' ' {
		i = p.space(i)
	}
	switch bytescan.At(p.text, i) {
	case closer:
		return i + 1, true
	case ',':
		return p.space(i + 1), false
	}
	return p.fail(i, commaOr(closer)), true
}

// field is value for a member.
func (p *Parser) field(i int, want *wanted) int {
	if want != nil {
		p.clearSlots(want.below)
	}
	return p.value(i, want)
}

// clearSlots is called for those under a key, so that the last of repeated keys wins.
func (p *Parser) clearSlots(slots []int) {
	for _, slot := range slots {
		p.slots[slot] = value.Value{}
	}
}
