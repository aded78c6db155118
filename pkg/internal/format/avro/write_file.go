package avro

import (
	"crypto/sha256"
	"encoding/binary"
	"io"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/typed"
)

// outputFile is a container file that is being written. The format has no end of its own, but the header and
// each block end in a marker. That is held back until more follows, so the file is not whole before it is closed.
type outputFile struct {
	out        io.Writer
	schema     *targetSchema
	compressor *compressor
	event      *typed.Type // of the records, unless they are encoded already

	marker  []byte
	isBegun bool
}

func newOutputFile(out io.Writer, schema *targetSchema, compressor *compressor, event *typed.Type) *outputFile {
	const markerSize = 16
	sum := sha256.Sum256(value.Bytes(schema.text)) // as unlikely in the data as random bytes, and the same in each run
	return &outputFile{out: out, schema: schema, compressor: compressor, event: event, marker: sum[:markerSize]}
}

// endPart writes the marker of the latest block, or else of the header, after that.
func (f *outputFile) endPart() error {
	var text []byte
	if !f.isBegun {
		f.isBegun = true
		text = binary.AppendVarint([]byte(containerMark), 2)
		for _, part := range []string{"avro.schema", f.schema.text, "avro.codec", f.compressor.name} {
			text = appendSized(text, part)
		}
		text = append(text, 0)
	}
	_, err := f.out.Write(append(text, f.marker...))
	return err
}

func (f *outputFile) addBlock(count int, data []byte) error {
	if err := f.endPart(); err != nil {
		return err
	}
	head := binary.AppendVarint(nil, int64(count))
	head = binary.AppendVarint(head, int64(len(data)))
	if _, err := f.out.Write(head); err != nil {
		return err
	}
	_, err := f.out.Write(data)
	return err
}

func (f *outputFile) Close(complete bool) error {
	if !complete {
		return nil
	}
	return f.endPart()
}

func (f *outputFile) NewPacker() typed.Packer {
	return &blockPacker{file: f, datum: datumEncoder{arena: new(value.Arena)}}
}

// blockPacker makes a block of a chunk.
type blockPacker struct {
	file   *outputFile
	cursor typed.Cursor
	datum  datumEncoder

	count      int
	data       []byte
	compressed []byte
}

func (p *blockPacker) Pack(chunk typed.Chunk) (err error) {
	p.count = 0
	p.data = p.data[:0]
	for record := range chunk.Records {
		if err := p.add(record); err != nil {
			return err
		}
		p.count++
	}
	p.compressed, err = p.file.compressor.compress(p.compressed, p.data)
	return err
}

func (p *blockPacker) add(record []byte) (err error) {
	if p.file.event == nil {
		p.data = append(p.data, record...)
		return nil
	}
	p.datum.arena.Reset()
	p.cursor.Reset(record)
	event := p.cursor.Value(p.datum.arena, p.cursor.Tag(), p.file.event)
	p.data, err = p.datum.appendEvent(p.data, p.file.schema.root, event)
	return err
}

func (p *blockPacker) Write() error { return p.file.addBlock(p.count, p.compressed) }
