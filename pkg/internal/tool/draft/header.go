package draft

import (
	"context"
	"slices"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/mapping"
)

func (s *Survey) isCSV() bool { return s.format == "csv" || s.format == "tsv" }

// firstRow returns the cells of a CSV file's header.
func (s *Survey) firstRow(ctx context.Context) []string {
	headless, err := s.with(ctx, "header", "false")
	if err != nil || len(headless.events) == 0 {
		return nil
	}
	var arena value.Arena
	var cells []string
	for _, cell := range arena.Members(headless.events[0]) {
		cells = append(cells, arena.Text(cell.Value))
	}
	return cells
}

func withSkip(settings mapping.Settings, lines int) mapping.Settings {
	return append(slices.Clip(settings), mapping.Setting{Key: "skip", Value: strconv.Itoa(lines)})
}

// countTitles returns the number of lines after which a sample is a flawless table
// that is wider than its first line, or 0.
func (s *Survey) countTitles(ctx context.Context) int {
	given := format.Options{Settings: s.options.Input}
	if given.Has("skip") || given.Has("header") || s.format != "" && !s.isCSV() {
		return 0
	}
	width := 1
	if s.root != nil {
		width = max(width, len(s.root.members))
	}
	const mostTitles, enough = 20, 64 << 10
	for lines := 1; lines <= mostTitles; lines++ {
		trial := &Survey{sample: s.sample.Top(enough), options: s.options}
		trial.options.Input = withSkip(s.options.Input, lines)
		if trial.read(ctx) == nil && trial.Outcome.Problem() == nil && len(trial.root.members) > width && !trial.headerIsData() {
			return lines
		}
	}
	return 0
}

// headerIsData reports whether the first row of a CSV file looks like the others:
// a column's name is a value of that column, or the first is a number as they are.
func (s *Survey) headerIsData() bool {
	if !s.isCSV() {
		return false
	}
	numbers := 0
	for _, column := range s.root.members {
		if column.key == column.example.Raw() && column.key != "" {
			return true
		}
		if value.IsNumber(column.key) {
			numbers++
		} else if column.tally[numberText] > 0 && column.fits() != "" {
			return false
		}
	}
	return numbers > 0
}
