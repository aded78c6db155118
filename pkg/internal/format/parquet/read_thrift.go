package parquet

import (
	"errors"

	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/evmap/evmap/pkg/internal/format/unpack"
)

// decodeThrift decodes the struct that data begins with, and returns its length. Its strings borrow from data.
//
// The library makes a list as long as is claimed and recurses without a bound,
// so the struct is first walked to see that it is all there.
func decodeThrift(data []byte, into any, limit int) (length int, err error) {
	defer unpack.Recover(&err)
	const itemSize = 64
	var protocol thrift.CompactProtocol
	walk := thriftWalk{Reader: protocol.NewReaderFromBytes(data), itemsLeft: limit / itemSize}
	if err := walk.value(thrift.STRUCT, 0); err != nil {
		return 0, err
	}
	return walk.BytesRead(), thrift.NewDecoder(protocol.NewReaderFromBytes(data)).Decode(into)
}

var errThrift = errors.New("its structure is broken")

type thriftWalk struct {
	thrift.Reader
	itemsLeft int // structs in lists, each of which the decoder may allocate
}

func (w *thriftWalk) value(kind thrift.Type, depth int) (err error) {
	const deepest = 32
	if depth > deepest {
		return errThrift
	}
	switch kind {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		_, err = w.ReadInt8()
	case thrift.I16, thrift.I32, thrift.I64:
		_, err = w.ReadInt64()
	case thrift.DOUBLE:
		_, err = w.ReadFloat64()
	case thrift.BINARY:
		_, err = w.ReadBytes()
	case thrift.LIST, thrift.SET:
		err = w.list(depth)
	case thrift.STRUCT:
		err = w.fields(depth)
	default: // Parquet has no maps
		err = errThrift
	}
	return err
}

func (w *thriftWalk) list(depth int) error {
	list, err := w.ReadList()
	if list.Type == thrift.STRUCT {
		w.itemsLeft -= int(list.Size)
	}
	if w.itemsLeft < 0 {
		return errThrift
	}
	for i := int32(0); i < list.Size && err == nil; i++ {
		err = w.value(list.Type, depth+1)
	}
	return err
}

func (w *thriftWalk) fields(depth int) error {
	for {
		field, err := w.ReadField()
		switch {
		case err != nil || field.Type == thrift.STOP:
			return err
		case field.Type == thrift.TRUE || field.Type == thrift.FALSE: // the type is the value
			continue
		}
		if err := w.value(field.Type, depth+1); err != nil {
			return err
		}
	}
}
