package regex

import (
	"math"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// matcher is one search. Once its budget of steps is spent, its result means nothing.
type matcher struct {
	program []instruction
	text    string
	bounds  []int
	budget  int
	looped  int // how many instructions it has jumped back over
}

// failed stands for the offset after an instruction that does not match.
const failed = -1

func (m *matcher) search() bool {
	for i := range m.bounds {
		m.bounds[i] = -1
	}
	first := &m.program[0]
	for i := 0; i <= len(m.text) && m.budget > 0; i++ {
		if first.op == literal {
			ahead := strings.Index(m.text[i:], first.text)
			if ahead < 0 {
				return false
			}
			i += ahead
		}
		m.bounds[0] = i
		if m.mayMatch(0, i) && m.match(0, i) {
			return true
		}
		if first.place == syntax.EmptyBeginText {
			break
		}
	}
	return false
}

// mayMatch reports whether the program from pc on can begin with what stands at offset i.
func (m *matcher) mayMatch(pc, i int) bool {
	return uint(i) >= uint(len(m.text)) || m.program[pc].first.has(m.text[i])
}

// match reports whether the program from pc on matches at offset i. If not, it undoes its saves.
func (m *matcher) match(pc, i int) bool {
	for i != failed && m.budget > 0 {
		m.budget--
		in := &m.program[pc]
		pc++
		switch in.op {
		case literal:
			i = m.passLiteral(in.text, i)
		case single:
			i = m.passSingle(in.class, i)
		case stretch:
			i = m.passAll(in.class, i, in.fewest)
		case jump:
			pc = m.jump(pc, in.arg)
		case fork:
			if m.mayMatch(in.arg, i) && m.match(in.arg, i) {
				return true
			}
			pc = in.other
		case run:
			return m.matchRun(in, pc, i)
		case save:
			return m.matchSaved(in.arg, pc, i)
		case note:
			m.bounds[in.arg] = i
		case accept:
			m.bounds[1] = i
			return true
		default:
			i = m.passRare(in, i)
		}
	}
	return false
}

func (m *matcher) passLiteral(text string, i int) int {
	if !strings.HasPrefix(m.text[i:], text) {
		return failed
	}
	return i + len(text)
}

func (m *matcher) passSingle(c *class, i int) int {
	if uint(i) >= uint(len(m.text)) || !c.has[m.text[i]] {
		return failed
	}
	return i + 1
}

// passRare passes a span or a place.
func (m *matcher) passRare(in *instruction, i int) int {
	if in.op == assert {
		return m.passPlace(in.place, i)
	}
	if end, count := m.advance(in.class, i, in.most); count >= in.fewest {
		return end
	}
	return failed
}

func (m *matcher) passPlace(place syntax.EmptyOp, i int) int {
	if place == syntax.EmptyBeginText && i == 0 {
		return i
	}
	before, after := rune(-1), rune(-1) // only ASCII makes a word, so a byte will do for a character
	if i > 0 {
		before = rune(m.text[i-1])
	}
	if i < len(m.text) {
		after = rune(m.text[i])
	}
	if syntax.EmptyOpContext(before, after)&place == 0 {
		return failed
	}
	return i
}

// jump gives up where loops would take the recursion too deep.
func (m *matcher) jump(from, to int) int {
	const mostLooped = 20_000
	m.looped += max(from-to, 0)
	if m.looped > mostLooped {
		m.budget = 0
	}
	return to
}

func (m *matcher) matchSaved(bound, next, i int) bool {
	before := m.bounds[bound]
	m.bounds[bound] = i
	if m.match(next, i) {
		return true
	}
	m.bounds[bound] = before
	return false
}

// matchRun tries each length of a run, in its order of preference, with the program from next on.
func (m *matcher) matchRun(in *instruction, next, i int) bool {
	shortest, count := m.advance(in.class, i, in.fewest)
	if count < in.fewest {
		return false
	}
	if in.lazy && in.most == math.MaxInt {
		return m.matchLazily(in.class, next, shortest, len(m.text))
	}
	var longest int
	if in.most == math.MaxInt {
		longest = m.passAll(in.class, shortest, 0)
	} else {
		longest, _ = m.advance(in.class, shortest, in.most-in.fewest)
	}
	if in.lazy {
		return m.matchLazily(in.class, next, shortest, longest)
	}
	for end := longest; end >= shortest && m.budget > 0; end-- {
		if m.mayMatch(next, end) && m.match(next, end) {
			return true
		}
	}
	return false
}

// matchLazily tries the program from next on at i, and then after each character of a class up to limit.
func (m *matcher) matchLazily(c *class, next, i, limit int) bool {
	text, first := m.text[:limit], &m.program[next].first
	for ; m.budget > 0; i++ {
		from := i
		for uint(i) < uint(len(text)) && !first.has(text[i]) && c.has[text[i]] {
			i++
		}
		m.settle(c, from, i)
		if m.mayMatch(next, i) && m.match(next, i) {
			return true
		}
		if i == limit || !c.has[text[i]] {
			break
		}
	}
	return false
}

// passAll passes the characters of a class, of which there must be at least fewest bytes.
func (m *matcher) passAll(c *class, i, fewest int) int {
	text := m.text
	end := len(text)
	if c.lacks > 1 {
		end = i
		for uint(end) < uint(len(text)) && c.has[text[end]] {
			end++
		}
	} else if c.lacks == 1 {
		if ahead := strings.IndexByte(text[i:], c.lacked); ahead >= 0 {
			end = i + ahead
		}
	}
	m.settle(c, i, end)
	if end-i < fewest {
		return failed
	}
	return end
}

// advance passes up to limit characters of a class, and returns where it stopped and how many they were.
func (m *matcher) advance(c *class, i, limit int) (end, count int) {
	text := m.text
	for end = i; count < limit && end < len(text) && c.has[text[end]]; count++ {
		end++
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
	}
	if count < limit {
		m.settle(c, i, end)
	}
	return end, count
}

// settle pays for having passed the characters of a class, and gives up if the next may be one more.
func (m *matcher) settle(c *class, start, end int) {
	const bytesPerStep = 4
	m.budget -= int(uint(end-start) / bytesPerStep)
	if c.isPartial && end < len(m.text) && m.text[end] >= utf8.RuneSelf {
		m.budget = 0
	}
}
