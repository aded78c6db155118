// Package unpack gets at the bytes of a binary file without trusting the sizes
// that it claims: a Window takes memory only as data comes, and a Codec
// decompresses up to a limit.
package unpack

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Limit returns how much of a file may be held in one piece, given the size of the largest event.
// A smaller event does not lower it, since files keep many in one piece.
func Limit(maxEventSize int) int {
	const least, times = 64 << 20, 4
	return times * min(max(maxEventSize, least), math.MaxInt32/times)
}

// Refusal is a reason not to read a file that may well be sound.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// TooLarge refuses a piece of a file that is past the limit.
func TooLarge(piece string, limit int) Refusal {
	const text = "%s is larger than %s; unless the file is damaged, raise --max-event-size"
	return Refusal(fmt.Sprintf(text, piece, message.Size(limit)))
}

// ErrShort says that there is less data than was announced.
var ErrShort = errors.New("its data ends too soon")

// Blame words an error that was met at a place of a file of some kind. All but
// a Refusal and a failure of the system mean that the file is damaged.
func Blame(kind, place string, err error) error {
	_, isRefusal := errors.AsType[Refusal](err)
	_, isSystem := errors.AsType[*fs.PathError](err)
	switch {
	case isSystem:
		return err
	case isRefusal:
		return fmt.Errorf("%s: %w", place, err)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = ErrShort
	}
	return fmt.Errorf("the %s file is damaged: %s: %w", kind, place, err)
}

// Recover is deferred around a library that is given a file's bytes, and turns its panic into an error.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("it cannot be decoded (%v)", cause)
	}
}
