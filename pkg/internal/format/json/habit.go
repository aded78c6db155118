package json

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// habit is how the events of an input have been written. Most inputs have few keys, and repeat them in much the same
// order. Comparing the text between two values with what stood there before is quicker than parsing it.
//
// It is a graph with a step for each such gap, which the general parser builds. A step is only taken from the place
// where it was learnt, so a gap that matches is valid there, and means what it meant then.
type habit struct {
	root   *step   // into an event
	want   *wanted // of an event
	none   step    // matches nothing, which spares the hot loop a test for nil
	steps  map[textAt]*step
	keys   map[hashAt]*key
	recent [1 << recentBits]*step // by recentSlot; an entry may be of any place

	debt    int // rises with each gap that the general parser has to read, and falls with each byte of an event
	resting int // how many bytes to read without the habit, since it has not paid
}

const (
	recentBits = 10

	// These bound the memory of a habit.
	mostSteps  = 4096
	longestGap = 256
	deepest    = 32

	// In bytes of events. A habit pays if it meets fewer than one unusual gap in costOfGap.
	costOfGap    = 64
	mostDebt     = 1024 * costOfGap
	lengthOfRest = 4 << 20
)

// place is where a gap can begin: before the first member of the lists or objects at one path of the events, or
// after any of their members.
type place struct {
	closer byte
	want   *wanted // or nil
	depth  int
	owner  *step  // whose value they are; for an event or a value that is kept, one that leads nowhere
	later  *place // after a member, which may be the place itself
	visit  int    // in later: how many of them have been entered
	keys   int    // in later: how many different ones they have had
	salt   uint64 // tells the place from others in a hash
	keyed  uint64 // masks the bytes of a gap's first word that tell it from others here
}

func (p *place) isFirst() bool { return p != p.later }

type textAt struct {
	place *place
	text  string
}

type hashAt struct {
	place *place
	hash  uint64
}

// step is a gap that has been met: the text up to the next value, or to just after the closing bracket.
// The bracket that opens a list or object is a step too, which is never compared.
type step struct {
	bytescan.Guess
	next        *step // what has followed it, and is tried first
	from, to    *place
	slot        int      // of field, or else path.NoSlot, hasPaths or closes
	field       *wanted  // or nil
	openers     [2]*step // by kindOfBracket, if its value has been a list or an object
	keptOpeners [2]*step // instead, if that goes into a slot; the hot loop does not take these

	// For text that is copied.
	layout value.Flags
	key    *key   // nil in a list
	rawKey string // as it is written
}

// What a step has in place of a slot.
const (
	hasPaths = path.NoSlot - 1 - iota // paths go on into its value
	closes                            // it ends in the closing bracket, and has no value
)

// key is shared by the steps that spell one key at one path. Keys are told apart as by [Parser.checkKeys].
type key struct{ lastVisit int }

// kindOfBracket returns 0 for [ and 1 for {.
func kindOfBracket(opener byte) int { return int(opener >> 5 & 1) }

// recentSlot hashes the gap that w begins with, before its length is known: by its first word as far as the
// colon, or by its first byte if it has no key. A poor hash only sends the gap to the general parser.
func recentSlot(from *place, w *bytescan.Window) uint64 {
	word := w.Word(0) & from.keyed
	if w[0] == '}' {
		word = '}'
	}
	colons := bytescan.Equal(word, ':')
	word &= colons ^ (colons - 1)
	return (word + from.salt) * goldenRatio >> (64 - recentBits)
}

func newHabit(want *wanted) *habit {
	h := &habit{want: want, steps: map[textAt]*step{}, keys: map[hashAt]*key{}}
	for i := range h.recent {
		h.recent[i] = &h.none
	}
	h.root = h.newOpener(&step{field: want}, '{', 1)
	return h
}

// isFor reports whether h, which may be nil, is the habit of the values that are read for want.
func (h *habit) isFor(want *wanted) bool { return h != nil && h.want == want }

// newOpener returns the step into a list or object that is the value of owner.
func (h *habit) newOpener(owner *step, bracket byte, depth int) *step {
	first := &place{closer: closerOf(bracket), depth: depth, owner: owner, keyed: 0xff}
	first.salt = uint64(len(h.steps)) * goldenRatio
	if bracket == '{' {
		first.want = owner.field
		first.keyed = ^uint64(0)
	}
	later := new(*first)
	later.later = later
	first.later = later
	return &step{next: &h.none, to: first}
}

// gap is what the general parser has found between two values.
type gap struct {
	text   string
	name   string // of its key
	closed bool
	layout value.Flags
}

// stepFor returns the step for a gap, which it adds if it is new.
// It returns nil if there is no room for that, or if too many gaps have been unusual.
func (h *habit) stepFor(from *place, g gap) *step {
	h.debt += costOfGap
	if h.debt > mostDebt {
		return nil
	}
	if s := h.steps[textAt{from, g.text}]; s != nil {
		return s
	}
	if len(h.steps) == mostSteps || len(g.text) > longestGap {
		return nil
	}
	text := strings.Clone(g.text)
	s := &step{next: &h.none, from: from, to: from.later, slot: path.NoSlot, layout: g.layout}
	h.steps[textAt{from, text}] = s
	switch {
	case g.closed:
		s.slot = closes
	case from.closer == '}':
		s.rawKey = text[strings.IndexByte(text, '"')+1 : strings.LastIndexByte(text, '"')]
		h.name(s, g.name)
	}
	return s
}

// name gives a new step its key, and what is wanted under that.
func (h *habit) name(s *step, name string) {
	at := hashAt{s.to, printOf(name).hash()}
	if h.keys[at] == nil {
		h.keys[at] = new(key)
		s.to.keys++
	}
	s.key = h.keys[at]
	s.field = s.from.want.child(name)
	if s.field != nil {
		s.slot = s.field.slot
		if len(s.field.below) > 0 {
			s.slot = hasPaths
		}
	}
}

// doWithout counts an event that has been read without the habit, either while that rests or after it has been tried.
func (h *habit) doWithout(length int) {
	switch {
	case h.resting > 0:
		h.resting -= length
	case h.debt+length > mostDebt:
		h.debt = 0
		h.resting = lengthOfRest
	default:
		h.debt += length
	}
}

// isKept reports whether the step's value goes into a slot as a whole.
func (s *step) isKept() bool { return s.field != nil && s.field.slot != path.NoSlot }

// expect makes s the first guess after last. w begins with its gap, and is nil near the end of the text.
func (h *habit) expect(last, s *step, w *bytescan.Window, length int) {
	last.next = s
	needsTwoThings := s.slot == hasPaths && s.isKept() // of which the hot loop does one
	if !needsTwoThings && s.Learn(w, length) {
		h.recent[recentSlot(s.from, w)] = s
	}
}
