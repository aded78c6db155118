package regex

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
)

// outline is an expression in which a group stands in for each construct that Go
// lacks. So Go's parser reads every expression, and all else means the same on every engine.
type outline struct {
	text       strings.Builder
	constructs []string        // for each group of text, what it stands in for; "" for one of the expression's own
	strictEnd  strings.Builder // the expression itself, with \z for \Z
}

// The constructs, besides lookaround and atomic groups, which go by their opening, and back-references.
const (
	possessive = "+" // of the repetition before it
	lastLine   = `\Z`
)

// tokens cuts an expression into the parts that matter to an outline.
const tokens = `(?s)(?P<opening>\(\?(?:<?[=!]|>))` +
	`|(?P<group>\((?:\?P?<)?\??)` +
	`|(?P<repetition>(?:[*+?]|\{\d+,?\d*\})[?+]?)` +
	`|\\[0-7][0-7]+|(?P<reference>\\[1-9]|\\k<\w+>)` +
	`|\\Q.*?(?:\\E|$)|\\[xpP]\{[^}]*\}|\\.` +
	`|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|.`

func newOutline(expression string) *outline {
	o := new(outline)
	for _, parts := range regexp.MustCompile(tokens).FindAllStringSubmatch(expression, -1) {
		token, opening, group, repetition, reference := parts[0], parts[1], parts[2], parts[3], parts[4]
		switch {
		case opening != "":
			o.standIn(token, "(")
		case reference != "", token == lastLine:
			o.standIn(token, "(a)") // the letter tells whether case is ignored here
		case len(repetition) > 1 && strings.HasSuffix(repetition, possessive):
			o.standIn(possessive, strings.TrimSuffix(repetition, possessive)+"()")
		default:
			if group != "" && !strings.HasSuffix(group, "?") {
				o.constructs = append(o.constructs, "")
			}
			o.text.WriteString(token)
		}
		if token == lastLine {
			token = `\z`
		}
		o.strictEnd.WriteString(token)
	}
	return o
}

func (o *outline) standIn(construct, text string) {
	o.constructs = append(o.constructs, construct)
	o.text.WriteString(text)
}

// compileExtended compiles an expression that package regexp has refused.
func compileExtended(expression string) (*Regexp, error) {
	o := newOutline(expression)
	tree, err := syntax.Parse(o.text.String(), syntax.Perl)
	if err != nil {
		if fault, ok := errors.AsType[*syntax.Error](err); ok && !strings.Contains(expression, fault.Expr) {
			fault.Expr = expression // its author has never seen the outline
		}
		return nil, err
	}
	groups, err := o.ownGroups(tree.CapNames())
	if err != nil {
		return nil, err
	}
	p := printer{constructs: o.constructs, groups: groups}
	source := p.print(tree)
	if p.err != nil {
		return nil, p.err
	}
	r, err := compileLinear(o.strictEnd.String())
	if err != nil { // Go lacks more of it than \Z
		r = &Regexp{groups: groups}
	}
	r.backtracker, err = newBacktracker(source)
	return r, err
}

// ownGroups returns an expression that has nothing but the groups which stand in for nothing.
func (o *outline) ownGroups(names []string) (*regexp.Regexp, error) {
	var groups strings.Builder
	for i, name := range names[1:] {
		switch {
		case o.constructs[i] != "":
		case name == "":
			groups.WriteString("()")
		default:
			groups.WriteString("(?P<" + name + ">)")
		}
	}
	return regexp.Compile(groups.String())
}
