package table

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/maphash"
	"iter"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Builder gathers rows, which any number of goroutines may pack. The zero Builder is ready to use.
type Builder struct {
	mu sync.Mutex // guards the store and headerIDs while rows are packed
	store
	headerIDs map[string]int

	blocks []string // of rows, each after its line and its length
}

// Packer packs rows in one goroutine.
type Packer struct {
	builder *Builder
	arena   *value.Arena
	row     []byte

	// The next row usually has the header of the last.
	header   header
	headerID int
}

// NewPacker returns a packer for values that live in the arena.
func (b *Builder) NewPacker(a *value.Arena) *Packer {
	return &Packer{builder: b, arena: a, headerID: -1}
}

// Append adds the data v to a block of rows, which only count once [Builder.Add] has them.
func (p *Packer) Append(block, key []byte, line int, v value.Value) []byte {
	h := header{fields: p.fieldsOf(v), flags: v.Flags() & value.Flat}
	element, isXML := value.ElementOf(v)
	h.isTree = isXML || v.Kind() != value.Object
	if isXML {
		v = element
	}
	if p.headerID < 0 || !h.equal(p.header) {
		p.header, p.headerID = p.builder.intern(h)
	}

	row := value.AppendSized(p.row[:0], value.View(key))
	row = binary.AppendUvarint(row, uint64(p.headerID))
	if h.isTree {
		row = binary.AppendUvarint(row, uint64(p.builder.keep(v.Clone())))
	} else {
		row = appendCells(row, p.arena, h.fields)
	}
	p.row = row
	block = binary.AppendUvarint(block, uint64(line))
	return value.AppendSized(block, value.View(row))
}

func (p *Packer) fieldsOf(v value.Value) []value.Member {
	if v.Kind() != value.Object {
		return nil
	}
	return p.arena.Members(v)
}

func (h header) equal(other header) bool {
	sameName := func(a, b value.Member) bool { return a.Key == b.Key }
	return h.flags == other.flags && h.isTree == other.isTree && slices.EqualFunc(h.fields, other.fields, sameName)
}

// intern returns the builder's own copy of a header, and its number.
func (b *Builder) intern(h header) (header, int) {
	identity := fmt.Appendf(nil, "%d %t ", h.flags, h.isTree)
	for _, field := range h.fields {
		identity = value.AppendSized(identity, field.Key)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if id, known := b.headerIDs[string(identity)]; known {
		return b.headers[id], id
	}
	h.fields = slices.Clone(h.fields)
	for i, field := range h.fields {
		h.fields[i] = value.Member{Key: strings.Clone(field.Key)}
	}
	if b.headerIDs == nil {
		b.headerIDs = map[string]int{}
	}
	id := len(b.headers)
	b.headerIDs[string(identity)] = id
	b.headers = append(b.headers, h)
	return h, id
}

func (b *Builder) keep(tree value.Value) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.trees = append(b.trees, tree)
	return len(b.trees) - 1
}

// Add copies a block of packed rows. Blocks are added one at a time, in the order of their file.
func (b *Builder) Add(block []byte) { b.blocks = append(b.blocks, string(block)) }

// Rows returns the rows that have been added, in order and with their lines.
func (b *Builder) Rows() iter.Seq2[int, Row] {
	return func(yield func(int, Row) bool) {
		for _, block := range b.blocks {
			for block != "" {
				line, rest := value.CutNumber(block)
				row, rest := value.CutSized(rest)
				if !yield(int(line), Row(row)) {
					return
				}
				block = rest
			}
		}
	}
}

// RepeatError is a key that two rows have.
type RepeatError struct {
	Key            string
	Earlier, Later int // their lines
}

func (e *RepeatError) Error() string {
	return fmt.Sprintf("lines %d and %d have the same key", e.Earlier, e.Later)
}

// Table returns the table of the rows. Unless a key can have many, the first that does is a [RepeatError].
func (b *Builder) Table(many bool) (*Table, error) {
	t, err := b.layOut()
	if err != nil {
		return nil, err
	}
	rows := newMemory(int(t.starts[len(t.starts)-1]))
	ends := slices.Clone(t.starts) // of what each bucket has so far
	for line, row := range b.Rows() {
		key := row.Key()
		i := t.bucketOf(key)
		bucket := rows[t.starts[i]:ends[i]]
		if !many && has(bucket, key) {
			return nil, &RepeatError{Key: key, Earlier: b.firstLine(key), Later: line}
		}
		ends[i] = t.starts[i] + uint32(len(value.AppendSized(bucket, string(row))))
	}
	t.rows = value.View(rows)
	return t, nil
}

func has(bucket []byte, key string) bool {
	row, _ := search(value.View(bucket), key)
	return row != ""
}

// layOut returns a table that knows where its buckets begin, and has no rows yet.
func (b *Builder) layOut() (*Table, error) {
	const rowsInBucket = 2 // at most, on average
	var count uint
	for range b.Rows() {
		count++
	}
	buckets := 1 << bits.Len(count/rowsInBucket)
	t := &Table{store: b.store, seed: maphash.MakeSeed(), starts: make([]uint32, buckets+1)}
	var total uint64
	var length [binary.MaxVarintLen64]byte
	for _, row := range b.Rows() {
		size := binary.PutUvarint(length[:], uint64(len(row))) + len(row)
		t.starts[t.bucketOf(row.Key())+1] += uint32(size)
		total += uint64(size)
	}
	if total > math.MaxUint32 {
		return nil, errors.New("a table can hold 4 GiB")
	}
	for i := range buckets {
		t.starts[i+1] += t.starts[i]
	}
	return t, nil
}

func (b *Builder) firstLine(key string) int {
	for line, row := range b.Rows() {
		if row.Key() == key {
			return line
		}
	}
	return 0
}

// Empty returns a table without rows.
func Empty() *Table { return &Table{seed: maphash.MakeSeed(), starts: make([]uint32, 2)} }
