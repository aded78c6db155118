package csv

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Where the mapping does not give the columns, rows wait until all are known.
// Each is written as CSV with the columns that its block has had so far, in a
// packet; a packet of names comes before it whenever those change.
const (
	namesFrame = 'N' // holds one packet for each name
	nameFrame  = 'n'
	rowFrame   = 'R'
)

type spoolEncoder struct {
	encoder
	fields []value.Member
	cells  []value.Value
	names  []string       // of the last row in the block
	index  map[string]int // of names
	end    int            // of that row
}

func (e *spoolEncoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	event, _ := e.shape.Assemble(e.arena, record.Holes)
	var err error
	if e.fields, err = format.Flatten(e.arena, e.fields[:0], event); err != nil {
		return dst, err
	}
	// Rows stay narrow while events have few of the columns each.
	restart := len(dst) == 0 || len(dst) != e.end || len(e.names) > 4*len(e.fields)+16
	if restart {
		e.names = e.names[:0]
		clear(e.index)
	}
	known := len(e.names)
	e.cells = e.cells[:known]
	clear(e.cells)
	for i := range e.fields {
		field := &e.fields[i]
		if i >= known || e.names[i] != field.Key {
			i = e.columnOf(field.Key)
		}
		e.cells[i] = field.Value
	}
	if restart || len(e.names) > known {
		dst = e.appendNames(dst)
	}
	start := len(dst)
	dst = format.EndPacket(e.appendCells(format.BeginPacket(dst, rowFrame), e.cells, false), start)
	e.end = len(dst)
	return dst, nil
}

// columnOf returns the column of a name, which it adds if it is new.
func (e *spoolEncoder) columnOf(name string) int {
	column, ok := e.index[name]
	if !ok {
		column, name = len(e.names), strings.Clone(name)
		e.index[name], e.names, e.cells = column, append(e.names, name), append(e.cells, value.Value{})
	}
	return column
}

func (e *spoolEncoder) appendNames(dst []byte) []byte {
	start := len(dst)
	dst = format.BeginPacket(dst, namesFrame)
	for _, name := range e.names {
		dst = format.EndPacket(append(format.BeginPacket(dst, nameFrame), name...), len(dst))
	}
	return format.EndPacket(dst, start)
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
	for tag, names := range format.Packets(value.View(block)) {
		if tag != namesFrame {
			continue
		}
		for _, name := range format.Packets(names) {
			if _, known := s.index[name]; known {
				continue
			}
			if len(s.names) == limit {
				return fmt.Errorf("the events have more than %d different fields, the latest %s; if keys are data, pick fields with --select or use entries(), or else raise -O max-columns",
					limit, message.Quote(name))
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
		for tag, body := range format.Packets(block) {
			switch {
			case tag == namesFrame:
				columns, inOrder = s.columnsOf(columns[:0], body)
				continue
			case inOrder && len(s.names) > 1:
				rows = s.keepBlankRow(append(rows, body...), len(rows))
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

// columnsOf appends the column of each name in a packet, and reports whether they are all the columns in order.
func (s *spoolSink) columnsOf(columns []int, names string) ([]int, bool) {
	for _, name := range format.Packets(names) {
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
	if len(cells) == 1 && !strings.HasPrefix(cells[0], `"`) && needsQuotesAlone(cells[0]) {
		return appendQuoted(dst, cells[0])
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
