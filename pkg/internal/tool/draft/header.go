package draft

import (
	"context"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// readBelowTitles reads the sample, and reads it again if it turns out to be a table below some lines of title.
func (s *Survey) readBelowTitles(ctx context.Context) error {
	err := s.read(ctx)
	if err == nil && s.Outcome.Problem() == nil && len(s.root.members) != 1 {
		return nil
	}
	s.titles = s.countTitles(ctx)
	if s.titles == 0 {
		return err
	}
	s.options.Input = withSetting(s.options.Input, "skip", strconv.Itoa(s.titles))
	return s.read(ctx)
}

// countTitles returns the number of lines after which a sample is a flawless table
// that is wider than its first line, or 0.
func (s *Survey) countTitles(ctx context.Context) int {
	mayBeTable := s.format.Name == "" || s.format.HasHeaderRow
	if !mayBeTable || s.isGiven("skip") || s.isGiven("header") {
		return 0
	}
	width := 1
	if s.root != nil {
		width = max(width, len(s.root.members))
	}
	const mostTitles, enough = 20, 64 << 10
	top := &Survey{sample: s.sample.Top(enough), options: s.options}
	for lines := 1; lines <= mostTitles; lines++ {
		trial, err := top.with(ctx, "skip", strconv.Itoa(lines))
		if err != nil || trial.Outcome.Problem() != nil {
			continue
		}
		if len(trial.root.members) > width && !trial.headerIsData() {
			return lines
		}
	}
	return 0
}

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

// headerIsData reports whether the first row of a CSV file looks like the others:
// a column's name is a value of that column, or the first is a number as they are.
func (s *Survey) headerIsData() bool {
	if !s.format.HasHeaderRow {
		return false
	}
	numbers := 0
	for _, column := range s.root.members {
		switch {
		case column.key == column.example.Raw() && column.key != "":
			return true
		case value.IsNumber(column.key):
			numbers++
		case column.numberTexts > 0 && column.textType() != value.AnyType: // a word above numbers
			return false
		}
	}
	return numbers > 0
}
