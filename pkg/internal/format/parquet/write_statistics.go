package parquet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/parquet-go/bitpack/unsafecast"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/format/typed"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// boundsOf returns a value that none of a column's is below, and one that none is above, or else two nils.
// values has each of them at least once.
func boundsOf(c *columnBuffer, values []byte) (least, greatest []byte) {
	if len(values) == 0 || c.Kind == typed.JSON {
		return nil, nil
	}
	switch c.physical {
	case meta.Int32:
		return boundsOfIntegers[int32](values)
	case meta.Int64:
		return boundsOfIntegers[int64](values)
	case meta.Float:
		return boundsOfFloats[float32](values)
	case meta.Double:
		return boundsOfFloats[float64](values)
	case meta.FixedLenByteArray:
		return boundsBy(c, values, compareSigned)
	}
	return boundsBy(c, values, bytes.Compare)
}

func boundsOfIntegers[N int32 | int64](values []byte) (least, greatest []byte) {
	all := unsafecast.Slice[N](values)
	return plainBytes(slices.Min(all)), plainBytes(slices.Max(all))
}

// boundsOfFloats gives none if there is a NaN, which some readers sort above all numbers.
func boundsOfFloats[N float32 | float64](values []byte) (least, greatest []byte) {
	all := unsafecast.Slice[N](values)
	low, high := all[0], all[0]
	for _, f := range all {
		switch {
		case f < low:
			low = f
		case f > high:
			high = f
		case math.IsNaN(float64(f)):
			return nil, nil
		}
	}
	// The two zeros are equal, and the format wants the bounds to include both.
	if low == 0 {
		low = N(math.Copysign(0, -1))
	}
	if high == 0 {
		high = 0
	}
	return plainBytes(low), plainBytes(high)
}

func plainBytes(number any) []byte {
	plain, _ := binary.Append(nil, binary.LittleEndian, number) // which takes any number
	return plain
}

// boundsBy gives none that are long, since every reader has to load those of the whole file.
func boundsBy(c *columnBuffer, values []byte, compare func(a, b []byte) int) (least, greatest []byte) {
	const longest = 256
	least, values = c.cut(values)
	greatest = least
	low, high := startOf(least), startOf(least)
	for len(values) > 0 {
		var v []byte
		v, values = c.cut(values)
		switch start := startOf(v); {
		case c.size == 0 && low < start && start < high:
		case compare(v, least) < 0:
			least, low = v, start
		case compare(v, greatest) > 0:
			greatest, high = v, start
		}
	}
	if max(len(least), len(greatest)) > longest {
		return nil, nil
	}
	return bytes.Clone(least), bytes.Clone(greatest)
}

// startOf returns the first eight bytes of a text, padded with zeros, as a number that has the same order.
func startOf(text []byte) uint64 {
	if cap(text) < 8 {
		text = append(make([]byte, 0, 8), text...)
	}
	return bits.ReverseBytes64(binary.LittleEndian.Uint64(text[:8]) & bytescan.LowBytes(min(len(text), 8)))
}

// compareSigned compares two integers of one size, whose highest byte is the first.
func compareSigned(a, b []byte) int {
	return cmp.Or(cmp.Compare(int8(a[0]), int8(b[0])), bytes.Compare(a, b))
}
