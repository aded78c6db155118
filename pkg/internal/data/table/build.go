package table

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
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

	blocks []Row // each is several rows
	count  int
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
func (p *Packer) Append(block, key []byte, line int, v value.Value) ([]byte, error) {
	h := header{fields: p.fieldsOf(v), flags: v.Flags() & value.Flat}
	element, isXML := value.ElementOf(v)
	h.isTree = isXML || v.Kind() != value.Object
	if isXML {
		v = element
	}
	if p.headerID < 0 || !h.equal(p.header) {
		p.header, p.headerID = p.builder.intern(h)
	}

	row := append(p.row[:0], make([]byte, headSize)...)
	row = append(row, key...)
	putNumber(row, lineAt, line)
	putNumber(row, headerAt, p.headerID)
	putNumber(row, keyEndAt, len(row))
	if h.isTree {
		row = binary.LittleEndian.AppendUint32(row, uint32(p.builder.keep(v.Clone())))
	} else {
		row = appendCells(row, p.arena, h.fields)
	}
	if len(row) > math.MaxInt32 {
		return block, errors.New("the row is too large for a table")
	}
	putNumber(row, sizeAt, len(row))
	p.row = row
	return append(block, row...), nil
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
func (b *Builder) Add(block []byte) {
	rows := Row(block)
	b.blocks = append(b.blocks, rows)
	for ; rows != ""; rows = rows[rows.number(sizeAt):] {
		b.count++
	}
}

// Rows returns the rows that have been added, in order.
func (b *Builder) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, rest := range b.blocks {
			for rest != "" {
				size := rest.number(sizeAt)
				if !yield(rest[:size]) {
					return
				}
				rest = rest[size:]
			}
		}
	}
}

// Repeat is two rows with one key.
type Repeat struct{ Earlier, Later Row }

// Unique returns the table in which each key has one row, or else the first key that has more.
func (b *Builder) Unique() (*Table, *Repeat) {
	rows := make(map[string]Row, b.count)
	for row := range b.Rows() {
		if earlier, taken := rows[row.Key()]; taken {
			return nil, &Repeat{earlier, row}
		}
		rows[row.Key()] = row
	}
	return &Table{store: b.store, only: rows}, nil
}

// Lists returns the table in which a key has any number of rows.
func (b *Builder) Lists() *Table {
	rows := map[string][]Row{}
	for row := range b.Rows() {
		rows[row.Key()] = append(rows[row.Key()], row)
	}
	return &Table{store: b.store, many: rows}
}
