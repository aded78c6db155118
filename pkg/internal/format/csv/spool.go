package csv

import (
	"fmt"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// spoolEncoder writes rows as CSV for a [grid.Collector].
type spoolEncoder struct{ cellEncoder }

func (e *spoolEncoder) AppendRow(dst []byte, cells []value.Value) ([]byte, error) {
	return e.appendCells(dst, cells, false)
}

func (e *spoolEncoder) NullSize() int { return len(e.null) + len(e.delimiter) }

func (e *spoolEncoder) CheckNames(names []string) error {
	if !e.hasHeader || e.quote != "" {
		return nil
	}
	for _, name := range names {
		cell, err := e.appendName(e.arena.Buffer(), name, false)
		e.arena.Keep(cell)
		if err != nil {
			return fmt.Errorf("the name %w", err)
		}
	}
	return nil
}
