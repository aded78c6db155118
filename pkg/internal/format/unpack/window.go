package unpack

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
)

// Window is the next bytes of a stream, or all that is left of some in memory.
// What it returns is good until it is next asked for more than it has.
type Window struct {
	// Step is how much it reads ahead, if that is not to be the usual 16 KiB.
	Step int

	data   []byte    // not yet taken; a part of buffer if there is a source
	source io.Reader // nil once it has ended
	buffer []byte
	limit  int
}

// Hold makes the window one on data.
func (w *Window) Hold(data []byte) {
	w.data = data
	w.source = nil
}

// Stream makes the window one on a source, of which at most limit bytes can be asked for at once.
func (w *Window) Stream(source io.Reader, limit int) {
	w.data = nil
	w.source = source
	w.limit = limit
}

// Take returns the next n bytes, and moves past them.
func (w *Window) Take(n int) ([]byte, error) {
	if uint(n) > uint(len(w.data)) {
		if err := w.require(n); err != nil {
			return nil, err
		}
	}
	taken := w.data[:n]
	w.data = w.data[n:]
	return taken, nil
}

func (w *Window) require(n int) error {
	data, err := w.Peek(n)
	if err == nil && uint(n) > uint(len(data)) {
		return ErrShort
	}
	return err
}

// Peek returns at least the next n bytes, or all that are left.
func (w *Window) Peek(n int) ([]byte, error) {
	for len(w.data) < n && w.source != nil {
		if n > w.limit {
			return nil, TooLarge("a value", w.limit)
		}
		if err := w.read(n); err != nil {
			return nil, err
		}
	}
	return w.data, nil
}

// read fills the buffer. That grows towards the wanted size only when it is full, since the size may be a lie.
func (w *Window) read(wanted int) error {
	least := cmp.Or(w.Step, 16<<10)
	if len(w.data) >= len(w.buffer) {
		w.buffer = make([]byte, max(least, min(4*len(w.data), wanted+least)))
	}
	length := copy(w.buffer, w.data)
	var err error
	for length < len(w.buffer) && err == nil {
		var n int
		n, err = w.source.Read(w.buffer[length:])
		length += n
	}
	w.data = w.buffer[:length]
	if errors.Is(err, io.EOF) {
		w.source = nil
		return nil
	}
	return err
}

// Uvarint takes a number of seven bits to the byte.
func (w *Window) Uvarint() (uint64, error) {
	data, err := w.Peek(binary.MaxVarintLen64)
	if err != nil {
		return 0, err
	}
	n, length := binary.Uvarint(data)
	switch {
	case length == 0:
		return 0, ErrShort
	case length < 0:
		return 0, errors.New("a number has more than 64 bits")
	}
	w.data = data[length:]
	return n, nil
}

// Varint is Uvarint for a number whose lowest bit is its sign.
func (w *Window) Varint() (int64, error) {
	n, err := w.Uvarint()
	return Zigzag(n), err
}

// Zigzag returns the number that has its sign in the lowest bit of n.
func Zigzag(n uint64) int64 { return int64(n>>1) ^ -int64(n&1) }
