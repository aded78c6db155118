package avro

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/evmap/evmap/pkg/internal/format/unpack"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

const (
	syncSize = 16
	// sumSize is the length of the checksum that follows Snappy's data.
	sumSize = 4
)

// container is a file: a header, and blocks of rows, each of which ends in the header's sync mark.
// The library's reader gives only single rows, by reflection, and decompresses them all in one goroutine.
type container struct {
	file         *io.SectionReader
	maxEventSize int
	limit        int // of a piece of the file in memory
	schema       *schema
	codec        unpack.Codec
	decoders     unpack.Decoders
	sync         string

	offset int64 // of the next block
	blocks int   // before that
}

// block is rows as the file has them.
type block struct {
	number int
	rows   int
	packed *io.SectionReader
	sum    uint32 // of the decompressed data, for Snappy
}

func (b *block) place() string { return fmt.Sprintf("block %d", b.number) }

var (
	errNotAvro = errors.New("this is no Avro container file: it does not begin with Obj")
	errCutOff  = errors.New("the Avro file is cut off or still being written")
)

func openContainer(file *io.SectionReader, maxEventSize int) (*container, error) {
	c := &container{file: file, maxEventSize: maxEventSize, limit: unpack.Limit(maxEventSize)}
	metadata, err := c.readHeader()
	switch {
	case errors.Is(err, errNotAvro):
		return nil, err
	case errors.Is(err, unpack.ErrShort):
		return nil, fmt.Errorf("%w: it ends in its header", errCutOff)
	case err != nil:
		return nil, damaged("its header", err)
	}
	c.codec, err = codecNamed(cmp.Or(metadata["avro.codec"], "null"))
	if err != nil {
		return nil, err
	}
	c.schema, err = compileSchema(metadata["avro.schema"])
	if err != nil {
		return nil, damaged("its schema", err)
	}
	return c, nil
}

func codecNamed(name string) (unpack.Codec, error) {
	switch name {
	case "null":
		return unpack.None, nil
	case "deflate":
		return unpack.Deflate, nil
	case "snappy":
		return unpack.Snappy, nil
	case "zstandard":
		return unpack.Zstd, nil
	case "bzip2":
		return unpack.Bzip2, nil
	case "xz":
		return unpack.XZ, nil
	}
	return 0, fmt.Errorf("the Avro file is compressed with %s, which evmap cannot read", message.Quote(name))
}

// readHeader reads more until it has all of the header, which does not tell its length.
func (c *container) readHeader() (map[string]string, error) {
	var window unpack.Window
	window.Stream(io.NewSectionReader(c.file, 0, c.file.Size()), c.limit)
	for size := 4 << 10; ; size *= 4 {
		data, err := window.Peek(size)
		if err != nil {
			return nil, err
		}
		metadata, err := c.parseHeader(data)
		if !errors.Is(err, unpack.ErrShort) || len(data) < size {
			return metadata, err
		}
	}
}

// parseHeader returns the metadata that says how the rows are read.
func (c *container) parseHeader(data []byte) (map[string]string, error) {
	in := input{data: data}
	if mark := in.take(len(containerMark)); in.err == nil && string(mark) != containerMark {
		return nil, errNotAvro
	}
	metadata := map[string]string{}
	for count := in.count(); count > 0; count = in.count() {
		for ; count > 0 && in.err == nil; count-- {
			key, text := string(in.bytes()), in.bytes()
			if key == "avro.codec" || key == "avro.schema" {
				metadata[key] = string(text)
			}
		}
	}
	c.sync = string(in.take(syncSize))
	c.offset = int64(in.at)
	return metadata, in.err
}

// nextBlock finds the next block and sees that it is whole, or returns io.EOF.
func (c *container) nextBlock() (block, error) {
	if c.offset == c.file.Size() {
		return block{}, io.EOF
	}
	c.blocks++
	b := block{number: c.blocks}
	err := c.locate(&b)
	switch {
	case errors.Is(err, unpack.ErrShort), errors.Is(err, io.EOF):
		return b, fmt.Errorf("%w: it ends in %s", errCutOff, b.place())
	case err != nil:
		return b, damaged(b.place(), err)
	}
	return b, nil
}

func (c *container) locate(b *block) error {
	var head [2 * binary.MaxVarintLen64]byte
	n, err := c.file.ReadAt(head[:], c.offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	in := input{data: head[:n]}
	rows, size := in.long(), in.long()
	start := c.offset + int64(in.at)
	switch {
	case in.err != nil:
		return in.err
	case rows < 0 || rows > mostRows || size < 0:
		return errors.New("it has a size that it cannot have")
	case size > c.file.Size()-start:
		return unpack.ErrShort
	}
	var tail [sumSize + syncSize]byte
	if _, err := c.file.ReadAt(tail[:], start+size-sumSize); err != nil {
		return err
	}
	if string(tail[sumSize:]) != c.sync {
		return errors.New("it does not end in the file's sync mark")
	}
	c.offset = start + size + syncSize
	if c.codec == unpack.Snappy {
		size = max(0, size-sumSize)
		b.sum = binary.BigEndian.Uint32(tail[:])
	}
	b.rows = int(rows)
	b.packed = io.NewSectionReader(c.file, start, size)
	return nil
}

// mostRows is how many rows a block can have. Rows may take no bytes, so its size is no bound.
const mostRows = 1<<31 - 1
