package csv_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/format/csv"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// A text for null that no cell has changes nothing, except that no row is taken for plain.
func TestPlainRowsReadLikeAnyOther(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"1,2,3\n", "1,2,3\r\n", "a,b,c\n", ",,\n", "x", " ", ",", "\n", "\r", `"`, `\`, "|",
		"'=", strings.Repeat("y", 70),
	})
	rapid.Check(t, func(r *rapid.T) {
		text := "a,b,c\n1,2,3\n" + strings.Join(rapid.SliceOf(pieces).Draw(r, "pieces"), "")
		events, problems := formattest.Read(t, csv.Format(), text)
		wantEvents, wantProblems := formattest.Read(t, csv.Format(), text, "null=none")
		if !slices.Equal(events, wantEvents) || !slices.Equal(problems, wantProblems) {
			r.Fatalf("%q gives %q, %q, want %q, %q", text, events, problems, wantEvents, wantProblems)
		}
	})
}
