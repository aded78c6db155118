package parquet

import (
	"encoding/binary"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/compress/gzip"
	"github.com/parquet-go/parquet-go/compress/uncompressed"
	"github.com/parquet-go/parquet-go/compress/zstd"
	meta "github.com/parquet-go/parquet-go/format"
)

// compressor compresses pages, for any number of goroutines.
type compressor interface {
	CompressionCodec() meta.CompressionCodec
	Encode(dst, src []byte) ([]byte, error)
}

func compressorNamed(name string) compressor {
	switch name {
	case "snappy":
		return quickSnappy{}
	case "zstd":
		return new(zstd.Codec)
	case "gzip":
		return &gzip.Codec{Level: gzip.DefaultCompression}
	}
	return new(uncompressed.Codec)
}

// quickSnappy is about twice as fast as the library's codec, which tries harder than Snappy itself does.
type quickSnappy struct{}

func (quickSnappy) CompressionCodec() meta.CompressionCodec { return meta.Snappy }

// Encode leaves as it is what would hardly shrink, such as measurements. Snappy is slowest on just that.
func (quickSnappy) Encode(dst, src []byte) ([]byte, error) {
	const sampleSize = 16 << 10
	if len(src) > 8*sampleSize {
		dst = s2.EncodeSnappy(dst[:cap(dst)], src[len(src)/2:][:sampleSize])
		if len(dst) > sampleSize*3/4 {
			return appendSnappyLiteral(dst[:0], src), nil
		}
	}
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}

// appendSnappyLiteral appends a block of Snappy that has text as it stands.
func appendSnappyLiteral(dst, text []byte) []byte {
	const lengthFollows = 63 << 2 // in four bytes, and less one
	dst = binary.AppendUvarint(dst, uint64(len(text)))
	dst = binary.LittleEndian.AppendUint32(append(dst, lengthFollows), uint32(len(text)-1))
	return append(dst, text...)
}
