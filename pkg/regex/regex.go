// Package regex matches Go's regular expressions against one event after another.
package regex

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
)

// Regexp is a compiled expression. It is safe for concurrent use.
type Regexp struct {
	*regexp.Regexp
}

// Compile parses an expression in the syntax of package regexp.
func Compile(expression string) (*Regexp, error) {
	general, err := regexp.Compile(expression)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("%s in the regular expression: %s", fault.Code, fault.Expr)
	}
	return &Regexp{Regexp: general}, err
}

// Names returns the name of each group by its number, or "" for one that has none.
func (r *Regexp) Names() []string { return r.SubexpNames() }

// Find returns the bounds of the first match and of its groups, two offsets for
// each and -1 for a group that took no part. It may reuse bounds.
func (r *Regexp) Find(bounds []int, text string) ([]int, bool) {
	if found := r.FindStringSubmatchIndex(text); found != nil {
		return found, true
	}
	return bounds, false
}
