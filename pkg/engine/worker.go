package engine

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow/gather"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
)

// worker has the memory and the compiled code to convert one block at a time.
// It is the [plan.Output] of its evaluators.
type worker struct {
	arena       value.Arena
	pipelines   map[*reading]*pipeline
	stopOnError bool
	limits      limits

	run      *run
	makers   []format.Encoders // by destination
	encoders []format.Encoder
	grown    [][]byte  // the outputs with a record that not all have taken yet
	resumers []resumer // by ordered step

	job      *job // whose result it is making
	commits  bool // it is the job's turn, and the worker holds run.writing
	pipeline *pipeline
	result   *result
	quota    int64 // how many events may be written of the block; 0 for any number
	stopped  bool  // by a problem, after which nothing in the block counts
	// overflowed says that it has stopped since the block gives too much to be converted ahead of its turn.
	overflowed bool
	// journal, if set, takes all that becomes of events, since an ordered step is still to come.
	journal  *journal
	journals [2]journal // one to write while the other is replayed
	passed   passedEntries
	recorder plan.Recorder
}

// takeWorker returns a worker for a run, which keeps its encoders if it has had the same destinations.
func (r *run) takeWorker() *worker {
	w, ok := r.program.workers.Get().(*worker)
	if !ok {
		w = &worker{pipelines: map[*reading]*pipeline{}, stopOnError: r.program.options.StopOnError}
		w.limits = r.program.limits
		w.arena.Limits = w.limits.arena
	}
	w.run = r
	w.recorder = plan.NewRecorder(&r.origins)
	if !slices.Equal(w.makers, r.encoders) {
		w.makers = r.encoders
		w.newEncoders()
	}
	for step := len(w.resumers); step < len(r.steps); step++ {
		w.resumers = append(w.resumers, resumer{worker: w, step: step})
	}
	return w
}

func (w *worker) newEncoders() {
	w.encoders = nil
	for _, maker := range w.makers {
		w.encoders = append(w.encoders, maker.NewEncoder(&w.arena))
	}
}

// dismiss keeps a worker for another run.
func (r *run) dismiss(w *worker) {
	w.run = nil
	w.job = nil
	w.recorder = plan.Recorder{}
	r.program.workers.Put(w)
}

// begin makes the worker evaluate events of a reading into r.
func (w *worker) begin(of *reading, r *result) {
	w.pipeline = w.pipelines[of]
	if w.pipeline == nil {
		w.pipeline = newPipeline(&w.arena, of, w, nil)
		w.pipelines[of] = w.pipeline
	}
	w.pipeline.evaluator.Frame.Leeway = format.LeewayOf(w.encoders)
	r.reset()
	// These are set for every event. Room to spare keeps those of two workers out of one cache line.
	const spare = 7
	r.outputs = slices.Grow(r.outputs[:0], len(w.encoders)+spare)[:len(w.encoders)]
	w.result = r
	w.stopped = false
	w.overflowed = false
	w.arena.Changes = value.Changes{}
}

// convert evaluates the events of a block.
func (w *worker) convert(b *block, r *result) {
	w.begin(b.source.reading, r)
	w.pipeline.begin(b)
	w.pipeline.evaluator.Guard(func() { w.convertEvents(b, r) }, w.Reject)
}

func (w *worker) convertEvents(b *block, r *result) {
	p := w.pipeline
	cursor := p.cursor
	for !w.stopped {
		switch cursor.Next() {
		case format.FoundEvent:
			p.evaluator.Run(&cursor.Event)
		case format.FoundAside:
			w.aside(cursor.Event.Source)
		case format.FoundProblem:
			problem := cursor.Problem
			p.number(problem)
			w.report(problem.Severity, problem.Message, p.originOf(problem))
		case format.FoundEnd:
			r.reach = p.reach(b)
			w.finish()
			return
		}
	}
}

// count finds out no more than how far a block reaches.
func (w *worker) count(b *block, r *result) {
	w.begin(b.source.reading, r)
	w.pipeline.begin(b)
	w.pipeline.evaluator.Guard(func() { w.countEvents(b, r) }, func(error) {}) // converting it reports the error
}

func (w *worker) countEvents(b *block, r *result) {
	p := w.pipeline
	for {
		switch p.cursor.Next() {
		case format.FoundEvent:
			p.evaluator.Count(&p.cursor.Event)
		case format.FoundProblem:
			p.number(p.cursor.Problem)
		case format.FoundEnd:
			r.reach = p.reach(b)
			return
		}
	}
}

