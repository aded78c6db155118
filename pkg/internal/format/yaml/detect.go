package yaml

import (
	"slices"
	"strings"
	"unicode"

	"github.com/evmap/evmap/pkg/internal/format"
)

// detect looks at the first line that is no comment. It has no evidence where the options are a table's or pairs'.
func detect(head format.Head) format.Evidence {
	others := []string{"header", "columns", "skip", "comment", "assign", "delimiter", "start", "bare-keys", "repeated"}
	if slices.ContainsFunc(others, head.Options.Has) {
		return format.NoEvidence
	}
	for line := range head.WholeLines() {
		switch {
		case saysNothing(line):
		case opensDocument(line):
			return format.Stated
		case opensListOfObjects(line):
			return format.Likely
		case opensObject(line) && !head.Options.Has("separator"):
			return detectObject(head)
		default:
			return format.NoEvidence
		}
	}
	// A comment with a comma must not pass for a header just because it came alone.
	if strings.HasPrefix(head.Line, "#") {
		return format.Pending.If(!head.Ended)
	}
	return format.NotYet.If(!head.Ended)
}

func opensDocument(line string) bool {
	marker, rest, _ := strings.Cut(line, " ")
	rest = strings.TrimSpace(rest)
	return marker == "%YAML" || marker == "---" && (rest == "" || strings.Contains("#!&{[", rest[:1]))
}

func opensListOfObjects(line string) bool {
	item, isItem := strings.CutPrefix(strings.TrimSpace(line), "- ")
	key, _, _ := strings.Cut(strings.TrimSpace(item), " ")
	return isItem && (strings.HasSuffix(key, ":") || strings.HasPrefix(key, "{"))
}

// opensObject reports whether line is one name with its value, and so neither a sentence nor several pairs.
func opensObject(line string) bool {
	key, value, isEntry := cutEntry(line)
	isName := !strings.ContainsAny(key, " \t=,;|<{[") && strings.ContainsFunc(key, unicode.IsLetter)
	return isEntry && isName && !format.IsLogLine(line) && !leadsToPair(value)
}

// cutEntry returns the parts of "key: value" or "key:". A comment is no part of the value.
func cutEntry(line string) (key, value string, isEntry bool) {
	key, value, isEntry = strings.Cut(strings.TrimSpace(line)+" ", ": ")
	value, _, _ = strings.Cut(" "+value, " #")
	return key, strings.TrimSpace(value), isEntry
}

// leadsToPair reports whether a value is followed by a further pair, or by the comma that says that one is to come.
func leadsToPair(value string) bool {
	if value == "" || value[0] == '{' || value[0] == '[' {
		return false
	}
	afterFirstWord := strings.IndexAny(value+" ", " \t,;|")
	if quote := value[0]; quote == '"' || quote == '\'' {
		closing := strings.IndexByte(value[1:], quote)
		if closing < 0 {
			return false
		}
		afterFirstWord = 1 + closing
	}
	rest := strings.ReplaceAll(value[afterFirstWord:], "://", "")
	return strings.Contains(rest, ":") || strings.HasSuffix(rest, ",")
}

// detectObject tells an object from key-value text that has one pair a line. In that a key comes
// again, or there is only one, and nothing is nested.
func detectObject(head format.Head) format.Evidence {
	keys := map[string]bool{}
	margin := indentOfFirstLine(head)
	awaitsNested := false
	for line := range head.WholeLines() {
		key, value, isEntry := cutEntry(line)
		switch isBelow := indentOf(line) > margin || marginOf(line) > 0; {
		case saysNothing(line):
		case isBelow && awaitsNested, opensDocument(line), line == "...":
			return format.Stated
		case isBelow && len(keys) > 0: // a text that goes on
		case !isEntry: // a fault, the end of the head, or a pair in another spelling
			return format.Stated.If(len(keys) > 1 && !strings.ContainsAny(line, ":="))
		case keys[key]:
			return format.NoEvidence
		default:
			keys[key] = true
			awaitsNested = value == "" || strings.Contains("|>&!{[", value[:1])
		}
	}
	if !head.Ended {
		return format.Pending
	}
	return format.Stated.If(len(keys) > 1 || saysNothing(head.Line))
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func indentOfFirstLine(head format.Head) int {
	above := strings.TrimSuffix(head.Raw, head.Text)
	return len(above) - len(strings.TrimRight(above, " "))
}
