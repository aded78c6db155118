package parquet

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/format/unpack"
)

func codecOf(codec meta.CompressionCodec) (unpack.Codec, error) {
	switch codec {
	case meta.Uncompressed:
		return unpack.None, nil
	case meta.Snappy:
		return unpack.Snappy, nil
	case meta.Gzip:
		return unpack.Gzip, nil
	case meta.Brotli:
		return unpack.Brotli, nil
	case meta.Lz4:
		return unpack.HadoopLZ4, nil
	case meta.Zstd:
		return unpack.Zstd, nil
	case meta.Lz4Raw:
		return unpack.LZ4, nil
	case meta.LZO:
		return 0, unpack.Refusal("evmap cannot read LZO compression")
	}
	return 0, unpack.Refusal(fmt.Sprintf("evmap does not know compression number %d", codec))
}

// checkSum checks a page that has a sum.
func checkSum(packed *io.SectionReader, sum uint32) error {
	if sum == 0 {
		return nil
	}
	hash := crc32.NewIEEE()
	if _, err := io.CopyN(hash, io.NewSectionReader(packed.Outer()), packed.Size()); err != nil {
		return err
	}
	if hash.Sum32() != sum {
		return errors.New("a page does not match its checksum")
	}
	return nil
}

// openBody makes body the data of a page, which claims to have that size.
func (p *pageReader) openBody(codec unpack.Codec, packed *io.SectionReader, size int) error {
	largest := max(size, int(packed.Size()))
	streams := largest > p.heldSize && codec.Streams(largest)
	need := largest
	if streams {
		need = codec.StreamSize()
	}
	switch {
	case largest <= p.limit && !p.shelf.grow(&p.pageShare, need):
		return p.parkBody(codec, packed, size)
	case streams:
		return p.streamBody(codec, packed)
	}
	return p.holdBody(codec, packed, size)
}

func (p *pageReader) streamBody(codec unpack.Codec, packed *io.SectionReader) (err error) {
	p.stream, err = p.decoders.Open(codec, packed, p.limit)
	p.body.Stream(p.stream, p.limit)
	return err
}

func (p *pageReader) holdBody(codec unpack.Codec, packed *io.SectionReader, size int) (err error) {
	p.held, err = p.readWhole(p.held, codec, packed, size)
	p.body.Hold(p.held)
	return err
}

// parkBody decompresses a page into the parking. The loan also limits how many streams are open for that.
func (p *pageReader) parkBody(codec unpack.Codec, packed *io.SectionReader, size int) (err error) {
	buffer := <-p.shelf.buffers
	defer func() { p.shelf.buffers <- buffer }()
	p.parked.reset()
	p.body.Stream(&p.parked, p.limit)
	if size > largestHeld && codec.Streams(size) {
		return p.parkStream(codec, packed, size)
	}
	buffer, err = p.readWhole(buffer, codec, packed, size)
	if err != nil {
		return err
	}
	_, err = p.parked.Write(buffer)
	return err
}

func (p *pageReader) parkStream(codec unpack.Codec, packed *io.SectionReader, size int) error {
	stream, err := p.decoders.Open(codec, packed, p.limit)
	if err != nil {
		return err
	}
	defer p.decoders.Release(stream)
	length, err := io.Copy(&p.parked, io.LimitReader(stream, int64(size)+1))
	if length > int64(size) {
		return unpack.ErrTooLong
	}
	return err
}

// readWhole returns all the data of a page, in the memory of buffer if that is enough.
func (p *pageReader) readWhole(buffer []byte, codec unpack.Codec, packed *io.SectionReader, size int) ([]byte, error) {
	switch {
	case max(size, int(packed.Size())) > p.limit:
		return nil, unpack.TooLarge("a page", p.limit)
	case codec == unpack.None || packed.Size() == 0: // a page of nulls need not be compressed
		return readSection(buffer, packed)
	}
	shared := p.packed.get()
	defer p.packed.Put(shared)
	var err error
	*shared, err = readSection(*shared, packed)
	if err != nil {
		return nil, err
	}
	const slack = 512 // saves the decompressors from growing the buffer to see the end
	return p.decoders.Append(resized(buffer, size+slack)[:0], codec, *shared, size)
}

func readSection(buffer []byte, section *io.SectionReader) ([]byte, error) {
	buffer = resized(buffer, int(section.Size()))
	_, err := io.ReadFull(section, buffer)
	return buffer, err
}

// endPage reads a stream to its end, where it may have a checksum.
func (p *pageReader) endPage() error {
	if p.stream == nil {
		return nil
	}
	_, err := io.CopyN(io.Discard, p.stream, int64(p.limit))
	p.decoders.Release(p.stream)
	p.stream = nil
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// resized returns a slice of a length, in the memory of s if that is enough.
func resized[T any](s []T, length int) []T {
	if length > cap(s) {
		return make([]T, length, length+length/16) // the next is likely to be about as long
	}
	return s[:length]
}
