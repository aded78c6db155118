package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Key returns a field's name as a path spells it.
func Key(name string) string {
	first := firstToken(name)
	isOneName := first.kind == nameToken && first.text == name
	if isOneName && name != "@" && !isKeyword(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

// Path returns the path that follows keys down from the event.
func Path(keys ...string) string {
	if len(keys) == 0 {
		return "$"
	}
	spelt := make([]string, len(keys))
	for i, key := range keys {
		spelt[i] = Key(key)
	}
	return strings.Join(spelt, ".")
}

// Literal returns text as a string in an expression.
func Literal(text string) string {
	out := []byte{'\''}
	for i, r := range text {
		switch n := strings.IndexRune("'\n\r\t", r); {
		case n >= 0:
			out = append(out, '\\', `'nrt`[n])
		case r == '\\' && makesEscape(text[i+1:]):
			out = append(out, `\\`...)
		case r < ' ':
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return string(append(out, '\''))
}

// makesEscape reports whether a backslash would be misread before what Literal writes for rest.
func makesEscape(rest string) bool {
	return rest == "" || rest[0] < ' ' || strings.IndexByte(`\'"nrtu`, rest[0]) >= 0
}

// IsID reports whether name can follow a $.
func IsID(name string) bool {
	return name != "" && firstToken("$"+name).text == name
}

// Spell returns steps as a path writes them. A filter, which it cannot write, becomes [*].
func Spell(steps []Step) string {
	var b strings.Builder
	for _, s := range steps {
		switch s.Kind {
		case KeyStep, KeyOrIndexStep:
			b.WriteString("." + Key(s.Key))
		case DeepStep:
			b.WriteString(".." + Key(s.Key))
		case ValuesStep:
			b.WriteString(".*")
		case IndexStep:
			b.WriteString("[" + strconv.Itoa(s.Index) + "]")
		default:
			b.WriteString("[*]")
		}
	}
	if len(steps) > 0 && steps[0].Kind == DeepStep {
		return b.String()
	}
	return strings.TrimPrefix(b.String(), ".")
}
