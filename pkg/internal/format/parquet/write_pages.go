package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"
)

// pageWriter encodes columns. A row group is small enough for each to be one page, after its dictionary if any.
type pageWriter struct {
	compressor compressor
	out        []byte

	dictionary dictionaryBuilder
	encoded    []byte // levels or indexes
	body       []byte // of a page
	compressed []byte
}

var errPageTooLarge = errors.New("a column of one event has more than 2 GiB, which Parquet cannot hold")

// addColumn appends the pages of a column to w.out, and describes them by their offsets there.
func (w *pageWriter) addColumn(c *columnBuffer) (meta.ColumnMetaData, error) {
	start := len(w.out)
	column := meta.ColumnMetaData{
		Type:         c.physical,
		Encoding:     []meta.Encoding{meta.Plain, meta.RLE},
		PathInSchema: c.path,
		Codec:        w.compressor.CompressionCodec(),
		NumValues:    int64(len(c.definitions)),
	}
	statistics := &column.Statistics
	statistics.NullCount = column.NumValues - int64(bytes.Count(c.definitions, []byte{c.deepest.definition}))
	encoding, distinct := meta.Plain, c.values
	if w.dictionary.build(c) {
		encoding, distinct = meta.RLEDictionary, w.dictionary.distinct
		column.Encoding = append(column.Encoding, encoding)
		if err := w.addDictionaryPage(&column); err != nil {
			return column, err
		}
	}
	statistics.MinValue, statistics.MaxValue = boundsOf(c, distinct)
	column.DataPageOffset = int64(len(w.out))
	err := w.addDataPage(&column, c, encoding)
	column.TotalCompressedSize = int64(len(w.out) - start)
	return column, err
}

func (w *pageWriter) addDictionaryPage(column *meta.ColumnMetaData) error {
	header := meta.PageHeader{Type: meta.DictionaryPage}
	header.DictionaryPageHeader.Set(meta.DictionaryPageHeader{NumValues: int32(w.dictionary.count())})
	column.EncodingStats = append(column.EncodingStats, meta.PageEncodingStats{PageType: header.Type, Count: 1})
	return w.addPage(column, header, w.dictionary.distinct)
}

func (w *pageWriter) addDataPage(column *meta.ColumnMetaData, c *columnBuffer, encoding meta.Encoding) error {
	if column.NumValues > math.MaxInt32 {
		return errPageTooLarge
	}
	w.body = w.body[:0]
	err := errors.Join(
		w.addLevels(c.repetitions, c.deepest.repetition),
		w.addLevels(c.definitions, c.deepest.definition),
		w.addValues(c, encoding),
	)
	if err != nil {
		return err
	}
	header := meta.PageHeader{Type: meta.DataPage}
	header.DataPageHeader.Set(meta.DataPageHeader{
		NumValues:               int32(column.NumValues),
		Encoding:                encoding,
		DefinitionLevelEncoding: meta.RLE,
		RepetitionLevelEncoding: meta.RLE,
		Statistics:              column.Statistics,
	})
	counted := meta.PageEncodingStats{PageType: header.Type, Encoding: encoding, Count: 1}
	column.EncodingStats = append(column.EncodingStats, counted)
	return w.addPage(column, header, w.body)
}

func (w *pageWriter) addLevels(levels []byte, deepest byte) (err error) {
	if deepest == 0 {
		return nil
	}
	encoding := rle.Encoding{BitWidth: bits.Len8(deepest)}
	w.encoded, err = encoding.EncodeLevels(w.encoded, levels)
	w.body = binary.LittleEndian.AppendUint32(w.body, uint32(len(w.encoded)))
	w.body = append(w.body, w.encoded...)
	return err
}

func (w *pageWriter) addValues(c *columnBuffer, encoding meta.Encoding) (err error) {
	switch {
	case encoding == meta.RLEDictionary:
		// A single value gets a bit too, as other writers give it.
		indexes := rle.Encoding{BitWidth: max(1, bits.Len(uint(w.dictionary.count()-1)))}
		w.encoded, err = indexes.EncodeInt32(w.encoded, w.dictionary.indexes)
		w.body = append(w.body, byte(indexes.BitWidth))
		w.body = append(w.body, w.encoded...)
	case c.physical == meta.Boolean:
		w.body = appendBits(w.body, c.values)
	default:
		w.body = append(w.body, c.values...)
	}
	return err
}

// appendBits packs bytes that are 0 or 1.
func appendBits(dst, bools []byte) []byte {
	start := len(dst)
	dst = append(dst, make([]byte, (len(bools)+7)/8)...)
	for i, b := range bools {
		dst[start+i/8] |= b << (i % 8)
	}
	return dst
}

func (w *pageWriter) addPage(column *meta.ColumnMetaData, header meta.PageHeader, body []byte) (err error) {
	const largest = math.MaxInt32 - math.MaxInt32/6 // so that it fits even if compression adds to it
	if len(body) > largest {
		return errPageTooLarge
	}
	w.compressed, err = w.compressor.Encode(w.compressed[:0], body)
	if err != nil {
		return err
	}
	header.UncompressedPageSize = int32(len(body))
	header.CompressedPageSize = int32(len(w.compressed))
	header.CRC = int32(crc32.ChecksumIEEE(w.compressed))
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), &header)
	if cap(w.out)-len(w.out) < len(encoded)+len(w.compressed) {
		w.out = slices.Grow(w.out, len(w.out)+len(encoded)+len(w.compressed)) // append grows by smaller steps
	}
	w.out = append(w.out, encoded...)
	w.out = append(w.out, w.compressed...)
	column.TotalUncompressedSize += int64(len(encoded) + len(body))
	return err
}
