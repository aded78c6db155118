package csv

import (
	"errors"
	"io"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
)

// spoolSink keeps the packets, and writes the table when it is closed.
type spoolSink struct {
	*writer
	out     io.Writer
	spool   format.Spool
	columns *grid.Columns
	hasRows bool
}

func (s *spoolSink) HoldsBack() string {
	return "CSV output waits for the end of the input to know its columns; " +
		"name them with --select or a mapping to get rows as they come"
}

func (s *spoolSink) Write(block []byte) error {
	if err := s.columns.Add(value.View(block)); err != nil {
		return err
	}
	s.hasRows = true
	return s.spool.Add(block)
}

func (s *spoolSink) Close(complete bool) error {
	return errors.Join(s.replay(complete), s.spool.Close())
}

func (s *spoolSink) replay(complete bool) error {
	if !s.hasRows {
		return s.around("").Open(s.out).Close(complete)
	}
	if err := s.columns.Check(); err != nil {
		return err
	}
	t, err := s.newTable(s.columns.Names)
	if err != nil {
		return err
	}
	sink := t.envelope().Open(s.out)
	if err := s.replayRows(t, sink); err != nil {
		return err
	}
	return sink.Close(complete)
}

func (s *spoolSink) replayRows(t *table, sink format.Sink) error {
	const flushAt = 1 << 20
	var rows []byte
	var columns []int // of the current row's cells
	var inOrder bool  // they are all the columns
	cells := make([]string, len(s.columns.Names))
	return s.spool.Replay(func(block string) error {
		rows = rows[:0]
		for tag, body := range format.Packets(block) {
			start := len(rows)
			switch {
			case tag == grid.NamesPacket:
				columns, inOrder = s.columns.Of(columns[:0], body)
				continue
			case inOrder && len(s.columns.Names) > 1:
				rows = append(rows, body...)
			default:
				rows = s.appendSpread(rows, body, columns, cells)
			}
			rows = t.keepRow(rows, start)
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
}

// appendSpread appends a row with each of its cells moved to its column.
func (s *spoolSink) appendSpread(dst []byte, row string, columns []int, cells []string) []byte {
	for i := range cells {
		cells[i] = s.null
	}
	for _, column := range columns {
		cells[column], row = s.cutCell(row)
	}
	if len(cells) == 1 && s.quote != "" && !s.quoteAt(cells[0]) && s.isBetterQuoted(cells[0]) {
		return append(dst, s.quote+cells[0]+s.quote...)
	}
	for i, cell := range cells {
		if i > 0 {
			dst = append(dst, s.delimiter...)
		}
		dst = append(dst, cell...)
	}
	return dst
}

// isBetterQuoted is needsQuotesAlone for a cell as it has been written.
func (s *spoolSink) isBetterQuoted(cell string) bool {
	if s.backslash {
		cell = string(s.appendDecoded(nil, cell, false))
	}
	return needsQuotesAlone(cell)
}
