package fileio

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"hash/crc64"
	"io"
	"math/bits"
	"slices"

	"github.com/ulikunitz/xz/lzma"

	"github.com/evmap/evmap/pkg/internal/archive"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

const xzMark = "\xfd7zXZ\x00"

var errDamagedXZ = errors.New("xz: the file is damaged")

// xzReader reads the container, and leaves the data of each block to the library. The library's
// own reader allocates whatever dictionary a block claims, up to 4 GiB.
//
// It is within a block if it has one, else within a stream if it has a check, and else between streams.
type xzReader struct {
	in     xzInput
	check  hash.Hash
	blocks uint64 // of the stream, so far
	block  io.Reader
}

// xzInput keeps its first error, after which it gives zeros. It counts, since every part is padded to four bytes.
type xzInput struct {
	source *bufio.Reader
	offset int64
	err    error
}

func (in *xzInput) Read(p []byte) (int, error) {
	n, err := in.source.Read(p)
	in.offset += int64(n)
	return n, err
}

func (in *xzInput) take(length int) []byte {
	data := make([]byte, length)
	if in.err == nil {
		_, in.err = io.ReadFull(in, data)
	}
	if errors.Is(in.err, io.EOF) {
		in.err = io.ErrUnexpectedEOF
	}
	return data
}

func (in *xzInput) ReadByte() (byte, error) { return in.take(1)[0], in.err }

func (in *xzInput) skipPadding() { in.take(int(-in.offset & 3)) }

func (in *xzInput) require(isSound bool) {
	if in.err == nil && !isSound {
		in.err = errDamagedXZ
	}
}

func (in *xzInput) number() uint64 {
	number, err := binary.ReadUvarint(in)
	in.require(err == nil)
	return number
}

func (x *xzReader) Read(p []byte) (int, error) {
	for x.block == nil && x.in.err == nil {
		if x.check == nil {
			x.beginStream()
		} else {
			x.beginBlock()
		}
	}
	if x.in.err != nil {
		return 0, x.in.err
	}
	n, err := x.block.Read(p)
	x.check.Write(p[:n])
	if errors.Is(err, io.EOF) {
		x.endBlock()
		return n, x.in.err
	}
	return n, err
}

func (x *xzReader) beginStream() {
	x.in.err = archive.SkipZeros(x.in.source)
	x.in.offset = 0
	if x.in.err != nil {
		return
	}
	x.in.require(string(x.in.take(len(xzMark))) == xzMark)
	flags := x.in.take(2 + crc32.Size)
	x.check = newXZCheck(flags[1])
	x.in.require(endsInOwnSum(flags) && x.check != nil)
	x.blocks = 0
}

func endsInOwnSum(part []byte) bool {
	end := len(part) - crc32.Size
	return crc32.ChecksumIEEE(part[:end]) == binary.LittleEndian.Uint32(part[end:])
}

// beginBlock may find the end of the stream instead.
func (x *xzReader) beginBlock() {
	header := x.in.take(1)
	if header[0] == 0 {
		x.endStream()
		return
	}
	header = append(header, x.in.take(4*int(header[0])+3)...)
	x.in.require(endsInOwnSum(header))
	if x.in.err != nil {
		return
	}
	dictionary, err := dictionaryOf(header)
	if err == nil {
		x.block, err = lzma.Reader2Config{DictCap: dictionary}.NewReader2(&x.in)
	}
	x.in.err = err
	x.check.Reset()
	x.blocks++
}

// dictionaryOf returns the size of the dictionary that a block's header asks for.
func dictionaryOf(header []byte) (int, error) {
	const furtherFilters, sizeFlags, lzma2 = 0x03, 0xc0, "\x21\x01"
	flags := header[1]
	fields := xzInput{source: bufio.NewReaderSize(bytes.NewReader(header[2:]), len(header))}
	for range bits.OnesCount8(flags & sizeFlags) {
		fields.number()
	}
	if flags&furtherFilters != 0 || string(fields.take(len(lzma2))) != lzma2 {
		return 0, errors.New("xz: the file has a filter other than LZMA2, which evmap lacks")
	}
	size, err := lzma.DecodeDictCap(fields.take(1)[0])
	if size > largestWindow {
		return 0, fmt.Errorf("xz: the file asks for a dictionary of more than %s", message.Size(largestWindow))
	}
	return int(size), err
}

func (x *xzReader) endBlock() {
	x.block = nil
	x.in.skipPadding()
	sum := x.check.Sum(nil)
	if len(sum) < sha256.Size {
		slices.Reverse(sum) // a CRC is stored with its lowest byte first
	}
	x.in.require(bytes.Equal(x.in.take(len(sum)), sum))
}

// endStream reads the index, which has two sizes for each block, and the footer.
func (x *xzReader) endStream() {
	const footerLength = 12
	x.in.require(x.in.number() == x.blocks)
	for range 2 * x.blocks {
		x.in.number()
	}
	x.in.skipPadding()
	x.in.require(bytes.HasSuffix(x.in.take(crc32.Size+footerLength), []byte("YZ")))
	x.check = nil
}

// newXZCheck returns nil for a kind of check that the format does not have.
func newXZCheck(kind byte) hash.Hash {
	const none, withCRC32, withCRC64, withSHA256 = 0, 1, 4, 10
	switch kind {
	case none:
		return noCheck{crc32.NewIEEE()}
	case withCRC32:
		return crc32.NewIEEE()
	case withCRC64:
		return crc64.New(crc64.MakeTable(crc64.ECMA))
	case withSHA256:
		return sha256.New()
	}
	return nil
}

// noCheck has a sum of no bytes.
type noCheck struct{ hash.Hash }

func (noCheck) Sum(b []byte) []byte { return b }
