package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// Edit puts Text in place of a span. With an empty span it inserts.
type Edit struct {
	Span
	Text string
}

// Splice returns text with the edits made, which may come in any order. All else stays byte for byte.
// An edit that begins inside another's span is left out. Parentheses that new text needs are up to the caller.
func Splice(text string, edits ...Edit) string {
	sorted := slices.Clone(edits)
	slices.SortStableFunc(sorted, compareEdits)
	var out strings.Builder
	done := 0
	for _, edit := range sorted {
		if edit.Start < done {
			continue
		}
		out.WriteString(text[done:edit.Start])
		out.WriteString(edit.Text)
		done = edit.End
	}
	out.WriteString(text[done:])
	return out.String()
}

// compareEdits orders edits by their start. At one place, an insertion goes first, and then the widest.
func compareEdits(a, b Edit) int {
	switch {
	case a.Start != b.Start:
		return cmp.Compare(a.Start, b.Start)
	case a.Start == a.End || b.Start == b.End:
		return cmp.Compare(a.End, b.End)
	}
	return cmp.Compare(b.End, a.End)
}
