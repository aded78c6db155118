package csv

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/format"
	"github.com/evmap/evmap/pkg/value"
)

// Where the mapping does not give the columns, rows wait until all are known.
// Each is written as CSV with its own columns, in a frame; a frame of names
// comes before it whenever those differ from the last row's.
const (
	namesFrame = 'N' // holds one frame for each name
	nameFrame  = 'n'
	rowFrame   = 'R'
)

type spoolEncoder struct {
	encoder
	fields []value.Member
	cells  []value.Value
	names  []string // of the last row in the block
	end    int      // of that row
	store  []byte   // the text of names
}

func (e *spoolEncoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	event, _ := e.shape.Assemble(e.arena, record.Holes)
	var err error
	if e.fields, err = format.Flatten(e.arena, e.fields[:0], event); err != nil {
		return dst, err
	}
	sameName := func(name string, field value.Member) bool { return name == field.Key }
	if len(dst) == 0 || len(dst) != e.end || !slices.EqualFunc(e.names, e.fields, sameName) {
		dst = e.appendNames(dst)
	}
	e.cells = e.cells[:0]
	for _, field := range e.fields {
		e.cells = append(e.cells, field.Value)
	}
	start := len(dst)
	dst = format.EndFrame(e.appendRow(format.BeginFrame(dst, rowFrame), e.cells), start)
	e.end = len(dst)
	return dst, nil
}

func (e *spoolEncoder) appendNames(dst []byte) []byte {
	start := len(dst)
	dst = format.BeginFrame(dst, namesFrame)
	e.names, e.store = e.names[:0], e.store[:0]
	for _, field := range e.fields {
		dst = format.EndFrame(append(format.BeginFrame(dst, nameFrame), field.Key...), len(dst))
		e.store = append(e.store, field.Key...)
		e.names = append(e.names, value.View(e.store[len(e.store)-len(field.Key):]))
	}
	return format.EndFrame(dst, start)
}

type spoolSink struct {
	*writer
	out     io.Writer
	spool   format.Spool
	names   []string
	index   map[string]int
	hasRows bool
}

func (s *spoolSink) HoldsBack() string {
	return "CSV output waits for the end of the input to know its columns; name them with --select or a mapping to get rows as they come"
}

func (s *spoolSink) Write(block []byte) error {
	limit := s.options.Count("max-columns", 2000)
	for tag, names := range format.Frames(value.View(block)) {
		if tag != namesFrame {
			continue
		}
		for _, name := range format.Frames(names) {
			if _, known := s.index[name]; known {
				continue
			}
			if len(s.names) == limit {
				return fmt.Errorf("the events have more than %d different fields, the latest %s; if keys are data, pick fields with --select or use entries(), or else raise -O max-columns",
					limit, value.Quote(name))
			}
			name = strings.Clone(name)
			s.index[name], s.names = len(s.names), append(s.names, name)
		}
	}
	s.hasRows = true
	return s.spool.Add(block)
}

func (s *spoolSink) Close(complete bool) error {
	return errors.Join(s.replay(complete), s.spool.Close())
}

func (s *spoolSink) replay(complete bool) error {
	if !s.hasRows {
		return s.options.Envelope("", "").Open(s.out).Close(complete)
	}
	if len(s.names) == 0 {
		return errors.New("no event has a field, so there are no columns to write")
	}
	sink := s.envelope(s.names).Open(s.out)
	const flushAt = 1 << 20
	var rows []byte
	var columns []int // of the current row's cells
	inOrder, cells := false, make([]string, len(s.names))
	err := s.spool.Replay(func(block string) error {
		rows = rows[:0]
		for tag, body := range format.Frames(block) {
			switch {
			case tag == namesFrame:
				columns, inOrder = s.columnsOf(columns[:0], body)
				continue
			case inOrder:
				rows = append(rows, body...)
			default:
				rows = s.appendSpread(rows, body, columns, cells)
			}
			rows = append(rows, s.newline...)
			// Narrow rows grow when they are spread over all the columns.
			if len(rows) > flushAt {
				if err := sink.Write(rows); err != nil {
					return err
				}
				rows = rows[:0]
			}
		}
		return sink.Write(rows)
	})
	if err != nil {
		return err
	}
	return sink.Close(complete)
}

// columnsOf appends the column of each name in a frame, and reports whether they are all the columns in order.
func (s *spoolSink) columnsOf(columns []int, names string) ([]int, bool) {
	for _, name := range format.Frames(names) {
		columns = append(columns, s.index[name])
	}
	return columns, len(columns) == len(s.names) && slices.IsSorted(columns)
}

// appendSpread appends a row with each of its cells moved to its column.
func (s *spoolSink) appendSpread(dst []byte, row string, columns []int, cells []string) []byte {
	for i := range cells {
		cells[i] = s.null
	}
	for _, column := range columns {
		end := 0
		for strings.HasPrefix(row[end:], `"`) {
			end += 2 + strings.IndexByte(row[end+1:], '"')
		}
		rest, next, _ := strings.Cut(row[end:], s.delimiter)
		cells[column], row = row[:end+len(rest)], next
	}
	start := len(dst)
	for i, cell := range cells {
		if i > 0 {
			dst = append(dst, s.delimiter...)
		}
		dst = append(dst, cell...)
	}
	return s.keepBlankRow(dst, start)
}
