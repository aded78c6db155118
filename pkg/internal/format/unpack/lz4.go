package unpack

import (
	"encoding/binary"
	"slices"

	"github.com/pierrec/lz4/v4"
)

func appendLZ4(dst, packed []byte, limit int) ([]byte, error) {
	const bestRatio = 255
	room := min(limit, bestRatio*len(packed))
	dst = slices.Grow(dst, room)
	length, err := lz4.UncompressBlock(packed, dst[len(dst):][:room])
	if err != nil {
		return dst, err
	}
	return dst[:len(dst)+length], nil
}

// appendHadoopLZ4 tries Hadoop's frames first. Older versions of Arrow wrote a bare block under the same name.
func appendHadoopLZ4(dst, packed []byte, limit int) ([]byte, error) {
	if whole, ok := appendFrames(dst, packed, len(dst)+limit); ok {
		return whole, nil
	}
	return appendLZ4(dst, packed, limit)
}

// appendFrames appends up to a length of end. A frame is the length of its data, and blocks that each have their own.
func appendFrames(dst, packed []byte, end int) ([]byte, bool) {
	const lengthSize = 4
	frameEnd := len(dst)
	for len(packed) >= lengthSize {
		length := int(binary.BigEndian.Uint32(packed))
		packed = packed[lengthSize:]
		if len(dst) == frameEnd {
			frameEnd += length
			continue
		}
		if frameEnd > end || length > len(packed) {
			return nil, false
		}
		var err error
		dst, err = appendLZ4(dst, packed[:length], frameEnd-len(dst))
		if err != nil {
			return nil, false
		}
		packed = packed[length:]
	}
	return dst, len(packed) == 0 && len(dst) == frameEnd
}
