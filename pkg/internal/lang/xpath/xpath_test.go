package xpath_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/xpath"
)

const sample = `<!--top--><r xmlns="urn:d" xmlns:p="urn:n" xmlns:q="urn:q" xml:lang="en-GB">` +
	`<a id="1" k="x"><v>19.90</v><v>007</v></a><?go now?>` +
	`<a id="2" p:k="y"><v> 5 </v><a id="3" xml:lang="sv"><v>word</v></a></a>` +
	`<b id="4" xmlns="">one<![CDATA[<]]><![CDATA[]]>two<!--c-->three<p:e xml:id="e">日本語</p:e></b>` +
	`<q:e/><div>6</div></r><?end?>`

// Each case is a query, which starts at the root element of the sample, and its result.
var cases = map[string][][2]string{
	"axes": {
		{"a", "<a1>,<a2>"}, {"/", "<>"}, {"..", "<>"}, {"/..", ""}, {"./.", "<r>"}, {"self::a", ""},
		{"//a", "<a1>,<a2>,<a3>"}, {"//a[1]", "<a1>,<a3>"}, {"(//a)[1]", "<a1>"}, {"//a//a", "<a3>"},
		{"a[2]/descendant-or-self::a", "<a2>,<a3>"}, {"//v/..", "<a1>,<a2>,<a3>"}, {"a/@*", "1,x,2,y"},
		{"//a[@id=3]/ancestor::*", "<r>,<a2>"}, {"//a[@id=3]/ancestor::*[1]", "<a2>"},
		{"//a[@id=3]/ancestor-or-self::*[position() < 3]", "<a2>,<a3>"},
		{"a/following-sibling::*[1]", "<a2>,<b4>"}, {"b/preceding-sibling::*[last()]", "<a1>"},
		{"a/@id/following-sibling::node()", ""}, {"a[2]/v/following::*[@id]", "<a3>,<b4>"},
		{"//a[@id=3]/preceding::*[@id]", "<a1>"}, {"//*[@id]/preceding::*[@id][1]", "<a1>,<a3>"},
		{"a[1]/@k/following::text()[1]", "19.90"}, // libxml2 leaves out the children of the attribute's element
		{"namespace::*", "http://www.w3.org/XML/1998/namespace,urn:d,urn:n,urn:q"},
		{"count(b/namespace::*)", "3"}, {"b/namespace::q/..", "<b4>"}, {"name(namespace::p)", "p"},
		{"b | a | a[1]/@k", "<a1>,x,<a2>,<b4>"},
	},
	"tests": {
		{"b/text()", "one<two,three"}, {"//comment()", "top,c"}, {"count(/node())", "3"},
		{"processing-instruction('go')", "now"}, {"name(/processing-instruction())", "end"},
		{"//n:e", "<p:e>"}, {"//p:e", "<p:e>"}, {"//e", ""}, {"//n:*", "<p:e>"}, {"q:*", "<q:e>"},
		{"//@n:*", "y"}, {"//@n:id", ""}, {"@*", "en-GB"}, {"a[1]/v/text()", "19.90,007"},
	},
	"names that are operators": {
		{"div div div", "1"}, {"div*div", "36"}, {"count(*)*2", "10"}, {"or or and", "false"}, {"text", ""},
		{"div -1", "5"}, {"div-1", ""}, {"child :: div", "<div>"},
	},
	"positions": {
		{"*[position() > 3.5]", "<q:e>,<div>"}, {"*[2 >= position()]", "<a1>,<a2>"}, {"*[last() - 2]", "<b4>"},
		{"*[1.5]", ""}, {"*[0]", ""}, {"*[0 div 0]", ""}, {"count(*[position() < 1 div 0])", "5"},
		{"*[number(@id)]", "<a1>,<a2>"}, {"*[@id][last()]", "<b4>"}, {"*[last()][@id]", ""}, {"last()", "1"},
	},
	"comparisons": {
		{"//v = 7", "true"}, {"//v = '7'", "false"}, {"//v != //v", "true"}, {"div != div", "false"},
		{"none != 1", "false"}, {"none = false()", "true"}, {"//v > 19", "true"}, {"20 < //v", "false"},
		{"//v < div", "true"}, {"b != 0", "true"}, {"b >= b", "false"}, {"div > true()", "false"},
		{"'10' > '9'", "true"}, {"'1.0' = 1", "true"}, {"true() = 'x'", "true"}, {"3 > 2 > 1", "false"},
		{"//a[@id = ../b/@id - 2]", "<a2>"}, {"*[following-sibling::*/@id = 2]", "<a1>"},
		{"string(a[1]/following-sibling::*/n:e)", "日本語"},
	},
	"numbers": {
		{"sum(a/v)", "31.9"}, {"1 + 2 * 3 - -1", "8"}, {"-5 mod 2", "-1"}, {"-0", "0"}, {".5 + 1.", "1.5"},
		{"0.1 + 0.2", "0.30000000000000004"}, {"1e21", "1000000000000000000000"}, {"1 div 1e7", "0.0000001"},
		{"number('1234567890123456')", "1234567890123456"}, {"number(' -1.5E+2 ')", "-150"},
		{"concat(number('-'), number('1e'), number('+1'), number('0x1'), number('Inf'))", "NaNNaNNaNNaNNaN"},
		{"round(-2.5)", "-2"}, {"round(0.49999999999999994)", "0"}, {"string(1 div round(-0.2))", "-Infinity"},
		{"floor(-1.5)", "-2"}, {"ceiling(1.2)", "2"}, {"1 div 0", "the XPath gives Infinity, which is not a value"},
	},
	"functions": {
		{"string(b)", "one<twothree日本語"}, {"string-length(//n:e)", "3"}, {"substring(//n:e, 2, 1)", "本"},
		{"substring('12345', 1.5, 2.6)", "234"}, {"substring('12345', 0, 3)", "12"},
		{"substring('12345', -1 div 0)", "12345"}, {"substring('12345', -1 div 0, 1 div 0)", ""},
		{"substring-before('a-b', '+')", ""}, {"substring-after('a-b-c', '-')", "b-c"},
		{"normalize-space(' a \n b\u00a0')", "a b\u00a0"}, {"translate('日本-語', '本日日-', 'aåx')", "åa語"},
		{"starts-with(a/v, 19)", "true"}, {"contains(b, '<')", "true"}, {"not(boolean('0'))", "false"},
		{"id('4 e  1 1 none')", "<a1>,<b4>,<p:e>"}, {"id(a/@id)", "<a1>,<a2>"}, {"id(3)/..", "<a2>"},
		{"//a[lang('EN')]", "<a1>,<a2>"}, {"lang('e')", "false"}, {"local-name(q:e)", "e"},
		{"namespace-uri()", "urn:d"}, {"namespace-uri(b)", ""}, {"namespace-uri(a/@k)", ""},
		{"namespace-uri(//@p:k)", "urn:n"}, {"ends-with(lower-case('ÅB'), 'åb')", "true"},
	},
}

