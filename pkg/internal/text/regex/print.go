package regex

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
)

// printer spells the tree of an outline for package regexp2. It uses no flags, names
// or named classes, which that package reads otherwise than Go and Java do.
type printer struct {
	constructs []string
	groups     *regexp.Regexp
	err        error
}

func (p *printer) print(re *syntax.Regexp) string {
	switch re.Op {
	case syntax.OpLiteral:
		return printLiteral(re)
	case syntax.OpCharClass:
		return printClass(re.Rune)
	case syntax.OpCapture:
		return p.group(re)
	case syntax.OpConcat:
		return p.sequence(re.Sub)
	case syntax.OpAlternate:
		var alternatives []string
		for _, sub := range re.Sub {
			alternatives = append(alternatives, p.print(sub))
		}
		return "(?:" + strings.Join(alternatives, "|") + ")"
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		return "(?:" + p.print(re.Sub[0]) + ")" + quantifier(re)
	}
	return printFixed(re.Op)
}

func (p *printer) sequence(subs []*syntax.Regexp) string {
	var parts []string
	for i, sub := range subs {
		if i > 0 && sub.Op == syntax.OpCapture && p.constructs[sub.Cap-1] == possessive {
			parts[i-1] = "(?>" + parts[i-1] + ")"
		}
		parts = append(parts, p.print(sub))
	}
	return strings.Join(parts, "")
}

func (p *printer) group(re *syntax.Regexp) string {
	switch construct := p.constructs[re.Cap-1]; {
	case construct == "":
		return "(" + p.print(re.Sub[0]) + ")"
	case construct == possessive:
		return ""
	case construct == lastLine:
		return `(?=(?:\r\n|(?<!\r)\n|(?!\n)[` + lineBreaks + `])?\z)`
	case construct[0] == '(':
		return construct + p.print(re.Sub[0]) + ")"
	case re.Sub[0].Flags&syntax.FoldCase != 0:
		return fmt.Sprintf(`(?i:\%d)`, p.referredGroup(construct))
	default:
		return fmt.Sprintf(`(?:\%d)`, p.referredGroup(construct))
	}
}

// referredGroup returns the number of the group that \1 or \k<name> means.
func (p *printer) referredGroup(reference string) int {
	name := strings.Trim(strings.TrimPrefix(reference, `\k`), `\<>`)
	number, err := strconv.Atoi(name)
	if err != nil {
		number = slices.Index(p.groups.SubexpNames(), name)
	}
	if number < 1 || number > p.groups.NumSubexp() {
		p.err = fmt.Errorf("the regular expression has no group for %s to refer to", reference)
	}
	return number
}

func quantifier(re *syntax.Regexp) string {
	var text string
	switch {
	case re.Op == syntax.OpStar:
		text = "*"
	case re.Op == syntax.OpPlus:
		text = "+"
	case re.Op == syntax.OpQuest:
		text = "?"
	case re.Max < 0:
		text = fmt.Sprintf("{%d,}", re.Min)
	default:
		text = fmt.Sprintf("{%d,%d}", re.Min, re.Max)
	}
	if re.Flags&syntax.NonGreedy != 0 {
		text += "?"
	}
	return text
}

func printLiteral(re *syntax.Regexp) string {
	var text strings.Builder
	for _, r := range re.Rune {
		fmt.Fprintf(&text, `\x{%x}`, r)
	}
	if re.Flags&syntax.FoldCase != 0 {
		return "(?i:" + text.String() + ")"
	}
	return text.String()
}

func printClass(ranges []rune) string {
	if len(ranges) == 0 {
		return printFixed(syntax.OpNoMatch)
	}
	var text strings.Builder
	for pair := range slices.Chunk(ranges, 2) {
		fmt.Fprintf(&text, `\x{%x}-\x{%x}`, pair[0], pair[1])
	}
	return "[" + text.String() + "]"
}

// printFixed spells an operator that has no operands.
func printFixed(op syntax.Op) string {
	const word = `[0-9A-Za-z_]`
	return map[syntax.Op]string{
		syntax.OpNoMatch:        `(?!)`,
		syntax.OpAnyCharNotNL:   `[^\n]`,
		syntax.OpAnyChar:        `(?s:.)`,
		syntax.OpBeginLine:      `(?m:^)`,
		syntax.OpEndLine:        `(?m:$)`,
		syntax.OpBeginText:      `\A`,
		syntax.OpEndText:        `\z`,
		syntax.OpWordBoundary:   `(?:(?<=` + word + `)(?!` + word + `)|(?<!` + word + `)(?=` + word + `))`,
		syntax.OpNoWordBoundary: `(?:(?<=` + word + `)(?=` + word + `)|(?<!` + word + `)(?!` + word + `))`,
	}[op]
}