// finish counts the changes that were made to values since the last entry of the journal, or else since the beginning.
func (w *worker) finish() {
	switch {
	case w.journal != nil:
		w.record(entry{kind: changesOnly})
	case !w.stopped:
		w.result.stats.Changes = w.arena.Changes
	}
}

func (w *worker) report(severity format.Severity, message string, origin plan.Origin) {
	if w.journal != nil {
		w.record(entry{kind: problemEntry, severity: severity, message: message, event: plan.Event{Origin: origin}})
		return
	}
	if w.stopped {
		return
	}
	r := w.result
	at := InputError{File: origin.File, Line: origin.Line, Message: message}
	if origin.Sheet != "" {
		at.Message = format.InSheet(origin.Sheet, message)
	}
	if severity == format.Rejected {
		at.Event = strings.Clone(origin.Source)
		at.Header = origin.Header
		r.stats.Rejected++
		w.stopped = w.stopOnError
	}
	r.reports = append(r.reports, report{at, severity, origin.Unread})
	r.stats.Changes = w.arena.Changes
	r.reported += len(at.Event) + len(at.Message)
	if r.reported > w.limits.held && severity == format.Rejected && !w.stopped {
		w.spill()
	}
}

func (w *worker) aside(text string) {
	if w.journal != nil {
		w.record(entry{kind: asideEntry, message: text})
		return
	}
	for i, encoder := range w.encoders {
		if keeper, ok := encoder.(format.AsideEncoder); ok {
			w.result.outputs[i] = keeper.AppendAside(w.result.outputs[i], text)
		}
	}
}

// Write gives a record to every destination, or else to none.
func (w *worker) Write(record *format.Record) error {
	if w.stopped {
		return nil
	}
	r := w.result
	if len(w.encoders) != 1 {
		return w.writeToAll(record)
	}
	record.Size = 0
	out, err := w.encoders[0].Append(r.outputs[0], record)
	if err != nil {
		return err
	}
	if len(out) > min(w.limits.output, w.limits.held) {
		return w.keepLarge(out, record)
	}
	r.outputs[0] = out
	w.countWritten()
	return nil
}

func (w *worker) countWritten() {
	w.result.stats.Written++
	if w.result.stats.Written == w.quota {
		w.end(len(w.run.steps))
	}
}

// end stops at a limit, that of an ordered step or else of the run. It has to be the block's turn.
func (w *worker) end(step int) {
	w.finish()
	w.stopped = true
	w.result.ends = true
	w.run.endAt(step)
}

// keepLarge ends Write for an output that is long enough for a limit to matter.
func (w *worker) keepLarge(out []byte, record *format.Record) error {
	err := w.checkSize(record, len(out)-len(w.result.outputs[0]))
	if err == nil {
		w.keep(out)
	}
	return err
}

// writeToAll is the slower Write for any number of destinations.
func (w *worker) writeToAll(record *format.Record) error {
	w.grown = w.grown[:0]
	for i, encoder := range w.encoders {
		record.Size = 0
		out, err := encoder.Append(w.result.outputs[i], record)
		if err == nil {
			err = w.checkSize(record, len(out)-len(w.result.outputs[i]))
		}
		if err != nil {
			return err
		}
		w.grown = append(w.grown, out)
	}
	w.keep(w.grown...)
	return nil
}

// keep makes outputs that have a new record the block's.
func (w *worker) keep(outputs ...[]byte) {
	copy(w.result.outputs, outputs)
	w.countWritten()
	isFull := slices.ContainsFunc(outputs, func(out []byte) bool { return len(out) > w.limits.held })
	if isFull && !w.stopped {
		w.spill()
	}
}

func (w *worker) Reject(err error) {
	if isLimit(err) {
		w.newEncoders() // one may have been cut short, or believe that what it added is in the block
	}
	if group := w.pipeline.evaluator.Group; group != nil {
		w.rejectGroup(group, err.Error())
		return
	}
	w.report(format.Rejected, err.Error(), w.pipeline.origin())
}

func (w *worker) rejectGroup(group *gather.Group, reason string) {
	if w.journal != nil {
		w.record(rejectedGroup(group, reason))
		return
	}
	for origin := range w.run.origins.Of(group) {
		w.report(format.Rejected, reason, origin)
	}
}

func (w *worker) Filter() {
	switch {
	case w.journal != nil:
		w.record(entry{kind: filteredEntry})
	case !w.stopped:
		w.result.stats.Filtered++
	}
}