func TestEvaluate(t *testing.T) {
	root := readDocument(t, sample)
	for group, rows := range cases {
		for _, row := range rows {
			query, want := row[0], row[1]
			if got := evaluate(compile(t, query), documentOf(root), elementsIn(root)[0]); got != want {
				t.Errorf("%s: %s gives %q, want %q", group, query, got, want)
			}
		}
	}
}

func TestParseErrors(t *testing.T) {
	for _, row := range [][2]string{
		{"", `at character 1 of "", expected a path or a value but found the end`},
		{"å[1", `at character 4 of "å[1", expected "]" but found the end`},
		{"/a/b junk", `expected an operator but found "junk"`},
		{"a/", "expected a name but found the end"},
		{"a == 1", `character 4 of "a == 1", expected a path or a value but found "="`},
		{"a['b]", `character 3 of "a['b]", this quote is not closed`},
		{"$v", "there are no variables"},
		{"ancester::a", `did you mean "ancestor"?`},
		{"matches(a, 'b')", `XPath 1.0 has no function "matches"`},
		{"a/string()", "a function cannot be a step"},
		{"concat(a)", "concat does not take 1 argument"},
		{"count(1)", "count needs nodes, not a number"},
		{"a | 'b'", "| needs nodes, not a string"},
		{"true()[1]", "a predicate needs nodes, not a boolean"},
		{"(1)/a", "a step needs nodes"},
		{strings.Repeat("(", 1e6), "more than 1000"},
		{strings.Repeat("-", 1e6), "more than 1000"},
		{strings.Repeat("1+", 1e6), "more than 1000"},
	} {
		if _, err := xpath.Parse(row[0]); err == nil || !strings.Contains(err.Error(), row[1]) {
			t.Errorf("%.40s: got %v, want %s", row[0], err, row[1])
		}
	}
}

