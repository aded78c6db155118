package avro

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/unpack"
)

// input is a place in Avro's binary encoding. After its first error it acts as if the data had ended.
type input struct {
	data []byte
	at   int
	err  error
}

func (in *input) fail(err error) {
	if in.err == nil {
		in.err = err
	}
	in.at = len(in.data)
}

func (in *input) long() int64 {
	if in.at < len(in.data) && in.data[in.at] < 0x80 {
		in.at++
		return unpack.Zigzag(uint64(in.data[in.at-1]))
	}
	n, length := binary.Uvarint(in.data[in.at:])
	switch {
	case length == 0:
		in.fail(unpack.ErrShort)
	case length < 0:
		in.fail(errors.New("a number has more than 64 bits"))
	default:
		in.at += length
	}
	return unpack.Zigzag(n)
}

// take returns the next n bytes, or nil.
func (in *input) take(n int) []byte {
	if uint(n) > uint(len(in.data)-in.at) {
		in.fail(unpack.ErrShort)
		return nil
	}
	in.at += n
	return in.data[in.at-n : in.at]
}

// bytes returns bytes that follow their length.
func (in *input) bytes() []byte {
	length := in.long()
	if length < 0 {
		in.fail(errors.New("a length is negative"))
	}
	return in.take(int(length))
}

// count returns how many more items an array or map has for now, or 0 at its end.
func (in *input) count() int64 {
	count := in.long()
	if count < 0 {
		count = -count
		in.long() // their length in bytes
	}
	if count < 0 {
		in.fail(errors.New("a list is too long"))
		return 0
	}
	return count
}

// index returns which of so many branches or symbols is meant, or -1.
func (in *input) index(of int) int {
	i := in.long()
	if uint64(i) >= uint64(of) {
		in.fail(errors.New("a union or enum has a value that its schema lacks"))
	}
	if in.err != nil {
		return -1
	}
	return int(i)
}

// allows reports whether a value may be read at a depth.
func (in *input) allows(depth int) bool {
	if depth >= format.MaxDepth {
		in.fail(unpack.Refusal(fmt.Sprintf("a row is nested more than %d deep", format.MaxDepth)))
	}
	return in.err == nil
}

// skip moves past a value.
func (in *input) skip(s *schema, depth int) {
	switch s.storage {
	case fixedStorage:
		in.take(s.size)
	case longStorage:
		in.long()
	case bytesStorage:
		in.bytes()
	case unionStorage:
		if i := in.index(len(s.children)); i >= 0 {
			in.skip(s.children[i], depth)
		}
	case recordStorage:
		for i := 0; i < len(s.children) && in.allows(depth); i++ {
			in.skip(s.children[i], depth+1)
		}
	default:
		in.skipItems(s, depth)
	}
}

func (in *input) skipItems(s *schema, depth int) {
	for count := in.count(); count > 0; count = in.count() {
		for ; count > 0 && in.allows(depth); count-- {
			start := in.at
			if s.storage == mapStorage {
				in.bytes()
			}
			in.skip(s.children[0], depth+1)
			if in.at == start { // so no item takes any bytes, however many there are
				break
			}
		}
	}
}
