package bytescan

import "unsafe"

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

// Append is append(dst, text...), and quicker if text is a short part of the block.
func (b *Block) Append(dst []byte, text string) []byte {
	from := unsafe.Pointer(unsafe.StringData(text))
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
