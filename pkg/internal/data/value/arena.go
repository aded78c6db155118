package value

import (
	"runtime"
	"slices"
	"unsafe"

	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// Change is a way in which a value had to be altered to keep output well-formed, or in which input was tidied.
type Change uint8

// The changes that are counted.
const (
	HalfSurrogate  Change = iota // replaced by U+FFFD
	XMLCharacter                 // replaced by U+FFFD
	XMLName                      // escaped as _xHHHH_
	Formula                      // given a leading apostrophe
	FormulaGuard                 // that apostrophe, taken off in reading
	EmptyRow                     // skipped
	RepeatedHeader               // skipped
	NullSet                      // left as it was by a set that had to go through it
	NullEach                     // passed over by each
	NoResult                     // a formula that a workbook has no result of, read as null
	OddTime                      // a date or time that a cell cannot hold, written as text
	LongNumber                   // written to a workbook as text
	changeCount
)

// Changes counts each kind of [Change].
type Changes [changeCount]int64

// noChanges is never written. Comparing with it is quicker than with a literal, which is cleared first.
var noChanges Changes

// Any reports whether there has been a change.
func (c *Changes) Any() bool { return *c != noChanges }

// Arena is the memory for the values of one event. It belongs to one goroutine,
// and allocates nothing once it has grown to fit. The zero Arena is ready to use.
type Arena struct {
	Changes Changes
	Limits  Limits
	// Spent may be set back to what it was before a part of the event, once nothing of that part is in use.
	Spent Spent
	// Input is the block that the values are read from, if any. It only makes them quicker to copy.
	Input bytescan.Block
	// Outline may be set by a reader for its event.
	Outline *Outline

	guards int         // how many calls of Within are running
	excess *LimitError // that is on its way to the innermost

	chunks        [][]byte // one for each Buffer that is open at the same time
	open          int
	made          bytescan.Block // the first of those, with its spare room
	pending       []Member       // the members of composites still being built
	members       []Member
	nodes         []Node
	values        []Value
	grown         int             // how many members and nodes have been allocated since the last Reset
	filled        filledSlabs     // since then
	opened        map[place]*Node // the large values that have been opened
	openedMembers int             // of all those
}

// Reset frees every value for reuse. It keeps the counts in Changes.
func (a *Arena) Reset() {
	if poisons {
		a.poison()
	}
	if a.grown > 0 {
		a.release()
	}
	for i := range a.chunks {
		a.chunks[i] = a.chunks[i][:0]
	}
	a.Outline = nil
	a.open = 0
	a.pending = a.pending[:0]
	a.members = a.members[:0]
	a.nodes = a.nodes[:0]
	a.values = a.values[:0]
	a.opened = nil
	a.openedMembers = 0
	a.Spent = Spent{}
}

// release lets go of the memory of a large event. Stale values are left in many places, and
// each would keep the whole tree alive while the next is built, so the nodes are emptied.
func (a *Arena) release() {
	filled, grown := a.filled, a.grown
	a.filled = filledSlabs{}
	a.grown = 0
	if grown < 64*slabSize {
		return
	}
	filled.empty()
	clear(a.nodes)
	a.pending = nil
	a.members = nil
	a.nodes = nil
	a.values = nil
	a.opened = nil
	if grown > 512*slabSize {
		runtime.GC() // or the next such event is built beside this one, and the address space is in pieces
	}
}

// Buffer returns an empty slice to append text to and then pass to [Arena.Keep].
// Pairs of the two calls may nest.
func (a *Arena) Buffer() []byte {
	if a.open == len(a.chunks) {
		a.chunks = append(a.chunks, nil)
		a.renewChunk(1024)
	}
	chunk := a.chunks[a.open]
	a.open++
	return chunk[len(chunk):]
}

// Keep returns the text in buf, which lasts until the next Reset.
func (a *Arena) Keep(buf []byte) string {
	a.open--
	a.SpendText(len(buf))
	chunk := &a.chunks[a.open]
	if free := (*chunk)[len(*chunk):]; unsafe.SliceData(free) == unsafe.SliceData(buf) {
		*chunk = (*chunk)[:len(*chunk)+len(buf)]
	} else {
		// buf outgrew the chunk and moved to the heap; have room next time.
		const maxChunk = 1 << 20
		a.renewChunk(min(2*(cap(*chunk)+len(buf)), maxChunk))
	}
	return View(buf)
}

// renewChunk replaces the chunk of the next Buffer.
func (a *Arena) renewChunk(size int) {
	chunk := make([]byte, size)
	a.chunks[a.open] = chunk[:0]
	if a.open == 0 {
		a.made = bytescan.NewBlock(View(chunk))
	}
}

// Mark begins a list or object. Push its members, then pass the mark to
// [Arena.List] or [Arena.Object]. Composites under construction may nest.
func (a *Arena) Mark() int { return len(a.pending) }

// Push adds a member to the innermost composite under construction.
func (a *Arena) Push(key string, v Value) {
	n := len(a.pending)
	if n == cap(a.pending) {
		a.grow()
	}
	a.pending = a.pending[:n+1]
	m := &a.pending[n]
	m.Key = key
	m.Value = v
}

// grow doubles the room for pending members, as far as the limit allows. append would copy a long list many times over.
func (a *Arena) grow() {
	count := len(a.pending) + 16
	if a.isLimited() {
		left := a.Limits.Values - a.Spent.values - len(a.pending)
		count = max(1, min(count, left))
	}
	a.reserve(count)
}

// reserve makes room for that many more pending members.
func (a *Arena) reserve(count int) {
	size := len(a.pending) + count
	a.CheckValues(size)
	if size > cap(a.pending) {
		a.pending = append(make([]Member, 0, size), a.pending...)
		a.grown += size
	}
}

// slabSize is how many members or nodes are allocated together, at most.
const slabSize = 1 << 14

// PushAll is Push for each of members.
func (a *Arena) PushAll(members []Member) {
	a.CheckValues(len(a.pending) + len(members))
	a.pending = append(a.pending, members...)
}

// Pending returns the members pushed since mark, until the next Push.
func (a *Arena) Pending(mark int) []Member { return a.pending[mark:] }

// Discard abandons the members pushed since mark.
func (a *Arena) Discard(mark int) { a.pending = a.pending[:mark] }

// Take ends a composite and returns the members pushed since mark.
func (a *Arena) Take(mark int) []Member {
	taken := a.pending[mark:]
	a.pending = a.pending[:mark]
	if len(taken) == 0 {
		a.SpendValues(1) // for its node
		return nil
	}
	if len(taken) > max(slabSize, mark) { // so it is cheaper to move the others
		a.pending = append([]Member(nil), a.pending...)
		a.SpendValues(len(taken))
		return slices.Clip(taken)
	}
	return a.CopyMembers(taken)
}

// CopyMembers returns a copy of members that the caller may change.
func (a *Arena) CopyMembers(members []Member) []Member {
	copied := a.allocate(len(members))
	copy(copied, members)
	return copied
}

// NewMembers returns room for up to that many calls of [AddMember]. It spares the copy that Mark and Push take.
func (a *Arena) NewMembers(most int) []Member { return a.allocate(max(most, 1))[:0] }

// AddMember adds a member to those from [Arena.NewMembers].
func AddMember(members []Member, key string, v Value) []Member {
	members = members[:len(members)+1]
	m := &members[len(members)-1]
	m.Key = key
	m.Value = v
	return members
}

// CopyValues is CopyMembers for values without keys.
func (a *Arena) CopyValues(values []Value) []Value {
	if len(values) > cap(a.values)-len(a.values) {
		a.values = make([]Value, 0, max(min(2*cap(a.values), slabSize), len(values), 64))
	}
	start := len(a.values)
	a.values = append(a.values, values...)
	return a.values[start:len(a.values):len(a.values)]
}

// allocate returns room for members, which the caller has to fill.
func (a *Arena) allocate(count int) []Member {
	a.SpendValues(count)
	if count > cap(a.members)-len(a.members) {
		a.members = make([]Member, 0, max(min(2*cap(a.members), slabSize), count, 64))
		a.grown += cap(a.members)
	}
	start := len(a.members)
	a.members = a.members[:start+count]
	return a.members[start : start+count : start+count]
}

// List returns the members pushed since mark as a list.
func (a *Arena) List(mark int) Value { return a.composite(List, a.Take(mark)) }

// Object returns the members pushed since mark, whose keys must differ, as an object.
func (a *Arena) Object(mark int) Value { return a.composite(Object, a.Take(mark)) }

// ListOf returns a list that uses items without copying them.
func (a *Arena) ListOf(items []Member) Value { return a.composite(List, items) }

// ObjectOf is [Arena.ListOf] for an object.
func (a *Arena) ObjectOf(fields []Member) Value { return a.composite(Object, fields) }

// UniqueObject is [Arena.Object] for keys that may repeat: a repeated key keeps
// its first place and its last value.
func (a *Arena) UniqueObject(mark int) Value {
	members := a.pending[mark:]
	var index keyIndex
	kept := 0
	for i := range members {
		if at := index.find(members[:kept], members[i].Key); at >= 0 {
			members[at].Value = members[i].Value
			continue
		}
		if kept < i {
			members[kept] = members[i]
		}
		kept++
	}
	a.pending = a.pending[:mark+kept]
	return a.Object(mark)
}

// NewNode returns an empty node.
func (a *Arena) NewNode() *Node {
	if len(a.nodes) == cap(a.nodes) {
		a.growNodes()
	}
	a.nodes = append(a.nodes, Node{})
	return &a.nodes[len(a.nodes)-1]
}

func (a *Arena) growNodes() {
	a.filled.add(a.nodes)
	a.nodes = make([]Node, 0, min(max(2*cap(a.nodes), 16), slabSize))
	a.grown += cap(a.nodes)
}

func (a *Arena) composite(kind Kind, members []Member) Value {
	node := a.NewNode()
	node.Members = members
	return Value{kind: kind, node: node}
}

// RepeatedKey returns a key that two of the members pushed since mark have.
func (a *Arena) RepeatedKey(mark int) (string, bool) {
	members := a.pending[mark:]
	var index keyIndex
	for i := range members {
		if index.find(members[:i], members[i].Key) >= 0 {
			return members[i].Key, true
		}
	}
	return "", false
}
