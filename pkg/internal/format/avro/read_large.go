package avro

import (
	"errors"
	"hash"
	"hash/crc32"
	"io"

	"github.com/evmap/evmap/pkg/internal/format/unpack"
)

// largeBlock divides a block as it decompresses it. Its rows are those that are left.
type largeBlock struct {
	block
	window unpack.Window
	hash   hash.Hash32 // nil until the block is opened
}

// next returns the next rows and their data, which is good until the next call.
func (l *largeBlock) next(c *container) (_ block, _ []byte, err error) {
	defer unpack.Recover(&err)
	if l.hash == nil {
		if err := l.open(c); err != nil {
			return block{}, nil, err
		}
	}
	part := block{number: l.number}
	length := 0
	for size := batchSize; part.rows == 0 && l.rows > 0; size *= 2 {
		data, err := l.window.Peek(size)
		if err != nil {
			return part, nil, err
		}
		part.rows, length, err = c.schema.wholeRows(data, min(l.rows, batchRows))
		isCut := errors.Is(err, unpack.ErrShort) && len(data) >= size
		if part.rows == 0 && !isCut {
			return part, nil, err
		}
	}
	data, _ := l.window.Take(length)
	l.rows -= part.rows
	if l.rows > 0 {
		return part, data, nil
	}
	data = append([]byte(nil), data...) // the window moves on
	return part, data, l.checkEnd(c)
}

func (l *largeBlock) open(c *container) error {
	stream, err := c.decoders.Open(c.codec, l.packed, c.limit)
	l.hash = crc32.NewIEEE()
	if c.codec == unpack.Snappy {
		stream = io.TeeReader(stream, l.hash)
	}
	l.window.Stream(stream, c.limit)
	return err
}

func (l *largeBlock) checkEnd(c *container) error {
	rest, err := l.window.Peek(1)
	switch {
	case err != nil:
		return err
	case len(rest) > 0:
		return errLeftOver
	case c.codec == unpack.Snappy && l.hash.Sum32() != l.sum:
		return errSum
	}
	return nil
}

// wholeRows returns the number and length of the rows that data begins with, at most so many, and why not more.
func (s *schema) wholeRows(data []byte, most int) (rows, length int, err error) {
	in := input{data: data}
	for rows < most && length < batchSize {
		in.skip(s, 0)
		if in.err != nil {
			break
		}
		rows++
		length = in.at
	}
	return rows, length, in.err
}
