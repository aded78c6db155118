package engine

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow/gather"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
)

// journal is what has become of a block's events on their way to an ordered
// step. Events that get there and those that do not stand in one list, so that
// output, messages and counts have the order that one pass would give them.
type journal struct {
	entries []entry
	arena   value.Arena // of the events
	records []byte      // in the place of the events, if the step is a group
	// mayOverflow says that no step has seen the block yet, so the worker can stop and do without a journal.
	mayOverflow bool
}

type entry struct {
	kind     entryKind
	severity format.Severity
	message  string     // of a problem, or the text of an aside
	event    plan.Event // of a problem, only the origin
	changes  value.Changes
	end      int // of its records, which begin where those of the entry before end
}

type entryKind uint8

const (
	eventEntry entryKind = iota
	recordsEntry
	filteredEntry
	problemEntry
	rejectedGroupEntry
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
	w.journal.records = w.journal.records[:0]
	w.journal.arena.Reset()
	w.journal.mayOverflow = step == 0
}

// record adds an entry, with the changes that were made to values since the last.
func (w *worker) record(e entry) {
	e.changes = w.arena.Changes
	w.arena.Changes = value.Changes{}
	w.journal.entries = append(w.journal.entries, e)
	w.checkJournal()
}

// recordLatest enters the record that has just been added. It joins the one before, if nothing has happened between.
func (w *worker) recordLatest() {
	j := w.journal
	last := len(j.entries) - 1
	if last < 0 || j.entries[last].kind != recordsEntry || w.arena.Changes != (value.Changes{}) {
		w.record(entry{kind: recordsEntry, end: len(j.records)})
		return
	}
	j.entries[last].end = len(j.records)
	w.checkJournal()
}

func (w *worker) checkJournal() {
	if w.journal.mayOverflow && w.journal.size() > w.limits.journal {
		w.overflow()
	}
}

// size returns about how many bytes the journal holds.
func (j *journal) size() int {
	const entrySize = 256
	return len(j.entries)*entrySize + len(j.records) + j.arena.Spent.Bytes()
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

func (p *passedEntries) Reject(group *gather.Group, reason string) {
	p.add(rejectedGroup(group, reason))
}

// rejectedGroup returns the one entry for all events of a group, which may be millions.
func rejectedGroup(group *gather.Group, reason string) entry {
	return entry{kind: rejectedGroupEntry, message: reason, event: plan.Event{Group: group}}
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
	start := 0
	for i := 0; i < len(w.journal.entries) && !passed.ended; i++ {
		e := &w.journal.entries[i]
		addChanges(&passed.changes, &e.changes)
		var err error
		switch e.kind {
		case eventEntry:
			err = step.Push(e.event, passed)
		case recordsEntry:
			err = step.Push(plan.Event{Records: value.View(w.journal.records[start:e.end])}, passed)
			start = e.end
		default:
			passed.add(*e)
		}
		if err != nil {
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
	frame.Ancestors = frame.Ancestors[:0] // those of the last event that was scanned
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
		case rejectedGroupEntry:
			w.rejectGroup(e.event.Group, e.message)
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
