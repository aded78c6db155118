package avro

import (
	"context"
	"io"
	"strings"
	"sync"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/unpack"
)

// containerMark is how a file begins.
const containerMark = "Obj\x01"

func detect(head format.Head) format.Evidence {
	return format.Signature.If(strings.HasPrefix(head.Raw, containerMark))
}

// fileRows implements [format.Batches]. A batch is usually some blocks as the file has them,
// which a worker decompresses. A block that is too large for that is divided here.
type fileRows struct {
	*container
	large    *largeBlock // that is being divided
	count    int64       // of the rows so far
	end      error       // io.EOF or a failure, which is told after the rows before it
	released sync.Pool
}

func openRows(file *io.SectionReader, demand format.Demand, _ format.Options) (format.Batches, error) {
	c, err := openContainer(file, demand.MaxEventSize)
	if err != nil {
		return nil, err
	}
	return &fileRows{container: c}, nil
}

func damaged(place string, err error) error { return unpack.Blame("Avro", place, err) }

func (r *fileRows) Columns() []format.Column { return r.schema.columns() }

func (r *fileRows) Next(ctx context.Context, _ []int) (format.Batch, error) {
	if r.end != nil {
		return nil, r.end
	}
	b, ok := r.released.Get().(*batch)
	if !ok {
		b = &batch{container: r.container, pool: &r.released}
	}
	b.reset(r.count + 1)
	for r.end == nil && !b.isFull() {
		r.end = r.addMore(ctx, b)
	}
	if b.rows == 0 {
		return nil, r.end
	}
	r.count += int64(b.rows)
	return b, nil
}

// addMore adds a block or a part of one to a batch, or else begins on a large one.
func (r *fileRows) addMore(ctx context.Context, b *batch) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if r.large != nil {
		return r.addPart(b)
	}
	next, err := r.nextBlock()
	switch {
	case err != nil:
		return err
	case r.isLarge(next):
		r.large = &largeBlock{block: next}
		return nil
	}
	return b.addBlock(next)
}

// isLarge reports whether a block may well decompress to more than a worker should hold.
func (r *fileRows) isLarge(b block) bool {
	const mostBytes, mostRows = 1 << 20, 1 << 17
	return b.packed.Size() > mostBytes || b.rows > mostRows
}

func (r *fileRows) addPart(b *batch) error {
	part, data, err := r.large.next(r.container)
	if err != nil {
		return damaged(r.large.place(), err)
	}
	b.addPlain(part, data)
	if r.large.rows == 0 {
		r.large = nil
	}
	return nil
}

func (r *fileRows) Close() error { return nil }
