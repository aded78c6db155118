// Package regex matches Go's regular expressions against one event after another.
//
// Package regexp parses every expression and can match any. The usual kind for
// log lines, which only repeats single characters, is matched here by plain
// backtracking, several times as fast and without allocation. A text on which
// that takes too many steps goes to package regexp, so time stays linear.
package regex

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
)

// Regexp is a compiled expression. It is safe for concurrent use.
type Regexp struct {
	*regexp.Regexp
	program []instruction // nil if only package regexp can match it
}

// Compile parses an expression in the syntax of package regexp.
func Compile(expression string) (*Regexp, error) {
	general, err := regexp.Compile(expression)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("%s in the regular expression: %s", fault.Code, fault.Expr)
	} else if err != nil {
		return nil, err
	}
	r := &Regexp{Regexp: general}
	var c compiler
	if tree, err := syntax.Parse(expression, syntax.Perl); err == nil && c.compile(tree) {
		r.program = append(c.program, instruction{op: accept})
	}
	return r, nil
}

// Find returns the bounds of the first match and of its groups, two offsets for
// each and -1 for a group that took no part. It may reuse bounds. The text must be UTF-8.
func (r *Regexp) Find(bounds []int, text string) ([]int, bool) {
	if r.program != nil {
		count := 2 * (r.NumSubexp() + 1)
		bounds = slices.Grow(bounds[:0], count)[:count]
		m := matcher{program: r.program, text: text, bounds: bounds, budget: 16*len(text) + 256}
		if found := m.search(); m.budget > 0 {
			return bounds, found
		}
	}
	if found := r.FindStringSubmatchIndex(text); found != nil {
		return found, true
	}
	return bounds, false
}
