package parquet

import (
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

func (quickSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}
