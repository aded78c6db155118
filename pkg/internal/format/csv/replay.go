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

// spoolSink keeps the packets, and writes the table when it is closed.
type spoolSink struct {
	*writer
	out     io.Writer
	spool   format.Spool
	names   []string
	index   map[string]int
	hasRows bool
}

func (s *spoolSink) HoldsBack() string {
	return "CSV output waits for the end of the input to know its columns; " +
		"name them with --select or a mapping to get rows as they come"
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
				return tooManyColumns(limit, name)
			}
			name = strings.Clone(name)
			s.index[name] = len(s.names)
			s.names = append(s.names, name)
		}
	}
	s.hasRows = true
	return s.spool.Add(block)
}

func tooManyColumns(limit int, latest string) error {
	const advice = "if keys are data, pick fields with --select or use entries(), or else raise -O max-columns"
	return fmt.Errorf("the events have more than %d different fields, the latest %s; %s",
		limit, message.Quote(latest), advice)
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
	var inOrder bool  // they are all the columns
	cells := make([]string, len(s.names))
	err := s.spool.Replay(func(block string) error {
		rows = rows[:0]
		for tag, body := range format.Packets(block) {
			switch {
			case tag == namesFrame:
				columns, inOrder = s.columnsOf(columns[:0], body)
				continue
			case inOrder && len(s.names) > 1:
				start := len(rows)
				rows = append(rows, body...)
				rows = s.keepBlankRow(rows, start)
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
		end := 0 // of the quoted part, in which a doubled quote closes one pair and opens the next
		for strings.HasPrefix(row[end:], `"`) {
			end += 2 + strings.IndexByte(row[end+1:], '"')
		}
		rest, next, _ := strings.Cut(row[end:], s.delimiter)
		cells[column] = row[:end+len(rest)]
		row = next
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
