package translate

import (
	"fmt"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/regex"
)

// Match returns the expression for a group of the first match of a Java regular expression in text.
func Match(text, java string, group int) (string, error) {
	pattern, groups, err := Regex(java)
	if err == nil && group > groups {
		err = fmt.Errorf("the regular expression has no group %d; a group is a part in parentheses", group)
	}
	return Call("match", text, syntax.Literal(pattern), strconv.Itoa(group)), err
}

// Regex returns a Java regular expression as evmap's functions take it, and the number of its groups.
func Regex(java string) (pattern string, groups int, err error) {
	pattern, err = regex.FromJava(java)
	if err != nil {
		return java, 0, err
	}
	compiled, err := regex.Compile(pattern)
	if err != nil {
		return java, 0, err
	}
	return pattern, compiled.NumSubexp(), nil
}
