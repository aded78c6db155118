package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// mostMessages is how many bad events, and how many warnings, are described.
const mostMessages = 20

// errStrict ends a run that has given a warning.
var errStrict = errors.New("--strict makes a warning an error")

// runLog tells the user what a conversion meets, and works out its exit status.
type runLog struct {
	stderr   io.Writer
	quiet    bool
	ignore   bool
	stats    bool
	strict   bool
	stop     context.CancelCauseFunc // ends the run
	rejects  *rejectsFile
	started  time.Time
	rejected int
	grouped  int64 // events
	warnings map[string]bool
}

func newRunLog(c *conversion, stderr io.Writer, stop context.CancelCauseFunc) (*runLog, error) {
	l := &runLog{
		stderr:   stderr,
		quiet:    c.quiet,
		ignore:   c.onError.value == "ignore",
		stats:    c.stats,
		strict:   c.strict,
		stop:     stop,
		started:  time.Now(),
		warnings: map[string]bool{},
	}
	var err error
	if c.rejects != "" {
		l.rejects, err = c.openRejects()
	}
	return l, err
}

func (l *runLog) reporter() engine.Reporter {
	r := engine.Reporter{Rejected: l.reject, Failed: func(e *engine.InputError) { printf(l.stderr, "%v", e) }}
	r.SkipsEvents = l.rejects == nil
	r.Grouped = func(events int64) { l.grouped = events }
	if !l.quiet || l.strict {
		r.Warn = l.warn
	}
	if !l.quiet {
		r.Note = func(message string) { l.once("note: " + message) }
		r.Idle = func(held string) {
			if held != "" {
				printf(l.stderr, "note: %s", held)
			}
		}
	}
	return r
}

func (l *runLog) reject(e *engine.InputError) error {
	l.rejected++
	if l.rejected <= mostMessages && !l.ignore {
		printf(l.stderr, "%v", e)
	}
	if l.rejects == nil {
		return nil
	}
	return l.rejects.add(e)
}

func (l *runLog) warn(message string) {
	if !l.strict {
		l.once("warning: " + message)
		return
	}
	printf(l.stderr, "warning: %s", message) // however many notes have come before
	l.stop(errStrict)
}

// once prints a message, unless it or too many others have been printed.
func (l *runLog) once(message string) {
	if !l.warnings[message] && len(l.warnings) < mostMessages {
		l.warnings[message] = true
		printf(l.stderr, "%s", message)
	}
}

// finish prints the closing counts, and returns the exit status as an error.
func (l *runLog) finish(ctx context.Context, stats engine.Stats, err error) error {
	if l.rejects != nil {
		isWhole := err == nil && stats.FailedInputs == 0
		err = cmp.Or(err, l.rejects.close(isWhole))
	}
	if errors.Is(err, errReaderLeft) {
		return nil
	}
	if !l.quiet {
		l.printChanges(stats.Changes)
	}
	l.printCounts(stats)
	if err != nil {
		return l.fail(ctx, stats, err)
	}
	switch {
	case stats.FailedInputs > 0:
		return exitFailed
	case stats.Rejected > 0 && (!l.ignore || !stats.Complete()):
		return exitRejected
	}
	return nil
}

// fail reports what has ended a run, and returns the exit status.
func (l *runLog) fail(ctx context.Context, stats engine.Stats, err error) exitStatus {
	_, cannotAppend := errors.AsType[format.Obstacle](err)
	switch {
	case cannotAppend:
		printf(l.stderr, "%v", err)
		return exitUsage
	case !errors.Is(err, context.Canceled):
		printf(l.stderr, "%v", err)
		return exitFailed
	case !errors.Is(context.Cause(ctx), errStrict):
		printf(l.stderr, "interrupted")
		return interruptedStatus(ctx)
	case stats.FailedInputs > 0:
		return exitFailed
	}
	printf(l.stderr, "%v", errStrict)
	return exitRejected
}

func (l *runLog) printCounts(stats engine.Stats) {
	events := message.Counted(stats.Events(), "event")
	if stats.Stopped {
		printf(l.stderr, "stopped at the first bad event, after %s", message.Counted(stats.Events()-1, "good one"))
	} else if stats.Rejected > 0 {
		printf(l.stderr, "%d of %s rejected", stats.Rejected, events)
	}
	if stats.Held > 0 {
		printf(l.stderr, "left out %s that a group was still holding", message.Counted(stats.Held, "event"))
	}
	if l.stats {
		l.printStats(stats)
	}
}

func (l *runLog) printStats(stats engine.Stats) {
	intake := message.Counted(stats.Events(), "event") + " read"
	if l.grouped > 0 { // then the other counts do not add up to what was read
		intake = message.Counted(l.grouped, "event") + " grouped"
	}
	undone := ""
	if stats.Undone > 0 {
		undone = fmt.Sprintf(", %d undone", stats.Undone)
	}
	seconds := time.Since(l.started).Seconds()
	megabytes := float64(stats.Bytes) / 1e6
	printf(l.stderr, "%s, %d written, %d filtered, %d rejected%s; %.1f MB in %.2f s, %.0f MB/s",
		intake, stats.Written, stats.Filtered, stats.Rejected, undone, megabytes, seconds, megabytes/seconds)
}

// printChanges counts what had to be altered to keep the output well-formed.
func (l *runLog) printChanges(changes value.Changes) {
	for change, count := range changes {
		if count > 0 {
			sentence, noun := describeChange(value.Change(change))
			printf(l.stderr, sentence, message.Counted(count, noun))
		}
	}
}

// describeChange returns a sentence with a place for a number of the things that were changed.
func describeChange(change value.Change) (sentence, noun string) {
	switch change {
	case value.HalfSurrogate:
		return "replaced %s without the other half by U+FFFD", "surrogate"
	case value.XMLCharacter:
		return "replaced %s that XML cannot hold by U+FFFD", "character"
	case value.XMLName:
		return "escaped %s that XML does not allow, with _x0020_ for a blank and the like", "name"
	case value.NullSet:
		return "set left %s alone, since null or another value stands where it needs an object", "field"
	case value.NullEach:
		return "each found null in the place of %s, and gave no event there", "list"
	case value.Formula:
		return "put an apostrophe before %s that a spreadsheet would run; -O formulas=keep turns that off", "cell"
	case value.FormulaGuard:
		return "took the apostrophe off %s that a spreadsheet would run; -I formulas=keep leaves it", "cell"
	case value.EmptyRow:
		return "skipped %s; -I empty-rows=keep makes events of them", "empty row"
	case value.NoResult:
		return "read %s as null, since no result is stored; a spreadsheet program stores one on saving", "formula"
	case value.OddTime:
		return "wrote %s as text, since cells hold only whole milliseconds from March 1900 on", "time"
	case value.LongNumber:
		return "wrote %s as text, which Excel would have rounded", "number"
	case value.RepeatedHeader:
		return "skipped %s that repeated the header", "row"
	}
	return "changed %s", "value"
}
