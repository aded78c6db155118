package engine

import (
	"cmp"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// commit writes a job, and the rest of its input if that only looked small, as a compressed file does.
func (r *run) commit(j *job, w *worker) {
	r.writing.Lock()
	defer r.writing.Unlock()
	w.job = j
	w.commits = true
	r.moveOnTo(j.source)
	if j.progress == finished {
		r.publish(j, &j.block)
		j.releaseBatch()
		return
	}
	defer r.passAllTurns()
	for r.settle(j, w); j.holdsInput(); r.settle(j, w) {
		s := j.goesOn
		if r.readCtx.Err() != nil || s.committed.failed.Load() {
			s.close()
			return
		}
		s.next(r.readCtx, j, nil)
		r.moveOnTo(j.source)
	}
}

// moveOnTo releases the input that was committed last, once a job of another shows that it has no more.
func (r *run) moveOnTo(s *source) {
	if r.latest != nil && r.latest != s {
		r.latest.release()
		r.warnOfEmptyInput()
	}
	r.latest = s
}

// warnOfEmptyInput says why the input that has just ended gave no event, if it did not and that is known.
func (r *run) warnOfEmptyInput() {
	if r.ifEmpty != "" && !r.hasEvents {
		r.warn(r.ifEmpty)
	}
	r.ifEmpty = ""
	r.hasEvents = false
}

// settle publishes a block, after scanning it again if it was scanned on a wrong
// guess. That makes the output that of one scanner reading the whole input,
// however the blocks were cut.
func (r *run) settle(j *job, w *worker) {
	defer j.releaseBatch()
	c := &j.source.committed
	if r.readCtx.Err() != nil || c.failed.Load() {
		return
	}
	if why := j.source.PassedOver; why != "" {
		r.warn(message.Printable(j.source.Name) + " is passed over: " + why)
	}
	if !j.hasBlock() {
		r.publish(j, nil)
		return
	}
	b := c.trueBlock(j)
	if c.canWait(j, r.program.options.MaxEventSize) {
		r.stats.Bytes += int64(j.size)
		return
	}
	w.quota = r.quota()
	reachesLimit := w.quota > 0 && j.stats.Written >= w.quota
	if j.progress != guessed || !c.confirms(j) || reachesLimit {
		w.journal = nil // it is the block's turn at every ordered step
		w.convert(&b, &j.result)
	}
	r.publish(j, &b)
	c.advance(&b, j.reach)
}

// confirms reports whether the guess on which a job was scanned is right.
func (c *checkpoint) confirms(j *job) bool {
	return len(c.pending) == 0 && format.SameState(j.state, c.loadState())
}

// trueBlock returns j's block in the right state, behind what earlier blocks left over.
func (c *checkpoint) trueBlock(j *job) block {
	b := j.block
	b.state = c.loadState()
	b.index = c.index
	if len(c.pending) == 0 {
		return b
	}
	if need := len(c.pending) + len(j.text); need > cap(c.pending) {
		c.pending = append(make([]byte, 0, 2*need), c.pending...)
	}
	c.pending = append(c.pending, j.text...)
	c.waiting.Store(int64(len(c.pending)))
	b.text = value.View(c.pending)
	b.line = c.line
	return b
}

// canWait reports whether the pending text is the start of a large event, which
// need not be scanned until there is more of it. Waiting until it has doubled
// keeps the time in proportion to its length.
func (c *checkpoint) canWait(j *job, limit int) bool {
	if len(c.pending) == 0 || j.flush || j.last {
		return false
	}
	doubled := len(c.pending) >= 2*c.tried
	passedLimit := c.tried <= limit && len(c.pending) > limit
	return !doubled && !passedLimit
}

// advance moves the checkpoint past a block.
func (c *checkpoint) advance(b *block, r reach) {
	rest := b.text[r.rest:]
	if b.whole || r.fatal {
		rest = ""
	}
	if rest != "" {
		lines := lineCounter{text: b.text, line: b.line}
		c.line = lines.at(r.rest)
	}
	used := c.pending
	c.pending = append(c.pending[:0], rest...)
	if len(used) > len(rest) {
		value.Poison(used[len(rest):])
	}
	c.tried = len(c.pending)
	c.index += r.numbers
	c.waiting.Store(int64(len(c.pending)))
	c.state.Store(new(r.to))
	if r.fatal {
		c.failed.Store(true)
	}
}

// publish writes and reports the result of a job. b is the block that it is of, if any.
func (r *run) publish(j *job, b *block) {
	if r.ctx.Err() != nil {
		r.hasGap = r.hasGap || j.stats.Events() > 0
		return
	}
	r.stats.Bytes += int64(j.size)
	if b != nil && b.source != nil {
		r.announce(j)
		r.checkPaths(b)
	}
	r.stats.Add(j.stats)
	if !r.emit(j) {
		return
	}
	r.hasEvents = r.hasEvents || j.stats.Events() > 0 || j.numbers > 0
	if j.err != nil && !j.fatal && !j.ends && r.ctx.Err() == nil {
		r.fail(j.source, &InputError{File: j.source.Name, Message: fileio.Cause(j.err).Error()})
	}
}

// emit writes a job's output and delivers its reports. It reports whether the output could be written.
func (r *run) emit(j *job) bool {
	if err := r.write(j.outputs); err != nil {
		r.abort(err)
		return false
	}
	for _, report := range j.reports {
		r.deliver(report, j.source)
	}
	return true
}

// announce tells the reporter the format of a job's input, once that has turned out to have text.
func (r *run) announce(j *job) {
	if s := j.source; !s.announced && !s.inArchive && j.size > 0 && s.text != nil && r.reporter.Format != nil {
		s.announced = true
		r.reporter.Format(cmp.Or(s.typedAs, s.reading.format.Name))
	}
}

func (r *run) write(outputs [][]byte) error {
	for i, out := range outputs {
		if len(out) == 0 {
			continue
		}
		if err := r.sinks[i].Write(out); err != nil {
			return attribute(err, i, len(r.sinks))
		}
	}
	return nil
}

// deliver tells the reporter of a problem, unless an earlier one has ended the run.
func (r *run) deliver(report report, s *source) {
	if r.stats.Stopped || r.failure() != nil {
		return
	}
	at := &report.InputError
	if report.unread && (report.severity == format.Fatal || report.severity == format.Rejected) {
		s.doubtFormat(at)
	}
	switch report.severity {
	case format.Fatal:
		r.fail(s, at)
	case format.Note:
		r.note(at.Error())
	case format.NoteIfEmpty:
		if r.ifEmpty == "" {
			r.ifEmpty = at.Error()
		}
	case format.Rejected:
		r.reject(at)
	}
}

func (r *run) reject(at *InputError) {
	if r.reporter.Rejected != nil {
		if err := r.reporter.Rejected(at); err != nil {
			r.abort(err)
		}
	}
	if r.program.options.StopOnError {
		r.stats.Stopped = true
		r.cancel()
	}
}

func (r *run) fail(s *source, at *InputError) {
	s.committed.failed.Store(true)
	r.stats.FailedInputs++
	if r.reporter.Failed != nil {
		r.reporter.Failed(at)
	}
	if s.interrupt != nil {
		s.interrupt() // or a worker could go on waiting for it
	}
}
