package syntax

import (
	"slices"
	"testing"

	"github.com/evmap/evmap/pkg/mapping"
)

func TestSplitListKeepsQuotesAndBracketsWhole(t *testing.T) {
	var got []string
	for _, item := range SplitList(mapping.Expr{Text: "a, f(b, ','), '\\',', `\\`,[1,2]"}) {
		got = append(got, item.Text)
	}
	if want := []string{"a", "f(b, ',')", `'\','`, "`\\`", "[1,2]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCutAssignment(t *testing.T) {
	for text, want := range map[string][2]string{
		"a = b == 1":  {"a", "b == 1"},
		"l[k==1].v=2": {"l[k==1].v", "2"},
		"a >= 1":      {"", "a >= 1"},
		"a == 1":      {"", "a == 1"},
		"'a=1'":       {"", "'a=1'"},
	} {
		name, expression, _ := CutAssignment(mapping.Expr{Text: text})
		if got := [2]string{name.Text, expression.Text}; got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}
