package parquet

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/format/unpack"
)

// footer is the part of [meta.FileMetaData] that reading needs. With their
// statistics, the chunks of a large file would take ten times the memory.
type footer struct {
	Schema     thrift.Slice[meta.SchemaElement] `thrift:"2,required"`
	Groups     thrift.Slice[groupEntry]         `thrift:"4,required"`
	Encryption *struct{}                        `thrift:"8,optional"`
}

type groupEntry struct {
	Chunks thrift.Slice[chunkEntry] `thrift:"1,required"`
	Rows   int64                    `thrift:"3,required"`
}

// chunkEntry describes the pages of one leaf in one row group.
type chunkEntry struct {
	OtherFile  string     `thrift:"1,optional"`
	Pages      chunkPages `thrift:"3,optional"`
	Encryption *struct{}  `thrift:"8,optional"`
}

type chunkPages struct {
	Codec            meta.CompressionCodec `thrift:"4,required"`
	Entries          int64                 `thrift:"5,required"`
	DataOffset       int64                 `thrift:"9,required"`
	DictionaryOffset int64                 `thrift:"11,optional"`
}

// start returns the offset of the first page. Writers give 0 for a page that is not there.
func (c *chunkPages) start() int64 {
	if 0 < c.DictionaryOffset && c.DictionaryOffset < c.DataOffset {
		return c.DictionaryOffset
	}
	return c.DataOffset
}

var (
	errNotParquet = errors.New("this is no Parquet file: it does not begin with " + plainMark)
	errCutOff     = errors.New("the Parquet file is cut off or still being written: it has no footer at its end")
	errEncrypted  = errors.New("the Parquet file is encrypted, and evmap cannot decrypt it")
)

// trailerSize is the length of what follows the footer: its length, and the mark.
const trailerSize = 4 + markSize

func readFooter(file *io.SectionReader, limit int) (*footer, error) {
	length, err := footerLength(file)
	if err != nil {
		return nil, err
	}
	start := file.Size() - trailerSize - length
	switch {
	case start < markSize:
		return nil, damaged("its footer", errors.New("it is longer than the file"))
	case length > int64(limit):
		return nil, unpack.TooLarge("the footer of the Parquet file", limit)
	}
	data := make([]byte, length)
	if _, err := file.ReadAt(data, start); err != nil {
		return nil, damaged("its footer", err)
	}
	f := new(footer)
	_, err = decodeThrift(data, f, limit)
	switch {
	case err != nil:
		return nil, damaged("its footer", err)
	case f.Encryption != nil:
		return nil, errEncrypted
	}
	return f, nil
}

// footerLength checks the marks at both ends of a file.
func footerLength(file *io.SectionReader) (int64, error) {
	var mark [markSize]byte
	_, err := file.ReadAt(mark[:], 0)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return 0, err
	case string(mark[:]) == encryptedMark:
		return 0, errEncrypted
	case file.Size() < markSize:
		return 0, errCutOff
	case string(mark[:]) != plainMark:
		return 0, errNotParquet
	}
	var trailer [trailerSize]byte
	_, err = file.ReadAt(trailer[:], file.Size()-trailerSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return 0, err
	case string(trailer[trailerSize-markSize:]) != plainMark:
		return 0, errCutOff
	}
	return int64(binary.LittleEndian.Uint32(trailer[:])), nil
}

// countRows also checks that each row group has a chunk for each leaf, with an entry at least for each row.
func (f *footer) countRows(leaves int) (int64, error) {
	var rows int64
	for _, group := range f.Groups {
		rows += group.Rows
		if group.Rows < 0 || rows < 0 {
			return 0, errors.New("the number of rows is negative")
		}
		if len(group.Chunks) != leaves {
			return 0, errors.New("a row group does not have the columns of the schema")
		}
		for _, chunk := range group.Chunks {
			if chunk.Pages.Entries < group.Rows {
				return 0, errFewerRows
			}
		}
	}
	return rows, nil
}
