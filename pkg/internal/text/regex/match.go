package regex

import (
	"math"
	"strings"
	"unicode/utf8"
)

// matcher is one search. Once its budget of steps is spent, its result means nothing.
type matcher struct {
	program []instruction
	text    string
	bounds  []int
	budget  int
}

func (m *matcher) search() bool {
	for i := range m.bounds {
		m.bounds[i] = -1
	}
	first := &m.program[0]
	for i := 0; i <= len(m.text) && m.budget > 0; i++ {
		if first.op == literal {
			ahead := strings.Index(m.text[i:], first.text)
			if i += ahead; ahead < 0 {
				return false
			}
		}
		if m.bounds[0] = i; m.isBoundary(i) && m.match(0, i) {
			return true
		}
		if first.op == atStart {
			break
		}
	}
	return false
}

func (m *matcher) isBoundary(i int) bool { return i >= len(m.text) || utf8.RuneStart(m.text[i]) }

// match reports whether the program from pc on matches at offset i. If not, it leaves the bounds as they were.
func (m *matcher) match(pc, i int) bool {
	for ; m.budget > 0; pc++ {
		m.budget--
		switch in := &m.program[pc]; in.op {
		case literal:
			if !strings.HasPrefix(m.text[i:], in.text) {
				return false
			}
			i += len(in.text)
		case run:
			return m.matchRun(in, pc+1, i)
		case save:
			before := m.bounds[in.arg]
			if m.bounds[in.arg] = i; m.match(pc+1, i) {
				return true
			}
			m.bounds[in.arg] = before
			return false
		case fork:
			if in.lazy {
				return m.match(in.arg, i) || m.match(pc+1, i)
			}
			return m.match(pc+1, i) || m.match(in.arg, i)
		case jump:
			pc = in.arg - 1
		case atStart, atEnd:
			if in.op == atStart && i > 0 || in.op == atEnd && i < len(m.text) {
				return false
			}
		case accept:
			m.bounds[1] = i
			return true
		}
	}
	return false
}

// matchRun tries each length of a run, in its order of preference, with the program from next on.
func (m *matcher) matchRun(in *instruction, next, i int) bool {
	shortest, count := m.advance(in.set, i, in.fewest)
	if count < in.fewest {
		return false
	}
	if in.lazy {
		for end := shortest; !m.match(next, end); count++ {
			longer, _ := m.advance(in.set, end, 1)
			if longer == end || count == in.most || m.budget <= 0 {
				return false
			}
			end = longer
		}
		return true
	}
	end := shortest
	if in.most == math.MaxInt {
		for text, set := m.text, in.set; uint(end) < uint(len(text)) && set[text[end]]; {
			end++
		}
	} else {
		end, _ = m.advance(in.set, end, in.most-in.fewest)
	}
	for m.budget -= (end - i) / 4; end >= shortest && m.budget > 0; end-- {
		if m.isBoundary(end) && m.match(next, end) {
			return true
		}
	}
	return false
}

// advance passes up to limit characters of a set, and returns where it stopped and how many they were.
func (m *matcher) advance(set *[256]bool, i, limit int) (end, count int) {
	for ; count < limit && i < len(m.text) && set[m.text[i]]; count++ {
		for i++; !m.isBoundary(i); {
			i++
		}
	}
	return i, count
}
