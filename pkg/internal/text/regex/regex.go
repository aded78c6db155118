// Package regex matches regular expressions against one event after another.
//
// The syntax is Go's, with lookaround, back-references, atomic groups, possessive
// quantifiers and \Z besides. There are three engines:
//
//   - Nearly all of Go's syntax is matched here, several times as fast as by package
//     regexp and without allocation.
//   - Package regexp matches the rest of it, and any text on which the first engine gives
//     up: after too many steps, so that time stays linear, or at a letter that it does not know.
//   - Package regexp2 matches what Go lacks. It alone can fail, with [ErrLimit].
package regex

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Regexp is a compiled expression. It is safe for concurrent use.
type Regexp struct {
	groups      *regexp.Regexp // has the expression's groups, but need not match as it does
	linear      *regexp.Regexp // nil if the expression is beyond package regexp
	program     []instruction  // nil if it is beyond the first engine
	backtracker *backtracker   // nil for Go's own syntax; beside linear, it is for text that ends in a line break

	resumed func() (*regexp.Regexp, error) // compileResumed, once; nil if linear is
}

// Compile parses an expression.
func Compile(expression string) (*Regexp, error) {
	r, err := compileLinear(expression)
	if err != nil {
		r, err = compileExtended(expression)
	}
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("%s in the regular expression: %s", fault.Code, fault.Expr)
	}
	return r, err
}

func compileLinear(expression string) (*Regexp, error) {
	linear, err := regexp.Compile(expression)
	if err != nil {
		return nil, err
	}
	r := &Regexp{groups: linear, linear: linear}
	r.resumed = sync.OnceValues(r.compileResumed)
	if tree, err := syntax.Parse(expression, syntax.Perl); err == nil {
		r.program = compile(tree)
	}
	return r, nil
}

// NumSubexp returns the number of groups.
func (r *Regexp) NumSubexp() int { return r.groups.NumSubexp() }

// SubexpNames returns the name of each group by its number, which is "" for the whole match.
func (r *Regexp) SubexpNames() []string { return r.groups.SubexpNames() }

// SubexpIndex returns the number of the first group that has a name, or -1.
func (r *Regexp) SubexpIndex(name string) int { return r.groups.SubexpIndex(name) }

// Find returns the bounds of the first match and of its groups, two offsets for
// each and -1 for a group that took no part. It may reuse bounds. The text must be UTF-8.
func (r *Regexp) Find(bounds []int, text string) (_ []int, found bool, _ error) {
	if r.backtracks(text) {
		return r.backtracker.find(bounds, text)
	}
	if r.program != nil {
		count := 2 * (r.NumSubexp() + 1)
		bounds = slices.Grow(bounds[:0], count)[:count]
		m := matcher{program: r.program, text: text, bounds: bounds, budget: 16*len(text) + 256 + len(r.program)}
		if found := m.search(); m.budget > 0 {
			return bounds, found, nil
		}
	}
	if found := r.linear.FindStringSubmatchIndex(text); found != nil {
		return found, true, nil
	}
	return bounds, false, nil
}

func (r *Regexp) backtracks(text string) bool {
	return r.backtracker != nil && (r.linear == nil || endsInLineBreak(text))
}

// lineBreaks are the characters that end a line for \Z.
const lineBreaks = "\n\r\u0085\u2028\u2029"

func endsInLineBreak(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	isPrintableASCII := ' ' <= last && last < utf8.RuneSelf // which spares nearly every text the search
	return !isPrintableASCII && strings.ContainsRune(lineBreaks, last)
}
