package parquet

import (
	"context"
	"io"
	"strings"
	"sync"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/unpack"
)

// A file begins and ends with one of these marks.
const (
	plainMark     = "PAR1"
	encryptedMark = "PARE"
	markSize      = 4
)

// detect wants more than the mark, with which text can begin too.
func detect(head format.Head) format.Evidence {
	hasMark := strings.HasPrefix(head.Raw, plainMark) || strings.HasPrefix(head.Raw, encryptedMark)
	start := head.Raw[:min(len(head.Raw), 2*markSize)]
	isBinary := func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }
	return format.Signature.If(hasMark && strings.ContainsFunc(start, isBinary))
}

// The leaves that are read share this much memory, however many they are.
const (
	shelfRoom   = 40 << 20 // for their readers, dictionaries and pages
	allSegments = 2 << 20  // for one of each leaf
)

// readerSize is about what the reader of a leaf takes with its goroutine, before it holds any data.
const readerSize = 16 << 10

// source is what all that read from one file share.
type source struct {
	file     *io.SectionReader
	footer   *footer
	limit    int // of a piece of the file in memory
	decoders unpack.Decoders
	shelf    *shelf
	// These are for a page until it is decompressed, and for a segment on its way to or from the parking.
	packed, inTransit bufferPool
}

type bufferPool struct{ sync.Pool }

func (p *bufferPool) get() *[]byte {
	if buffer, ok := p.Get().(*[]byte); ok {
		return buffer
	}
	return new([]byte)
}

// fileRows implements [format.Batches]. A goroutine for each leaf that is needed decodes
// it into segments, a little ahead, and a batch is the same rows from a segment of each.
type fileRows struct {
	source
	demand format.Demand
	fields []*field

	selection *selection // from the first call of Next on
	feeds     []feed     // by the slots of its leaves
	stop      context.CancelFunc
	decoding  sync.WaitGroup

	total    int64 // rows in the file
	count    int64 // those that have been handed out
	released sync.Pool
}

// feed is the segments of a leaf as Next sees them. It holds the current one, of which used rows are in batches.
type feed struct {
	segments <-chan *segment
	current  *segment
	used     int
}

func openRows(file *io.SectionReader, demand format.Demand, _ format.Options) (format.Batches, error) {
	r := &fileRows{demand: demand}
	r.file = file
	r.shelf = newShelf(shelfRoom)
	r.limit = unpack.Limit(demand.MaxEventSize)
	var err error
	r.footer, err = readFooter(file, r.limit)
	if err != nil {
		return nil, err
	}
	var leaves int
	r.fields, leaves, err = fieldsOf(r.footer.Schema)
	if err != nil {
		return nil, damaged("its schema", err)
	}
	r.total, err = r.footer.countRows(leaves)
	if err != nil {
		return nil, damaged("its footer", err)
	}
	return r, nil
}

func damaged(place string, err error) error { return unpack.Blame("Parquet", place, err) }

func (r *fileRows) Columns() []format.Column { return columnsOf(r.fields) }

func (r *fileRows) Next(ctx context.Context, wanted []int) (format.Batch, error) {
	if r.count == r.total {
		return nil, io.EOF
	}
	if r.selection == nil {
		r.start(ctx, wanted)
	}
	for i := range r.feeds {
		if err := r.feeds[i].refill(ctx); err != nil {
			return nil, err
		}
	}
	return r.cutBatch(), nil
}

func (r *fileRows) start(ctx context.Context, wanted []int) {
	r.selection = selectFields(r.fields, wanted, r.demand)
	r.shelf.room.Add(-readerSize * int64(len(r.selection.leaves)))
	ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	const allAhead, mostAhead = 64, 8 // segments, which keep the workers busy while a page is decompressed
	for _, leaf := range r.selection.leaves {
		segments := make(chan *segment, min(1+allAhead/len(r.selection.leaves), mostAhead))
		r.feeds = append(r.feeds, feed{segments: segments})
		reader := newLeafReader(&r.source, leaf, len(r.selection.leaves))
		r.decoding.Go(func() { reader.run(ctx, segments) })
	}
}

// refill makes sure that the feed has a row.
func (f *feed) refill(ctx context.Context) error {
	if f.current == nil {
		select {
		case f.current = <-f.segments:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return f.current.err
}

// take hands the next rows to a batch.
func (f *feed) take(rows int) part {
	taken := part{segment: f.current, first: f.used}
	f.used += rows
	if f.used < f.current.rows {
		f.current.holders.Add(1)
		return taken
	}
	f.current = nil // the batch holds it in the feed's place
	f.used = 0
	return taken
}

func (r *fileRows) cutBatch() *batch {
	b, ok := r.released.Get().(*batch)
	if !ok {
		b = newBatch(r.selection, &r.released)
	}
	b.first = r.count + 1
	b.rows = r.rowsOfNextBatch()
	for i := range r.feeds {
		b.parts[i] = r.feeds[i].take(b.rows)
	}
	r.count += int64(b.rows)
	return b
}

// rowsOfNextBatch divides the rows that all feeds have at hand evenly among batches of about the usual size.
func (r *fileRows) rowsOfNextBatch() int {
	const mostRows, usualSize = 1 << 15, 256 << 10
	rows := int(min(r.total-r.count, mostRows))
	for _, f := range r.feeds {
		rows = min(rows, f.current.rows-f.used)
	}
	size := 0
	for _, f := range r.feeds {
		size += f.current.sizeOf(f.used, f.used+rows)
	}
	batches := 1 + size/usualSize
	return (rows + batches - 1) / batches
}

func (r *fileRows) Close() error {
	if r.stop != nil {
		r.stop()
		r.decoding.Wait()
	}
	return r.shelf.parking.close()
}
