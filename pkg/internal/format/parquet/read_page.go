package parquet

import (
	"errors"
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
	leaf      *leaf
	heldSize  int // that a page may have in memory, if there is another way
	burstSize int // of the segments that are decoded with one loan from the shelf

	dictionaryShare, pageShare share

	codec       unpack.Codec
	offset      int64 // of the next page
	entriesLeft int64 // in the pages from that on

	// The chunk's dictionary is own, unless it is unkept. Then it is in borrowed, for as long as that is not nil.
	own      dictionary
	unkept   *dictionaryPage
	borrowed *dictionary

	// These are of the current page.
	body                     unpack.Window
	stream                   io.Reader // that body reads from, if the page is not held
	parked                   parked    // that body reads from, if there is no room for the page or its stream
	held, joined, headerText []byte
	repetitions, definitions levelReader
	values                   valueReader
	left                     int // entries whose levels are not decoded
}

// largestHeld is the size of the largest page that is decompressed at once, if there is another way.
const largestHeld = 8 << 20

func newPageReader(from *source, of *leaf, leaves int) *pageReader {
	const allHeld, allBursts, largestBurst = 32 << 20, 64 << 20, 1 << 20
	const allSteps, smallestStep, largestStep = 4 << 20, 1 << 10, 16 << 10
	return &pageReader{
		source:    from,
		leaf:      of,
		heldSize:  min(allHeld/leaves, largestHeld),
		burstSize: min(allBursts/leaves, largestBurst),
		body:      unpack.Window{Step: min(max(allSteps/leaves, smallestStep), largestStep)},
		parked:    parked{in: &from.shelf.parking},
	}
}

func (p *pageReader) begin(chunk *chunkEntry) error {
	if chunk.OtherFile != "" {
		return unpack.Refusal("its data is in another file, which this one only describes")
	}
	p.offset = chunk.Pages.start()
	p.entriesLeft = chunk.Pages.Entries
	p.own.count = 0
	p.unkept = nil
	var err error
	p.codec, err = codecOf(chunk.Pages.Codec)
	return err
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

func (p *pageReader) readDictionary(header *meta.DictionaryPageHeader, packed *io.SectionReader, size int) error {
	if header.Encoding != meta.Plain && header.Encoding != oldDictionary {
		return unknownEncoding(header.Encoding)
	}
	page := dictionaryPage{packed, size, int(header.NumValues)}
	p.giveBack()
	if !p.shelf.grow(&p.dictionaryShare, size) {
		p.unkept = &page
		return nil
	}
	p.unkept = nil
	return p.loadDictionary(&p.own, page)
}

func (p *pageReader) loadDictionary(into *dictionary, page dictionaryPage) error {
	fromStart := io.NewSectionReader(page.packed.Outer())
	data, err := p.readWhole(into.data, p.codec, fromStart, page.size)
	if err != nil {
		return err
	}
	return into.load(&p.leaf.scalar, data, page.count)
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
