//go:build libxml2

package xpath_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// generator draws documents and queries. It stays clear of where libxml2 departs from the recommendation.
type generator struct {
	*rand.Rand
	elements int
}

func (g *generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) sometimes(oneIn int, text string) string {
	if g.IntN(oneIn) > 0 {
		return ""
	}
	return text
}

func (g *generator) document() string {
	const doctype = `<!DOCTYPE r [<!ATTLIST a id ID #IMPLIED>]>`
	root := `<r xmlns:p="urn:n" xmlns:q="urn:q"` + g.sometimes(3, ` xmlns="urn:d"`) + ">" + g.content(3) + "</r>"
	return doctype + g.sometimes(3, "<!--top-->") + root + g.sometimes(3, "<?t end?>")
}

func (g *generator) content(depth int) string {
	var content strings.Builder
	for range g.IntN(depth+2) + depth {
		switch choice := g.IntN(10); {
		case choice < 6 && depth > 0:
			content.WriteString(g.element(depth - 1))
		case choice < 9:
			content.WriteString(g.text())
		default:
			content.WriteString(g.oneOf("<!--2-->", "<!--c-->", "<?t 3?>", "<?u x?>", "<![CDATA[<]]>", "<![CDATA[1]]>"))
		}
	}
	return content.String()
}

func (g *generator) text() string {
	return g.oneOf("1", "2", "3", "02", " 2 ", "-1 ", "2.5 ", "x", "x y", "å日", "i1 i3", "\n")
}

func (g *generator) element(depth int) string {
	g.elements++
	name := g.oneOf("a", "a", "a", "b", "b", "c", "p:a", "q:a")
	attributes := g.sometimes(2, ` k="`+g.oneOf("1", "2", "3", "x", "")+`"`) +
		g.sometimes(5, ` p:k="2"`) +
		g.sometimes(8, ` xml:lang="`+g.oneOf("en", "en-GB", "sv")+`"`) +
		g.sometimes(8, g.oneOf(` xmlns="urn:n"`, ` xmlns:p="urn:other"`, ` xmlns:s="urn:n"`))
	if name == "a" {
		attributes += g.sometimes(2, fmt.Sprintf(` id="i%d"`, g.elements))
	}
	return "<" + name + attributes + ">" + g.content(depth) + "</" + name + ">"
}

// The generator writes «name» for a test that matches names as the document writes them.
var asWritten = regexp.MustCompile(`«(.*?)»`)

func forEvmap(query string) string { return asWritten.ReplaceAllString(query, "$1") }

// forLibxml2 also adds brackets, which turn off a shortcut for simple paths that gets .//. wrong.
func forLibxml2(query string) string {
	query = strings.ReplaceAll(query, "«q:*»", "*[starts-with(name(), 'q:')]")
	return "(" + asWritten.ReplaceAllString(query, "*[name() = '$1']") + ")"
}

// expand fills in a template: N is a node set, B a boolean, F a number, S a string and X any of them.
func (g *generator) expand(depth int, templates ...string) string {
	var query strings.Builder
	for _, r := range g.oneOf(templates...) {
		if r == 'X' {
			r = rune("NNBFS"[g.IntN(5)])
		}
		switch r {
		case 'N':
			query.WriteString(g.nodes(depth - 1))
		case 'B':
			query.WriteString(g.boolean(depth - 1))
		case 'F':
			query.WriteString(g.number(depth - 1))
		case 'S':
			query.WriteString(g.string(depth - 1))
		default:
			query.WriteRune(r)
		}
	}
	return query.String()
}

func (g *generator) query() string {
	return g.expand(2+g.IntN(3), "N", "N", "N", "B", "F", "S", "count(N)", "string(N)")
}

func (g *generator) nodes(depth int) string {
	if depth <= 0 || g.IntN(5) > 0 {
		return g.path(depth)
	}
	switch g.IntN(4) {
	case 0:
		return g.expand(depth, "(N | N)", "(N | N | N)")
	case 1:
		return "(" + g.nodes(depth-1) + ")" + g.predicate(depth)
	case 2:
		return "(" + g.nodes(depth-1) + ")/" + g.step(depth, false)
	}
	return g.expand(depth, "(/)", "(id('i1 i2 i5 i9') | id('i3'))", "(id(normalize-space(N)) | none)")
}

