package engine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Convert runs the program from r to w. Its error joins the first bad event with
// anything else that went wrong, so it is nil only if no event was lost.
func (p *Program) Convert(ctx context.Context, r io.Reader, w io.Writer) (Stats, error) {
	var rejected, failed error
	stats, err := p.Run(ctx, []Input{Reader("input", r)}, w, Reporter{
		Rejected: func(e *InputError) error {
			rejected = cmp.Or(rejected, error(e))
			return nil
		},
		Failed: func(e *InputError) { failed = e },
	})
	return stats, errors.Join(rejected, failed, err)
}

// Run converts the inputs, in order, into one output. Bad events and inputs go
// to the reporter and into the stats. The error is that of the output, of the
// reporter, or of ctx.
func (p *Program) Run(ctx context.Context, inputs []Input, out io.Writer, reporter Reporter) (Stats, error) {
	flush := func() error { return nil }
	if p.encoding != nil {
		encoded := p.encoding.Encode(out)
		out, flush = encoded, encoded.Close
	}
	r := &run{program: p, inputs: inputs, reporter: reporter, sink: p.writer.Open(format.Target{Writer: out, Note: func(string) {}}), workers: 1, piped: make([]int64, len(p.mappings))}
	// A worker may be a block or two ahead of one that is slow, and no more.
	r.free, r.ready = make(chan *job, 2*p.options.Jobs), make([]*job, 2*p.options.Jobs)
	for range cap(r.free) {
		r.free <- nil
	}
	r.ctx, r.cancel = context.WithCancel(ctx)
	defer r.cancel()

	r.work()
	r.running.Wait()
	r.release()
	r.finishAudit()
	if r.stats.Events() == 0 && r.ifEmpty != "" {
		r.warn(r.ifEmpty)
	}
	err := cmp.Or(r.err, ctx.Err())
	closing := r.sink.Close(err == nil && r.stats.Complete() || p.options.Live && r.stats.Written > 0)
	return r.stats, cmp.Or(err, closing, flush())
}

// run is one conversion. Every worker does the same: it takes the next block,
// converts it, and hands it in. Whoever hands in the block whose turn it is
// commits that and all that are ready behind it.
type run struct {
	program  *Program
	reporter Reporter
	ctx      context.Context //nolint:containedctx // a run lasts for one call
	cancel   context.CancelFunc
	free     chan *job // bounds the memory; nil stands for a job not yet made
	running  sync.WaitGroup

	reading sync.Mutex
	inputs  []Input
	current *source
	tickets int
	workers int

	handing    sync.Mutex
	ready      []*job // by ticket, in a ring
	turn       int
	committing bool

	// The rest belongs to the worker that is committing.
	writing sync.Mutex // also held to report an idle stream
	sink    format.Sink
	stats   Stats
	err     error
	piped   []int64 // see plan.Evaluator
	audit   audit
	ifEmpty string
	idled   bool
}

func (r *run) work() {
	w := r.program.takeWorker()
	defer r.program.workers.Put(w)
	for {
		var j *job
		select {
		case j = <-r.free:
		case <-r.ctx.Done():
			return
		}
		if j == nil {
			if j, _ = r.program.jobs.Get().(*job); j == nil {
				j = new(job)
			}
		}
		if !r.claim(j) {
			r.free <- j
			return
		}
		if s := j.source; j.aligned && s.reading != nil && !s.reading.plan.UsesIndex {
			w.scan(block{source: s, text: value.View(j.text), state: j.from, line: j.line, last: j.last && j.err == nil}, &j.result)
		}
		r.handIn(j, w)
	}
}

// claim fills j with the next block, and reports whether there is one.
func (r *run) claim(j *job) bool {
	r.reading.Lock()
	if r.current != nil && r.current.committed.failed.Load() {
		r.current.close()
		r.current = nil
	}
	if r.ctx.Err() != nil || r.current == nil && len(r.inputs) == 0 {
		r.reading.Unlock()
		return false
	}
	ticket, s := r.tickets, r.current
	r.tickets++
	small := false
	if s == nil {
		s, r.inputs = r.program.newSource(r.inputs[0]), r.inputs[1:]
		small = s.Size >= 0 && s.Size < int64(r.program.options.BlockSize/4)
	}
	if r.current = nil; !small {
		if s.next(r.ctx, j, r.idle); !j.last {
			r.current = s
		}
	}
	if more := r.current != nil && !j.flush || len(r.inputs) > 0; more && r.workers < r.program.options.Jobs {
		r.workers++
		r.running.Go(r.work)
	}
	r.reading.Unlock()

	if small { // opened and read while other workers do the same with the next files
		s.next(r.ctx, j, nil)
	}
	j.ticket, j.alone = ticket, small
	return true
}

func (r *run) handIn(j *job, w *worker) {
	r.handing.Lock()
	defer r.handing.Unlock()
	r.ready[j.ticket%len(r.ready)] = j
	if r.committing {
		return
	}
	r.committing = true
	for j = r.ready[r.turn%len(r.ready)]; j != nil; j = r.ready[r.turn%len(r.ready)] {
		r.ready[r.turn%len(r.ready)] = nil
		r.turn++
		r.handing.Unlock()
		r.commitAll(j, w)
		r.free <- j
		r.handing.Lock()
	}
	r.committing = false
}

// commitAll commits j, and the rest of its input if that only looked small, as a compressed file does.
func (r *run) commitAll(j *job, w *worker) {
	r.writing.Lock()
	defer r.writing.Unlock()
	s, alone := j.source, j.alone
	for r.commit(j, w); alone && !j.last; r.commit(j, w) {
		if r.ctx.Err() != nil || s.committed.failed.Load() {
			s.close()
			return
		}
		s.next(r.ctx, j, nil)
	}
}

func (r *run) idle() {
	r.writing.Lock()
	defer r.writing.Unlock()
	if !r.idled && r.stats.Written > 0 && r.reporter.Idle != nil {
		r.idled = true
		r.reporter.Idle(r.sink.HoldsBack())
	}
}

// release closes what a run that ended early has left open, and keeps its buffers for the next.
func (r *run) release() {
	if r.current != nil {
		r.current.close()
	}
	for len(r.free) > 0 {
		if j := <-r.free; j != nil {
			j.source = nil
			r.program.jobs.Put(j)
		}
	}
}
