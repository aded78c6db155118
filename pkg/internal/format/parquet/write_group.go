package parquet

import (
	"fmt"
	"strings"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/flow"
	"github.com/evmap/evmap/pkg/internal/format/typed"
)

const (
	// rowGroupSize is about how many bytes of events make a row group. Building one takes thrice that.
	rowGroupSize = 6 << 20
	// mostBuilders is how many are built at a time.
	mostBuilders = 3
)

// groupPacker makes row groups of a chunk: one, unless the items of its lists lack so much that the gaps fill it.
type groupPacker struct {
	file   *outputFile
	pages  []byte
	groups []meta.RowGroup // whose offsets are those in pages
}

func (p *groupPacker) Pack(chunk typed.Chunk) error {
	isLarge := len(chunk) > rowGroupSize/2
	b := <-p.file.idle
	if b == nil {
		b = newGroupBuilder(p.file, isLarge)
	}
	if p.pages == nil && isLarge {
		p.pages = flow.NewLarge(rowGroupSize + rowGroupSize/4) // text that does not shrink takes a little more there
	}
	b.pages.out = p.pages[:0]
	b.groups = p.groups[:0]
	err := b.build(chunk)
	p.pages = b.pages.out
	p.groups = b.groups
	p.file.idle <- b
	return err
}

func (p *groupPacker) Write() error { return p.file.addGroups(p.groups, p.pages) }

// groupBuilder has the memory that a packer needs only while it packs.
type groupBuilder struct {
	shredder *shredder
	pages    pageWriter
	groups   []meta.RowGroup
	slab     flow.Slab // for its first buffers
}

func newGroupBuilder(file *outputFile, isLarge bool) *groupBuilder {
	b := &groupBuilder{shredder: newShredder(file.event), pages: pageWriter{compressor: file.compressor}}
	if isLarge {
		const usualPage = largestDictionary + largestDictionary/4
		b.slab = flow.NewLarge(2 * rowGroupSize)
		b.pages.body = b.slab.Cut(usualPage)
		b.pages.compressed = b.slab.Cut(usualPage)
		b.pages.dictionary.distinct = b.slab.Cut(usualPage)
	}
	return b
}

func (b *groupBuilder) build(chunk typed.Chunk) error {
	const sampled = 32 // that part of the chunk shows how much room each column needs
	isSampled := false
	rows, taken := 0, 0
	for taken < len(chunk) {
		if b.shredder.gaps >= rowGroupSize {
			if err := b.endGroup(rows); err != nil {
				return err
			}
			rows = 0
		}
		var count int
		count, taken = b.shredder.addEvents(chunk, taken)
		rows += count
		if !isSampled && taken > len(chunk)/sampled {
			isSampled = true
			b.makeRoom(len(chunk) / taken)
		}
	}
	return b.endGroup(rows)
}

// makeRoom expects that many times what the columns have, unless gaps will end the row group sooner.
func (b *groupBuilder) makeRoom(times int) {
	times = min(times, rowGroupSize/max(1, b.shredder.gaps))
	for _, c := range b.shredder.event.columns {
		c.expect(times, &b.slab)
	}
}

func (b *groupBuilder) endGroup(rows int) error {
	if c := b.shredder.misfit; c != nil {
		return fmt.Errorf("a value of %s does not fit the type that was chosen for it", strings.Join(c.path, "."))
	}
	group := meta.RowGroup{NumRows: int64(rows), FileOffset: int64(len(b.pages.out))}
	for _, c := range b.shredder.event.columns {
		column, err := b.pages.addColumn(c)
		if err != nil {
			return err
		}
		c.reset()
		group.Columns = append(group.Columns, meta.ColumnChunk{MetaData: column})
		group.TotalByteSize += column.TotalUncompressedSize
		group.TotalCompressedSize += column.TotalCompressedSize
	}
	b.shredder.gaps = 0
	b.groups = append(b.groups, group)
	return nil
}
