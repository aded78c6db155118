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
	if name, text := foreignSyntax(pattern); name != "" {
		return 0, fmt.Errorf("the regular expression has %s, %s, which evmap cannot run", name, text)
	}
	compiled, err := regex.Compile(pattern)
	if err != nil {
		return 0, err
	}
	return len(compiled.SubexpNames()) - 1, nil
}

// foreignSyntax returns the name and the text of the first construct that is only Java's.
func foreignSyntax(pattern string) (name, text string) {
	inClass := false
	for i := 0; i < len(pattern); i++ {
		rest := pattern[i:]
		begins := func(prefixes ...string) bool {
			for _, text = range prefixes {
				if strings.HasPrefix(rest, text) {
					return true
				}
			}
			return false
		}
		switch {
		case begins(`\Q`):
			quoted, _, _ := strings.Cut(rest, `\E`)
			i += len(quoted) + 1
		case len(rest) > 1 && rest[0] == '\\' && strings.IndexByte("123456789k", rest[1]) >= 0:
			return "a back-reference", rest[:2]
		case begins(`\0`, `\v`):
			return "an escape that Go reads differently", text
		case rest[0] == '\\':
			i++
		case inClass && begins("&&"):
			return "a class intersection", text
		case inClass && begins("["):
			return "a class inside a class", text
		case inClass:
			inClass = rest[0] != ']'
		case begins("[^]", "[]", "["):
			inClass, i = true, i+len(text)-1
		case begins("(?=", "(?!"):
			return "a lookahead", text
		case begins("(?<=", "(?<!"):
			return "a lookbehind", text
		case begins("(?>"):
			return "an atomic group", text
		case begins("*+", "++", "?+"):
			return "a possessive quantifier", text
		case begins("(?"):
			if flags := rest[:len(rest)-len(strings.TrimLeft(rest[2:], "imsU-"))]; strings.Contains(flags, "U") {
				return "a flag that Go reads differently", flags
			}
		}
	}
	return "", ""
}
