package cli

import (
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// table is rows of text under a header. Its last column is an example, which may be cut short.
type table [][]string

const (
	usualWidth = 80
	columnGap  = 2
	// leastExample is the width that the last column keeps, however wide the others are.
	leastExample = 18
	leastColumn  = 12
)

// writeTo writes the table. A terminal gets long cells wrapped to its width,
// and anything else one line for each row, for grep.
func (t table) writeTo(w io.Writer) error {
	if file, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			_, err := io.WriteString(w, t.render(width, true))
			return err
		}
	}
	_, err := io.WriteString(w, t.render(usualWidth, false))
	return err
}

func (t table) render(width int, wraps bool) string {
	widths := make([]int, len(t[0]))
	for _, row := range t {
		for i := range row {
			row[i] = message.Printable(row[i])
			widths[i] = max(widths[i], message.DisplayWidth(row[i]))
		}
	}
	last := len(widths) - 1
	room := func() int {
		left := width
		for _, w := range widths[:last] {
			left -= w + columnGap
		}
		return left
	}
	for wraps && room() < min(widths[last], leastExample) && slices.Max(widths[:last]) > leastColumn {
		widths[slices.Index(widths, slices.Max(widths[:last]))]--
	}
	if widths[last] = max(room(), leastColumn); !wraps && widths[last] < leastExample {
		widths[last] = usualWidth // the line is too long anyway
	}

	var out strings.Builder
	for _, row := range t {
		if message.DisplayWidth(row[last]) > widths[last] {
			row[last] = row[last][:fitting(row[last], widths[last]-1)] + "…"
		}
		for indent := ""; slices.ContainsFunc(row, func(cell string) bool { return cell != "" }); indent = "  " {
			var line strings.Builder
			for i := range row {
				var cell string
				cell, row[i] = cutLine(indent+row[i], widths[i])
				line.WriteString(cell + strings.Repeat(" ", widths[i]+columnGap-message.DisplayWidth(cell)))
			}
			out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
		}
	}
	return out.String()
}

// fitting returns the length of the longest start of text that is no wider than width.
func fitting(text string, width int) int {
	for i, r := range text {
		if width -= message.DisplayWidth(string(r)); width < 0 {
			return i
		}
	}
	return len(text)
}

// cutLine splits off as much of text as fits, ahead of a blank or a dot where it can.
func cutLine(text string, width int) (line, rest string) {
	end := fitting(text, width)
	if end < len(text) {
		if at := strings.LastIndexAny(text[:end+1], " ."); at > end/3 {
			end = at
		}
	}
	return text[:end], strings.TrimLeft(text[end:], " ")
}
