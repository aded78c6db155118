package engine

import (
	"errors"
	"unicode/utf8"

	simd "github.com/segmentio/asm/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
)

// job is one block of input and what becomes of it.
type job struct {
	ticket int
	source *source
	text   []byte
	line   int64        // at which text begins
	from   format.State // the guess of the state there

	alone   bool  // the input is small, and no other worker reads from it
	aligned bool  // text probably begins between events, so that it is worth scanning on a guess
	flush   bool  // no more input is at hand
	last    bool  // no more will come
	err     error // because reading failed

	result
}

// result is what a worker makes of a block.
type result struct {
	scanned bool
	out     []byte
	reports []report
	stats   Stats
	rest    int // the offset of the text that was not used up
	to      format.State
	index   int64 // the next $index
}

// report is a problem with the line that it is on.
type report struct {
	format.Problem
	line int64
}

// emptied returns an empty result with r's memory, unless a large event has blown that up.
func (r *result) emptied() result {
	if cap(r.out) > 16*defaultBlockSize {
		return result{}
	}
	return result{out: r.out[:0], reports: r.reports[:0]}
}

// block is text to scan, with where it stands in its input.
type block struct {
	source *source
	text   string
	state  format.State
	line   int64
	index  int64
	piped  []int64 // the run's; nil unless events are numbered
	last   bool
}

// worker has the memory and the compiled code to convert one block at a time.
type worker struct {
	program   *Program
	arena     value.Arena
	encoder   format.Encoder
	encodable func(string) error // nil for UTF-8
	pipelines map[*reading]*pipeline

	result    *result
	evaluator *plan.Evaluator
	lines     lineCounter
	stopped   bool
}

// pipeline is a worker's part for one input format.
type pipeline struct {
	scanner   format.Scanner
	evaluator *plan.Evaluator
	event     format.Event
}

func (p *Program) takeWorker() *worker {
	if w, ok := p.workers.Get().(*worker); ok {
		return w
	}
	w := &worker{program: p, pipelines: map[*reading]*pipeline{}}
	w.encoder = p.writer.NewEncoder(&w.arena)
	if p.encoding != nil {
		w.encodable = p.encoding.NewChecker()
	}
	return w
}

func (w *worker) pipelineFor(r *reading) *pipeline {
	p := w.pipelines[r]
	if p == nil {
		p = &pipeline{scanner: r.reader.NewScanner(&w.arena), evaluator: r.plan.NewEvaluator(&w.arena, w, nil)}
		p.event.Slots = make([]value.Value, len(r.plan.Demand.Fields.Paths))
		p.evaluator.Frame.Line = func() int64 { return w.lines.at(w.offsetOf(p.evaluator.Source)) }
		w.pipelines[r] = p
	}
	return p
}

// scan converts the events of a block into r.
func (w *worker) scan(b block, r *result) {
	*r = r.emptied()
	p := w.pipelineFor(b.source.reading)
	frame := p.evaluator.Frame
	frame.File, frame.Index = b.source.Name, b.index
	if b.piped != nil {
		p.evaluator.Piped = b.piped
	}
	w.result, w.evaluator, w.lines, w.stopped = r, p.evaluator, lineCounter{text: b.text, line: b.line}, false
	w.arena.Changes = value.Changes{}

	valid := simd.Valid(value.Bytes(b.text))
	p.scanner.Reset(b.text, b.state, b.last)
	for event := &p.event; !w.stopped; {
		w.arena.Reset()
		clear(event.Slots)
		err := p.scanner.Next(event)
		if err == nil && (valid || utf8.ValidString(event.Source)) {
			p.evaluator.Run(event)
			continue
		}
		problem, ok := errors.AsType[*format.Problem](err)
		if err == nil {
			problem = &format.Problem{Offset: w.offsetOf(event.Source), Source: event.Source, Message: format.InvalidText}
		} else if !ok {
			r.rest, r.to = p.scanner.Rest()
			break
		}
		if w.report(*problem); problem.Severity == format.Rejected {
			frame.Index++
		}
	}
	r.scanned, r.index, r.stats.Changes = true, frame.Index, w.arena.Changes
}

func (w *worker) offsetOf(source string) int {
	offset, _ := value.Offset(w.lines.text, source)
	return offset
}

func (w *worker) report(problem format.Problem) {
	if w.stopped {
		return
	}
	w.result.reports = append(w.result.reports, report{problem, w.lines.at(problem.Offset)})
	if problem.Severity == format.Rejected {
		w.result.stats.Rejected++
	}
	w.stopped = problem.Severity == format.Fatal || problem.Severity == format.Rejected && w.program.options.StopOnError
}

// Write implements [plan.Output].
func (w *worker) Write(record *format.Record) error {
	if w.stopped {
		return nil
	}
	r := w.result
	out, err := w.encoder.Append(r.out, record)
	if err == nil && w.encodable != nil {
		err = w.encodable(value.View(out[len(r.out):]))
	}
	if err != nil {
		return err
	}
	r.out = out
	r.stats.Written++
	return nil
}

// Reject implements [plan.Output].
func (w *worker) Reject(err error) {
	source := w.evaluator.Source
	w.report(format.Problem{Offset: w.offsetOf(source), Source: source, Message: err.Error()})
}

// Filter implements [plan.Output].
func (w *worker) Filter() {
	if !w.stopped {
		w.result.stats.Filtered++
	}
}
