package csv

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/format"
)

// IsSepLine reports whether line is the sep= that names a delimiter for spreadsheets.
func IsSepLine(line string) bool { return namedDelimiter(line) != "" }

func namedDelimiter(line string) string {
	named, ok := strings.CutPrefix(strings.Trim(line, `"`), "sep=")
	// A spreadsheet that saves the file again fills the line up with empty cells.
	if r, size := utf8.DecodeRuneInString(named); ok && !unicode.IsLetter(r) && isDelimiter(named[:size]) && strings.Trim(named, named[:size]) == "" {
		return named[:size]
	}
	return ""
}

// CouldBeHeader reports whether line has one of the usual delimiters, or is one name.
func CouldBeHeader(line string) bool {
	line = strings.TrimSpace(line)
	quoted := len(line) > 1 && line[0] == '"' && line[len(line)-1] == '"'
	return strings.ContainsAny(line, usualDelimiters) || !strings.Contains(line, " ") || quoted
}

// HasHeaderFor reports whether one of the first rows of text names a wanted
// column. If not, searched says whether more text could not change that.
func HasHeaderFor(text string, wanted *path.Set) (found, searched bool) {
	names := map[string]bool{}
	for _, node := range wanted.Paths {
		names[path.Fold(node.Dotted())] = true
	}
	rows := 0
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
		if format.IsBlank(line) {
			continue
		}
		for cell := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(usualDelimiters+`"`, r) }) {
			found = found || names[path.Fold(cell)]
		}
		if rows++; found || rows > mostTitleRows {
			return found, true
		}
	}
	return false, len(names) == 0
}
