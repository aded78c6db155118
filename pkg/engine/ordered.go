package engine

import (
	"io"

	"github.com/evmap/evmap/pkg/internal/flow"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
)

// A plan that numbers its events, or has ordered steps, needs each block in
// order more than once: to check the guess and give it its first $index, at each
// step, and to write it. A worker takes its job through those turns, and does
// the work between them while others have theirs.
//
// Every ticket passes every turnstile exactly once. A job whose guess is wrong
// passes none on the way. It is converted in one pass when it is committed,
// since by then it is its turn everywhere.

// orderedStep is a step of the plan with the turnstile that guards it.
type orderedStep struct {
	plan.Ordered
	turns   *flow.Turnstile
	flushed bool
	ended   bool // it wants no more events
	// isSettled says that it is known whether the inputs were read to their end. It is guarded by run.checking.
	isSettled bool
}

func (r *run) prepareOrder() {
	options := &r.program.options
	r.origins.KeepsSources = r.reporter.Rejected != nil && !r.reporter.SkipsEvents
	resources := plan.Resources{
		MaxEventSize: options.MaxEventSize,
		Memory:       options.GroupMemory,
		Jobs:         options.Jobs,
		Origins:      &r.origins,
	}
	for _, step := range r.program.anyPlan.NewSteps(resources) {
		r.steps = append(r.steps, &orderedStep{Ordered: step, turns: flow.NewTurnstile()})
	}
	if len(r.steps) > 0 || r.program.anyPlan.Numbering != plan.Unnumbered {
		r.checking = flow.NewTurnstile()
	}
	r.flushed.Store(len(r.steps) == 0)
}

// isWorthStaging reports whether a job should go through its turns one by one.
func (r *run) isWorthStaging(j *job) bool {
	hasCompany := r.workers.Load() > 1
	return hasCompany && !j.holdsInput() && j.source.reading.plan.Numbering != plan.Uncountable
}

// stage converts a job of an ordered plan, unless its guess turns out wrong.
func (r *run) stage(j *job, w *worker) {
	// The numbers of an input's only block are known, and nothing depends on them.
	counts := j.source.reading.plan.Numbering == plan.Countable && !j.alone
	w.beginJournal(0)
	if counts {
		w.count(&j.block, &j.result)
	} else {
		w.convert(&j.block, &j.result)
	}

	r.checking.Wait(j.ticket)
	c := &j.source.committed
	if w.overflowed || c.failed.Load() || !c.confirms(j) {
		return
	}
	j.index = c.index
	c.advance(&j.block, j.reach)
	r.checking.Pass()
	j.progress = checked

	if counts {
		w.beginJournal(0)
		w.convert(&j.block, &j.result)
	}
	if w.overflowed {
		r.convertInTurn(j, w)
	} else {
		for i := range r.steps {
			r.passStep(i, j, w, false)
		}
	}
	j.progress = finished
}

// convertInTurn converts a checked job in one pass, once it is its turn at every step.
func (r *run) convertInTurn(j *job, w *worker) {
	r.awaitTurn(j)
	w.journal = nil
	w.convert(&j.block, &j.result)
	for _, step := range r.steps {
		step.turns.Pass()
	}
}

// passStep takes the worker's journal through a step, and evaluates what follows.
// With flushes it also asks for some of what the step has held back, and reports whether that was the last.
func (r *run) passStep(index int, j *job, w *worker, flushes bool) (flushed bool) {
	step := r.steps[index]
	step.turns.Wait(j.ticket)
	err := w.push(step)
	if err == nil && flushes && !step.flushed && !r.hasEnded(index) {
		var more bool
		more, err = step.Flush(&w.passed)
		step.flushed = !more
	}
	if err != nil {
		r.abort(err)
	}
	if w.passed.ended {
		r.endAt(index)
		j.ends = true
	}
	flushed = flushes && step.flushed || step.ended
	step.turns.Pass()

	w.replay(index)
	return flushed
}

// flush does a job that comes after all inputs. A step is flushed once all before it have been.
func (r *run) flush(j *job, w *worker) {
	r.checking.Wait(j.ticket)
	if !r.steps[0].isSettled {
		r.settleSteps(j)
	}
	r.checking.Pass()

	j.progress = checked
	w.begin(r.readingAfterSteps(), &j.result)
	flushed := true
	if r.program.options.Jobs == 1 {
		flushed = r.flushInPlace(w)
	} else {
		w.beginJournal(0)
		for i := range r.steps {
			flushed = r.passStep(i, j, w, flushed)
		}
	}
	if flushed {
		r.flushed.Store(true)
	}
	j.progress = finished
}

// settleSteps waits for the inputs to be committed. If one has failed, the groups that might lack events stay held.
func (r *run) settleSteps(j *job) {
	r.awaitTurn(j)
	for _, step := range r.steps {
		holder, holds := step.Ordered.(plan.Holder)
		step.flushed = r.stats.FailedInputs > 0 && holds && !holder.IsBatch()
		step.isSettled = true
	}
}

// readingAfterSteps returns a reading for what follows a step, which is the same for every format.
func (r *run) readingAfterSteps() *reading {
	anyReading, _ := r.program.readingFor(format.Format{}) // it was compiled without a fault
	return anyReading
}

// flushInPlace is flush for the only worker, whose turn it is everywhere. It reports whether all steps are flushed.
func (r *run) flushInPlace(w *worker) bool {
	w.journal = nil
	w.quota = r.quota()
	defer w.finish()
	for i, step := range r.steps {
		if !step.flushed && !r.hasEnded(i) {
			r.flushStep(i, w)
			return false
		}
	}
	return true
}

// flushStep evaluates some of what a step has held back.
func (r *run) flushStep(index int, w *worker) {
	step := r.steps[index]
	more, err := step.Flush(flusher{&w.resumers[index]})
	if err != nil {
		r.abort(err)
	}
	step.flushed = !more
}

// endAt stops the reading, since the step at an index wants no more events. Past the last step is the output.
func (r *run) endAt(index int) {
	if index < len(r.steps) {
		r.steps[index].ended = true
	}
	for {
		ended := r.ended.Load()
		if ended > int64(index) || r.ended.CompareAndSwap(ended, int64(index)+1) {
			break
		}
	}
	r.stopReading()
}

// hasEnded reports whether the step at an index, or one after it, wants no more events.
func (r *run) hasEnded(index int) bool { return r.ended.Load() > int64(index) }

// quota returns how many more events may be written, or 0 for any number.
func (r *run) quota() int64 {
	if limit := r.program.options.Limit; limit > 0 {
		return limit - r.stats.Written
	}
	return 0
}

func (r *run) closeSteps() {
	r.reportGrouped()
	if r.stats.FailedInputs > 0 {
		r.stats.Held = r.held()
	}
	for _, step := range r.steps {
		if closer, ok := step.Ordered.(io.Closer); ok {
			_ = closer.Close() // of a temporary file
		}
	}
}

// passAllTurns lets the next job on, after one that was converted as it was committed.
func (r *run) passAllTurns() {
	if r.checking != nil {
		r.checking.Pass()
	}
	for _, step := range r.steps {
		step.turns.Pass()
	}
}
