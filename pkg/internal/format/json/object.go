package json

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// habit is how the objects at one place of the input have been written. Most
// inputs repeat their keys in the same order, event after event.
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

// mostMembers bounds the memory that a parser spends on habits.
const mostMembers = 4096

// object reads the object at i. h, which may be nil, is how the last one here was written.
func (p *Parser) object(i int, want *path.Node, h *habit) int {
	if p.depth++; p.depth > format.MaxDepth {
		return p.fail(i, tooDeep)
	}
	h = h.forObject(want)
	seen := keySet{start: len(p.keys)}
	i++
	for n := 0; ; n++ {
		var m *member
		if h != nil && n < len(h.members) {
			var atValue bool
			from := n
			if n, i, atValue = p.habitual(h.members, n, i); atValue {
				m = &h.members[n]
				p.noteMembers(&seen, h.members[from:n+1])
			} else {
				p.noteMembers(&seen, h.members[from:n])
			}
		}
		var field *path.Node
		if m != nil {
			field = m.field
		} else if end := p.space(i); bytescan.At(p.text, end) == '}' {
			p.depth--
			p.keys = p.keys[:seen.start]
			return end + 1
		} else if field, m, i = p.unexpected(i, n, want, h, &seen); i == failed {
			return failed
		} else if end, ok := p.plainValue(i, field); ok {
			i = end
			continue
		}
		if field != nil {
			for _, below := range field.Below {
				p.slots[below] = value.Value{} // the last of repeated keys wins
			}
		}
		if i = p.value(p.space(i), field, m.innerHabit(bytescan.At(p.text, i))); i == failed {
			return failed
		}
	}
}

// forObject returns the habit to read an object by, or nil while guessing does not pay.
func (h *habit) forObject(want *path.Node) *habit {
	const tolerated = 256
	if h == nil {
		return nil
	}
	if h.want != want {
		h.want, h.misses = want, 0
		for i := range h.members {
			h.members[i].Guess = bytescan.Guess{}
		}
	}
	if h.misses = max(h.misses-1, 0); h.misses > tolerated {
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

// habitual is the hot loop, and makes no call. From member n on, it reads those
// that are written as the last time and have a plain string, number or word as
// their value. It returns the next member and where that begins or, with
// atValue, where its value does.
func (p *Parser) habitual(members []member, n, i int) (next, end int, atValue bool) {
	text := p.text
	for ; uint(n) < uint(len(members)); n++ {
		m, w := &members[n], bytescan.WindowAt(text, i)
		if w == nil || !m.Begins(w) || !m.Continues(w) {
			break
		}
		at := m.Length
		start := i + at
		kind, flags := value.Number, value.Flags(0)
		switch c := w.Byte(at); {
		case m.slot == hasPaths:
			return n, start, true
		case c == '"':
			if end = p.marks.Next(start + 1); bytescan.At(text, end) != '"' {
				return n, start, true
			}
			kind, flags, start, i = value.String, value.JSONSafe, start+1, end+1
		case c <= '9':
			if c == '-' {
				at++
			}
			digits := w.Digits(at)
			if digits == 0 || digits > 1 && w.Byte(at) == '0' {
				return n, start, true
			}
			if at += digits; digits == 8 {
				at += w.Digits(at)
			}
			if w.Byte(at) == '.' {
				if digits = w.Digits(at + 1); digits == 0 {
					return n, start, true
				}
				at += 1 + digits
			}
			if c = w.Byte(at); c > ',' && c != '}' {
				return n, start, true
			}
			end = i + at
			i = end
		default:
			const four, five = 1<<32 - 1, 1<<40 - 1
			const wordTrue, wordFalse, wordNull = 0x65757274, 0x65736c6166, 0x6c6c756e
			kind, end = value.Bool, start+4
			if word := w.Word(at); word&five == wordFalse {
				end++
			} else if word&four == wordNull {
				kind, start = value.Null, end
			} else if word&four != wordTrue {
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

// unexpected reads up to the value of member n, and remembers the way for the next object.
func (p *Parser) unexpected(start, n int, want *path.Node, h *habit, seen *keySet) (field *path.Node, m *member, end int) {
	text, outer := p.text, p.layout
	p.layout = 0
	i := p.space(start)
	if n > 0 {
		if bytescan.At(text, i) != ',' {
			return nil, nil, p.fail(i, `"," or "}"`)
		}
		i = p.space(i + 1)
	}
	var key string
	if bytescan.At(text, i) == '"' {
		end = p.marks.Next(i + 1)
	}
	if end > 0 && end+1 < len(text) && text[end] == '"' && text[end+1] == ':' {
		key, end = text[i+1:end], end+2
	} else if key, end = p.key(i); end == failed {
		return nil, nil, failed
	}
	end = p.space(end)
	layout := p.layout
	if p.layout |= outer; want != nil {
		field = want.Child(key)
	}
	if p.copying {
		p.noteKey(seen, hashKey(key))
	}
	if h == nil || n > len(h.members) || n == len(h.members) && p.remembered == mostMembers {
		return field, nil, end
	}
	if n == len(h.members) {
		h.members, p.remembered = append(h.members, member{}), p.remembered+1
	}
	m = &h.members[n]
	if known := m.Length > 0; m.Learn(bytescan.WindowAt(text, start), end-start) {
		m.field, m.slot, m.hash, m.layout = field, slotOf(field), hashKey(key), layout
		if known {
			const costOfLearning = 4 // in objects that are read without guessing
			h.misses += costOfLearning
		}
	}
	return field, m, end
}

func slotOf(field *path.Node) int {
	switch {
	case field == nil:
		return path.NoSlot
	case len(field.Below) > 0:
		return hasPaths
	}
	return field.Slot
}

// keySet is the keys of one object that is being copied: a Bloom filter in
// front of the hashes in Parser.keys[start:].
type keySet struct {
	filter [4]uint64
	start  int
}

func hashKey(key string) uint64 {
	hash := uint64(len(key))
	if len(key) >= 8 {
		hash += bytescan.Word(key, 0)*31 + bytescan.Word(key, len(key)-8)
	} else {
		for i := range len(key) {
			hash = hash<<8 | uint64(key[i])
		}
	}
	return hash * 0x9e3779b97f4a7c15
}

func (p *Parser) noteMembers(seen *keySet, members []member) {
	for i := 0; p.copying && i < len(members); i++ {
		p.layout |= members[i].layout
		p.noteKey(seen, members[i].hash)
	}
}

// noteKey marks the text as untidy if a key may have come before in its object.
// A false alarm only costs time, since untidy text is rebuilt with exact comparisons.
func (p *Parser) noteKey(seen *keySet, hash uint64) {
	word, bit := &seen.filter[hash>>62], uint64(1)<<(hash>>56&63)
	if *word&bit != 0 {
		const mostSearched = 512
		if earlier := p.keys[seen.start:]; len(earlier) > mostSearched || slices.Contains(earlier, hash) {
			p.layout |= value.Untidy
			return
		}
	}
	*word |= bit
	p.keys = append(p.keys, hash)
}
