// Package csv reads and writes RFC 4180 tables, with any delimiter and as
// spreadsheets save them.
package csv

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/colour"
)

// Format declares CSV.
func Format() format.Format {
	f := declare("csv", "", ".csv")
	f.Detect = detect // which takes tables with tabs too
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
			return newReader(demand, options, delimiter)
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
		declareDelimiter("as in the header"),
		{
			Name: "header", Type: format.Switch, Default: "true",
			Help: "The first row names the columns. Otherwise they are field1, field2 and so on.",
		},
		{
			Name: "columns", Type: format.Names,
			Help: "Names for the columns. The first row is then data, " +
				"unless it is mostly these names or header=true is given, which renames.",
		},
		{Name: "skip", Type: format.Count, Default: "0", Help: "Lines to skip ahead of the header."},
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
		declareDelimiter(","),
		{Name: "header", Type: format.Switch, Default: "true", Help: "Write the names of the columns first."},
		{Name: "null", Help: "The text that stands for null."},
		{
			Name: "max-columns", Type: format.Count, Default: "2000",
			Help: "The most columns to collect from events, where the mapping does not give them.",
		},
		declareFormulas(),
	}
}

func declareDelimiter(fallback string) format.Option {
	return format.Option{
		Name: "delimiter", Values: []string{",", ";", "tab", "|", "space"}, Default: fallback,
		Help: "A character, tab or space.",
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
	if !options.Switch("header", true) {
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

// usualDelimiters are those that a header is searched for.
const usualDelimiters = ",;\t|"

func delimiterOption(options format.Options, fallback string) (string, error) {
	delimiter := options.Character("delimiter", fallback)
	if options.Has("delimiter") && !isDelimiter(delimiter) {
		const rule = "delimiter is one character other than a quote or a line break, or tab or space"
		return "", options.Errorf("delimiter", rule)
	}
	return delimiter, nil
}

func isDelimiter(text string) bool {
	return utf8.RuneCountInString(text) == 1 && utf8.ValidString(text) && !strings.ContainsAny(text, "\"\r\n")
}

// isFormula reports whether a spreadsheet would run text, with or without
// apostrophes before it. A sign alone is not enough, or every negative number
// and telephone number would be changed.
func isFormula(text string) bool {
	for ; text != ""; text = text[1:] {
		switch text[0] {
		case ' ', '\t', '\r', '\n', '\'':
			continue
		case '=':
			return true
		case '+', '-', '@':
			return callsSomething(text)
		}
		return false
	}
	return false
}

// callsSomething reports whether text that begins with a sign has a function's call or a pipe to a program.
func callsSomething(text string) bool {
	if end, _ := value.ScanNumber(text, 0); end == len(text) {
		return false // the usual case, quickly
	}
	afterLetter := false
	for _, r := range text {
		if r == '|' || r == '(' && afterLetter {
			return true
		}
		afterLetter = unicode.IsLetter(r)
	}
	return false
}

// unguard takes off the apostrophe that was put before a formula.
func unguard(text string) string {
	if text != "" && text[0] == '\'' && isFormula(text) {
		return text[1:]
	}
	return text
}
