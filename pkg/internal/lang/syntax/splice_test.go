package syntax

import "testing"

func TestSpliceRenamesAFieldAndNothingElse(t *testing.T) {
	const text = `a  ==  l[a > $.a].a | f( 'a' )`
	var edits []Edit
	for _, r := range Reads(mustParse(t, text)) {
		if first := r.Path.Steps[0]; r.Origin == FromEvent && first.Key == "a" {
			edits = append(edits, Edit{Span{r.Path.Start, first.End}, "$.b"})
		}
	}
	const want = `$.b  ==  l[a > $.b].a | f( 'a' )`
	if got := Splice(text, edits...); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSpliceOrdersItsEdits(t *testing.T) {
	inner := Edit{Span{1, 2}, "inner"}
	outer := Edit{Span{1, 3}, "X"}
	before := Edit{Span{1, 1}, "("}
	after := Edit{Span{3, 3}, ")"}
	if got := Splice("abcd", after, inner, outer, before); got != "a(X)d" {
		t.Errorf("got %s", got)
	}
}
