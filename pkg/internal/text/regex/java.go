package regex

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// javaTokens cuts a Java expression into escapes, flags, the openings of classes, and single characters.
const javaTokens = `(?s)\\Q.*?(?:\\E|$)|\\[xpP]\{[^}]*\}` +
	`|(?:\\u[dD][89abAB][[:xdigit:]]{2})?\\u[[:xdigit:]]{4}|\\0[0-3]?[0-7]{1,2}|\\[1-9]\d*|\\c?.` +
	`|\(\?[a-zA-Z]*-?[a-zA-Z]*[:)]|\(\?<[=!]|\(\?[=!>]|\[\^?\]?|&&|.`

// The members of Java's classes \h and \v.
const (
	horizontalSpace = `\t \xA0\x{1680}\x{180E}\x{2000}-\x{200A}\x{202F}\x{205F}\x{3000}`
	verticalSpace   = `\n-\r\x85\x{2028}\x{2029}`
)

// FromJava respells the parts of a Java regular expression that [Compile] lacks or
// would read otherwise. What is invalid is left for Compile to report.
func FromJava(expression string) (string, error) {
	j := java{tokens: regexp.MustCompile(javaTokens).FindAllString(expression, -1)}
	var out strings.Builder
	for len(j.tokens) > 0 {
		out.WriteString(j.respell(j.next()))
	}
	return out.String(), j.err
}

// java is the state of FromJava.
type java struct {
	tokens    []string // those not yet read
	groups    int      // how many have been opened
	multiline bool     // a flag may have made $ the end of any line
	err       error
}

func (j *java) next() string {
	token := j.tokens[0]
	j.tokens = j.tokens[1:]
	return token
}

// respell returns a token that stands outside any class. After the opening of one, it reads all of that.
func (j *java) respell(token string) string {
	switch {
	case token == "(":
		j.groups++
	case token == "$" && !j.multiline:
		return lastLine
	case token == `\R`:
		return `(?:\r\n|[` + verticalSpace + `])`
	case token[0] == '[':
		return j.class(token)
	case token[0] == '(':
		return j.flags(token)
	case len(token) > 2 && token[0] == '\\' && '1' <= token[1] && token[1] <= '9':
		return j.reference(token[1:])
	}
	if members, isNegated := javaClass(token); isNegated {
		return "[^" + members + "]"
	} else if members != "" {
		return "[" + members + "]"
	}
	return javaEscape(token)
}

func (j *java) flags(token string) string {
	if strings.ContainsAny(token, "Ux") {
		j.err = fmt.Errorf("the regular expression has the flag %s, which evmap cannot run", token)
	}
	j.multiline = j.multiline || strings.Contains(token, "m")
	// Go always folds the case of all letters, and ends lines at \n only.
	return strings.NewReplacer("u", "", "d", "").Replace(token)
}

// reference returns a back-reference of several digits, of which as many count as name a group.
func (j *java) reference(digits string) string {
	length := 1
	for length < len(digits) {
		number, err := strconv.Atoi(digits[:length+1])
		if err != nil || number > j.groups {
			break
		}
		length++
	}
	return `\k<` + digits[:length] + ">" + digits[length:]
}

// class reads the rest of a class. Go has no classes inside classes and no
// intersections, so those become alternatives and lookahead.
func (j *java) class(opening string) string {
	var operands []string // of &&
	members := union{own: strings.TrimLeft(opening, "[^")}
	for len(j.tokens) > 0 {
		switch token := j.next(); {
		case token == "]":
			return j.closeClass(strings.HasPrefix(opening, "[^"), operands, members)
		case token == "&&":
			operands = append(operands, members.String())
			members = union{}
		case token[0] == '[':
			members.inner = append(members.inner, j.class(token))
		default:
			members.add(token)
		}
	}
	return "[" + members.own
}

func (j *java) closeClass(isNegated bool, operands []string, last union) string {
	isPlain := len(operands) == 0 && len(last.inner) == 0
	switch {
	case isNegated && isPlain:
		return "[^" + last.own + "]"
	case isNegated:
		j.err = errors.New("the regular expression negates a class with && or a class inside, " +
			"which Java 8 and Java 9 read differently; write it with lookahead")
	case len(operands) > 0:
		return "(?:(?=" + strings.Join(operands, ")(?=") + ")" + last.String() + ")"
	}
	return last.String()
}

// union is the members of a class, up to its end or to &&.
type union struct {
	own   string   // characters and ranges, as they stand between brackets
	inner []string // the classes inside it
}

func (u *union) add(token string) {
	switch members, isNegated := javaClass(token); {
	case isNegated:
		u.inner = append(u.inner, "[^"+members+"]")
	case members != "":
		u.own += members
	case token == "^" && u.own == "":
		u.own = `\^`
	case strings.HasPrefix(token, `\Q`): // Go takes it outside classes only
		quoted := regexp.QuoteMeta(strings.TrimSuffix(token[len(`\Q`):], `\E`))
		u.own += strings.ReplaceAll(quoted, "-", `\-`)
	default:
		u.own += javaEscape(token)
	}
}

func (u union) String() string {
	alternatives := u.inner
	if u.own != "" {
		alternatives = append([]string{"[" + u.own + "]"}, alternatives...)
	}
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	return "(?:" + strings.Join(alternatives, "|") + ")"
}

// javaClass returns the members of an escape that is a class in Java only, and "" for any other token.
func javaClass(token string) (members string, isNegated bool) {
	switch token {
	case `\h`, `\H`:
		return horizontalSpace, token == `\H`
	case `\v`, `\V`:
		return verticalSpace, token == `\V`
	}
	posix := strings.Fields("Alnum Alpha Blank Cntrl Digit Graph Lower Print Punct Space Upper XDigit")
	switch name := propertyName(token); {
	case !slices.Contains(posix, name):
		return "", false
	case token[1] == 'P':
		return "[:^" + strings.ToLower(name) + ":]", false
	default:
		return "[:" + strings.ToLower(name) + ":]", false
	}
}

// propertyName returns the name in \p{name} or \P{name}, and "" for any other token.
func propertyName(token string) string {
	if !strings.HasPrefix(strings.ToLower(token), `\p{`) {
		return ""
	}
	return strings.Trim(token[len(`\p`):], "{}")
}

// javaEscape respells an escape that means the same inside a class and outside. Any other token stays.
func javaEscape(token string) string {
	switch {
	case token == `\e`:
		return `\x1B`
	case strings.HasPrefix(propertyName(token), "Is"):
		return strings.Replace(token, "Is", "", 1)
	case len(token) <= len(`\c`):
		return token
	case strings.HasPrefix(token, `\c`):
		return fmt.Sprintf(`\x{%X}`, token[2]^'@')
	case strings.HasPrefix(token, `\0`):
		code, _ := strconv.ParseUint(token[1:], 8, 8) // the token is octal
		return fmt.Sprintf(`\x{%X}`, code)
	case strings.HasPrefix(token, `\u`):
		var units []uint16
		for digits := range strings.SplitSeq(token[len(`\u`):], `\u`) {
			unit, _ := strconv.ParseUint(digits, 16, 16) // the token is hexadecimal
			units = append(units, uint16(unit))
		}
		return fmt.Sprintf(`\x{%X}`, utf16.Decode(units)[0])
	}
	return token
}
