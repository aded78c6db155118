package csv

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/format"
)

func detect(head format.Head) format.Evidence {
	options := head.Options
	switch {
	case IsSepLine(head.Line), options.Count("skip", 0) > 0:
		return format.Stated
	case couldBeHeader(head.Line), options.Has("delimiter"), options.Has("header"):
		return format.Possible
	}
	return findHeader(head)
}

// IsSepLine reports whether line is the sep= that names a delimiter for spreadsheets.
func IsSepLine(line string) bool { return namedDelimiter(line) != "" }

func namedDelimiter(line string) string {
	named, ok := strings.CutPrefix(strings.Trim(line, `"`), "sep=")
	r, size := utf8.DecodeRuneInString(named)
	delimiter := named[:size]
	if !ok || unicode.IsLetter(r) || !isDelimiter(delimiter) {
		return ""
	}
	// A spreadsheet that saves the file again fills the line up with empty cells.
	if strings.Trim(named, delimiter) != "" {
		return ""
	}
	return delimiter
}

// couldBeHeader reports whether line has one of the usual delimiters, or is one name.
func couldBeHeader(line string) bool {
	line = strings.TrimSpace(line)
	quoted := len(line) > 1 && line[0] == '"' && line[len(line)-1] == '"'
	return strings.ContainsAny(line, usualDelimiters) || !strings.Contains(line, " ") || quoted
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
	rows := 0
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
		if namesAny(line, wanted) {
			return format.Possible
		}
		if !format.IsBlank(line) {
			rows++
		}
		if rows > mostTitleRows {
			return format.NoEvidence
		}
	}
	return format.NotYet.If(!head.Ended)
}

func namesAny(line string, names map[string]bool) bool {
	endsCell := func(r rune) bool { return strings.ContainsRune(usualDelimiters+`"`, r) }
	for cell := range strings.FieldsFuncSeq(line, endsCell) {
		if names[path.Fold(cell)] {
			return true
		}
	}
	return false
}
