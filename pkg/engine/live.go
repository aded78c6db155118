package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/evmap/evmap/pkg/internal/lang/plan"
)

// flushBatches writes the open batches of a run that was interrupted, which is how one on a live stream ends.
// Other groups might be incomplete, and a batch must not follow events that were converted but never written.
func (r *run) flushBatches() {
	if len(r.steps) == 0 || r.hasGap || r.stats.Stopped || r.failure() != nil {
		return
	}
	r.ctx = context.WithoutCancel(r.ctx)
	w := r.takeWorker()
	defer r.dismiss(w)
	w.job = new(job)
	w.commits = true
	w.journal = nil
	w.quota = r.quota()
	w.begin(r.readingAfterSteps(), &w.job.result)
	for i, step := range r.steps {
		if holder, ok := step.Ordered.(plan.Holder); ok && holder.IsBatch() && !r.hasEnded(i) {
			r.flushStep(i, w)
		}
	}
	w.finish()
	r.publish(w.job, nil)
}

// held returns how many events are waiting in groups, apart from those that a limit has made needless.
func (r *run) held() (count int64) {
	for i, step := range r.steps {
		if holder, ok := step.Ordered.(plan.Holder); ok && !r.hasEnded(i) {
			count += holder.Held()
		}
	}
	return count
}

// idle is told that a stream has fallen silent.
func (r *run) idle() {
	r.writing.Lock()
	defer r.writing.Unlock()
	if r.idled || r.reporter.Idle == nil {
		return
	}
	waits := r.stats.Bytes > 0 && r.waitsForAll()
	if r.stats.Written == 0 && !waits {
		return
	}
	r.idled = true
	if waits {
		r.reporter.Idle("group writes nothing until the input ends; on a live stream, group adjacent events or batches")
		return
	}
	held := ""
	for _, sink := range r.sinks {
		held = cmp.Or(held, sink.HoldsBack())
	}
	r.reporter.Idle(held)
}

func (r *run) waitsForAll() bool {
	return slices.ContainsFunc(r.steps, func(step *orderedStep) bool {
		holder, ok := step.Ordered.(plan.Holder)
		return ok && holder.WaitsForAll()
	})
}
