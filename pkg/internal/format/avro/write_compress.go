package avro

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
)

// compressor compresses blocks, for any number of goroutines.
type compressor struct {
	name     string                                // as the header has it
	compress func(dst, src []byte) ([]byte, error) // which may overwrite dst
}

func compressorNamed(option string) *compressor {
	switch option {
	case "snappy":
		return &compressor{"snappy", compressSnappy}
	case "zstd":
		return &compressor{"zstandard", newZstdCompression()}
	case "gzip":
		return &compressor{"deflate", newDeflateCompression()}
	}
	return &compressor{"null", func(dst, src []byte) ([]byte, error) { return append(dst[:0], src...), nil }}
}

func compressSnappy(dst, src []byte) ([]byte, error) {
	dst = s2.EncodeSnappy(dst[:cap(dst)], src)
	return binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(src)), nil
}

func newZstdCompression() func(dst, src []byte) ([]byte, error) {
	shared := sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithZeroFrames(true), zstd.WithWindowSize(1<<20))
	})
	return func(dst, src []byte) ([]byte, error) {
		encoder, err := shared()
		if err != nil {
			return nil, err
		}
		return encoder.EncodeAll(src, dst[:0]), nil
	}
}

func newDeflateCompression() func(dst, src []byte) ([]byte, error) {
	const level = 2 // higher ones take much longer for a few percent
	writers := sync.Pool{New: func() any {
		w, _ := flate.NewWriter(nil, level) // which only fails for a level that there is not
		return w
	}}
	return func(dst, src []byte) ([]byte, error) {
		w := writers.Get().(*flate.Writer)
		defer writers.Put(w)
		out := bytes.NewBuffer(dst[:0])
		w.Reset(out)
		_, err := w.Write(src)
		err = cmp.Or(err, w.Close())
		return out.Bytes(), err
	}
}
