package parquet

import (
	"encoding/binary"
	"fmt"

	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/format/unpack"
)

// valueReader decodes the values of a page. A page that has only nulls may lack even their header.
type valueReader interface {
	// add adds from one to count of the next values to a segment, but not many more than that has room for.
	add(s *segment, count int) error
}

func unknownEncoding(encoding meta.Encoding) error {
	return unpack.Refusal(fmt.Sprintf("evmap cannot read encoding number %d for this type", encoding))
}

// openValues begins on what is left of the body of a page, which had that size.
func (p *pageReader) openValues(encoding meta.Encoding, size int) error {
	rest, err := p.body.Peek(1)
	switch {
	case err != nil:
		return err
	case len(rest) == 0 || encoding == meta.Plain:
		p.values = p.plainValues()
	case encoding == oldDictionary || encoding == meta.RLEDictionary:
		p.values, err = newIndexes(p)
	case encoding == meta.RLE && p.leaf.physical == meta.Boolean:
		p.values, err = newBoolRuns(&p.body)
	case encoding == meta.ByteStreamSplit && p.leaf.width > 0:
		p.values = p.plainValues()
		err = p.joinStreams(size)
	default:
		p.values, err = p.deltaValues(encoding)
	}
	return err
}

func (p *pageReader) plainValues() valueReader {
	switch {
	case p.leaf.physical == meta.Boolean:
		return &plainBools{from: &p.body}
	case p.leaf.physical == meta.ByteArray:
		return plainArrays{&p.body}
	case p.leaf.isWord():
		return &plainWords{&p.body, p.leaf.width}
	}
	return &plainFixed{&p.body, p.leaf.width}
}

// joinStreams makes plain values of a body that has the first bytes of all values, then the second, and so on.
func (p *pageReader) joinStreams(size int) error {
	if size > p.limit {
		return unpack.TooLarge("a page", p.limit)
	}
	streams, err := p.body.Peek(size)
	if err != nil {
		return err
	}
	var encoding bytestreamsplit.Encoding
	p.joined, err = encoding.DecodeFixedLenByteArray(resized(p.joined, len(streams)), streams, p.leaf.width)
	p.body.Hold(p.joined)
	return err
}

// wordOf returns a value of four or eight bytes. The sign of the shorter is extended.
func wordOf(data []byte) uint64 {
	if len(data) == 8 {
		return binary.LittleEndian.Uint64(data)
	}
	return uint64(int32(binary.LittleEndian.Uint32(data)))
}

type plainWords struct {
	from  *unpack.Window
	width int
}

func (p *plainWords) add(s *segment, count int) error {
	data, err := p.from.Take(count * p.width)
	words := s.words
	for ; len(data) > 0; data = data[p.width:] {
		words = append(words, wordOf(data[:p.width]))
	}
	s.words = words
	return err
}

type plainFixed plainWords

func (p *plainFixed) add(s *segment, _ int) error {
	data, err := p.from.Take(p.width)
	s.addBytes(data)
	return err
}

// lengthSize is the size of the length that stands before a value, or before the levels of a page.
const lengthSize = 4

type plainArrays struct{ from *unpack.Window }

// add takes the first value from the window, and any more from what that has at hand.
func (p plainArrays) add(s *segment, count int) error {
	length, err := takeLength(p.from)
	if err != nil {
		return err
	}
	data, err := p.from.Take(length)
	if err != nil {
		return err
	}
	s.addBytes(data)
	data, _ = p.from.Peek(0)
	_, err = p.from.Take(s.addArrays(data, count-1))
	return err
}

type plainBools struct {
	from *unpack.Window
	bits byte
	left int // of those
}

func (p *plainBools) add(s *segment, _ int) error {
	if p.left == 0 {
		data, err := p.from.Take(1)
		if err != nil {
			return err
		}
		p.bits = data[0]
		p.left = 8
	}
	s.addWord(uint64(p.bits & 1))
	p.bits >>= 1
	p.left--
	return nil
}

type boolRuns struct{ runs runReader }

func newBoolRuns(from *unpack.Window) (*boolRuns, error) {
	b := new(boolRuns)
	b.runs.begin(from, 1)
	_, err := takeLength(from)
	return b, err
}

func (b *boolRuns) add(s *segment, count int) error {
	bits, err := b.runs.take(count)
	for _, bit := range bits {
		s.addWord(uint64(bit))
	}
	return err
}
