package kv

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// habit is how the last lines were written. Most inputs repeat their keys in the
// same order, and then only the ends of the values have to be found.
//
// No two keys have the same slot, so a line that repeats a wanted key never fits.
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

// reset begins a block, and forgets the keys if its delimiter is another.
// With stopsAtSigns, a value that has one is left to the general parser.
func (h *habit) reset(text string, delimiter byte, stopsAtSigns bool) {
	if h.delimiter != delimiter {
		*h = habit{delimiter: delimiter, marks: h.marks}
	}
	marked := []byte{delimiter, '"', '\\', '='}
	if !stopsAtSigns {
		marked = marked[:3]
	}
	set := bytescan.NewSet(string(marked), ' ')
	h.marks = h.marks.Mark(text, &set)
}

// pickByHabit is the hot loop, and makes no call. It fills the slots from
// text[i:end], where pair n begins, for as long as each pair has the key that it
// had the last time and a value without escapes. It returns the position and the
// offset of the first pair that differs, or else the count and end.
func (s *scanner) pickByHabit(n, i, end int, slots []value.Value) (position, offset int) {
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
		start := i + key.Length // the value is text[start:stop]
		stop := marks.Next(start)
		next := stop
		flags := value.JSONSafe | value.Suffixed
		if w.Byte(key.Length) == '"' {
			start++
			stop = marks.Next(start)
			for stop < end && text[stop] == delimiter && delimiter >= ' ' {
				stop = marks.Next(stop + 1)
			}
			if stop >= end || text[stop] != '"' {
				return n, i
			}
			next = stop + 1
			flags = value.JSONSafe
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
	return n, i
}

// pickQuickly fills the slots from a line by the habit, and reports whether it could.
func (s *scanner) pickQuickly(start, end int, slots []value.Value) bool {
	const tolerated, costOfMiss = 256, 3
	s.habit.misses = max(s.habit.misses-1, 0)
	if s.habit.misses > tolerated {
		return false
	}
	n, i := 0, start
	learnt := -1 // if the loop stops at this position again, it is for the value
	for {
		n, i = s.pickByHabit(n, i, end, slots)
		if i >= end && (n > 1 || !s.mayHidePair(start, end)) {
			return true
		}
		if n == learnt || i >= end || !s.learnKey(n, i, end) {
			s.habit.misses += costOfMiss
			clear(slots)
			return false
		}
		learnt = n
	}
}

// mayHidePair reports whether the only pair of a line has a second sign, which the general parser has to judge.
func (s *scanner) mayHidePair(start, end int) bool {
	return strings.IndexByte(s.text[start+s.habit.keys[0].Length:end], '=') >= 0
}

// learnKey makes the plain key at text[i:] the guess for position n.
func (s *scanner) learnKey(n, i, end int) bool {
	start := i + min(n, 1) // after the delimiter
	stop := nameEnd(s.text[:end], start)
	if n >= len(s.habit.keys) || stop == start || stop == end || s.text[stop] != '=' {
		return false
	}
	slot := path.NoSlot
	if node := s.keys.Root.Child(s.text[start:stop]); node != nil {
		slot = s.slots[node.Slot][0]
		if len(s.slots[node.Slot]) > 1 || !s.habit.free(slot, n) {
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

// free forgets the key that has a slot, so that position n can have it. It fails if that key comes before n.
func (h *habit) free(slot, n int) bool {
	holder := slices.IndexFunc(h.keys[:], func(key habitualKey) bool { return key.Length > 0 && key.slot == slot })
	if holder >= n {
		h.keys[holder] = habitualKey{}
	}
	return holder < 0 || holder >= n
}
