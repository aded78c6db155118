package csv

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
)

func detect(head format.Head) format.Evidence {
	options := head.Options
	comment := options.Text("comment")
	switch {
	case IsSepLine(head.Line), options.Count("skip") > 0, comment != "" && strings.HasPrefix(head.Line, comment):
		return format.Stated
	case options.Has("header"), options.Has("columns"):
		return format.Possible
	case format.IsLogLine(head.Line):
		return format.NoEvidence
	case looksLikeHeader(head.Line, options):
		return format.Possible
	}
	return findHeader(head)
}

func advise(head format.Head) string {
	switch {
	case strings.HasPrefix(head.Line, "#"):
		return "a table under comments needs -I 'comment=#'"
	case MayBeRow(head.Line, head.Options):
		return "a table without a header needs -I header=false"
	}
	return ""
}

// MayBeRow reports whether line has several cells, and is neither a sentence nor a line of a log.
func MayBeRow(line string, options format.Options) bool {
	cells := roughCells(line, options)
	if len(cells) < 2 || isSentence(line) {
		return false
	}
	return !format.IsLogLine(line) || format.TimeLength(line) == len(cells[0])
}

// IsSepLine reports whether line is the sep= that names a delimiter for spreadsheets.
func IsSepLine(line string) bool { return namedDelimiter(line) != "" }

func namedDelimiter(line string) string {
	named, ok := strings.CutPrefix(strings.Trim(line, `"`), "sep=")
	r, size := utf8.DecodeRuneInString(named)
	if !ok || unicode.IsLetter(r) || r == utf8.RuneError || r == '"' {
		return ""
	}
	// A spreadsheet that saves the file again fills the line up with empty cells.
	delimiter := named[:size]
	if strings.Trim(named, delimiter) != "" {
		return ""
	}
	return delimiter
}

// findHeader looks below a title for a row that names a wanted column.
func findHeader(head format.Head) format.Evidence {
	wanted := map[string]bool{}
	for _, node := range head.Wanted.Paths {
		wanted[path.Fold(node.Dotted())] = true
	}
	if len(wanted) == 0 {
		return format.NoEvidence
	}
	text := head.Text
	if !head.Ended {
		text = text[:format.AfterLastLine(text)]
	}
	isWanted := func(cell string) bool { return wanted[path.Fold(cell)] }
	rows := 0
	for line := range lines(text) {
		if slices.ContainsFunc(roughCells(line, head.Options), isWanted) {
			return format.Possible
		}
		if !format.IsBlank(line) {
			rows++
		}
		if rows > grid.MostTitles {
			return format.NoEvidence
		}
	}
	return format.NotYet.If(!head.Ended)
}
