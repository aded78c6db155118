package translate

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/regex"
)

// Match returns the expression for a group of the first match of a Java regular expression in text.
func Match(text, pattern string, group int) (string, error) {
	groups, err := CheckRegex(pattern)
	if err == nil && group > groups {
		err = fmt.Errorf("the regular expression has no group %d; a group is a part in parentheses", group)
	}
	return Call("match", text, syntax.Literal(pattern), strconv.Itoa(group)), err
}

// CheckRegex returns the number of groups in a Java regular expression, or an
// error if Go lacks a part of it or would read it differently.
func CheckRegex(pattern string) (groups int, err error) {
	if found := foreignSyntax(pattern); found.name != "" {
		return 0, fmt.Errorf("the regular expression has %s, %s, which evmap cannot run", found.name, found.text)
	}
	compiled, err := regex.Compile(pattern)
	if err != nil {
		return 0, err
	}
	return len(compiled.SubexpNames()) - 1, nil
}

// construct is a part of a regular expression that is only Java's.
type construct struct{ name, text string }

// foreignSyntax returns the first construct that is only Java's, or the zero construct.
func foreignSyntax(pattern string) construct {
	inClass := false
	for rest := pattern; rest != ""; {
		var found construct
		length := 1
		switch opener := firstPrefix(rest, "[^]", "[]", "["); {
		case rest[0] == '\\':
			found, length = foreignEscape(rest)
		case inClass:
			found = foreignInClass(rest)
			inClass = rest[0] != ']'
		case opener != "":
			inClass = true
			length = len(opener)
		default:
			found = foreignOperator(rest)
		}
		if found.name != "" {
			return found
		}
		rest = rest[min(length, len(rest)):]
	}
	return construct{}
}

// firstPrefix returns the first of the prefixes that text begins with, if any.
func firstPrefix(text string, prefixes ...string) string {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return prefix
		}
	}
	return ""
}

// foreignEscape looks at the escape that text begins with, and also returns its length.
func foreignEscape(text string) (construct, int) {
	escape := text[:min(2, len(text))]
	switch {
	case escape == `\Q`:
		quoted, _, _ := strings.Cut(text, `\E`)
		return construct{}, len(quoted) + len(`\E`)
	case strings.ContainsAny(escape, "123456789k"):
		return construct{"a back-reference", escape}, len(escape)
	case escape == `\0` || escape == `\v`:
		return construct{"an escape that Go reads differently", escape}, len(escape)
	}
	return construct{}, len(escape)
}

func foreignInClass(text string) construct {
	switch {
	case strings.HasPrefix(text, "&&"):
		return construct{"a class intersection", "&&"}
	case text[0] == '[':
		return construct{"a class inside a class", "["}
	}
	return construct{}
}

func foreignOperator(text string) construct {
	switch operator := firstPrefix(text, "(?=", "(?!", "(?<=", "(?<!", "(?>", "*+", "++", "?+", "(?"); operator {
	case "(?=", "(?!":
		return construct{"a lookahead", operator}
	case "(?<=", "(?<!":
		return construct{"a lookbehind", operator}
	case "(?>":
		return construct{"an atomic group", operator}
	case "*+", "++", "?+":
		return construct{"a possessive quantifier", operator}
	case "(?":
		afterFlags := strings.TrimLeft(text[len(operator):], "imsU-")
		if flags := strings.TrimSuffix(text, afterFlags); strings.Contains(flags, "U") {
			return construct{"a flag that Go reads differently", flags}
		}
	}
	return construct{}
}
