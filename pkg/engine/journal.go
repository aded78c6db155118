package engine

import (
	"unsafe"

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
	end      int // of its records or groups, which begin where those of the entry before end
}

type entryKind uint8

const (
	eventEntry entryKind = iota
	recordsEntry
	groupsEntry // of which event has the $index of the first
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
	if !endsIn(j.entries, recordsEntry) || w.arena.Changes.Any() {
		w.record(entry{kind: recordsEntry, end: len(j.records)})
		return
	}
	j.entries[len(j.entries)-1].end = len(j.records)
	w.checkJournal()
}

func endsIn(entries []entry, kind entryKind) bool {
	return len(entries) > 0 && entries[len(entries)-1].kind == kind
}

func (w *worker) checkJournal() {
	if w.journal.mayOverflow && w.journal.size() > w.limits.journal {
		w.overflow()
	}
}

// size returns about how many bytes the journal holds.
func (j *journal) size() int {
	const entrySize = int(unsafe.Sizeof(entry{}))
	return len(j.entries)*entrySize + len(j.records) + j.arena.Spent.Bytes()
}

// passedEntries is a journal's entries after an ordered step, of which it is the [plan.Emitter].
type passedEntries struct {
	entries []entry
	groups  []gather.Group
	changes value.Changes // that no entry has yet
	ended   bool
}

func (p *passedEntries) Emit(event *plan.Event) { p.add(eventEntry).event = *event }
func (p *passedEntries) Filter()                { p.add(filteredEntry) }
func (p *passedEntries) End()                   { p.ended = true }

// EmitGroup adds to the entry before, if nothing has happened between.
func (p *passedEntries) EmitGroup(group *gather.Group, index int64) {
	if !endsIn(p.entries, groupsEntry) || p.changes.Any() {
		p.add(groupsEntry).event.Index = index
	}
	p.groups = append(p.groups, *group)
	p.entries[len(p.entries)-1].end = len(p.groups)
}

func (p *passedEntries) Reject(group *gather.Group, reason string) {
	p.pass(rejectedGroup(group, reason))
}

// rejectedGroup returns the one entry for all events of a group, which may be millions.
func rejectedGroup(group *gather.Group, reason string) entry {
	return entry{kind: rejectedGroupEntry, message: reason, event: plan.Event{Group: *group}}
}

// add returns a new entry, for the caller to fill in.
func (p *passedEntries) add(kind entryKind) *entry {
	p.entries = append(p.entries, entry{})
	e := &p.entries[len(p.entries)-1]
	e.kind = kind
	e.changes = p.changes
	p.changes = value.Changes{}
	return e
}

// pass adds a copy of an entry, without its changes.
func (p *passedEntries) pass(e entry) {
	added := p.add(e.kind)
	e.changes = added.changes
	*added = e
}

// push gives the events of the journal to a step. It has to be the block's turn there.
func (w *worker) push(step *orderedStep) error {
	passed := &w.passed
	passed.entries = passed.entries[:0]
	passed.groups = passed.groups[:0]
	passed.changes = value.Changes{}
	passed.ended = step.ended
	start := 0
	for i := 0; i < len(w.journal.entries) && !passed.ended; i++ {
		e := &w.journal.entries[i]
		addChanges(&passed.changes, &e.changes)
		var err error
		switch e.kind {
		case eventEntry:
			err = step.Push(&e.event, passed)
		case recordsEntry:
			e.event.Records = value.View(w.journal.records[start:e.end])
			err = step.Push(&e.event, passed)
			start = e.end
		default:
			passed.pass(*e)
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
	resume := flusher{&w.resumers[step]}
	start := 0
	for i := range w.passed.entries {
		if w.stopped {
			break
		}
		e := &w.passed.entries[i]
		addChanges(&w.arena.Changes, &e.changes)
		switch e.kind {
		case eventEntry:
			resume.Emit(&e.event)
		case groupsEntry:
			for n := range e.end - start {
				resume.EmitGroup(&w.passed.groups[start+n], e.event.Index+int64(n))
			}
			start = e.end
		case filteredEntry:
			w.Filter()
		case problemEntry:
			w.report(e.severity, e.message, e.event.Origin)
		case rejectedGroupEntry:
			w.rejectGroup(&e.event.Group, e.message)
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
