// Package expr parses the expressions and paths of a mapping and compiles them
// to closures.
//
// A [Compiler] and all that it returns belong to one goroutine: the closures
// share one [Frame], and keep their scratch memory between events.
package expr

import (
	"fmt"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Frame is what expressions see of the current event.
type Frame struct {
	Arena *value.Arena
	Slots []value.Value // the fields that the reader picked

	Event     value.Value   // $
	Root      value.Value   // $root
	Ancestors []value.Value // $parent is the last
	Steps     []value.Value // the results of earlier steps, for $ID
	Replaced  value.Value   // $value
	InBatch   bool          // Event is an item of a top-level array

	File  string
	Line  func() int64
	Index int64

	// Generation must change whenever the arena is reset, so that what closures
	// remember of one event is not taken for the next.
	Generation uint64
	// Block must change whenever a scanner is reset or a batch begins, so that
	// what closures remember of the input's text is not taken for other text.
	Block uint64

	// Err is the first failure. A closure that fails sets it and returns Missing,
	// so callers need only look at it when they are done.
	Err error

	item     value.Value // of the innermost filter
	position int         // in the innermost $each
	top      value.Value // the event, where Event is an item of $each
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
	if v.Kind() == value.Element && len(v.Node().Members) == 0 {
		v = v.Scalar()
	}
	return f.failf("%s %s", f.Arena.Describe(v), predicate)
}
