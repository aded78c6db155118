package parquet

import (
	"fmt"
	"strings"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/format/typed"
)

// rowGroupSize is about how many bytes of events make a row group. Each that is being packed takes thrice that.
const rowGroupSize = 8 << 20

// groupPacker makes row groups of a chunk: one, unless its events lack so many fields that the gaps fill it.
type groupPacker struct {
	file     *outputFile
	shredder *shredder
	pages    pageWriter
	groups   []meta.RowGroup // whose offsets are those in pages.out
}

func (p *groupPacker) Pack(chunk typed.Chunk) error {
	p.groups = p.groups[:0]
	p.pages.out = p.pages.out[:0]
	rows := 0
	for record := range chunk.Records {
		if p.shredder.gaps >= rowGroupSize {
			if err := p.endGroup(rows); err != nil {
				return err
			}
			rows = 0
		}
		p.shredder.addEvent(record)
		rows++
	}
	return p.endGroup(rows)
}

func (p *groupPacker) endGroup(rows int) error {
	if c := p.shredder.misfit; c != nil {
		return fmt.Errorf("a value of %s does not fit the type that was chosen for it", strings.Join(c.path, "."))
	}
	group := meta.RowGroup{NumRows: int64(rows), FileOffset: int64(len(p.pages.out))}
	for _, c := range p.shredder.event.columns {
		column, err := p.pages.addColumn(c)
		if err != nil {
			return err
		}
		c.reset()
		group.Columns = append(group.Columns, meta.ColumnChunk{MetaData: column})
		group.TotalByteSize += column.TotalUncompressedSize
		group.TotalCompressedSize += column.TotalCompressedSize
	}
	p.shredder.gaps = 0
	p.groups = append(p.groups, group)
	return nil
}

func (p *groupPacker) Write() error { return p.file.addGroups(p.groups, p.pages.out) }
