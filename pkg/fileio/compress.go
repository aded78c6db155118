package fileio

import (
	"io"
	"runtime"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/klauspost/pgzip"
)

type compressor interface {
	io.WriteCloser
	Flush() error
}

// newCompressor returns the one that a file's name asks for, or nil. It holds little back, and so suits a live file.
func newCompressor(name string, w io.Writer) (compressor, error) {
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
func newParallelCompressor(name string, w io.Writer) (compressor, error) {
	const fewest, most = 2, 8 // with one, zstd would not work in parts
	cores := min(max(runtime.GOMAXPROCS(0), fewest), most)
	switch _, extension := SplitCompression(name); extension {
	case ".gz":
		const partSize = 256 << 10
		out := pgzip.NewWriter(w)
		out.ModTime = time.Unix(0, 0) // which stands for none
		return out, out.SetConcurrency(partSize, 2*cores)
	case ".zst":
		const window = 256 << 10 // a part is four times that
		return zstd.NewWriter(w,
			zstd.WithEncoderConcurrency(cores), zstd.WithConcurrentBlocks(true), zstd.WithWindowSize(window))
	}
	return nil, nil
}
