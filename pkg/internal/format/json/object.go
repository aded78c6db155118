package json

import (
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// object reads the object at i. h, which may be nil, is how the last one here was written.
//
// Each turn of the loop begins with n members read, and i just after the last of them.
func (p *Parser) object(i int, want *path.Node, h *habit) int {
	p.depth++
	if p.depth > format.MaxDepth {
		return p.fail(i, tooDeep)
	}
	h = h.forObject(want)
	seen := keySet{start: len(p.keys)}
	i++
	for n := 0; ; n++ {
		var m *member // if set, i is at its value
		if h != nil && n < len(h.members) {
			var atValue bool
			from := n
			n, i, atValue = p.habitual(h.members, n, i)
			if atValue {
				m = &h.members[n]
				p.noteMembers(&seen, h.members[from:n+1])
			} else {
				p.noteMembers(&seen, h.members[from:n])
			}
		}
		var field *path.Node
		if m != nil {
			field = m.field
		} else {
			if end := p.space(i); bytescan.At(p.text, end) == '}' {
				p.depth--
				p.keys = p.keys[:seen.start]
				return end + 1
			}
			field, m, i = p.unexpected(i, n, want, h, &seen)
			if i == failed {
				return failed
			}
			if end, ok := p.plainValue(i, field); ok {
				i = end
				continue
			}
		}
		p.clearBelow(field)
		inner := m.innerHabit(bytescan.At(p.text, i))
		i = p.value(p.space(i), field, inner)
		if i == failed {
			return failed
		}
	}
}

// clearBelow empties the slots under field, which may be nil, so that the last of repeated keys wins.
func (p *Parser) clearBelow(field *path.Node) {
	if field == nil {
		return
	}
	for _, slot := range field.Below {
		p.slots[slot] = value.Value{}
	}
}

// unexpected reads from start up to the value of member n, and remembers the way
// for the next object. It returns the member's node in want and its place in h,
// either of which may be nil, and where its value begins.
func (p *Parser) unexpected(start, n int, want *path.Node, h *habit, seen *keySet) (*path.Node, *member, int) {
	text := p.text
	outerLayout := p.layout
	p.layout = 0
	i := p.space(start)
	if n > 0 {
		if bytescan.At(text, i) != ',' {
			return nil, nil, p.fail(i, `"," or "}"`)
		}
		i = p.space(i + 1)
	}
	var key string
	var end int
	if bytescan.At(text, i) == '"' {
		end = p.marks.Next(i + 1)
	}
	if end > 0 && end+1 < len(text) && text[end:end+2] == `":` { // the usual key, without a call
		key = text[i+1 : end]
		end += 2
	} else {
		key, end = p.key(i)
		if end == failed {
			return nil, nil, failed
		}
	}
	end = p.space(end)
	layout := p.layout
	p.layout |= outerLayout

	var field *path.Node
	if want != nil {
		field = want.Child(key)
	}
	if p.copying {
		p.noteKey(seen, hashKey(key))
	}
	m := p.memberAt(h, n)
	if m == nil {
		return field, nil, end
	}
	known := m.Length > 0
	if m.Learn(bytescan.WindowAt(text, start), end-start) {
		m.field, m.slot = field, slotOf(field)
		m.hash = hashKey(key)
		m.layout = layout
		if known {
			h.misses += costOfLearning
		}
	}
	return field, m, end
}
