// Package csv reads and writes RFC 4180 tables, with any delimiter and as
// spreadsheets save them.
package csv

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Format declares CSV.
func Format() format.Format { return declare("csv", "", ".csv") }

// TabFormat declares TSV, which is CSV with tabs.
func TabFormat() format.Format { return declare("tsv", "\t", ".tsv", ".tab") }

// declare takes the delimiter that the format fixes, if any.
func declare(name, delimiter string, extensions ...string) format.Format {
	delimiters := []string{",", ";", "tab", "|", "space"}
	formulas := format.Option{
		Name: "formulas", Type: format.Choice, Values: []string{"guard", "keep"}, Default: "guard",
		Help: "guard writes an apostrophe before text that a spreadsheet would run, and takes it off when reading.",
	}
	return format.Format{
		Name:       name,
		Extensions: extensions,
		Extension:  extensions[0],
		ReadOptions: []format.Option{
			{Name: "delimiter", Values: delimiters, Default: "as in the header", Help: "A character, tab or space."},
			{Name: "header", Type: format.Switch, Default: "true", Help: "The first row names the columns. Otherwise they are field1, field2 and so on."},
			{Name: "columns", Type: format.Names, Help: "Names for the columns. The first row is then data, unless it is mostly these names or header=true is given, which renames."},
			{Name: "skip", Type: format.Count, Default: "0", Help: "Lines to skip ahead of the header."},
			{Name: "ragged", Type: format.Switch, Default: "false", Help: "Pad short rows with null."},
			{Name: "extra", Type: format.Choice, Values: []string{"reject", "ignore"}, Default: "reject", Help: "What to do about a row with more cells than there are columns."},
			{Name: "null", Help: "Unquoted text that is read as null."},
			{Name: "trim", Type: format.Switch, Default: "false", Help: "Remove blanks around cells."},
			formulas,
			format.InferOption(),
		},
		WriteOptions: []format.Option{
			{Name: "delimiter", Values: delimiters, Default: ",", Help: "A character, tab or space."},
			{Name: "header", Type: format.Switch, Default: "true", Help: "Write the names of the columns first."},
			{Name: "null", Help: "The text that stands for null."},
			{Name: "max-columns", Type: format.Count, Default: "2000", Help: "The most columns to collect from events, where the mapping does not give them."},
			formulas,
		},
		NewReader: func(demand format.Demand, options format.Options) (format.Reader, error) {
			return newReader(demand, options, delimiter)
		},
		NewWriter: func(layout format.Layout, options format.Options) (format.Writer, error) {
			return newWriter(layout, options, delimiter)
		},
	}
}

// usualDelimiters are those that a header is searched for.
const usualDelimiters = ",;\t|"

func delimiterOption(options format.Options, fallback string) (string, error) {
	delimiter := options.Character("delimiter", fallback)
	if options.Has("delimiter") && !isDelimiter(delimiter) {
		return "", options.Errorf("delimiter", "delimiter is one character other than a quote or a line break, or tab or space")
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
		}
		break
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
