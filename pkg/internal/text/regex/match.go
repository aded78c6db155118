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
			if ahead < 0 {
				return false
			}
			i += ahead
		}
		m.bounds[0] = i
		if m.isBoundary(i) && m.match(0, i) {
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
			m.bounds[in.arg] = i
			if m.match(pc+1, i) {
				return true
			}
			m.bounds[in.arg] = before
			return false
		case fork:
			return m.matchFork(in, pc+1, i)
		case jump:
			pc = in.arg - 1
		case atStart:
			if i > 0 {
				return false
			}
		case atEnd:
			if i < len(m.text) {
				return false
			}
		case accept:
			m.bounds[1] = i
			return true
		}
	}
	return false
}

// matchFork tries the two ways on from a fork, in its order of preference.
func (m *matcher) matchFork(in *instruction, next, i int) bool {
	if in.lazy {
		return m.match(in.arg, i) || m.match(next, i)
	}
	return m.match(next, i) || m.match(in.arg, i)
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
		text, set := m.text, in.set
		for uint(end) < uint(len(text)) && set[text[end]] {
			end++
		}
	} else {
		end, _ = m.advance(in.set, end, in.most-in.fewest)
	}
	const bytesPerStep = 4
	m.budget -= (end - i) / bytesPerStep
	for ; end >= shortest && m.budget > 0; end-- {
		if m.isBoundary(end) && m.match(next, end) {
			return true
		}
	}
	return false
}

// advance passes up to limit characters of a set, and returns where it stopped and how many they were.
func (m *matcher) advance(set *[256]bool, i, limit int) (end, count int) {
	for ; count < limit && i < len(m.text) && set[m.text[i]]; count++ {
		i++
		for !m.isBoundary(i) {
			i++
		}
	}
	return i, count
}
