package xlsx

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// writer writes a workbook of one sheet. Its encoders make the packets of a [grid.Collector].
type writer struct {
	sheet      string
	hasHeader  bool
	shape      *format.Shape
	fixed      []string // the columns, if the mapping gives them
	first      []string // the columns of a typed input, which head a sheet without rows
	maxColumns int      // that the events may give
	types      map[string]format.Column
}

func newWriter(layout format.Layout, options format.Options) (format.Writer, error) {
	options = options.WithDefaults(declareWriteOptions())
	w := &writer{
		sheet:      options.Text("sheet"),
		hasHeader:  options.Switch("header"),
		shape:      layout.Shape,
		maxColumns: options.Count("max-columns"),
		types:      map[string]format.Column{},
	}
	if fault := faultOfSheetName(w.sheet); fault != "" {
		return nil, options.Errorf("sheet", "the name of a sheet %s", fault)
	}
	for _, name := range []string{"before", "after"} {
		if options.Has(name) {
			return nil, options.Errorf(name, "a workbook has no place for the text of %s", name)
		}
	}
	for _, column := range layout.Edited {
		w.types[column.Name] = column
	}
	for _, column := range layout.Columns {
		w.types[column.Name] = column
		w.first = append(w.first, column.Name)
	}
	if !w.shape.Object {
		return w, nil
	}
	return w, w.fixColumns()
}

func (w *writer) fixColumns() error {
	var err error
	w.fixed, err = w.shape.Columns()
	if err != nil {
		return err
	}
	for i, leaf := range w.shape.Leaves() {
		column := format.Column{Type: leaf.Shape.Type}
		if leaf.Shape.Column != nil {
			column = *leaf.Shape.Column
		}
		w.types[w.fixed[i]] = column
	}
	return cmp.Or(checkWidth(len(w.fixed)), checkNames(w.fixed))
}

func checkWidth(columns int) error {
	if columns > mostColumns {
		return fmt.Errorf("a sheet holds %d columns, and the events have more; write CSV or Parquet", mostColumns)
	}
	return nil
}

func checkNames(names []string) error {
	for _, name := range names {
		if isTooLong(name) {
			return fmt.Errorf("the name %s %w", message.Quote(name), errTooLong)
		}
	}
	return nil
}

// faultOfSheetName says which of Excel's rules a name breaks, or returns "".
func faultOfSheetName(name string) string {
	const longest = 31
	switch {
	case isBlank(name) || lengthInUTF16(name) > longest:
		return fmt.Sprintf("has 1 to %d characters", longest)
	case strings.ContainsAny(name, `\/?*[]:`) || message.Printable(name) != name:
		return `cannot have a control character or any of \ / ? * [ ] :`
	case strings.Trim(name, "'") != name:
		return "cannot begin or end with an apostrophe"
	case strings.EqualFold(name, "History"):
		return "cannot be History, which Excel keeps for itself"
	}
	return ""
}

func (w *writer) NewEncoder(arena *value.Arena) format.Encoder {
	e := &encoder{arena: arena, types: w.types}
	if w.shape.Object {
		e.nameOf = func(cell int) string { return w.fixed[cell] }
		return e
	}
	collector := grid.NewCollector(e, arena, w.shape, w.maxColumns)
	e.nameOf = collector.Name
	return collector
}

func (w *writer) Open(target format.Target) format.Sink {
	return &sink{writer: w, out: target.Writer, collected: grid.NewColumns(w.maxColumns)}
}
