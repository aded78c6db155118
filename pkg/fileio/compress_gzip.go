package fileio

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
)

const (
	gzipPartSize  = 256 << 10
	deflateWindow = 32 << 10
)

// parallelGzip writes one gzip member, whose parts are deflated at the same time, each knowing the
// end of the one before. klauspost/pgzip does the same, but its memory grows with the number of files.
//
// The parts are a ring. The current one is being filled, and the next is the oldest that is still to be written.
type parallelGzip struct {
	w       io.Writer
	err     error
	parts   []gzipPart
	current int
	sum     uint32
	length  uint32
}

type gzipPart struct {
	before, text []byte
	deflater     *flate.Writer
	out          bytes.Buffer
	busy         sync.WaitGroup
}

func newParallelGzip(w io.Writer, cores int) *parallelGzip {
	const header = "\x1f\x8b\x08\x00" + "\x00\x00\x00\x00" + "\x00\xff" // with no time and no system
	g := &parallelGzip{w: w, parts: make([]gzipPart, cores+1)}
	g.parts[0].out.WriteString(header)
	return g
}

func (g *parallelGzip) Write(p []byte) (int, error) {
	g.sum = crc32.Update(g.sum, crc32.IEEETable, p)
	g.length += uint32(len(p)) // which wraps, as the format has it
	for rest := p; len(rest) > 0; {
		part := &g.parts[g.current]
		n := min(len(rest), gzipPartSize-len(part.text))
		part.text = append(part.text, rest[:n]...)
		rest = rest[n:]
		if len(part.text) == gzipPartSize {
			part.busy.Go(func() { part.deflate((*flate.Writer).Flush) })
			next := g.advance()
			next.before = append(next.before[:0], part.text[gzipPartSize-deflateWindow:]...)
		}
	}
	return len(p), g.err
}

// advance writes the oldest part, and makes it the current one.
func (g *parallelGzip) advance() *gzipPart {
	g.current = (g.current + 1) % len(g.parts)
	part := &g.parts[g.current]
	part.busy.Wait()
	if g.err == nil {
		_, g.err = part.out.WriteTo(g.w)
	}
	part.out.Reset()
	part.text = part.text[:0]
	return part
}

func (g *parallelGzip) Close() error {
	last := &g.parts[g.current]
	last.deflate((*flate.Writer).Close)
	trailer := binary.LittleEndian.AppendUint32(nil, g.sum)
	last.out.Write(binary.LittleEndian.AppendUint32(trailer, g.length))
	for range g.parts {
		g.advance()
	}
	return g.err
}

// deflate cannot fail, since the level is valid and the output is in memory.
func (p *gzipPart) deflate(end func(*flate.Writer) error) {
	if p.deflater == nil {
		p.deflater, _ = flate.NewWriter(&p.out, flate.DefaultCompression)
	}
	p.deflater.ResetDict(&p.out, p.before)
	_, _ = p.deflater.Write(p.text)
	_ = end(p.deflater)
}
