// Package csv reads and writes RFC 4180 tables, with any delimiter and as
// spreadsheets save them.
package csv

import (
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
	"github.com/evmap/evmap/pkg/internal/text/colour"
)

// Format declares CSV.
func Format() format.Format {
	f := declare("csv", "", ".csv")
	f.Detect = detect // which takes tables with tabs too
	f.Advise = advise
	return f
}

// TabFormat declares TSV, which is CSV with tabs.
func TabFormat() format.Format { return declare("tsv", "\t", ".tsv", ".tab") }

// declare takes the delimiter that the format fixes, if any.
func declare(name, delimiter string, extensions ...string) format.Format {
	return format.Format{
		Name:       name,
		Extensions: extensions,
		Extension:  extensions[0],

		OnlyText:     true,
		HasHeaderRow: true,

		ReadOptions: declareReadOptions(),
		NewReader: func(demand format.Demand, options format.Options) (format.Reader, error) {
			r, err := newReader(demand, options, delimiter)
			if err != nil {
				return nil, err
			}
			return r, nil
		},

		WriteOptions: declareWriteOptions(),
		NewWriter: func(layout format.Layout, options format.Options) (format.Writer, error) {
			return newWriter(layout, options, delimiter)
		},
		Appending:  appending,
		NewPainter: newPainter,
	}
}

func declareReadOptions() []format.Option {
	return []format.Option{
		declareDelimiter().Learnt("as in the header"),
		{
			Name: "quote", Values: []string{`"`, "'", "none"}, Default: `"`,
			Help: "The character around cells, or none. Once it is given, quotes in TSV are as strict as in CSV.",
		},
		declareEscape(),
		format.Option{
			Name: "crlf", Type: format.Switch,
			Help: "With escape=backslash: rows end in CRLF, and an LF alone is text. If false, a CR is text.",
		}.Learnt("as in the first row"),
		grid.HeaderOption(),
		grid.ColumnsOption(),
		{Name: "skip", Type: format.Count, Default: "0", Help: "Lines to skip ahead of the header."},
		{Name: "comment", Values: []string{"#"}, Help: "Skip the lines that begin with this text."},
		{
			Name: "footer", Type: format.Count, Default: "0",
			Help: "Lines to skip at the end. Blank lines after the last text do not count.",
		},
		{
			Name: "empty-rows", Type: format.Choice, Values: []string{"skip", "keep"}, Default: "skip",
			Help: "keep makes an event of a blank line, or of a row of bare delimiters.",
		},
		{Name: "ragged", Type: format.Switch, Default: "false", Help: "Pad short rows with null."},
		{
			Name: "extra", Type: format.Choice, Values: []string{"reject", "ignore"}, Default: "reject",
			Help: "What to do about a row with more cells than there are columns.",
		},
		{Name: "null", Help: "Unquoted text that is read as null."},
		{Name: "trim", Type: format.Switch, Default: "false", Help: "Remove blanks around cells."},
		declareFormulas(),
		format.InferOption(),
	}
}

func declareWriteOptions() []format.Option {
	return []format.Option{
		declareDelimiter(),
		{
			Name: "quote", Values: []string{`"`, "'", "all", "none"}, Default: `"`,
			Help: "The character around cells that need one. all quotes every cell but null. " +
				"With none, a cell that needs quotes rejects its event.",
		},
		declareEscape(),
		{Name: "bom", Type: format.Switch, Default: "false", Help: "Begin with a byte-order mark, for Excel."},
		{Name: "header", Type: format.Switch, Default: "true", Help: "Write the names of the columns first."},
		{Name: "null", Help: "The text that stands for null."},
		grid.MaxColumnsOption(),
		declareFormulas(),
	}
}

func declareDelimiter() format.Option {
	return format.Option{
		Name: "delimiter", Values: []string{",", ";", "tab", "|", "space"}, Default: ",",
		Help: "Any text, or one of the words tab, space, comma and semicolon.",
	}
}

func declareEscape() format.Option {
	return format.Option{
		Name: "escape", Type: format.Choice, Values: []string{"none", "backslash"}, Default: "none",
		Help: `backslash is for \", \t, \n, \\ and \N (null), as PostgreSQL and MySQL dump them. ` +
			"TSV then has no quotes, unless quote is given.",
	}
}

func declareFormulas() format.Option {
	return format.Option{
		Name: "formulas", Type: format.Choice, Values: []string{"guard", "keep"}, Default: "guard",
		Help: "guard writes an apostrophe before text that a spreadsheet would run, and takes it off when reading.",
	}
}

// newPainter picks out the header, which begins the first text that it is given.
func newPainter(options format.Options) colour.Painter {
	if !options.WithDefaults(declareWriteOptions()).Switch("header") {
		return nil
	}
	paintLine := colour.Group(`^([^\r\n]+)`, colour.Name)
	begun := false
	return func(text []byte) []byte {
		if begun {
			return text
		}
		begun = true
		return paintLine(text)
	}
}
