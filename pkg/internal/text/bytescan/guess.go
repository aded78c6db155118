package bytescan

import (
	"encoding/binary"
	"unsafe"
)

// Window is a view of the text ahead, in which any offset that has been cut down
// to its six low bits can be read without a check of bounds.
type Window [128]byte

// HasWindow reports whether a window can begin at text[i]. In a hot loop, it is cheaper than comparing one with nil.
func HasWindow(text string, i int) bool { return i >= 0 && i <= len(text)-len(Window{}) }

// WindowAt returns the window that begins at text[i], or nil if the text ends too soon.
func WindowAt(text string, i int) *Window {
	if !HasWindow(text, i) {
		return nil
	}
	return (*Window)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), i))
}

// Word returns the eight bytes at an offset below 64.
func (w *Window) Word(at int) uint64 { return binary.LittleEndian.Uint64(w[at&63:]) }

// Byte returns the byte at an offset below 64.
func (w *Window) Byte(at int) byte { return w[at&63] }

// Text returns that many bytes, fewer than 64, at an offset below 64.
func (w *Window) Text(at, length int) string { return unsafe.String(&w[at&63], length&63) }

// Guess is a short text that is expected to come again, such as the key and the
// punctuation that stood at some place of the last event. Checking it is quicker
// than parsing it anew and looking it up. The zero Guess matches nothing.
type Guess struct {
	Length int

	masks      [4]uint64
	complement uint64 // of the first word, so that zero is none that a zero mask leaves
	rest       [3]uint64
}

// LongestGuess is the length of the longest Guess.
const LongestGuess = 32

// Begins reports whether w begins with the first 16 bytes of the guess. For a
// longer guess Continues has to agree; the two are apart so that each is inlined.
func (g *Guess) Begins(w *Window) bool {
	return binary.LittleEndian.Uint64(w[:])&g.masks[0] == ^g.complement &&
		binary.LittleEndian.Uint64(w[8:])&g.masks[1] == g.rest[0]
}

// Continues reports whether w has the rest of the guess.
func (g *Guess) Continues(w *Window) bool {
	if g.Length <= 16 {
		return true
	}
	return binary.LittleEndian.Uint64(w[16:])&g.masks[2] == g.rest[1] &&
		binary.LittleEndian.Uint64(w[24:])&g.masks[3] == g.rest[2]
}

// Learn makes the first length bytes of w the guess, and reports whether it could. w may be nil.
func (g *Guess) Learn(w *Window, length int) bool {
	if w == nil || length > LongestGuess {
		return false
	}
	for i := range g.masks {
		left := uint(max(length-8*i, 0))
		g.masks[i] = 1<<(8*left) - 1 // all ones from eight bytes on
	}
	g.Length = length
	g.complement = ^(w.Word(0) & g.masks[0])
	g.rest = [3]uint64{w.Word(8) & g.masks[1], w.Word(16) & g.masks[2], w.Word(24) & g.masks[3]}
	return true
}
