package engine

import (
	"cmp"
	"errors"
	"math"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// limits bound the memory that events take once they have been read.
type limits struct {
	arena   value.Limits
	output  int // of one event, in bytes
	held    int // the output and rejected text that a block gathers before it is written
	journal int // the bytes that it gathers for an ordered step
}

// limitsFor returns the limits that follow from the size of the largest event. Only that on output falls with it.
func limitsFor(maxEventSize int) limits {
	const values, outputs = 10_000_000, 4
	size := min(maxEventSize, math.MaxInt/(4*outputs))
	scale := max(1, float64(size)/DefaultMaxEventSize)
	return limits{
		arena:   value.Limits{Values: int(scale * values), Text: outputs * max(size, DefaultMaxEventSize)},
		output:  outputs * size,
		held:    16 << 20,
		journal: 64 << 20,
	}
}

// checkSize returns an error if a record, for which an encoder has appended that many bytes, gives too much.
func (w *worker) checkSize(record *format.Record, appended int) error {
	if cmp.Or(record.Size, appended) > w.limits.output {
		return value.TooMuchOutput(w.limits.output)
	}
	return nil
}

func isLimit(err error) bool {
	_, ok := errors.AsType[*value.LimitError](err)
	return ok
}

// spill writes what a block has given so far, since a small block can give any
// amount. One that is only a guess is given up, and converted in its turn.
func (w *worker) spill() {
	r, j := w.run, w.job
	switch {
	case w.commits:
	case j.progress == checked:
		r.awaitTurn(j)
		r.writing.Lock()
		defer r.writing.Unlock()
	default:
		w.overflow()
		return
	}
	if r.ctx.Err() == nil {
		r.emit(j)
	}
	w.stopped = r.ctx.Err() != nil
	j.drain()
}

func (w *worker) overflow() {
	w.stopped = true
	w.overflowed = true
}
