package format

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Column describes a field that every row of a typed input has.
type Column struct {
	Name string
	Type value.Type
	// Precision is the number of digits of a decimal, and Scale how many of them
	// follow the point. Both are 0 if the digits are not bounded.
	Precision, Scale int
	Calendar         Calendar
	// IsLocal says of an Instant that the input keeps it without a zone, and it is only taken as UTC.
	IsLocal bool
	// Fields describes those of an object that always has the same. Item describes the items
	// of a list, or the values of an object that may have any keys. Both may be unknown.
	Fields []Column
	Item   *Column
	// Computed says that the input works the column out from its others.
	Computed bool
	// Varies says that several inputs differ in their columns, so a row may lack this one or have it elsewhere.
	Varies bool
	// IsEvent says that the rows have no fields in common. This is then the only column, and its cell is the event.
	IsEvent bool
}

// HoldsEvents reports whether the one cell of each row is the event, and not a field of it.
func HoldsEvents(columns []Column) bool { return len(columns) == 1 && columns[0].IsEvent }

// NumberRepeats gives each name that an earlier one has too the first number from 2 on that is free, as in id_2.
func NumberRepeats(names []string) {
	taken := make(map[string]bool, len(names))
	for _, name := range names {
		taken[name] = true
	}
	tried := map[string]int{} // by name, the last number; 1 for the name alone
	for i, name := range names {
		n := tried[name]
		for n > 0 && taken[names[i]] {
			n++
			names[i] = name + "_" + strconv.Itoa(n)
		}
		tried[name] = max(n, 1)
		taken[names[i]] = true
	}
}

// Calendar says which parts of a date and a time the text of a column has.
type Calendar uint8

// The calendars.
const (
	NoCalendar Calendar = iota
	Date                // 2024-01-31
	TimeOfDay           // 10:00:00
	LocalTime           // 2024-01-31T10:00:00
	Instant             // 2024-01-31T10:00:00Z
)

// CalendarOf returns the calendar of a value that is [value.Dated]. It does not check the text.
func CalendarOf(text string) Calendar {
	switch {
	case strings.HasSuffix(text, "Z"):
		return Instant
	case strings.Contains(text, "T"):
		return LocalTime
	case strings.Contains(text, ":"):
		return TimeOfDay
	}
	return Date
}

// Batches is a typed input: the rows of a table, a row group, a sheet or a
// block at a time. One goroutine at a time uses it.
//
// A row is an event with a field for each column, as if it had been read as JSON.
type Batches interface {
	// Columns describes every row. It is known before any row is read.
	Columns() []Column
	// Next returns the next rows, or io.EOF after the last. Only the wanted
	// columns, whose indexes are the same in every call, have to be read.
	// It returns at once if ctx ends.
	Next(ctx context.Context, wanted []int) (Batch, error)
	// Close may be called at any row, and leaves the batches that are out usable.
	Close() error
}

// ErrRowTooLarge is for a Batch whose Size is no bound on its rows, to reject one that is past Demand.MaxEventSize.
var ErrRowTooLarge = errors.New("the row is too large")

// ErrNoEvent is for a Batch to pass over a row, once it has counted it among the arena's changes.
var ErrNoEvent = errors.New("the row is no event")

// Batch is some rows, which a worker turns into events while Next reads on. It
// should hold about as much as a block of text, since its output is kept whole.
type Batch interface {
	// Len returns the number of rows.
	Len() int
	// Size returns about how many bytes the rows have, for the statistics.
	Size() int
	// Number returns what messages and $line call a row. An input begins at 1.
	Number(row int) int64
	// Row sets cells[c] for each c of columns, to values that live in the batch or
	// the arena and whose text is valid UTF-8. It leaves alone a column that was not read.
	//
	// Rows are asked for in order, though one may be asked for twice, and all of
	// them again. An error rejects the row, unless it is a *Problem of another
	// severity. The cells should be set even then, to show the row by.
	// It is called within the arena's limits, which may end it at any value.
	Row(arena *value.Arena, row int, columns []int, cells []value.Value) error
	// Release says that the batch's memory may be used again. It is called at
	// most once, from any goroutine.
	Release()
}
