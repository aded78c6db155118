package syntax

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/mapping"
)

func mustParse(t *testing.T, text string) *Node {
	t.Helper()
	n, err := Parse(mapping.Expr{Text: text})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return n
}

// outline returns all of a tree but its places.
func outline(n *Node) string {
	var parts []string
	for i, arg := range n.Args {
		if n.Kind == ObjectNode {
			parts = append(parts, Key(n.Keys[i])+":")
		}
		parts = append(parts, outline(arg))
	}
	inner := strings.Join(parts, " ")
	switch n.Kind {
	case LiteralNode:
		return string(new(value.Arena).AppendJSON(nil, n.Value))
	case PathNode:
		return outlinePath(n, inner)
	case ListNode:
		return "[" + inner + "]"
	case ObjectNode:
		return "{" + inner + "}"
	}
	return n.Name + "(" + inner + ")"
}

func outlinePath(n *Node, base string) string {
	parts := []string{base}
	if n.Args == nil {
		parts[0] = "$" + n.Name + strings.Repeat("^", n.Up)
	}
	for _, step := range n.Steps {
		if step.Filter != nil {
			parts = append(parts, "if:"+outline(step.Filter))
		} else {
			parts = append(parts, Spell([]Step{step}))
		}
	}
	return "<" + strings.Join(parts, " ") + ">"
}

func trees() map[string]string {
	return map[string]string{
		`1 + 2 * -3 - -a`:           `-(+(1 *(2 -3)) negate(<$. a>))`,
		`!a || not b == 1 && true`:  `or(not(<$. a>) and(not(==(<$. b> 1)) true))`,
		`a not in [1, 'x',]`:        `not(in(<$. a> [1 "x"]))`,
		`a?b:c`:                     `?(<$. a> <$. b> <$. c>)`,
		`p:a.@id.#text.content-1.0`: "<$. `p:a` @id #text content-1 `0`>",
		"`a``b`['c d'][-1][*].*..e": "<$. `a``b` `c d` [-1] [*] * ..e>",
		`..a[@ > $.n][0]`:           `<$. ..a if:>(<$.> <$ n>) [0]>`,
		`$parent.$parent.a`:         `<$parent^ a>`,
		`(a[*])[0]`:                 `<<$. a [*]> [0]>`,
		`(a + 1) | f(2).g().h`:      `<g(f(+(<$. a> 1) 2)) h>`,
		`1.round()`:                 `round(1)`,
		`{a:b, 'c d': {}}`:          "{a: <$. b> `c d`: {}}",
		`'\d\'\n\ud83d\ude00'`:      `"\\d'\n😀"`,
		`$-1`:                       `-(<$> 1)`,
	}
}

func TestTrees(t *testing.T) {
	for text, want := range trees() {
		if got := outline(mustParse(t, text)); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestSpansOfStepsAndKeys(t *testing.T) {
	const text = "{ 'é' : `a b` . c [ 0 ] ..d[e > 1].* , f: ( g ) }"
	var got []string
	Walk(mustParse(t, text), func(n *Node) bool {
		for _, key := range n.KeySpans {
			got = append(got, key.In(text))
		}
		for _, step := range n.Steps {
			got = append(got, step.Span().In(text))
		}
		return true
	})
	const want = "'é'|f|`a b`|. c|[ 0 ]|..d|[e > 1]|.*|e|g"
	if joined := strings.Join(got, "|"); joined != want {
		t.Errorf("got %s, want %s", joined, want)
	}
}

func TestFaultsHaveTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		` `:                      "0: the expression is empty",
		`a = 1`:                  "2: expected an operator, found \"=\"; to compare",
		`a b`:                    "2: expected an operator, found \"b\"; a name with blanks",
		`.a`:                     "0: a path does not begin with a dot",
		`f(1`:                    "3: expected \")\", found the end",
		`a + 'b`:                 "4: this quote is not closed",
		"a.`b":                   "2: this backtick is not closed",
		`1 + 2nd`:                "4: \"2nd\" is not a number",
		`a[]`:                    "2: write [*]",
		`a[1.5]`:                 "2: an index is a whole number",
		`{a: 1, a: 2}`:           "7: the key \"a\" is given twice",
		`1 < 2 < 3`:              "6: comparisons cannot be chained",
		`a * b | round`:          "8: | binds tighter than arithmetic",
		strings.Repeat("(", 300): "200: the expression is nested more than 200",
	} {
		source := &mapping.Source{Name: "m", Text: text}
		_, err := Parse(mapping.Expr{Text: text, Pos: source.At(0)})
		fault, ok := errors.AsType[*mapping.Diagnostic](err)
		if !ok {
			t.Fatalf("%s gives %v", text, err)
		}
		if got := fmt.Sprintf("%d: %s", fault.Pos.Offset, fault.Message); !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

// parts returns the spans right inside a node, in the order of the text.
func parts(n *Node) []Span {
	var spans []Span
	for i, arg := range n.Args {
		if n.Kind == ObjectNode {
			spans = append(spans, n.KeySpans[i])
		}
		spans = append(spans, arg.Span())
	}
	for _, step := range n.Steps {
		spans = append(spans, step.Span())
	}
	return spans
}

// checkNesting fails unless the inner spans follow each other within the outer, and none is empty.
func checkNesting(t *testing.T, outer Span, inner ...Span) {
	t.Helper()
	done := outer.Start
	for _, span := range inner {
		if span.Start < done || span.End <= span.Start || span.End > outer.End {
			t.Fatalf("the spans %v do not nest in %v", inner, outer)
		}
		done = span.End
	}
}

func FuzzSpans(f *testing.F) {
	for text := range trees() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, err := Parse(mapping.Expr{Text: text})
		if err != nil {
			return
		}
		checkNesting(t, Span{0, len(text)}, root.Span())
		inNotIn := map[*Node]bool{} // such a node has no text of its own
		Walk(root, func(n *Node) bool {
			checkNesting(t, n.Span(), parts(n)...)
			checkNesting(t, n.Span(), Span{n.At, n.At + 1})
			for _, step := range n.Steps {
				if step.Filter != nil {
					checkNesting(t, step.Span(), step.Filter.Span())
				}
			}
			if n.Kind == OperatorNode && n.Name == "not" {
				inNotIn[n.Args[0]] = n.Args[0].At == n.At
			}
			own := n.Span().In(text)
			if again := outline(mustParse(t, own)); again != outline(n) && !inNotIn[n] {
				t.Fatalf("%s is %s in its place, but %s alone", own, outline(n), again)
			}
			return true
		})
	})
}
