package bytescan

import (
	"encoding/binary"
	"unsafe"
)

// Most of what an encoder appends is a few bytes long. Copying a fixed number of bytes and keeping fewer takes no
// call, and no branch on the length. So the functions here may write to the spare capacity of what they append to.

// short is how many bytes are copied at once, in halves that the compiler moves without a call.
const short = 32

type halves [2][short / 2]byte

// Block is a text that is known to be readable, even past the end of a part of it. The zero Block has no parts.
type Block struct {
	text string // without the end, from where a copy would run past it
}

// NewBlock returns text as a block.
func NewBlock(text string) Block { return Block{text[:max(len(text)-short, 0)]} }

// Has reports whether text is a short part of the block.
func (b *Block) Has(text string) bool {
	offset := uintptr(unsafe.Pointer(unsafe.StringData(text))) - uintptr(unsafe.Pointer(unsafe.StringData(b.text)))
	return offset < uintptr(len(b.text)) && len(text) <= short
}

// Words returns the 32 bytes that begin with a text which a block has.
func Words(text string) *[short]byte { return (*[short]byte)(unsafe.Pointer(unsafe.StringData(text))) }

// WordOfPart is [Word] for such a text, at a multiple of eight. It may run past the end.
func WordOfPart(text string, i int) uint64 {
	return binary.LittleEndian.Uint64(Words(text)[i&(short-8):])
}

// Append is append(dst, text...), and quicker if text is a short part of the block.
func (b *Block) Append(dst []byte, text string) []byte {
	from := unsafe.Pointer(unsafe.StringData(text)) // spelt out, so that this is small enough to be inlined
	offset := uintptr(from) - uintptr(unsafe.Pointer(unsafe.StringData(b.text)))
	if offset >= uintptr(len(b.text)) || len(text) > short || cap(dst)-len(dst) < short {
		return append(dst, text...)
	}
	to := (*halves)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(dst)), len(dst)))
	to[0] = (*halves)(from)[0]
	to[1] = (*halves)(from)[1]
	return dst[:len(dst)+len(text)]
}

// Literal is a constant text that is quick to append.
type Literal struct {
	start halves
	text  string
}

// NewLiteral returns text as a literal.
func NewLiteral(text string) Literal {
	l := Literal{text: text}
	rest := text[copy(l.start[0][:], text):]
	copy(l.start[1][:], rest)
	return l
}

func (l *Literal) String() string { return l.text }

// AppendTo appends the literal to dst.
func (l *Literal) AppendTo(dst []byte) []byte {
	if len(l.text) > short || cap(dst)-len(dst) < short {
		return append(dst, l.text...)
	}
	to := (*halves)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(dst)), len(dst)))
	to[0] = l.start[0]
	to[1] = l.start[1]
	return dst[:len(dst)+len(l.text)]
}

// IsShort reports whether a [Room] takes the literal.
func (l *Literal) IsShort() bool { return len(l.text) < short }

// Room is spare capacity, in which a short literal, a part of a block and a byte take no further check.
type Room [3 * short]byte

// HasRoom reports whether [RoomAfter] can be given dst.
func HasRoom(dst []byte) bool { return cap(dst)-len(dst) >= len(Room{}) }

// RoomAfter returns the room at the end of dst.
func RoomAfter(dst []byte) *Room {
	return (*Room)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(dst)), len(dst)))
}

// Begin puts a short literal at the start, and returns where it ends.
func (r *Room) Begin(l *Literal) int {
	to := (*halves)(unsafe.Pointer(r))
	to[0] = l.start[0]
	to[1] = l.start[1]
	return len(l.text)
}

// Put puts a text that a block has where a literal ends or before, and returns where the text ends.
func (r *Room) Put(at int, text string) int {
	to, from := (*halves)(unsafe.Pointer(&r[at&(short-1)])), (*halves)(unsafe.Pointer(unsafe.StringData(text)))
	to[0] = from[0]
	to[1] = from[1]
	return at + len(text)
}

// PutByte puts c where such a text ends.
func (r *Room) PutByte(at int, c byte) { r[at&(2*short-1)] = c }
