package parquet

import (
	"errors"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/format/unpack"
)

func (p *pageReader) deltaValues(encoding meta.Encoding) (valueReader, error) {
	isInt := p.leaf.physical == meta.Int32 || p.leaf.physical == meta.Int64
	switch {
	case encoding == meta.DeltaBinaryPacked && isInt:
		ints := &deltaInts{isShort: p.leaf.physical == meta.Int32}
		return ints, ints.begin(&p.body)
	case encoding == meta.DeltaLengthByteArray && !p.leaf.isWord():
		return p.newDeltaBytes(false)
	case encoding == meta.DeltaByteArray && !p.leaf.isWord():
		return p.newDeltaBytes(true)
	}
	return nil, unknownEncoding(encoding)
}

// deltaReader decodes numbers that are given by their differences. Those come in
// blocks, each with its smallest difference, and miniblocks, each with its width.
//
// ready has numbers that are not yet taken, and left counts those that are not decoded.
type deltaReader struct {
	from       *unpack.Window
	miniblocks int // in a block
	miniLength int // numbers in a miniblock

	ready    []int64
	left     uint64
	last     int64
	least    int64  // difference in the block
	widths   []byte // of its miniblocks
	mini     int    // the current miniblock
	miniLeft int    // numbers in it
	unpacker unpacker[int64]
}

func (d *deltaReader) begin(from *unpack.Window) error {
	const longestBlock = 1 << 20
	var header [4]uint64
	for i := range header {
		var err error
		header[i], err = from.Uvarint()
		if err != nil {
			return err
		}
	}
	blockLength, miniblocks, count, first := header[0], header[1], header[2], header[3]
	isInRange := 0 < miniblocks && miniblocks <= blockLength && blockLength <= longestBlock
	if !isInRange || blockLength%(8*miniblocks) != 0 {
		return errors.New("its blocks of differences have a size that they cannot have")
	}
	*d = deltaReader{from: from, miniblocks: int(miniblocks), miniLength: int(blockLength / miniblocks)}
	if count > 0 {
		d.last = unpack.Zigzag(first)
		d.ready = append(d.unpacker.numbers[:0], d.last)
		d.left = count - 1
	}
	return nil
}

// take returns from one to most of the next numbers.
func (d *deltaReader) take(most int) ([]int64, error) {
	if len(d.ready) == 0 {
		if err := d.decode(); err != nil {
			return nil, err
		}
	}
	taken := d.ready[:min(most, len(d.ready))]
	d.ready = d.ready[len(taken):]
	return taken, nil
}

// decode makes some numbers ready.
func (d *deltaReader) decode() error {
	if d.left == 0 {
		return unpack.ErrShort
	}
	if d.miniLeft == 0 {
		if err := d.beginMiniblock(); err != nil {
			return err
		}
	}
	count := min(d.miniLeft, runLength)
	d.miniLeft -= count
	numbers, err := d.unpacker.take(d.from, count, int(d.widths[d.mini]))
	d.ready = numbers[:min(uint64(len(numbers)), d.left)]
	d.left -= uint64(len(d.ready))
	for i, difference := range d.ready {
		d.last += d.least + difference
		d.ready[i] = d.last
	}
	return err
}

func (d *deltaReader) beginMiniblock() error {
	d.mini++
	if d.mini >= len(d.widths) {
		least, err := d.from.Varint()
		if err != nil {
			return err
		}
		widths, err := d.from.Take(d.miniblocks)
		if err != nil {
			return err
		}
		d.least = least
		d.widths = append(d.widths[:0], widths...)
		d.mini = 0
	}
	d.miniLeft = d.miniLength
	if d.widths[d.mini] > 64 {
		return errWidth
	}
	return nil
}

type deltaInts struct {
	deltaReader
	isShort bool // so its sums wrap around at 32 bits
}

func (d *deltaInts) add(s *segment, count int) error {
	numbers, err := d.take(count)
	for _, n := range numbers {
		if d.isShort {
			n = int64(int32(n))
		}
		s.addWord(uint64(n))
	}
	return err
}

// deltaBytes decodes values whose lengths all come before their bytes. Each may begin with a part of the one before.
type deltaBytes struct {
	from     *unpack.Window
	width    int     // that each has to have, or 0
	prefixes []int32 // the lengths of those parts, or nil
	lengths  []int32 // of the rest
	last     []byte
}

func (p *pageReader) newDeltaBytes(hasPrefixes bool) (*deltaBytes, error) {
	d := &deltaBytes{from: &p.body, width: p.leaf.width}
	var err error
	if hasPrefixes {
		d.prefixes, err = p.takeLengths()
	}
	if err == nil {
		d.lengths, err = p.takeLengths()
	}
	return d, err
}

func (p *pageReader) takeLengths() ([]int32, error) {
	var d deltaReader
	err := d.begin(&p.body)
	switch {
	case err != nil:
		return nil, err
	case d.left > uint64(p.left):
		return nil, errors.New("a page has more lengths than values")
	case d.left > uint64(p.limit/8):
		return nil, unpack.TooLarge("a page", p.limit)
	}
	lengths := make([]int32, 0, d.left+1)
	for d.left > 0 || len(d.ready) > 0 {
		numbers, err := d.take(runLength)
		if err != nil {
			return nil, err
		}
		for _, length := range numbers {
			lengths = append(lengths, int32(length))
		}
	}
	if d.miniLeft > 0 { // the last miniblock is padded
		_, err = p.body.Take(d.miniLeft * int(d.widths[d.mini]) / 8)
	}
	return lengths, err
}

func (d *deltaBytes) add(s *segment, _ int) error {
	if len(d.lengths) == 0 {
		return unpack.ErrShort
	}
	data, err := d.from.Take(int(d.lengths[0]))
	d.lengths = d.lengths[1:]
	if err != nil {
		return err
	}
	if d.prefixes != nil {
		if len(d.prefixes) == 0 || uint(d.prefixes[0]) > uint(len(d.last)) {
			return errors.New("a value shares more with the one before than that has")
		}
		d.last = append(d.last[:d.prefixes[0]], data...)
		d.prefixes = d.prefixes[1:]
		data = d.last
	}
	if d.width > 0 && len(data) != d.width {
		return errors.New("a value does not have the length of its type")
	}
	s.addBytes(data)
	return nil
}
