package engine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/evmap/evmap/pkg/internal/flow"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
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
	return p.RunTo(ctx, inputs, []Destination{ToWriter(out)}, reporter)
}

// RunTo is Run into destinations. An event is written to all of them, or is
// rejected. They are committed if there is no error and the stats are complete,
// and are discarded otherwise. Files go first, and are taken back if anything fails.
func (p *Program) RunTo(ctx context.Context, inputs []Input, to []Destination, reporter Reporter) (Stats, error) {
	r := p.newRun(ctx, inputs, reporter)
	defer r.cancel()

	err := r.open(ctx, to)
	if err == nil {
		r.convert()
	}
	r.release()
	err = cmp.Or(err, r.failure())
	interrupt := ctx.Err()
	closing := r.close(err == nil && interrupt == nil && r.stats.Complete())
	// An interrupt is how a live run ends, and must not hide that its last events were lost.
	return r.stats, cmp.Or(err, closing, interrupt)
}

// run is one conversion. Every worker does the same: it takes the next block,
// converts it, and hands it in. Whoever hands in the block whose turn it is
// commits that and all that are ready behind it.
type run struct {
	program  *Program
	reporter Reporter
	ctx      context.Context //nolint:containedctx // a run lasts for one call
	cancel   context.CancelFunc
	// readCtx ends with ctx, or when a limit has been reached.
	readCtx     context.Context //nolint:containedctx // likewise
	stopReading context.CancelFunc
	aborted     atomic.Pointer[error]

	destinations []Destination // those that are open
	encoders     []format.Encoders

	free    chan *job // bounds the memory; nil stands for a job not yet made
	running sync.WaitGroup
	workers atomic.Int64

	reading     sync.Mutex
	inputs      []Input
	begun       int // how many of them
	openedEarly map[int]*source
	current     *source
	tickets     int

	checking *flow.Turnstile // nil unless the plan is ordered
	steps    []*orderedStep
	origins  plan.Origins
	ended    atomic.Int64 // one more than the last step that wants no more events
	flushed  atomic.Bool  // no step holds anything back

	handing    sync.Mutex
	ready      []*job // by ticket, in a ring
	turn       int
	committing bool
	committed  sync.Cond // of handing; committing has ended

	// The rest belongs to the worker that is committing.
	writing   sync.Mutex // also held to report an idle stream
	sinks     []format.Sink
	latest    *source // of the job that was committed last
	stats     Stats
	pathCheck pathCheck
	ifEmpty   string // the warning that is due if the latest input has no event
	hasEvents bool   // the latest input has
	hasGap    bool   // events were converted, but the run ended before they were written
	idled     bool
}

func (p *Program) newRun(ctx context.Context, inputs []Input, reporter Reporter) *run {
	r := &run{program: p, inputs: inputs, reporter: reporter, openedEarly: map[int]*source{}}
	r.committed.L = &r.handing
	r.ctx, r.cancel = context.WithCancel(ctx)
	r.readCtx, r.stopReading = context.WithCancel(r.ctx)
	return r
}

// open opens the destinations, up to the first that fails.
func (r *run) open(ctx context.Context, destinations []Destination) error {
	columns := sync.OnceValue(r.inputColumns)
	for i, destination := range destinations {
		destination, formatName := unwrap(destination)
		output, err := r.describeOutput(formatName, columns)
		if err != nil {
			return err
		}
		encoders, sink, err := destination.Open(ctx, output)
		if err != nil {
			return cmp.Or(ctx.Err(), attribute(err, i, len(destinations)))
		}
		r.destinations = append(r.destinations, destination)
		r.encoders = append(r.encoders, encoders)
		r.sinks = append(r.sinks, sink)
	}
	return nil
}

// describeOutput returns what a destination is told when it is opened.
func (r *run) describeOutput(formatName string, columns func() []format.Column) (format.Output, error) {
	w := r.program.writings[formatName]
	if w == nil {
		return format.Output{}, format.ErrNotCompiledFor
	}
	output, err := w.describe()
	output.Columns = columns
	output.Note = r.note
	output.Abort = r.abort
	if output.Format.Typed {
		output.Writer = sync.OnceValues(func() (format.Writer, error) { return output.WriterFor(output.TypedLayout()) })
	}
	return output, err
}

func (r *run) convert() {
	// A worker may be a block or two ahead of one that is slow, and no more.
	jobs := 2 * r.program.options.Jobs
	r.ready = make([]*job, jobs)
	r.free = make(chan *job, jobs)
	for range jobs {
		r.free <- nil
	}
	r.prepareOrder()
	r.workers.Store(1)
	r.work()
	r.running.Wait()
	if r.ctx.Err() != nil {
		r.flushBatches()
		r.stats.Held = r.held()
	}

	r.finishPathCheck()
	r.warnOfEmptyInput()
}

// close ends every output before it publishes any.
func (r *run) close(complete bool) error {
	var err error
	for i, sink := range r.sinks {
		err = cmp.Or(err, attribute(sink.Close(complete && err == nil), i, len(r.sinks)))
	}
	defer r.countUndone()
	switch {
	case !complete || err != nil:
		return cmp.Or(err, discardAll(r.destinations))
	case len(r.destinations) == 1:
		return r.destinations[0].Commit()
	}
	return commitTogether(r.destinations)
}

// countUndone takes the events that a database has not committed out of those written.
func (r *run) countUndone() {
	for _, destination := range r.destinations {
		if table, ok := destination.(interface{ Committed() int64 }); ok {
			undone := max(0, r.stats.Written-table.Committed())
			r.stats.Written -= undone
			r.stats.Undone += undone
		}
	}
}

// release closes what a run that ended early has left open, and keeps its buffers for the next.
func (r *run) release() {
	r.moveOnTo(nil)
	if r.current != nil {
		r.current.close()
	}
	r.closeSteps()
	for _, s := range r.openedEarly {
		s.release()
	}
	for len(r.free) > 0 {
		if j := <-r.free; j != nil {
			j.reset(nil)
			r.program.jobs.Put(j)
		}
	}
}

// abort ends the run with an error, unless it has one. Any goroutine may call it.
func (r *run) abort(err error) {
	r.aborted.CompareAndSwap(nil, &err)
	r.cancel()
}

func (r *run) failure() error {
	if err := r.aborted.Load(); err != nil {
		return *err
	}
	return nil
}

func (r *run) note(message string) {
	if r.reporter.Note != nil {
		r.reporter.Note(message)
	}
}

func (r *run) warn(message string) {
	if r.reporter.Warn != nil {
		r.reporter.Warn(message)
	}
}
