package format

import "strings"

// CountLines returns the number of line ends in text: LF, CRLF or CR.
func CountLines(text string) int {
	count := strings.Count(text, "\n")
	for {
		i := strings.IndexByte(text, '\r')
		if i < 0 {
			return count
		}
		text = text[i+1:]
		if !strings.HasPrefix(text, "\n") {
			count++
		}
	}
}

// AfterLastLine returns the offset that follows the last line end in text, or 0.
func AfterLastLine(text string) int {
	if i := strings.LastIndexByte(text, '\n'); i >= 0 {
		return i + 1
	}
	return strings.LastIndexByte(text, '\r') + 1
}

// IsBlank reports whether text has only spaces, tabs and line ends.
func IsBlank(text string) bool {
	for i := range len(text) {
		if c := text[i]; c != ' ' && c != '\t' && c != '\n' && c != '\r' {
			return false
		}
	}
	return true
}
