package engine

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
)

// journal is what has become of a block's events on their way to an ordered
// step. Events that get there and those that do not stand in one list, so that
// output, messages and counts have the order that one pass would give them.
type journal struct {
	entries []entry
	arena   value.Arena // of the events
	// mayOverflow says that no step has seen the block yet, so the worker can stop and do without a journal.
	mayOverflow bool
}

type entry struct {
	kind     entryKind
	severity format.Severity
	message  string     // of a problem, or the text of an aside
	event    plan.Event // of a problem, only the origin
	changes  value.Changes
}

type entryKind uint8

const (
	eventEntry entryKind = iota
	filteredEntry
	problemEntry
	asideEntry
	changesOnly
)

// beginJournal makes the worker keep a journal for an ordered step, if there is that step.
func (w *worker) beginJournal(step int) {
	if step == len(w.run.steps) {
		w.journal = nil
		return
	}
	w.journal = &w.journals[step%len(w.journals)]
	w.journal.entries = w.journal.entries[:0]
	w.journal.arena.Reset()
	w.journal.mayOverflow = step == 0
}

// record adds an entry, with the changes that were made to values since the last.
func (w *worker) record(e entry) {
	e.changes = w.arena.Changes
	w.arena.Changes = value.Changes{}
	w.journal.entries = append(w.journal.entries, e)
	if w.journal.mayOverflow && w.journal.size() > w.limits.journal {
		w.overflow()
	}
}

// size returns about how many bytes the journal holds.
func (j *journal) size() int {
	const entrySize = 256
	return len(j.entries)*entrySize + j.arena.Spent.Bytes()
}

// passedEntries is a journal's entries after an ordered step, of which it is the [plan.Emitter].
type passedEntries struct {
	entries []entry
	changes value.Changes // that no entry has yet
	ended   bool
}

func (p *passedEntries) Emit(event plan.Event) { p.add(entry{kind: eventEntry, event: event}) }
func (p *passedEntries) Filter()               { p.add(entry{kind: filteredEntry}) }

func (p *passedEntries) End() { p.ended = true }

func (p *passedEntries) Reject(at plan.Origin, reason string) {
	p.add(entry{kind: problemEntry, severity: format.Rejected, message: reason, event: plan.Event{Origin: at}})
}

func (p *passedEntries) add(e entry) {
	e.changes = p.changes
	p.changes = value.Changes{}
	p.entries = append(p.entries, e)
}

// push gives the events of the journal to a step. It has to be the block's turn there.
func (w *worker) push(step *orderedStep) error {
	passed := &w.passed
	passed.entries = passed.entries[:0]
	passed.changes = value.Changes{}
	passed.ended = step.ended
	for i := 0; i < len(w.journal.entries) && !passed.ended; i++ {
		e := &w.journal.entries[i]
		addChanges(&passed.changes, &e.changes)
		if e.kind != eventEntry {
			passed.add(*e)
		} else if err := step.Push(e.event, passed); err != nil {
			return err
		}
	}
	return nil
}

// replay evaluates what has passed a step, up to the next or to the end.
func (w *worker) replay(step int) {
	w.beginJournal(step + 1)
	frame := w.pipeline.evaluator.Frame
	frame.Block++
	for i := range w.passed.entries {
		if w.stopped {
			break
		}
		e := &w.passed.entries[i]
		addChanges(&w.arena.Changes, &e.changes)
		switch e.kind {
		case eventEntry:
			w.arena.Reset()
			frame.Generation++
			w.pipeline.resume(step, &e.event)
		case filteredEntry:
			w.Filter()
		case problemEntry:
			w.report(e.severity, e.message, e.event.Origin)
		case asideEntry:
			w.aside(e.message)
		}
	}
	w.finish()
}

func addChanges(to, more *value.Changes) {
	for i, n := range more {
		to[i] += n
	}
}
