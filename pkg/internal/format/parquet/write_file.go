package parquet

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/typed"
)

// fileMark is at both ends of a file.
const fileMark = "PAR1"

// outputFile is a file that is being written. No reader takes it until it has its footer.
type outputFile struct {
	out        io.Writer
	event      *typed.Type
	compressor compressor
	idle       chan *groupBuilder // nil stands for one not yet made

	size int64 // so far
	rows int64
	// described has what the footer says of each row group, which can be much for a wide file.
	described format.Spool
	groups    int32
}

func newOutputFile(out format.Target, event *typed.Type, compressor compressor) *outputFile {
	idle := make(chan *groupBuilder, max(1, min(out.Jobs, mostBuilders)))
	for range cap(idle) {
		idle <- nil
	}
	return &outputFile{out: out, event: event, compressor: compressor, idle: idle}
}

func (f *outputFile) NewPacker() typed.Packer { return &groupPacker{file: f} }

// Write adds bytes to the file.
func (f *outputFile) Write(p []byte) (int, error) {
	n, err := f.out.Write(p)
	f.size += int64(n)
	return n, err
}

func (f *outputFile) begin() error {
	if f.size > 0 {
		return nil
	}
	_, err := io.WriteString(f, fileMark)
	return err
}

// addGroups writes the pages of some row groups, whose offsets count from the first of them.
func (f *outputFile) addGroups(groups []meta.RowGroup, pages []byte) error {
	if err := f.begin(); err != nil {
		return err
	}
	for i := range groups {
		group := &groups[i]
		f.place(group)
		described, err := thrift.Marshal(new(thrift.CompactProtocol), group)
		if err := cmp.Or(err, f.described.Add(described)); err != nil {
			return err
		}
		f.groups++
		f.rows += group.NumRows
	}
	_, err := f.Write(pages)
	return err
}

// place makes the offsets of a row group those in the file.
func (f *outputFile) place(group *meta.RowGroup) {
	group.Ordinal = int16(min(f.groups, math.MaxInt16)) // which only encryption reads
	group.FileOffset += f.size
	start := group.FileOffset
	for i := range group.Columns {
		column := &group.Columns[i].MetaData
		column.DataPageOffset += f.size
		if column.DataPageOffset > start {
			column.DictionaryPageOffset = start
		}
		start += column.TotalCompressedSize
	}
}

func (f *outputFile) Close(complete bool) error {
	var err error
	if complete {
		err = f.end()
	}
	return cmp.Or(err, f.described.Close())
}

func (f *outputFile) end() error {
	if err := f.begin(); err != nil {
		return err
	}
	start := f.size
	footer := bufio.NewWriter(f)
	if err := cmp.Or(f.writeMetadata(footer), footer.Flush()); err != nil {
		return err
	}
	length := f.size - start
	if length > math.MaxInt32 {
		return errors.New("there are too many rows and columns for one Parquet file")
	}
	trailer := binary.LittleEndian.AppendUint32(nil, uint32(length))
	_, err := f.Write(append(trailer, fileMark...))
	return err
}

// The fields of [meta.FileMetaData] on each side of its fourth, the row groups. Thrift
// writes how far a field's number is from the one before, so the latter count from there.
type (
	beforeGroups struct {
		Version int32                `thrift:"1,required"`
		Schema  []meta.SchemaElement `thrift:"2,required"`
		NumRows int64                `thrift:"3,required"`
	}
	afterGroups struct {
		CreatedBy    string             `thrift:"2,required"`
		ColumnOrders []meta.ColumnOrder `thrift:"3,required"`
	}
)

// writeMetadata writes a [meta.FileMetaData] without having all of it in memory.
func (f *outputFile) writeMetadata(w *bufio.Writer) error {
	before := beforeGroups{Version: 1, Schema: elementsOfEvent(f.event), NumRows: f.rows}
	// Java's reader wants a version here, or it ignores the statistics of text.
	after := afterGroups{CreatedBy: "evmap version 1.0.0"}
	for _, element := range before.Schema {
		if element.Type.Valid {
			after.ColumnOrders = append(after.ColumnOrders, meta.ColumnOrder{Value: new(meta.TypeDefinedOrder)})
		}
	}
	protocol := new(thrift.CompactProtocol)
	head, err := thrift.Marshal(protocol, &before)
	if err != nil {
		return err
	}
	_, _ = w.Write(head[:len(head)-1]) // without the end of the struct; w keeps any error
	fields := protocol.NewWriter(w)
	return cmp.Or(
		fields.WriteField(thrift.Field{ID: 1, Type: thrift.LIST, Delta: true}),
		fields.WriteList(thrift.List{Size: f.groups, Type: thrift.STRUCT}),
		f.described.Replay(func(group string) error {
			_, err := w.Write(value.Bytes(group))
			return err
		}),
		thrift.NewEncoder(fields).Encode(&after),
	)
}
