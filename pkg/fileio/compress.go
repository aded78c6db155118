package fileio

import (
	"io"
	"runtime"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

type flusher interface{ Flush() error }

// newCompressor returns the one that a file's name asks for, or nil. It is a flusher, as a live file needs.
func newCompressor(name string, w io.Writer) (io.WriteCloser, error) {
	switch _, extension := SplitCompression(name); extension {
	case ".gz":
		return gzip.NewWriter(w), nil
	case ".zst":
		return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
	}
	return nil, nil
}

// newParallelCompressor is newCompressor for a file that no one reads before it is whole. It
// compresses parts of a fixed size on several cores, so the bytes do not depend on how many there are.
func newParallelCompressor(name string, w io.Writer) io.WriteCloser {
	const fewest, most = 2, 8 // with one, zstd would not work in parts
	cores := min(max(runtime.GOMAXPROCS(0), fewest), most)
	switch _, extension := SplitCompression(name); extension {
	case ".gz":
		return newParallelGzip(w, cores)
	case ".zst":
		return &parallelZstd{w: w, cores: cores}
	}
	return nil
}

const zstdWindow, zstdPart = 256 << 10, 4 * zstdWindow

// parallelZstd holds text back until there is more than one part, since an encoder for each core is slow to make.
type parallelZstd struct {
	w       io.Writer
	cores   int
	head    []byte
	encoder *zstd.Encoder
}

func (z *parallelZstd) Write(p []byte) (int, error) {
	if z.encoder != nil {
		return z.encoder.Write(p)
	}
	z.head = append(z.head, p...)
	if len(z.head) <= zstdPart {
		return len(p), nil
	}
	return len(p), z.begin(z.cores)
}

func (z *parallelZstd) begin(cores int) (err error) {
	z.encoder, err = zstd.NewWriter(z.w,
		zstd.WithEncoderConcurrency(cores), zstd.WithConcurrentBlocks(true), zstd.WithWindowSize(zstdWindow))
	if err == nil {
		_, err = z.encoder.Write(z.head)
	}
	z.head = nil
	return err
}

func (z *parallelZstd) Close() error {
	if z.encoder == nil {
		if err := z.begin(1); err != nil {
			return err
		}
	}
	return z.encoder.Close()
}
