package unpack

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"

	"github.com/evmap/evmap/pkg/fileio"
)

// Codec is a kind of compression.
type Codec uint8

// The codecs.
const (
	None   Codec = iota
	Snappy       // one block, without frames
	Deflate
	Gzip
	Zstd
	Brotli
	Bzip2
	XZ
	LZ4       // one block
	HadoopLZ4 // blocks with their lengths, or else the same as LZ4
)

// ErrTooLong says that data decompresses to more than was allowed.
var ErrTooLong = errors.New("it is longer than its header says")

// StreamSize returns about how much memory a stream of the codec takes, if it has one.
func (c Codec) StreamSize() int {
	switch c {
	case None:
		return 0
	case Snappy, Deflate, Gzip:
		return 256 << 10
	case LZ4, HadoopLZ4:
		return math.MaxInt
	}
	return 4 << 20
}

// Streams reports whether the codec has a stream that takes less memory than data of this length does.
func (c Codec) Streams(length int) bool { return length > c.StreamSize() }

// Decoders keeps the state of decompression, which is costly to make, for all goroutines that read a file.
type Decoders struct {
	deflate, gzip, zstd sync.Pool
	zstdAtOnce          sync.Pool // a decoder that was left in the middle of a stream would wait for ever
}

// Append appends the data that packed stands for, which may have at most limit bytes.
// An LZ4 block does not tell its length, so it is given room for that many.
func (d *Decoders) Append(dst []byte, codec Codec, packed []byte, limit int) (_ []byte, err error) {
	defer Recover(&err)
	start := len(dst)
	switch codec {
	case None:
		dst = append(dst, packed...)
	case Snappy:
		dst, err = appendSnappy(dst, packed, limit)
	case LZ4:
		dst, err = appendLZ4(dst, packed, limit)
	case HadoopLZ4:
		dst, err = appendHadoopLZ4(dst, packed, limit)
	case Zstd:
		dst, err = d.appendZstd(dst, packed, limit)
	default:
		dst, err = d.appendStream(dst, codec, packed, limit)
	}
	if err == nil && len(dst)-start > limit {
		return dst, ErrTooLong
	}
	return dst, err
}

func appendSnappy(dst, packed []byte, limit int) ([]byte, error) {
	const bestRatio = 22
	length, err := snappy.DecodedLen(packed)
	switch {
	case err != nil || length/bestRatio > len(packed):
		return dst, errSnappy
	case length > limit:
		return dst, ErrTooLong
	}
	dst = slices.Grow(dst, length)
	if _, err := snappy.Decode(dst[len(dst):][:length], packed); err != nil {
		return dst, errSnappy
	}
	return dst[:len(dst)+length], nil
}

// appendZstd decodes in place if the data fits the room that there is, which it mostly does, and else as a stream.
func (d *Decoders) appendZstd(dst, packed []byte, limit int) ([]byte, error) {
	decoder, err := zstdFrom(&d.zstdAtOnce)
	if err != nil {
		return dst, err
	}
	whole, err := decoder.DecodeAll(packed, dst)
	d.zstdAtOnce.Put(decoder)
	if err != nil {
		return d.appendStream(dst, Zstd, packed, limit)
	}
	return whole, nil
}

func zstdFrom(pool *sync.Pool) (*zstd.Decoder, error) {
	const largestWindow = 128 << 20 // as in zstd's own tool
	if decoder, ok := pool.Get().(*zstd.Decoder); ok {
		return decoder, nil
	}
	return zstd.NewReader(nil,
		zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow), zstd.WithDecodeAllCapLimit(true))
}

func (d *Decoders) appendStream(dst []byte, codec Codec, packed []byte, limit int) ([]byte, error) {
	stream, err := d.open(codec, bytes.NewReader(packed))
	if err != nil {
		return dst, err
	}
	defer d.Release(stream)
	buffer := bytes.NewBuffer(dst)
	_, err = buffer.ReadFrom(io.LimitReader(stream, int64(limit)+1))
	return buffer.Bytes(), err
}

// Open returns the data that packed stands for, if the codec [Codec.Streams]. Reading it may panic.
func (d *Decoders) Open(codec Codec, packed *io.SectionReader, limit int) (io.Reader, error) {
	switch codec {
	case None:
		return packed, nil
	case Snappy:
		return newSnappyStream(packed, limit)
	}
	return d.open(codec, bufio.NewReaderSize(packed, 16<<10))
}

func (d *Decoders) open(codec Codec, packed io.Reader) (io.Reader, error) {
	switch codec {
	case Deflate:
		if stream, ok := d.deflate.Get().(deflateStream); ok {
			return stream, stream.Reset(packed, nil)
		}
		return flate.NewReader(packed), nil
	case Gzip:
		if stream, ok := d.gzip.Get().(*gzip.Reader); ok {
			return stream, stream.Reset(packed)
		}
		return gzip.NewReader(packed)
	case Zstd:
		stream, err := zstdFrom(&d.zstd)
		if err != nil {
			return nil, err
		}
		return stream, stream.Reset(packed)
	case Brotli:
		return brotli.NewReader(packed), nil
	case Bzip2:
		return bzip2.NewReader(packed), nil
	}
	return openXZ(packed)
}

// openXZ goes by the reader of files, which bounds the dictionary, and has nothing to close.
func openXZ(packed io.Reader) (io.Reader, error) {
	stream, err := fileio.Decompress(packed)
	if err == nil && !fileio.IsDecompressing(stream) {
		return nil, errors.New("xz: the data lacks its mark")
	}
	return stream, err
}

type deflateStream interface {
	io.Reader
	flate.Resetter
}

// Release takes back a stream that Open has returned, or nil.
func (d *Decoders) Release(stream io.Reader) {
	switch stream.(type) {
	case deflateStream:
		d.deflate.Put(stream)
	case *gzip.Reader:
		d.gzip.Put(stream)
	case *zstd.Decoder:
		d.zstd.Put(stream)
	}
}
