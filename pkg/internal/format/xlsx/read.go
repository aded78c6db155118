package xlsx

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
)

// blockSize is how much XML a batch has.
const blockSize = 256 << 10

// reader is a workbook as [format.Batches]. It only inflates the sheets, and leaves their rows to the batches.
//
// blocks, if it is open, is at the rows of the first of the tables.
type reader struct {
	book       *book
	demand     format.Demand
	readsAll   bool // of the sheets
	rule       grid.HeaderRule
	columns    []string
	skip       int
	footer     int
	keepsEmpty bool
	null       string
	hasNull    bool
	trim       bool
	blockSize  int

	tables []*table // that are still to be read
	blocks *blockReader
	end    error // which is told after the rows before it

	released sync.Pool
	users    atomic.Int32 // of the shared strings: the reader, and each batch that is out
}

func open(file *io.SectionReader, demand format.Demand, options format.Options) (format.Batches, error) {
	book, err := openBook(file, demand.MaxEventSize)
	if err != nil {
		return nil, err
	}
	options = options.WithDefaults(declareReadOptions())
	r := &reader{
		book:       book,
		demand:     demand,
		readsAll:   options.Text("sheet") == allSheets,
		rule:       grid.RuleOf(options),
		columns:    options.Names("columns"),
		skip:       options.Count("skip"),
		footer:     options.Count("footer"),
		keepsEmpty: options.Choice("empty-rows") == "keep",
		null:       options.Text("null"),
		hasNull:    options.Has("null"),
		trim:       options.Switch("trim"),
		blockSize:  blockSize,
	}
	r.users.Store(1)
	r.tables, err = r.chooseTables(options.Text("sheet"))
	for _, t := range r.tables {
		if err == nil && !t.isUnrelated {
			err = r.check(t)
		}
	}
	if err != nil {
		r.leave()
		return nil, err
	}
	return r, nil
}

// Columns returns none, since each batch has its own, and a column has no one type.
func (*reader) Columns() []format.Column { return nil }

func (r *reader) Next(ctx context.Context, _ []int) (format.Batch, error) {
	if r.end == nil && len(r.tables) == 0 {
		r.end = cmp.Or(r.book.shared.check(), io.EOF)
	}
	if err := cmp.Or(ctx.Err(), r.end); err != nil {
		return nil, err
	}
	t := r.tables[0]
	b := r.emptyBatch(t)
	if t.isUnrelated {
		b.tell(format.Note, "skipped, since it has none of the mapping's columns", 0)
		r.tables = r.tables[1:]
		return b, nil
	}
	if r.blocks == nil {
		r.end = r.begin(t, b)
	}
	if r.end == nil && !r.blocks.done {
		r.end = r.blocks.next(&b.block, r.blockSize)
	}
	if r.end == nil && r.blocks.done {
		r.closeBlocks()
		r.tables = r.tables[1:]
	}
	return b, nil
}

// begin opens a table, whose first batch is given.
func (r *reader) begin(t *table, b *batch) error {
	if t.note != "" {
		b.tell(format.Note, t.note, t.above)
	}
	if r.footer > 0 {
		if err := r.findFooter(t); err != nil {
			return err
		}
	}
	var err error
	r.blocks, err = r.book.readBlocks(t.sheet)
	return err
}

func (r *reader) emptyBatch(t *table) *batch {
	b, ok := r.released.Get().(*batch)
	if !ok {
		b = &batch{reader: r}
	}
	b.reset(t)
	r.users.Add(1)
	return b
}

func (r *reader) closeBlocks() {
	if r.blocks != nil {
		r.blocks.close()
		r.blocks = nil
	}
}

func (r *reader) Close() error {
	if !errors.Is(r.end, fs.ErrClosed) {
		r.end = fs.ErrClosed
		r.closeBlocks()
		r.leave()
	}
	return nil
}

// leave frees the shared strings after their last user.
func (r *reader) leave() {
	if r.users.Add(-1) == 0 {
		r.book.shared.close()
	}
}

// trimmed applies the trim option.
func (r *reader) trimmed(text string) string {
	if r.trim {
		return strings.Trim(text, " \t")
	}
	return text
}
