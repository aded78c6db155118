package translate

import (
	"bytes"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// Template splits text at its {{name}} placeholders, and asks read for the
// expression of each. Braces around what is neither a name nor an expression are text.
func Template(text string, pos mapping.Pos, read func(name string, pos mapping.Pos) string) mapping.Template {
	template := mapping.Template{Pos: pos}
	literal := 0
	for i := 0; i < len(text); i++ {
		name, length := placeholderAt(text[i:])
		if length == 0 {
			continue
		}
		if i > literal {
			template.Parts = append(template.Parts, mapping.Part{Literal: text[literal:i]})
		}
		at := pos.Within(text, i)
		source := &mapping.Expr{Text: namedOnce(name, read(name, at)), Pos: at}
		template.Parts = append(template.Parts, mapping.Part{Expr: source, Name: name})
		literal = i + length
		i = literal - 1
	}
	if literal < len(text) {
		template.Parts = append(template.Parts, mapping.Part{Literal: text[literal:]})
	}
	return template
}

// placeholderAt returns the name and the length of the placeholder that text begins with, if any.
func placeholderAt(text string) (name string, length int) {
	rest, ok := strings.CutPrefix(text, "{{")
	if !ok {
		return "", 0
	}
	end := strings.IndexAny(rest, "{}\"<>\n")
	if end < 0 || !strings.HasPrefix(rest[end:], "}}") {
		end = expressionEnd(rest)
	}
	if end < 0 || strings.TrimSpace(rest[:end]) == "" {
		return "", 0
	}
	return strings.TrimSpace(rest[:end]), end + len("{{}}")
}

// expressionEnd returns the offset of the }} that ends an expression at the start of text, or -1.
// Only in an expression can a placeholder have quotes, braces, < and >.
func expressionEnd(text string) int {
	const longest = 1024
	line, _, _ := strings.Cut(text[:min(len(text), longest)], "\n")
	if strings.HasPrefix(strings.TrimSpace(line), "{") { // the placeholder begins later, if at all
		return -1
	}
	for end := range len(line) {
		if !strings.HasPrefix(line[end:], "}}") {
			continue
		}
		tree, err := syntax.Parse(mapping.Expr{Text: WithoutEntities(line[:end])})
		if err == nil && tree.Kind != syntax.LiteralNode {
			return end
		}
	}
	return -1
}

// WithoutEntities returns a placeholder in markup with the characters that XML's entities stand for.
func WithoutEntities(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&", "&quot;", `"`, "&apos;", "'").Replace(text)
}

// StrictJSON mends what a lenient parser forgives in a JSON template, and keeps
// its layout: bare words and single quotes get double quotes, a trailing comma goes,
// and = after a key becomes a colon.
func StrictJSON(template string) string {
	var out []byte
	for rest := strings.TrimSpace(template); rest != ""; {
		length := 1
		switch word := bareWord(rest); {
		case rest[0] == '"' || rest[0] == '\'':
			out, length = appendString(out, rest)
		case rest[0] == '=' && bytes.HasSuffix(bytes.TrimSpace(out), []byte(`"`)):
			out = append(out, ':')
		case word != "":
			length = len(word)
			isKey := strings.HasPrefix(strings.TrimSpace(rest[length:]), ":")
			if isKey || !isValue(word) {
				word = `"` + string(value.AppendJSONEscaped(nil, word)) + `"`
			}
			out = append(out, word...)
		case !isTrailingComma(rest):
			out = append(out, rest[0])
		}
		rest = rest[length:]
	}
	return string(out)
}

// isValue reports whether a bare word is a JSON literal or one placeholder.
func isValue(word string) bool {
	if _, length := placeholderAt(word); length == len(word) {
		return true
	}
	return word == "true" || word == "false" || word == "null" || value.IsNumber(word)
}

func isTrailingComma(text string) bool {
	return text[0] == ',' && strings.IndexAny(strings.TrimSpace(text[1:]), "}]") == 0
}

// bareWord returns what text begins with, placeholders included, up to a blank or punctuation.
func bareWord(text string) string {
	end := 0
	for end < len(text) {
		if _, length := placeholderAt(text[end:]); length > 0 {
			end += length
		} else if strings.IndexByte("{}[],:\"' \t\r\n", text[end]) < 0 {
			end++
		} else {
			break
		}
	}
	return text[:end]
}

// appendString appends the string that text begins with, and returns its length there.
func appendString(out []byte, text string) ([]byte, int) {
	out = append(out, '"')
	for i := 1; i < len(text); i++ {
		_, placeholder := placeholderAt(text[i:])
		switch c := text[i]; {
		case placeholder > 0:
			out = append(out, text[i:i+placeholder]...)
			i += placeholder - 1
		case c == text[0]:
			return append(out, '"'), i + 1
		case strings.HasPrefix(text[i:], `\'`):
			out = append(out, '\'')
			i++
		case c == '\\' && i+1 < len(text):
			out = append(out, c, text[i+1])
			i++
		case c == '"' || c < ' ':
			out = value.AppendJSONEscaped(out, text[i:i+1])
		default:
			out = append(out, c)
		}
	}
	return out, len(text)
}
