package engine

import (
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// commit writes a block's result, after scanning the block again if it was
// scanned on a wrong guess. That makes the output that of one scanner reading
// the whole input, however the blocks were cut.
func (r *run) commit(j *job, w *worker) {
	s, c := j.source, &j.source.committed
	if r.ctx.Err() != nil || c.failed.Load() {
		return
	}
	r.stats.Bytes += int64(len(j.text))
	if s.reading != nil {
		b, ok := r.blockOf(j)
		if !ok {
			return
		}
		if !j.scanned || len(c.pending) > 0 || !format.SameState(j.from, b.state) {
			w.scan(b, &j.result)
		}
		r.auditBlock(b)
		r.publish(j)
		c.advance(b, &j.result)
	}
	if j.err != nil && !c.failed.Load() && r.ctx.Err() == nil {
		r.fail(s, 0, fileio.Cause(j.err).Error())
	}
}

// blockOf returns j's text behind what earlier blocks left over. It reports false
// if that is the start of a large event, and scanning can wait for more of it.
func (r *run) blockOf(j *job) (block, bool) {
	c := &j.source.committed
	b := block{source: j.source, text: value.View(j.text), state: c.loadState(), line: j.line, index: c.index, last: j.last && j.err == nil}
	if j.source.reading.plan.UsesIndex {
		b.piped = r.piped
	}
	if len(c.pending) == 0 {
		return b, true
	}
	if need := len(c.pending) + len(j.text); need > cap(c.pending) {
		c.pending = append(make([]byte, 0, 2*need), c.pending...)
	}
	c.pending = append(c.pending, j.text...)
	c.waiting.Store(int64(len(c.pending)))
	b.text, b.line = value.View(c.pending), c.line
	// Waiting until the text has doubled keeps the time in proportion to its length.
	limit := r.program.options.MaxEventSize
	return b, j.flush || j.last || len(c.pending) >= 2*c.tried || c.tried <= limit && len(c.pending) > limit
}

// advance moves the checkpoint past a block.
func (c *checkpoint) advance(b block, r *result) {
	if rest := b.text[r.rest:]; rest == "" || b.last {
		c.pending = c.pending[:0]
	} else {
		c.line = (&lineCounter{text: b.text, line: b.line}).at(r.rest)
		c.pending = append(c.pending[:0], rest...)
	}
	c.tried, c.index = len(c.pending), r.index
	c.waiting.Store(int64(len(c.pending)))
	c.state.Store(new(r.to))
}

func (r *run) publish(j *job) {
	if len(j.out) > 0 {
		if r.err = r.sink.Write(j.out); r.err != nil {
			r.cancel()
			return
		}
	}
	r.stats.Add(j.stats)
	s := j.source
	for _, report := range j.reports {
		at := InputError{File: s.Name, Line: report.line, Message: report.Message}
		switch report.Severity {
		case format.Fatal:
			r.fail(s, report.line, report.Message)
		case format.Note:
			if r.reporter.Note != nil {
				r.reporter.Note(at.Error())
			}
		case format.NoteIfEmpty:
			if r.ifEmpty == "" {
				r.ifEmpty = at.Error()
			}
		case format.Rejected:
			if r.reporter.Rejected != nil {
				at.Event = strings.Clone(report.Source)
				r.err = r.reporter.Rejected(&at)
			}
			if r.stats.Stopped = r.program.options.StopOnError; r.stats.Stopped || r.err != nil {
				r.cancel()
				return
			}
		}
	}
}

func (r *run) fail(s *source, line int64, message string) {
	s.committed.failed.Store(true)
	r.stats.FailedInputs++
	if r.reporter.Failed != nil {
		r.reporter.Failed(&InputError{File: s.Name, Line: line, Message: message})
	}
	if s.pump != nil {
		s.close() // or a worker could go on waiting for it
	}
}

func (r *run) warn(message string) {
	if r.reporter.Warn != nil {
		r.reporter.Warn(message)
	}
}
