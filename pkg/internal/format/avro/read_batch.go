package avro

import (
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"sync"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/unpack"
)

// A batch is full when it has one of these.
const (
	batchSize = 128 << 10
	batchRows = 4 << 10
)

var (
	errLeftOver = errors.New("it has data after its last row")
	errSum      = errors.New("it does not match its checksum")
)

// batch implements [format.Batch]. Its pieces are decompressed one at a time, as their rows are asked for.
//
// The decoder has the data of pieces[piece], in which the current row goes from start to end.
type batch struct {
	*container
	pool   *sync.Pool
	first  int64 // the number of the first row
	rows   int
	pieces []piece
	packed []byte // of them all

	decoder    decoder
	plain      []byte // the memory of a decompressed piece
	piece, row int    // both -1 at first
	start, end int
}

// unknown is the end of a row that the decoder has not been through.
const unknown = -1

// piece is a block or a part of one.
type piece struct {
	block
	codec      unpack.Codec
	start, end int // in the batch's packed bytes
	rowsEnd    int // the row of the batch that comes after it
}

func (b *batch) reset(first int64) {
	b.first = first
	b.rows = 0
	b.pieces = b.pieces[:0]
	b.packed = b.packed[:0]
	b.rewind()
}

func (b *batch) rewind() {
	b.piece = -1
	b.row = -1
	b.end = 0
}

func (b *batch) isFull() bool { return len(b.packed) >= batchSize || b.rows >= batchRows }

func (b *batch) addBlock(next block) error {
	size := int(next.packed.Size())
	start := len(b.packed)
	b.packed = slices.Grow(b.packed, size)[:start+size]
	if _, err := io.ReadFull(next.packed, b.packed[start:]); err != nil {
		return damaged(next.place(), err)
	}
	if next.rows > 0 {
		b.addPiece(next, b.codec, start)
		return nil
	}
	// No worker would come to a block without rows.
	data, err := b.unpack(&piece{block: next, codec: b.codec, start: start, end: len(b.packed)})
	b.packed = b.packed[:start]
	if err == nil && len(data) > 0 {
		err = errLeftOver
	}
	if err != nil {
		return damaged(next.place(), err)
	}
	return nil
}

func (b *batch) addPlain(part block, data []byte) {
	start := len(b.packed)
	b.packed = append(b.packed, data...)
	b.addPiece(part, unpack.None, start)
}

func (b *batch) addPiece(of block, codec unpack.Codec, start int) {
	b.rows += of.rows
	b.pieces = append(b.pieces, piece{block: of, codec: codec, start: start, end: len(b.packed), rowsEnd: b.rows})
}

func (b *batch) Len() int             { return b.rows }
func (b *batch) Size() int            { return len(b.packed) }
func (b *batch) Number(row int) int64 { return b.first + int64(row) }

func (b *batch) Release() {
	value.Poison(b.packed)
	value.Poison(b.plain)
	b.pool.Put(b)
}

func (b *batch) Row(arena *value.Arena, row int, columns []int, cells []value.Value) error {
	if err := b.seek(row); err != nil {
		return b.fail(err)
	}
	d := &b.decoder
	d.decodeRow(arena, b.schema, columns, cells)
	size := d.at - b.start
	if err := b.passRow(); err != nil {
		return b.fail(err)
	}
	if size > b.maxEventSize {
		return format.ErrRowTooLarge
	}
	return d.rejection
}

// seek puts the decoder at the start of a row.
func (b *batch) seek(row int) error {
	if row < b.row {
		b.rewind()
	}
	d := &b.decoder
	for b.row < row {
		if b.end == unknown { // the arena's limits have stopped the decoder, or it has not been asked
			d.moveTo(b.start)
			d.skip(b.schema, 0)
			if err := b.passRow(); err != nil {
				return err
			}
		}
		if err := b.nextRow(); err != nil {
			return err
		}
	}
	d.moveTo(b.start)
	return nil
}

// passRow takes note that the decoder has been through the current row.
func (b *batch) passRow() error {
	d := &b.decoder
	b.end = d.at
	if d.err == nil && b.isLastOfPiece() && d.at < len(d.data) {
		return errLeftOver
	}
	return d.err
}

func (b *batch) isLastOfPiece() bool { return b.piece < 0 || b.row+1 == b.pieces[b.piece].rowsEnd }

func (b *batch) nextRow() error {
	b.start = b.end
	if b.isLastOfPiece() {
		b.piece++
		data, err := b.unpack(&b.pieces[b.piece])
		if err != nil {
			return err
		}
		b.decoder.begin(data)
		b.start = 0
	}
	b.row++
	b.end = unknown
	return nil
}

func (b *batch) unpack(p *piece) ([]byte, error) {
	packed := b.packed[p.start:p.end]
	if p.codec == unpack.None {
		return packed, nil
	}
	var err error
	b.plain, err = b.decoders.Append(b.plain[:0], p.codec, packed, b.limit)
	switch {
	case errors.Is(err, unpack.ErrTooLong):
		return nil, unpack.TooLarge("it", b.limit)
	case err == nil && p.codec == unpack.Snappy && crc32.ChecksumIEEE(b.plain) != p.sum:
		return nil, errSum
	}
	return b.plain, err
}

func (b *batch) fail(err error) error {
	place := b.pieces[b.piece].place()
	b.rewind()
	return format.Fail(0, "%v", damaged(place, err))
}
