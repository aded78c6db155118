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
	for _, row := range t {
		for i := range row {
			row[i] = message.Printable(row[i])
		}
	}
	widths := t.widthsWithin(width, wraps)
	var out strings.Builder
	for _, row := range t {
		writeRow(&out, row, widths)
	}
	return out.String()
}

// widthsWithin returns the width of each column. The last gets what the others leave.
func (t table) widthsWithin(width int, wraps bool) []int {
	widths := make([]int, len(t[0]))
	for _, row := range t {
		for i, cell := range row {
			widths[i] = max(widths[i], message.DisplayWidth(cell))
		}
	}
	last := len(widths) - 1
	others := widths[:last]
	room := width
	for _, w := range others {
		room -= w + columnGap
	}
	for wraps && room < min(widths[last], leastExample) && slices.Max(others) > leastColumn {
		widest := slices.Index(others, slices.Max(others))
		others[widest]--
		room++
	}
	widths[last] = max(room, leastColumn)
	if !wraps && room < leastExample {
		widths[last] = usualWidth // the line is too long anyway
	}
	return widths
}

// writeRow writes a row on as many lines as its cells need, and uses the row up.
func writeRow(out *strings.Builder, row []string, widths []int) {
	last := len(row) - 1
	if example := row[last]; message.DisplayWidth(example) > widths[last] {
		row[last] = example[:fitting(example, widths[last]-1)] + "…"
	}
	isFilled := func(cell string) bool { return cell != "" }
	for indent := ""; slices.ContainsFunc(row, isFilled); indent = "  " {
		var line strings.Builder
		for i := range row {
			var cell string
			cell, row[i] = cutLine(indent+row[i], widths[i])
			line.WriteString(cell)
			line.WriteString(strings.Repeat(" ", widths[i]+columnGap-message.DisplayWidth(cell)))
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
}

// fitting returns the length of the longest start of text that is no wider than width.
func fitting(text string, width int) int {
	for i, r := range text {
		width -= message.DisplayWidth(string(r))
		if width < 0 {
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