func TestSeesOutside(t *testing.T) {
	for query, want := range map[string]bool{
		"//a[1]/text()": false, "../@*": false, "//@k": false, "ancestor::node()": false,
		"/comment()": true, "a[preceding::node()]": true, "count(//.)": true, "//following::a": true,
	} {
		if tree, _ := xpath.Parse(query); tree.SeesOutside() != want {
			t.Errorf("%s: want %v", query, want)
		}
	}
}

func TestForgetsEarlierDocuments(t *testing.T) {
	query := compile(t, "concat(//b, count(a[. = ../b]), a/following-sibling::*, b/preceding::*, id('i'))")
	first := readDocument(t, `<r><a>1</a><b id="i">1</b></r>`)
	second := readDocument(t, `<r><c id="i">4</c><a>2</a><b>3</b></r>`)
	reused := documentOf(first)
	for range 2 {
		for root, want := range map[value.Value]string{first: "11111", second: "30344"} {
			reused.Reset(root)
			for _, document := range []*xpath.Document{reused, documentOf(root)} {
				if got := evaluate(query, document, elementsIn(root)[0]); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			}
		}
	}
}

func TestAllocatesNothing(t *testing.T) {
	root := readDocument(t, `<r><a k="1">11</a><a k="2">x-y</a><b>2</b></r>`)
	element := elementsIn(root)[0]
	query := compile(t, "count(*[. > 10] | //a[@k = ../b][substring-after(., '-')]/preceding::*[1])")
	var document xpath.Document
	var arena value.Arena
	allocations := testing.AllocsPerRun(10, func() {
		arena.Reset()
		document.Reset(root)
		if result, _ := query.Evaluate(&document, element, &arena); result.Raw() != "1" {
			t.Errorf("got %s, want 1", result.Raw())
		}
	})
	if allocations > 0 {
		t.Errorf("an evaluation allocates %v times", allocations)
	}
}

// FuzzQuery checks that a fault has a place in the query, and that what a
// query remembers from one element does not change its result at another.
func FuzzQuery(f *testing.F) {
	for _, rows := range cases {
		for _, row := range rows {
			f.Add(row[0])
		}
	}
	root := readDocument(f, sample)
	f.Fuzz(func(t *testing.T, text string) {
		_, err := xpath.Parse(text)
		if err != nil {
			fault, ok := errors.AsType[*xpath.Error](err)
			if !ok || fault.Offset > len(text) || fault.Error() == "" {
				t.Fatalf("the error is %#v", err)
			}
			return
		}
		used, document := compile(t, text), documentOf(root)
		for _, element := range elementsIn(root) {
			got := evaluate(used, document, element)
			if want := evaluate(compile(t, text), documentOf(root), element); got != want {
				t.Fatalf("at %s it gives %q, and afresh %q", describe(element), got, want)
			}
		}
	})
}
