package text

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
)

func newReader(demand format.Demand, options format.Options) (format.Reader, error) {
	framing, err := linewise.ByStart(demand, options)
	if err != nil {
		return nil, err
	}
	r := linewise.Reader{Framing: framing}
	switch hasPattern, hasWidths := options.Has("pattern"), options.Has("widths"); {
	case hasPattern && hasWidths:
		err = options.Errorf("widths", "pattern and widths both name the parts of a line; give one of them")
	case hasPattern:
		r.NewParser, err = byPattern(demand, options)
	case hasWidths:
		r.NewParser, err = byWidths(demand, options)
	default:
		r.NewParser = func(*value.Arena) linewise.Parser { return wholeLines{} }
	}
	return r, err
}

// wholeLines gives the text of each event as it is.
type wholeLines struct{}

func (wholeLines) Parse(text string, event *format.Event) error {
	event.Value = value.NewString(text)
	return nil
}

// newColumns takes names with dots in them for paths, as those of grok are.
func newColumns(demand format.Demand, names []string) *linewise.Columns {
	if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, ".") }) {
		return linewise.NewFlatColumns(demand, names...)
	}
	return linewise.NewColumns(demand, names...)
}
