package parquet

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/format/unpack"
)

// pageReader goes through the pages of a chunk.
//
// The library's pages are decoded whole, in as much memory as their headers and runs claim.
// These are decoded a little at a time, and a large one is also decompressed so.
type pageReader struct {
	*source
	leaf     *leaf
	heldSize int // that a page may have in memory, if there is another way

	codec       unpack.Codec
	offset      int64 // of the next page
	entriesLeft int64 // in the pages from that on
	dictionary  dictionary

	// These are of the current page.
	body                     unpack.Window
	stream                   io.Reader // that body reads from, if the page is not held
	held, joined, headerText []byte
	repetitions, definitions levelReader
	values                   valueReader
	left                     int // entries whose levels are not decoded
}

func (p *pageReader) begin(chunk *chunkEntry) error {
	if chunk.OtherFile != "" {
		return unpack.Refusal("its data is in another file, which this one only describes")
	}
	p.offset = chunk.Pages.start()
	p.entriesLeft = chunk.Pages.Entries
	p.dictionary.count = 0
	var err error
	p.codec, err = codecOf(chunk.Pages.Codec)
	return err
}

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

// nextLevels returns the levels of some more entries, which are all in one page, or none at the end of the chunk.
func (p *pageReader) nextLevels() (repetitions, definitions []uint8, err error) {
	for p.left == 0 {
		if err := p.endPage(); err != nil || p.entriesLeft == 0 {
			return nil, nil, err
		}
		if err := p.nextPage(); err != nil {
			return nil, nil, err
		}
	}
	count := min(p.left, runLength)
	p.left -= count
	repetitions, err = p.repetitions.next(count)
	if err != nil {
		return nil, nil, err
	}
	definitions, err = p.definitions.next(count)
	return repetitions, definitions, err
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

func (p *pageReader) nextPage() error {
	header, err := p.readHeader()
	if err != nil {
		return err
	}
	packed := io.NewSectionReader(p.file, p.offset, int64(header.CompressedPageSize))
	p.offset += packed.Size()
	if header.CompressedPageSize < 0 || header.UncompressedPageSize < 0 || p.offset > p.file.Size() {
		return errors.New("a page has a size that it cannot have")
	}
	if err := checkSum(packed, uint32(header.CRC)); err != nil {
		return err
	}
	size := int(header.UncompressedPageSize)
	switch {
	case header.DictionaryPageHeader.Valid:
		return p.readDictionary(&header.DictionaryPageHeader.V, packed, size)
	case header.DataPageHeader.Valid:
		return p.openFirstKind(&header.DataPageHeader.V, packed, size)
	case header.DataPageHeaderV2.Valid:
		return p.openSecondKind(&header.DataPageHeaderV2.V, packed, size)
	case header.Type == meta.IndexPage:
		return nil
	}
	return errors.New("a page is of no known kind")
}

// readHeader reads more until it has all of a header, which does not tell its length.
func (p *pageReader) readHeader() (*meta.PageHeader, error) {
	const usual, longest = 256, 16 << 20
	if p.offset < markSize || p.offset >= p.file.Size() {
		return nil, errors.New("a page is outside the file")
	}
	for size := usual; ; size *= 4 {
		p.headerText = resized(p.headerText, size)
		n, err := p.file.ReadAt(p.headerText, p.offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		header := new(meta.PageHeader)
		length, err := decodeThrift(p.headerText[:n], header, p.limit)
		if err == nil {
			p.offset += int64(length)
			return header, nil
		}
		isShort := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if !isShort || n < size || size >= longest {
			return nil, errors.New("a page has a broken header")
		}
	}
}

// resized returns a slice of a length, in the memory of s if that is enough.
func resized[T any](s []T, length int) []T {
	if length > cap(s) {
		return make([]T, length, length+length/16) // the next is likely to be about as long
	}
	return s[:length]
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
	var err error
	if largest > p.heldSize && codec.Streams(largest) {
		p.stream, err = p.decoders.Open(codec, packed, p.limit)
		p.body.Stream(p.stream, p.limit)
		return err
	}
	p.held, err = p.readWhole(p.held, codec, packed, size)
	p.body.Hold(p.held)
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
	shared, ok := p.packed.Get().(*[]byte)
	if !ok {
		shared = new([]byte)
	}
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

func (p *pageReader) readDictionary(header *meta.DictionaryPageHeader, packed *io.SectionReader, size int) error {
	if header.Encoding != meta.Plain && header.Encoding != meta.PlainDictionary {
		return unknownEncoding(header.Encoding)
	}
	data, err := p.readWhole(p.dictionary.data, p.codec, packed, size)
	if err != nil {
		return err
	}
	return p.dictionary.load(&p.leaf.scalar, data, int(header.NumValues))
}

// openFirstKind opens a data page whose levels are compressed along with its values.
func (p *pageReader) openFirstKind(header *meta.DataPageHeader, packed *io.SectionReader, size int) error {
	if err := p.count(header.NumValues); err != nil {
		return err
	}
	if err := p.openBody(p.codec, packed, size); err != nil {
		return err
	}
	if err := p.repetitions.open(&p.body, header.RepetitionLevelEncoding, p.leaf.repetition, p.left); err != nil {
		return err
	}
	if err := p.definitions.open(&p.body, header.DefinitionLevelEncoding, p.leaf.definition, p.left); err != nil {
		return err
	}
	return p.openValues(header.Encoding, size)
}

// openSecondKind opens a data page whose levels stand before its values, and are not compressed.
func (p *pageReader) openSecondKind(header *meta.DataPageHeaderV2, packed *io.SectionReader, size int) error {
	if err := p.count(header.NumValues); err != nil {
		return err
	}
	first, second := int(header.RepetitionLevelsByteLength), int(header.DefinitionLevelsByteLength)
	levels := first + second
	if first < 0 || second < 0 || levels > min(size, int(packed.Size())) {
		return errors.New("the levels of a page are longer than the page")
	}
	p.body.Stream(io.NewSectionReader(packed, 0, int64(levels)), p.limit)
	if err := p.repetitions.openRuns(&p.body, first, p.leaf.repetition); err != nil {
		return err
	}
	if err := p.definitions.openRuns(&p.body, second, p.leaf.definition); err != nil {
		return err
	}
	codec := p.codec
	if header.IsCompressed.Valid && !header.IsCompressed.V {
		codec = unpack.None
	}
	values := io.NewSectionReader(packed, int64(levels), packed.Size()-int64(levels))
	if err := p.openBody(codec, values, size-levels); err != nil {
		return err
	}
	return p.openValues(header.Encoding, size-levels)
}

// count takes note of a page's entries.
func (p *pageReader) count(entries int32) error {
	if entries < 0 || int64(entries) > p.entriesLeft {
		return errors.New("a page has more values than its column")
	}
	p.entriesLeft -= int64(entries)
	p.left = int(entries)
	return nil
}
