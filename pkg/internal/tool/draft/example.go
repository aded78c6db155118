package draft

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/csv"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

// Example is the output that is wanted.
type Example struct {
	*Survey
	name    string
	layouts []layout          // the ways in which it could have been written, the likeliest first
	typed   bool              // 1 and "1" differ
	types   map[string]string // by key, the conversions that its spelling asks for
	// dottedKeys says that an object is written as keys such as a.b, which can stand beside a.
	dottedKeys bool
	columns    []Column // if it is a database table
	// headless are the ways to read a CSV file if its first row, which could be a header, is none.
	headless []*Example
}

// ReadExample reads an example of the output that is wanted for this input.
// output has what is known of how it was written.
func (s *Survey) ReadExample(ctx context.Context, from *sample.Sample, output mapping.Settings) (*Example, error) {
	survey, err := s.surveyExample(ctx, from, output)
	if err != nil {
		return nil, err
	}
	e := &Example{Survey: survey, name: from.Name()}
	e.findOwnFormat(output)
	if e.format.Log && !e.format.CanWrite() {
		return nil, fmt.Errorf("%s: evmap only reads %s; with --to text it drafts a template for such lines",
			e.name, e.format.Name)
	}
	if err := e.findLayouts(ctx, s); err != nil {
		return nil, err
	}
	if problem := e.Outcome.Problem(); problem != nil {
		return nil, problem
	}
	if e.root.count() == 0 {
		return nil, fmt.Errorf("%s: the example is empty", e.name)
	}
	return e, nil
}

// surveyExample reads an example as input. What has no format that can be told is rows, or else text.
func (s *Survey) surveyExample(ctx context.Context, from *sample.Sample, output mapping.Settings) (*Survey, error) {
	options := Options{MaxEventSize: s.options.MaxEventSize, isExample: true}
	shared := []string{"format", "delimiter", "quote", "escape", "header", "null", "assign", "sheet"}
	for _, setting := range output {
		if slices.Contains(shared, setting.Key) {
			options.Input = append(options.Input, setting)
		}
	}
	survey, err := Read(ctx, from, options)
	if err == nil {
		return survey, nil
	}
	_, named := output.Get("format")
	line, _, _ := strings.Cut(from.Text(), "\n")
	isRow := csv.MayBeRow(line, format.Options{Settings: options.Input})
	switch told := named || hasFormat(from); {
	case told && isRow && strings.HasPrefix(line, "# "): // and no header was found below it
		options.Input = withSetting(options.Input, "header", "true")
	case told:
		return nil, err
	case isRow:
		options.Input = withSetting(options.Input, "format", csv.Format().Name)
	default:
		options.Input = withSetting(options.Input, "format", formats.DefaultForTemplates().Name)
	}
	return Read(ctx, from, options)
}

// hasFormat reports whether a sample's name or first line tells its format.
func hasFormat(from *sample.Sample) bool {
	program, err := engine.Compile(nil, engine.Options{})
	if err != nil {
		return false
	}
	_, err = from.Format(program)
	return err == nil
}

// findOwnFormat gives a typed file its format, since a sample holds its rows as JSON.
func (e *Example) findOwnFormat(output mapping.Settings) {
	table := formats.All()
	name := table.OfFile(e.name)
	if given, ok := output.Get("format"); ok {
		name = given.Value
	}
	if own, _ := table.Named(name); own.OpenBatches != nil && e.sample.HasOwnFormat() {
		e.format = own
	}
}

// findLayouts works out from the example's text which options would write it. It
// goes by a format's name, since those options are the format's own.
func (e *Example) findLayouts(ctx context.Context, input *Survey) error {
	switch e.format.Name {
	case "json":
		e.describeJSON()
	case "xml":
		return e.describeXML(ctx)
	case "csv", "tsv":
		e.describeCSV(ctx, input)
	case "xlsx":
		e.describeWorkbook()
	case "parquet", "avro", "yaml":
		e.typed = true
		e.layouts = []layout{e.newLayout(nil)}
	case "kv":
		return e.describeKV(ctx)
	default:
		e.layouts = []layout{e.newLayout(nil)}
	}
	return nil
}

func (e *Example) isDatabaseTable() bool { return e.columns != nil }

// respellsNumbers reports whether a column or a cell of the example has its own spelling of a number.
func (e *Example) respellsNumbers() bool { return e.isDatabaseTable() || e.format.Binary }
