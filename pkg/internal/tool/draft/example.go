package draft

import (
	"context"
	"fmt"
	"slices"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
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
	columns []Column          // if it is a database table
	// headless are the ways to read a CSV file if its first row, which could be a header, is none.
	headless []*Example
}

// ReadExample reads an example of the output that is wanted for this input.
// output has what is known of how it was written.
func (s *Survey) ReadExample(ctx context.Context, from *sample.Sample, output mapping.Settings) (*Example, error) {
	options := Options{MaxEventSize: s.options.MaxEventSize, isExample: true}
	for _, setting := range output {
		if slices.Contains([]string{"format", "delimiter", "header", "null", "assign"}, setting.Key) {
			options.Input = append(options.Input, setting)
		}
	}
	survey, err := Read(ctx, from, options)
	if _, named := output.Get("format"); err != nil && !named && !hasFormat(from) {
		options.Input = append(options.Input, mapping.Setting{Key: "format", Value: "text"})
		survey, err = Read(ctx, from, options)
	}
	if err != nil {
		return nil, err
	}
	e := &Example{Survey: survey, name: from.Name()}
	switch e.format {
	case "json":
		e.describeJSON()
	case "xml":
		err = e.describeXML(ctx)
	case "csv", "tsv":
		e.describeCSV(ctx, s)
	case "kv":
		err = e.describeKV(ctx)
	default:
		e.layouts = []layout{e.newLayout(nil)}
	}
	switch problem := e.Outcome.Problem(); {
	case err != nil:
		return nil, err
	case problem != nil:
		return nil, problem
	case e.root.count() == 0:
		return nil, fmt.Errorf("%s: the example is empty", e.name)
	}
	return e, nil
}

// hasFormat reports whether a sample's name or first line tells its format.
func hasFormat(from *sample.Sample) bool {
	program, err := engine.Compile(nil, engine.Options{})
	if err == nil {
		_, err = from.Format(program)
	}
	return err == nil
}

// with returns the survey of the same sample under one more input option.
func (s *Survey) with(ctx context.Context, key, text string) (*Survey, error) {
	other := *s
	other.options.Input = append(slices.Clip(s.options.Input), mapping.Setting{Key: key, Value: text})
	return &other, other.read(ctx)
}

// readDocuments reads whole XML documents, where <root> would be taken for a batch of events.
func (e *Example) readDocuments(ctx context.Context) error {
	if names := e.documentPath(); len(names) > 1 {
		e.options.Each = &mapping.Expr{Text: syntax.Key(names[0])}
		return e.read(ctx)
	}
	return nil
}
