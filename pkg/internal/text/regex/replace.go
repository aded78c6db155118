package regex

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ReplaceAll replaces each match by template, as [regexp.Regexp.ReplaceAllString] does.
func (r *Regexp) ReplaceAll(text, template string) (string, error) {
	if !r.backtracks(text) {
		return r.linear.ReplaceAllString(text, template), nil
	}
	var out []byte
	done := 0
	isFirst := true
	err := r.backtracker.each(nil, text, func(bounds []int) bool {
		if isFirst || bounds[1] > done { // an empty match right after another does not count
			out = append(out, text[done:bounds[0]]...)
			out = r.groups.ExpandString(out, template, text, bounds)
		}
		done = bounds[1]
		isFirst = false
		return true
	})
	return string(out) + text[done:], err
}

// ReplaceAllAsJava is ReplaceAll, except that an empty match right after another counts.
func (r *Regexp) ReplaceAllAsJava(text string, replacement Replacement) (string, error) {
	var out []byte
	done := 0
	err := r.eachAsJava(text, func(bounds []int) bool {
		out = append(out, text[done:bounds[0]]...)
		out = replacement.Append(out, text, bounds)
		done = bounds[1]
		return true
	})
	return string(out) + text[done:], err
}

// eachAsJava visits the matches of package regexp, and the empty ones that it passes over.
func (r *Regexp) eachAsJava(text string, visit func(bounds []int) bool) error {
	if r.backtracks(text) {
		return r.backtracker.each(nil, text, visit)
	}
	resumed, err := r.resumed()
	if err != nil {
		return err
	}
	for _, bounds := range r.linear.FindAllStringSubmatchIndex(text, -1) {
		visit(bounds)
		if resumed == nil || bounds[0] == bounds[1] {
			continue
		}
		if empty := emptyMatchAt(resumed, text, bounds[1]); empty != nil {
			visit(empty)
		}
	}
	return nil
}

// compileResumed returns an expression that matches as r does after the first character of a
// text, which ^ and \b need to see. It is nil if no match of r is empty.
func (r *Regexp) compileResumed() (*regexp.Regexp, error) {
	tree, err := syntax.Parse(r.linear.String(), syntax.Perl)
	if err != nil || !mayBeEmpty(tree) {
		return nil, err
	}
	return regexp.Compile(`\A(?s:.)(?:` + tree.String() + `)`)
}

// emptyMatchAt returns the bounds of the match that begins at an offset above 0, if that is empty.
func emptyMatchAt(resumed *regexp.Regexp, text string, at int) []int {
	_, size := utf8.DecodeLastRuneInString(text[:at])
	bounds := resumed.FindStringSubmatchIndex(text[at-size:])
	if bounds == nil || bounds[1] > size {
		return nil
	}
	for i, offset := range bounds {
		if offset >= 0 {
			bounds[i] = at
		}
	}
	return bounds
}

// MayMatchEmpty is false if no match is empty, so that ReplaceAll finds what ReplaceAllAsJava does.
func (r *Regexp) MayMatchEmpty() bool {
	if r.linear == nil {
		return true
	}
	resumed, err := r.resumed()
	return resumed != nil || err != nil
}

func mayBeEmpty(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return slices.ContainsFunc(tree.Sub, mayBeEmpty)
	case syntax.OpRepeat:
		return tree.Min == 0 || mayBeEmpty(tree.Sub[0])
	case syntax.OpConcat:
		return !slices.ContainsFunc(tree.Sub, func(part *syntax.Regexp) bool { return !mayBeEmpty(part) })
	default:
		return true
	}
}

// CheckTemplate reports a group that a template of ReplaceAll names and r lacks. That would be left out in silence.
func (r *Regexp) CheckTemplate(template string) error {
	for {
		_, rest, found := strings.Cut(template, "$")
		if !found {
			return nil
		}
		if name := groupName(rest); name != "" && !r.hasGroup(name) {
			return fmt.Errorf("the regular expression has no group %q; "+
				"write ${1} for a group that text follows, and $$ for the character $", name)
		}
		template = strings.TrimPrefix(rest, "$")
	}
}

// groupName returns the name or number that stands after a $, or "" if the $ is plain text.
func groupName(text string) string {
	text, isBraced := strings.CutPrefix(text, "{")
	after := strings.TrimLeftFunc(text, func(c rune) bool {
		return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c)
	})
	if isBraced && !strings.HasPrefix(after, "}") {
		return ""
	}
	return strings.TrimSuffix(text, after)
}

func (r *Regexp) hasGroup(name string) bool {
	number, err := strconv.Atoi(name)
	if err != nil || strconv.Itoa(number) != name { // with a leading zero it is a name
		return r.SubexpIndex(name) >= 0
	}
	return number <= r.NumSubexp()
}
