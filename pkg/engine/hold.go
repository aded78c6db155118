package engine

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow/gather"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
)

// Hold keeps an event in the journal. Without one it is the block's turn at
// every step already, and the event goes straight on.
func (w *worker) Hold(step int, event plan.Event) {
	if w.stopped {
		return
	}
	event.Origin = w.pipeline.origin()
	if w.journal != nil {
		event.Own(&w.journal.arena)
		w.record(entry{kind: eventEntry, event: event})
		return
	}
	w.pushNow(step, event)
}

// Collect is Hold for a group.
func (w *worker) Collect(step int, member plan.Member) {
	switch {
	case w.stopped:
	case w.journal != nil:
		w.journal.records = w.appendRecord(w.journal.records, member)
		w.recordLatest()
	default:
		r := &w.resumers[step]
		r.record = w.appendRecord(r.record[:0], member)
		w.pushNow(step, plan.Event{Records: value.View(r.record)})
	}
}

func (w *worker) appendRecord(dst []byte, member plan.Member) []byte {
	p := w.pipeline
	if group := p.evaluator.Group; group != nil {
		return w.recorder.AppendResult(dst, member, group)
	}
	var origin plan.Origin
	p.locate(&origin)
	if w.run.origins.KeepsSources {
		origin.Source = p.source()
	}
	return w.recorder.Append(dst, member, &origin)
}

func (w *worker) pushNow(step int, event plan.Event) {
	r := &w.resumers[step]
	r.event = event
	if err := w.run.steps[step].Push(&r.event, r); err != nil {
		w.run.abort(err)
		w.stopped = true
	}
}

// resumer is the [plan.Emitter] that evaluates at once what a step emits.
type resumer struct {
	*worker
	step    int
	event   plan.Event // that the step is being given
	ofGroup plan.Event // that it is emitting
	record  []byte     // the memory of its Records
}

func (r *resumer) Emit(event *plan.Event) { r.pipeline.resume(r.step, event) }

func (r *resumer) EmitGroup(group *gather.Group, index int64) {
	r.run.origins.EventOf(&r.ofGroup, group, index)
	r.Emit(&r.ofGroup)
}

func (r *resumer) Reject(group *gather.Group, reason string) { r.rejectGroup(group, reason) }
func (r *resumer) End()                                      { r.end(r.step) }

// flusher is a resumer for events that come while no other is being evaluated.
type flusher struct{ *resumer }

func (f flusher) Emit(event *plan.Event) {
	if !f.stopped {
		f.arena.Reset()
		f.pipeline.evaluator.Frame.Generation++
		f.resumer.Emit(event)
	}
}

func (f flusher) EmitGroup(group *gather.Group, index int64) {
	f.run.origins.EventOf(&f.ofGroup, group, index)
	f.Emit(&f.ofGroup)
}
