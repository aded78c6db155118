// Package expr compiles the expressions and paths of a mapping to closures.
//
// A [Compiler] and all that it returns belong to one goroutine: the closures
// share one [Frame], and keep their scratch memory between events.
package expr

import (
	"fmt"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Frame is what expressions see of the current event.
type Frame struct {
	Arena *value.Arena
	Slots []value.Value // the fields that the reader picked

	Event     value.Value   // $
	Root      value.Value   // $root
	Ancestors []value.Value // $parent is the last
	Steps     []value.Value // the results of earlier steps, for $ID
	Group     value.Value   // $group
	Carried   []value.Value // see Grouping
	Replaced  value.Value   // $value
	InBatch   bool          // Event is an item of a top-level array

	File  string
	Sheet string // "" outside a workbook
	Line  func() int64
	Index int64
	Draws Draws

	// Leeway is what the encoders allow of a value that is only written. See Compiler.IsOutput.
	Leeway format.Leeway

	// Generation must change whenever the arena is reset, so that what closures
	// remember of one event is not taken for the next.
	Generation uint64
	// Block must change whenever a scanner is reset or a batch begins, so that
	// what closures remember of the input's text is not taken for other text.
	Block uint64

	// Err is the first failure. A closure that fails sets it and returns Missing,
	// so callers need only look at it when they are done.
	Err error

	scope    streamedScope
	item     value.Value // of the innermost filter
	position int         // in the innermost $each
	top      value.Value // the event, where Event is an item of $each
}

// streamedScope is the $parent and $root that the reader has given the latest event.
type streamedScope struct {
	number       uint64 // changes whenever they do
	parent, root value.Value
	block        uint64
	lasting      bool
}

// Enter takes the $parent and $root of an event that the reader has found by each.
func (f *Frame) Enter(event *format.Event) {
	f.Root = event.Root
	f.Ancestors = append(f.Ancestors[:0], event.Parent)
	s := &f.scope
	// The memory of a block is reused, so in the next the same address proves nothing.
	isComparable := s.block == f.Block || s.lasting && event.Lasting
	if !isComparable || !value.Same(s.parent, event.Parent) || !value.Same(s.root, event.Root) {
		*s = streamedScope{number: s.number + 1, parent: event.Parent, root: event.Root, lasting: event.Lasting}
	}
	s.block = f.Block
}

// Unwind puts the frame in order after a limit has cut an evaluation short that began with these ancestors.
func (f *Frame) Unwind(ancestors []value.Value) {
	f.Ancestors = ancestors
	f.Err = nil
	f.top = value.Value{}
}

// Value is e.Eval, without the call if e is a slot that holds a scalar.
func (f *Frame) Value(e *Expr) value.Value {
	if slot := uint(e.Slot - 1); slot < uint(len(f.Slots)) && f.Slots[slot].Kind() <= value.String {
		return f.Slots[slot]
	}
	return e.Eval()
}

// sheet returns $sheet.
func (f *Frame) sheet() value.Value {
	if f.Sheet == "" {
		return value.NewNull()
	}
	return value.NewString(f.Sheet)
}

// Fail records a failure, unless there already is one.
func (f *Frame) Fail(err error) value.Value {
	if f.Err == nil {
		f.Err = err
	}
	return value.Value{}
}

func (f *Frame) failf(format string, args ...any) value.Value {
	if f.Err != nil {
		return value.Value{}
	}
	return f.Fail(fmt.Errorf(format, args...))
}

// misfit fails with a sentence about v.
func (f *Frame) misfit(v value.Value, predicate string) value.Value {
	return f.failf("%s %s", f.Arena.Describe(v.Scalar()), predicate)
}
