package engine

import (
	"errors"
	"io"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// block is a part of an input, with where it stands there: text, or else a batch of rows.
type block struct {
	source *source
	batch  format.Batch

	text      string
	state     format.State // in which the text begins
	line      int64        // at which it does
	following string       // what has been read beyond the text
	whole     bool         // the input ends with it, and was read without a failure

	index int64 // the first $index
}

// job is one block and what becomes of it. Until it is checked, the block's
// state is a guess, and so is that nothing is left over from the block before.
//
// A job without a source comes after all inputs, to take what ordered steps have held back.
type job struct {
	block
	ticket int
	buffer []byte // the memory of the text
	size   int    // in bytes

	alone   bool  // the input is small, and no other worker reads from it
	aligned bool  // the block probably begins between events, so that it is worth scanning on a guess
	flush   bool  // no more input is at hand
	last    bool  // no more will come
	err     error // because reading failed
	// goesOn is the input that has more blocks, if it does: the source, or the archive that it is in.
	goesOn *source

	progress progress
	result
}

// progress is how far a worker has got with a job before handing it in.
type progress uint8

const (
	unscanned progress = iota
	guessed            // the result is right if the guess is
	checked            // the guess is right, and the result is still being made
	finished           // the block has been checked, and has passed all ordered steps
)

// reset empties the job for a block of s, and keeps its memory.
func (j *job) reset(s *source) {
	value.Poison(j.buffer[:cap(j.buffer)])
	j.result.reset()
	*j = job{block: block{source: s}, ticket: j.ticket, alone: j.alone, buffer: j.buffer[:0], result: j.result}
}

// end makes this the last job of an input, whose reading stopped with err.
func (j *job) end(err error) {
	j.last = true
	j.whole = errors.Is(err, io.EOF)
	if !j.whole {
		j.err = err
	}
}

// holdsInput reports whether more blocks will be read under the job's ticket.
func (j *job) holdsInput() bool { return j.alone && j.goesOn != nil }

// hasBlock reports whether there is anything to scan.
func (j *job) hasBlock() bool {
	return j.source.reading != nil && (j.source.rows == nil || j.batch != nil)
}

// releaseBatch gives back the memory of rows that have been dealt with.
func (j *job) releaseBatch() {
	if j.batch != nil {
		j.batch.Release()
		j.batch = nil
	}
}

// result is what a worker makes of a block.
type result struct {
	outputs  [][]byte // the encoded records, by destination
	reports  []report
	reported int  // the bytes in those
	ends     bool // a limit is reached in the block, or has been before it
	stats    Stats
	reach
}

// reach is how far a scanner has come with a block.
type reach struct {
	rest    int          // the offset of the text that was not used up
	to      format.State // the state there
	numbers int64        // how far $index has advanced
	fatal   bool         // the input cannot be read further
}

// report is a problem with the place that it is at.
type report struct {
	InputError
	severity format.Severity
	unread   bool // it is the reader's
}

// drain empties the outputs and reports, once they have been passed on.
func (r *result) drain() {
	for i, data := range r.outputs {
		value.Poison(data)
		r.outputs[i] = data[:0]
	}
	clear(r.reports)
	r.reports = r.reports[:0]
	r.reported = 0
}

// reset empties the result, and keeps its memory unless a large event has blown that up.
func (r *result) reset() {
	for i, data := range r.outputs {
		value.Poison(data[:cap(data)])
		if cap(data) > 16*defaultBlockSize {
			data = nil
		}
		r.outputs[i] = data[:0]
	}
	*r = result{outputs: r.outputs, reports: r.reports[:0]}
}
