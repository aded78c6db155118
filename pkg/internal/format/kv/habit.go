package kv

import (
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// habit is how the last lines were written. Most inputs repeat their keys in the
// same order, and then only the ends of the values have to be found.
type habit struct {
	delimiter byte
	keys      [64]habitualKey
	marks     bytescan.Bitmap // delimiters, quotes, backslashes and control characters
	misses    int             // rises with each line that does not fit, and falls with each line
}

// habitualKey is what came before the value at one position: the delimiter, the key and the sign.
type habitualKey struct {
	bytescan.Guess
	slot int
}

// pickByHabit is the hot loop, and makes no call. It fills the slots from
// text[i:end] and returns -1 if each pair there has the key that it had the last
// time, and a value without escapes. Otherwise it returns the position and the
// offset of the first pair that differs.
func (s *scanner) pickByHabit(n, i, end int, slots []value.Value) (int, int) {
	text, marks, delimiter := s.text, s.habit.marks, s.parser.delimiter
	for ; i < end; n++ {
		w := bytescan.WindowAt(text, i)
		if w == nil || n >= len(s.habit.keys) {
			return n, i
		}
		key := &s.habit.keys[n]
		if !key.Begins(w) || !key.Continues(w) {
			return n, i
		}
		start, flags := i+key.Length, value.JSONSafe|value.Suffixed
		stop := marks.Next(start)
		next := stop
		if w.Byte(key.Length) == '"' {
			start, flags = start+1, value.JSONSafe
			for stop = marks.Next(start); stop < end && text[stop] == delimiter && delimiter >= ' '; {
				stop = marks.Next(stop + 1)
			}
			if next = stop + 1; stop >= end || text[stop] != '"' {
				return n, i
			}
		} else if w.Byte(key.Length) == '\'' || text[start:stop] == "null" {
			return n, i
		}
		if next < end && text[next] != delimiter {
			return n, i
		}
		if uint(key.slot) < uint(len(slots)) {
			slots[key.slot] = value.New(value.String, text[start:stop], flags)
		}
		i = next
	}
	return -1, i
}

// pickQuickly fills the slots from a line by the habit, and reports whether it could.
func (s *scanner) pickQuickly(start, end int, slots []value.Value) bool {
	const tolerated, costOfMiss = 256, 3
	if s.habit.misses = max(s.habit.misses-1, 0); s.habit.misses > tolerated {
		return false
	}
	for n, i, learnt := 0, start, -1; ; learnt = n {
		if n, i = s.pickByHabit(n, i, end, slots); n < 0 {
			return true
		}
		if n == learnt || !s.learnKey(n, i, end) {
			s.habit.misses += costOfMiss
			clear(slots)
			return false
		}
	}
}

// learnKey makes the plain key at text[i:] the guess for position n.
func (s *scanner) learnKey(n, i, end int) bool {
	start := i + min(n, 1) // after the delimiter
	stop := start
	for stop < end && isKeyChar(s.text[stop]) {
		stop++
	}
	if n >= len(s.habit.keys) || stop == start || stop == end || s.text[stop] != '=' {
		return false
	}
	slot := path.NoSlot
	if node := s.keys.Root.Child(s.text[start:stop]); node != nil {
		if slot = s.slots[node.Slot][0]; len(s.slots[node.Slot]) > 1 {
			return false
		}
	}
	key := &s.habit.keys[n]
	if !key.Learn(bytescan.WindowAt(s.text, i), stop+1-i) {
		return false
	}
	key.slot = slot
	return true
}
