package parquet

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"

	"github.com/parquet-go/bitpack"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/format/unpack"
)

// runLength is how many levels, indexes or deltas are decoded at a time. It is a multiple of 8.
const runLength = 256

// unpacker takes numbers of a few bits each, the first in the lowest bits, from a window.
type unpacker[T int32 | int64] struct {
	padded  []byte
	numbers [runLength]T
}

// take returns count numbers, or fewer if the data ends. Writers may leave out the padding of the last.
func (u *unpacker[T]) take(from *unpack.Window, count, width int) ([]T, error) {
	if width == 0 {
		clear(u.numbers[:count])
		return u.numbers[:count], nil
	}
	size := count * width / 8
	data, err := from.Peek(size)
	if err != nil {
		return nil, err
	}
	data, _ = from.Take(min(size, len(data)))
	count = 8 * len(data) / width
	if count == 0 {
		return nil, unpack.ErrShort
	}
	u.padded = resized(u.padded, size+bitpack.PaddingInt64)
	copy(u.padded, data)
	bitpack.Unpack(u.numbers[:count], u.padded, uint(width))
	return u.numbers[:count], nil
}

// runReader decodes numbers that come in runs, each of which either repeats one number or packs several.
//
// ready is decoded and not yet taken, and the current run has left more.
type runReader struct {
	from  *unpack.Window
	width int

	ready    []int32
	left     int
	isPacked bool
	repeated int32
	unpacker unpacker[int32]
}

var errWidth = errors.New("its numbers have too many bits")

func (r *runReader) begin(from *unpack.Window, width int) {
	r.from = from
	r.width = width
	r.ready = nil
	r.left = 0
}

// take returns from one to most of the next numbers.
func (r *runReader) take(most int) ([]int32, error) {
	if len(r.ready) == 0 {
		if err := r.decode(); err != nil {
			return nil, err
		}
	}
	taken := r.ready[:min(most, len(r.ready))]
	r.ready = r.ready[len(taken):]
	return taken, nil
}

// decode makes some numbers ready.
func (r *runReader) decode() error {
	for r.left == 0 {
		if err := r.beginRun(); err != nil {
			return err
		}
	}
	count := min(r.left, runLength)
	r.left -= count
	if r.isPacked {
		var err error
		r.ready, err = r.unpacker.take(r.from, count, r.width)
		return err
	}
	r.ready = r.unpacker.numbers[:count]
	for i := range r.ready {
		r.ready[i] = r.repeated
	}
	return nil
}

func (r *runReader) beginRun() error {
	header, err := r.from.Uvarint()
	switch {
	case err != nil:
		return err
	case r.width > 32:
		return errWidth
	case header > math.MaxUint32:
		return errors.New("a run is too long")
	}
	r.left = int(header >> 1)
	r.isPacked = header&1 == 1
	if r.isPacked {
		r.left *= 8
		return nil
	}
	data, err := r.from.Take((r.width + 7) / 8)
	var number [4]byte
	copy(number[:], data)
	r.repeated = int32(binary.LittleEndian.Uint32(number[:]))
	return err
}

// levelReader decodes the repetition or definition levels of a page.
type levelReader struct {
	highest uint8
	encoded []byte // a copy, since the values are read from behind them at the same time
	window  unpack.Window
	runs    runReader
	levels  [runLength]uint8
}

// open takes the levels of so many entries from the body of a page of the first kind.
func (l *levelReader) open(body *unpack.Window, encoding meta.Encoding, highest uint8, entries int) error {
	switch {
	case highest == 0:
		return nil
	case encoding == meta.BitPacked:
		return l.openPacked(body, highest, entries)
	case encoding != meta.RLE:
		return unknownEncoding(encoding)
	}
	length, err := takeLength(body)
	if err != nil {
		return err
	}
	return l.openRuns(body, length, highest)
}

// openRuns takes levels of a known length.
func (l *levelReader) openRuns(body *unpack.Window, length int, highest uint8) error {
	data, err := body.Take(length)
	l.encoded = append(l.encoded[:0], data...)
	l.begin(highest)
	return err
}

// openPacked rewrites levels in their oldest encoding, which has the first in the highest bits, as one packed run.
func (l *levelReader) openPacked(body *unpack.Window, highest uint8, entries int) error {
	width := bits.Len8(highest)
	data, err := body.Take((entries*width + 7) / 8)
	if err != nil {
		return err
	}
	groups := (entries + 7) / 8
	l.encoded = binary.AppendUvarint(l.encoded[:0], uint64(groups)<<1|1)
	start := len(l.encoded)
	l.encoded = append(l.encoded, make([]byte, len(data))...)
	for from := range entries * width {
		bit := data[from/8] >> (7 - from%8) & 1
		to := from - from%width + (width - 1 - from%width)
		l.encoded[start+to/8] |= bit << (to % 8)
	}
	l.begin(highest)
	return nil
}

func (l *levelReader) begin(highest uint8) {
	l.highest = highest
	l.window.Hold(l.encoded)
	l.runs.begin(&l.window, bits.Len8(highest))
}

// next returns the levels of the next entries, at most runLength.
func (l *levelReader) next(count int) ([]uint8, error) {
	levels := l.levels[:count]
	for rest := levels; l.highest > 0 && len(rest) > 0; {
		ready, err := l.runs.take(len(rest))
		if err != nil {
			return nil, err
		}
		for i, level := range ready {
			if level > int32(l.highest) {
				return nil, errors.New("a level is deeper than the schema")
			}
			rest[i] = uint8(level)
		}
		rest = rest[len(ready):]
	}
	return levels, nil
}

func takeLength(from *unpack.Window) (int, error) {
	data, err := from.Take(lengthSize)
	if err != nil {
		return 0, err
	}
	return int(binary.LittleEndian.Uint32(data)), nil
}
