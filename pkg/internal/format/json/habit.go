package json

import (
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// habit is how the objects at one place of the input have been written. Most
// inputs repeat their keys in the same order, event after event.
//
// A member whose guess matches has the field and slot that its key has in want.
type habit struct {
	want    *path.Node
	members []member
	misses  int // rises with each wrong guess, and falls with each object
}

// member is what came before the value at one position of the last object:
// the comma, the key, the colon and any white space.
type member struct {
	bytescan.Guess
	slot   int // for a scalar, path.NoSlot, or hasPaths
	field  *path.Node
	hash   uint64
	layout value.Flags
	inner  *habit // of the objects in the value
}

// hasPaths is the slot of a member that paths go on into.
const hasPaths = -2

func slotOf(field *path.Node) int {
	switch {
	case field == nil:
		return path.NoSlot
	case len(field.Below) > 0:
		return hasPaths
	}
	return field.Slot
}

// mostMembers bounds the memory that a parser spends on habits.
const mostMembers = 4096

// costOfLearning is what it takes to replace a guess, in objects that are read without guessing.
const costOfLearning = 4

// forObject returns the habit to read an object by, or nil while guessing does not pay.
func (h *habit) forObject(want *path.Node) *habit {
	const tolerated = 256
	if h == nil {
		return nil
	}
	if h.want != want {
		h.want = want
		h.misses = 0
		for i := range h.members {
			h.members[i].Guess = bytescan.Guess{}
		}
	}
	h.misses = max(h.misses-1, 0)
	if h.misses > tolerated {
		return nil
	}
	return h
}

// innerHabit returns the habit for a value that begins with c.
func (m *member) innerHabit(c byte) *habit {
	if m == nil {
		return nil
	}
	if m.inner == nil && (c == '{' || c == '[') {
		m.inner = new(habit)
	}
	return m.inner
}

// memberAt returns member n of h, and adds it if it is the next. It returns nil if h is, or has no room for it.
func (p *Parser) memberAt(h *habit, n int) *member {
	if h == nil || n > len(h.members) {
		return nil
	}
	if n == len(h.members) {
		if p.remembered == mostMembers {
			return nil
		}
		h.members = append(h.members, member{})
		p.remembered++
	}
	return &h.members[n]
}

// The words of JSON as [bytescan.Window.Word] reads them, and masks of their lengths.
const (
	wordTrue  = 't' | 'r'<<8 | 'u'<<16 | 'e'<<24
	wordFalse = 'f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32
	wordNull  = 'n' | 'u'<<8 | 'l'<<16 | 'l'<<24
	fourBytes = 1<<32 - 1
	fiveBytes = 1<<40 - 1
)

// habitual is the hot loop, and makes no call. From member n on, it reads those
// that are written as the last time and have a plain string, number or word as
// their value. It returns the next member and where that begins or, with
// atValue, where its value does.
//
// It never fails: whatever it is not sure of, it leaves to the general parser.
func (p *Parser) habitual(members []member, n, i int) (next, end int, atValue bool) {
	text := p.text
	for ; uint(n) < uint(len(members)); n++ {
		m := &members[n]
		w := bytescan.WindowAt(text, i)
		if w == nil || !m.Begins(w) || !m.Continues(w) {
			break
		}
		at := m.Length // in the window
		start := i + at
		kind := value.Number
		var flags value.Flags
		switch c := w.Byte(at); {
		case m.slot == hasPaths:
			return n, start, true
		case c == '"':
			end = p.marks.Next(start + 1)
			if bytescan.At(text, end) != '"' {
				return n, start, true
			}
			kind, flags = value.String, value.JSONSafe
			start++
			i = end + 1
		case c <= '9':
			if c == '-' {
				at++
			}
			digits := w.Digits(at)
			if digits == 0 || digits > 1 && w.Byte(at) == '0' {
				return n, start, true
			}
			at += digits
			if digits == 8 {
				at += w.Digits(at)
			}
			if w.Byte(at) == '.' {
				digits = w.Digits(at + 1)
				if digits == 0 {
					return n, start, true
				}
				at += 1 + digits
			}
			if after := w.Byte(at); after > ',' && after != '}' { // more digits, or an exponent
				return n, start, true
			}
			end = i + at
			i = end
		default:
			kind = value.Bool
			end = start + len("true")
			switch word := w.Word(at); {
			case word&fiveBytes == wordFalse:
				end++
			case word&fourBytes == wordNull:
				kind = value.Null
				start = end // null has no text
			case word&fourBytes != wordTrue:
				return n, start, true
			}
			i = end
		}
		if uint(m.slot) < uint(len(p.slots)) {
			p.slots[m.slot] = value.New(kind, text[start:end], flags)
		}
	}
	return n, i, false
}

// plainValue reads the value at i by the hot loop, if it is one that the loop can read.
func (p *Parser) plainValue(i int, field *path.Node) (end int, ok bool) {
	p.anyMember[0].slot = slotOf(field)
	n, end, _ := p.habitual(p.anyMember[:], 0, i)
	return end, n == 1
}
