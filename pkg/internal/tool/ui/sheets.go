package ui

import (
	"context"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

// The options that choose a part of an origin.
const (
	tableOption = "table"
	sheetOption = "sheet"
)

func hasSheets(formatName string) bool {
	f, _ := formats.All().Named(formatName)
	_, found := format.FindOption(f.ReadOptions, sheetOption)
	return found
}

// sheetsOf returns the sheets of a workbook that have rows in its sample.
func sheetsOf(ctx context.Context, from *sample.Sample) ([]string, error) {
	sheetOfEachRow := &mapping.Mapping{
		Input: mapping.Settings{{Key: sheetOption, Value: "*"}, {Key: "header", Value: "false"}},
		Steps: []mapping.Step{{
			Unique: []mapping.Expr{{Text: "$sheet"}},
			Map:    mapping.Placeholder("$sheet", mapping.Pos{}),
		}},
	}
	program, err := engine.Compile([]*mapping.Mapping{sheetOfEachRow}, engine.Options{})
	if err != nil {
		return nil, err
	}
	var arena value.Arena
	var names []string
	_, err = from.Events(ctx, program, func(name value.Value) bool {
		names = append(names, arena.Text(name.Clone()))
		return true
	})
	return names, err
}
