package value

import (
	"fmt"
	"unsafe"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Limits bound what one event may take of an [Arena]. The zero Limits bound nothing.
//
// They only hold inside [Arena.Within], where whatever passes one panics. So the
// code that builds values needs no error paths, and no try() can come between.
// They count what is asked for, not what is allocated, so the result does not
// depend on the events that the arena has had before.
type Limits struct {
	// Values is how many members all lists, objects and elements may have together.
	Values int
	// Text is the length of the longest text. All texts together may have twice that.
	Text int
}

// LimitError says that an event has passed a limit.
type LimitError struct{ excess string }

func (e *LimitError) Error() string { return "the event " + e.excess + "; raise --max-event-size" }

// TooMuchOutput returns the error for an event whose output has more than limit bytes.
func TooMuchOutput(limit int) *LimitError {
	return &LimitError{"gives more than " + message.Size(limit) + " of output"}
}

// Spent is how much of its [Limits] an arena has used since it was reset.
type Spent struct{ values, text int }

// Bytes returns about how much memory that is.
func (s Spent) Bytes() int { return s.values*int(unsafe.Sizeof(Member{})) + s.text }

// AsCredit returns the Spent that leaves room for several times as much, and as many more values, on top of the limits.
func (s Spent) AsCredit(values int) Spent {
	const times = 8
	return Spent{values: -times * (s.values + values), text: -times * s.text}
}

// Within calls run, and ends it with an error if it passes one of the arena's limits.
// What it was building is then dropped. Calls may nest.
func (a *Arena) Within(run func()) (excess *LimitError) {
	mark, open := len(a.pending), a.open
	a.guards++
	defer func() {
		a.guards--
		if a.excess != nil {
			_ = recover() // it is a.excess
			excess = a.excess
			a.excess = nil
			a.pending = a.pending[:min(mark, len(a.pending))]
			a.open = open
		}
	}()
	run()
	return nil
}

// Exceed ends the innermost call of [Arena.Within] with an error. Outside of any it does nothing.
func (a *Arena) Exceed(excess *LimitError) {
	if a.guards > 0 {
		a.excess = excess
		panic(excess)
	}
}

func (a *Arena) isLimited() bool { return a.guards > 0 && a.Limits != Limits{} }

// BeginReading lifts the limits until EndReading, since a reader that is cut short cannot find the next event.
// One that can builds its values inside a call of [Arena.Within] of its own.
func (a *Arena) BeginReading() (guards int) {
	guards = a.guards
	a.guards = 0
	return guards
}

// EndReading takes what BeginReading has returned. It forgets what the reader has spent, unless that is
// much: a reader spends less on a small event that is like the one before, which must not change its fate.
func (a *Arena) EndReading(guards int) {
	a.guards = guards
	if a.Spent.values < a.Limits.Values/8 {
		a.Spent = Spent{}
	}
}

// SpendValues counts members that have been, or are about to be, allocated.
func (a *Arena) SpendValues(count int) {
	a.Spent.values += count
	a.CheckValues(0)
}

// CheckValues makes sure that there is room for that many more members.
func (a *Arena) CheckValues(count int) {
	if a.Spent.values+count > a.Limits.Values {
		a.tooManyValues()
	}
}

func (a *Arena) tooManyValues() {
	if a.isLimited() {
		a.Exceed(&LimitError{fmt.Sprintf("is taken apart into more than %d values", a.Limits.Values)})
	}
}

// SpendText counts a text that has been, or is about to be, made outside the arena.
func (a *Arena) SpendText(length int) {
	a.Spent.text += length
	if a.Spent.text > 2*a.Limits.Text {
		a.tooMuchText()
	}
}

// CheckText makes sure that one text may have this length. A loop that can multiply text calls it as it goes.
func (a *Arena) CheckText(length int) {
	if length > a.Limits.Text {
		a.tooMuchText()
	}
}

func (a *Arena) tooMuchText() {
	if a.isLimited() {
		a.Exceed(TooMuchOutput(a.Limits.Text))
	}
}