func (g *generator) path(depth int) string {
	path := g.oneOf("", "", "", "", "/*/", "//", "//", ".//", "../", "../", "./", "/")
	for range g.IntN(3) {
		path += g.step(depth, true) + g.oneOf("/", "/", "/", "//")
	}
	if g.IntN(5) == 0 {
		return path + g.oneOf("@k", "@k", "@*", "@n:k", "@«p:k»", "@id", "attribute::node()", "@k/..", "@*[. > 1]")
	}
	return path + g.step(depth, true)
}

// step draws a step. mayFollow is false where it may start at an attribute:
// in libxml2, following from an attribute skips the children of its element.
func (g *generator) step(depth int, mayFollow bool) string {
	if g.IntN(10) == 0 {
		return g.oneOf(".", "..")
	}
	axis := g.oneOf("", "", "", "", "", "child::", "self::", "descendant::", "descendant-or-self::",
		"parent::", "ancestor::", "ancestor-or-self::", "following-sibling::", "following-sibling::",
		"preceding-sibling::", "preceding-sibling::", "following::", "preceding::")
	if axis == "following::" && !mayFollow {
		axis = ""
	}
	step := axis + g.oneOf("«a»", "«a»", "«b»", "*", "*", "*", "*", "node()", "node()", "text()",
		g.oneOf("n:a", "n:*", "«q:a»", "«q:*»", "comment()", "processing-instruction()", "processing-instruction('t')"))
	for g.IntN(3) == 0 {
		step += g.predicate(depth)
	}
	return step
}

func (g *generator) predicate(depth int) string {
	position := g.oneOf("1", "1", "2", "last()", "last() - 1", "1.5")
	switch choice := g.IntN(8); {
	case choice == 0:
		return "[" + position + "]"
	case choice == 1:
		return "[" + g.oneOf("position()"+g.comparison()+position, position+g.comparison()+"position()") + "]"
	case depth <= 0:
		return g.oneOf("[1]", "[@k]", "[*]", "[. > 1]", "[position() mod 2 = 1]")
	}
	return g.expand(depth, "[B]", "[B]", "[B]", "[X]", "[position() = F]", "[F < position() or B]")
}

func (g *generator) comparison() string {
	return g.oneOf(" = ", " = ", " != ", " < ", " <= ", " > ", " >= ")
}

func (g *generator) boolean(depth int) string {
	if depth <= 0 {
		return g.oneOf("true()", "false()", "(@k = 1)", "(. != 2)", "lang('en')")
	}
	if g.IntN(3) > 0 {
		return g.expand(depth, "(X"+g.comparison()+"X)", "(N"+g.comparison()+"X)", "(@k"+g.comparison()+"N)")
	}
	return g.expand(depth, "not(X)", "boolean(X)", "(X and X)", "(X or X and X)", "contains(N, S)", "starts-with(S, N)")
}

func (g *generator) number(depth int) string {
	if depth <= 0 {
		return g.oneOf("0", "1", "2", "3", "2.5", ".5", "number(@k)", "number()", "string-length()")
	}
	return g.expand(depth, "count(N)", "count(N)", "sum(N)", "number(X)", "string-length(S)", "(X + F * F)",
		"(F - X - F)", "(F div F)", "(F mod F)", "-X", "floor(F)", "ceiling(F)", "round(F)",
		"count(ancestor-or-self::*/namespace::*)", "count(//namespace::s/..)")
}

// string draws a string. Only small numbers become one, since libxml2 rounds others and gives them exponents.
func (g *generator) string(depth int) string {
	if depth <= 0 {
		return g.oneOf("''", "'1'", "'2'", `"x"`, "' '", "'日'", "name()", "string()", "normalize-space()")
	}
	return g.expand(depth, "string(N)", "string(B)", "string(round(F) mod 1000 div 4)", "concat(S, N, B)",
		"name(N)", "local-name(N)", "namespace-uri(N)", "normalize-space(N)", "substring(S, F)", "substring(N, F, F)",
		"substring-before(N, S)", "substring-after(N, S)", "translate(N, S, S)", "string(namespace::p)")
}
