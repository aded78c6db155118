package json

import (
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// abandoned is returned in place of an offset if the event is better read again without the habit.
const abandoned = failed - 1

// event reads the object at i for what the parser's habit wants.
func (p *Parser) event(i int) int {
	h := p.habit
	p.outline.Begin(i)
	end := abandoned
	if h.resting <= 0 {
		end = p.follow(h.root, i)
	}
	switch end {
	case failed:
	case abandoned:
		p.depth = 0
		end = p.composite(i, h.want)
		h.doWithout(max(end-i, 0))
	default:
		p.outline.Object = p.text[i:end]
		h.debt = max(h.debt-(end-i), 0)
	}
	return end
}

// follow reads the list or object at i, whose owner leads nowhere. It does so by the hot loop,
// and by the general parser wherever that loop stops.
func (p *Parser) follow(opener *step, i int) int {
	last := opener.enter()
	for i++; i >= 0 && last.to != nil; {
		var atValue bool
		last, i, atValue = p.habitual(last, i)
		switch {
		case atValue:
			last, i = p.unusualValue(last, i)
		case last.to != nil:
			last, i = p.unusualGap(last, i)
		}
	}
	return i
}

// enter counts a visit to the place that an opener leads to, and returns the opener.
func (s *step) enter() *step {
	s.to.later.visit++
	return s
}

// note records what the step from start to end means for text that is being copied.
func (p *Parser) note(s *step, start, end int) {
	p.layout |= s.layout
	if s.key != nil {
		if s.key.lastVisit == s.to.visit {
			p.layout |= value.Untidy
		}
		s.key.lastVisit = s.to.visit
	}
	if p.outline.Asked && s.to.depth == 1 {
		p.outline.Fields = append(p.outline.Fields, value.FieldPlace{Key: s.rawKey, Gap: start, Value: end})
	}
}

// unusualGap reads the gap at start and learns it. Like habitual, it returns the last step and where its value ends.
func (p *Parser) unusualGap(last *step, start int) (*step, int) {
	outerLayout := p.layout
	p.layout = 0
	name, end, closed := p.gap(start, last.to)
	if end == failed {
		return nil, failed
	}
	s := p.habit.stepFor(last.to, gap{p.text[start:end], name, closed, p.layout})
	p.layout = outerLayout
	// The general parser does not compare more keys, and both have to flag the same text as untidy.
	if s == nil || p.copying && s.to.keys > mostKeys {
		return nil, abandoned
	}
	p.habit.expect(last, s, bytescan.WindowAt(p.text, start), end-start)
	if p.copying {
		p.note(s, start, end)
	}
	if closed {
		return s.from.owner, end
	}
	return p.unusualValue(s, end)
}

// gap reads from a place up to the next value, and returns the key of that if it has one, or past the closing bracket.
func (p *Parser) gap(i int, from *place) (key string, end int, closed bool) {
	i = p.space(i)
	if !from.isFirst() || bytescan.At(p.text, i) == from.closer {
		i, closed = p.separator(i, from.closer)
	}
	if closed || from.closer == ']' {
		return "", i, closed
	}
	key, i = p.key(i)
	return key, p.space(i), false
}

// unusualValue reads the value of s, at i, or else enters it.
func (p *Parser) unusualValue(s *step, i int) (*step, int) {
	c := bytescan.At(p.text, i)
	endsEmptyList := c == ']' && s.from.closer == ']' && s.from.isFirst()
	if isSpace(c) || endsEmptyList {
		return nil, abandoned // its gap has only been the start of another
	}
	p.depth = s.from.depth
	if !isOpener(c) || p.depth == deepest {
		return s, p.field(i, s.field)
	}
	if s.field != nil {
		p.clearSlots(s.field.below)
	}
	if s.isKept() {
		return s, p.keep(s, i)
	}
	opener := &s.openers[kindOfBracket(c)]
	if *opener == nil {
		*opener = p.habit.newOpener(s, c, p.depth+1)
	}
	return (*opener).enter(), i + 1
}

// keep reads the list or object at i into the slot of s.
func (p *Parser) keep(s *step, i int) int {
	c := p.text[i]
	opener := &s.keptOpeners[kindOfBracket(c)]
	if *opener == nil {
		*opener = p.habit.newOpener(&step{field: s.field}, c, p.depth+1)
	}
	outer := p.beginCopy()
	end := p.follow(*opener, i)
	p.slots[s.field.slot] = p.endCopy(outer, i, end)
	return end
}

// habitual is the hot loop, and makes no call. It takes steps as long as the text has them, and their values are
// plain strings, numbers or words, or lists and objects that have been entered before. It never fails: whatever it
// is not sure of, it leaves to the general parser.
//
// Between turns, last is the step that was taken last, and i is where its value ends, or just after it if it is an
// opener. So they are returned too, except with atValue, when the value is still to be read and i is its start.
func (p *Parser) habitual(last *step, i int) (_ *step, end int, atValue bool) {
	for text := p.text; bytescan.HasWindow(text, i); {
		w := bytescan.WindowAt(text, i)
		s := last.next
		if !s.Begins(w) || !s.Continues(w) {
			s = p.habit.recent[recentSlot(last.to, w)]
			if s.from != last.to || !s.Begins(w) || !s.Continues(w) {
				break
			}
		}
		at := s.Length // in the window
		start := i + at
		if p.copying {
			p.note(s, i, start)
		}
		if s.slot < path.NoSlot {
			if s.slot == closes {
				last, i = s.from.owner, start
				if last.to == nil { // which is what follow waits for
					break
				}
				continue
			}
			p.clearSlots(s.field.below)
		}

		switch c := w.Byte(at); {
		case c == '"':
			end = p.index.Stops.Next(start + 1)
			if bytescan.At(text, end) != '"' {
				return s, start, true
			}
			if uint(s.slot) < uint(len(p.slots)) {
				p.slots[s.slot] = value.New(value.String, text[start+1:end], value.JSONSafe)
			}
			i = end + 1
		case c <= '9':
			var rest uint64
			end, rest = w.IntegerEnd(at, p.index.NonDigits.From(i))
			end, rest = w.FractionEnd(end, rest)
			end = w.ExponentEnd(end, rest)
			if end == 0 {
				return s, start, true
			}
			if uint(s.slot) < uint(len(p.slots)) {
				p.slots[s.slot] = value.NewNumber(w.Text(at, end-at))
			}
			i += end
		case isOpener(c):
			opener := s.openers[kindOfBracket(c)]
			if opener == nil {
				return s, start, true
			}
			i = start + 1
			if isEmpty := w.Byte(at+1) == closerOf(c); !isEmpty {
				last = opener.enter()
				continue
			}
			i++
		default:
			end = wordEnd(w, at)
			if end == 0 {
				return s, start, true
			}
			if uint(s.slot) < uint(len(p.slots)) {
				p.slots[s.slot] = wordValue(c)
			}
			i += end
		}
		last = s
	}
	return last, i, false
}
