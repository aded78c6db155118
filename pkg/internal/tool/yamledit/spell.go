package yamledit

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// speller writes new values in the manner of a document.
type speller struct {
	newline string
	level   string // of indentation
	isJSON  bool   // every key and text is in double quotes
}

func (d *Document) speller() speller {
	s := speller{newline: "\n", level: "  "}
	if end := lineEnd(d.text, 0); end < len(d.text) {
		s.newline = d.text[end:nextLine(d.text, 0)]
	}
	if d.root == nil {
		return s
	}
	s.isJSON = d.root.isFlow && (len(d.root.entries) == 0 || d.text[d.root.entries[0].key.Start] == '"')
	for _, e := range d.root.entries {
		if e.value.isBlock() && e.value.kind == yaml.MappingNode {
			width := len(indentTo(d.text, e.value.entries[0].key.Start)) - len(indentTo(d.text, e.key.Start))
			s.level = strings.Repeat(" ", max(width, 1))
			break
		}
	}
	return s
}

// Inline returns the value as YAML on one line.
func (v Value) Inline() string { return speller{}.inline(v, false) }

// inline returns a value on one line.
func (s speller) inline(v Value, inFlow bool) string {
	switch v.Kind {
	case BareKind:
		return v.Text
	case StringKind:
		return s.text(v.Text, inFlow)
	}
	members := make([]string, len(v.Members))
	for i, m := range v.Members {
		members[i] = s.flowEntry(v.Kind, m)
	}
	if v.Kind == ListKind {
		return "[" + strings.Join(members, ", ") + "]"
	}
	return "{" + strings.Join(members, ", ") + "}"
}

func (s speller) flowEntry(holder Kind, m Member) string {
	if holder == ListKind {
		return s.inline(m.Value, true)
	}
	return s.text(m.Key, true) + ": " + s.inline(m.Value, true)
}

// blockEntry returns a member without the indentation of its first line, and without the break of its last.
func (s speller) blockEntry(holder Kind, m Member, indent string) string {
	hasMembers := len(m.Value.Members) > 0
	switch {
	case holder == ListKind && hasMembers:
		return "- " + s.block(m.Value, indent+"  ")
	case holder == ListKind:
		return "- " + s.inline(m.Value, false)
	case hasMembers:
		return s.text(m.Key, false) + ":" + s.below(m.Value, indent)
	}
	return s.text(m.Key, false) + ": " + s.inline(m.Value, false)
}

// block is blockEntry for all members of a collection.
func (s speller) block(v Value, indent string) string {
	members := make([]string, len(v.Members))
	for i, m := range v.Members {
		members[i] = s.blockEntry(v.Kind, m, indent)
	}
	return strings.Join(members, s.newline+indent)
}

// below returns the lines of a collection that follow a key with some indentation.
func (s speller) below(v Value, indent string) string {
	return s.newline + indent + s.level + s.block(v, indent+s.level)
}

// restyled is inline for a value that replaces one in some style, whose quotes it keeps.
func (s speller) restyled(v Value, old *node, inFlow bool) string {
	switch {
	case v.Kind != StringKind:
	case old.style&yaml.DoubleQuotedStyle != 0:
		return doubleQuoted(v.Text)
	case old.style&yaml.SingleQuotedStyle != 0 && isPrintable(v.Text):
		return singleQuoted(v.Text)
	}
	return s.inline(v, inFlow)
}

// text returns a key or a string, in quotes unless it reads the same without.
func (s speller) text(text string, inFlow bool) string {
	if !s.isJSON && isPlain(text, inFlow) {
		return text
	}
	return doubleQuoted(text)
}

func isPlain(text string, inFlow bool) bool {
	special := ":#{}"
	if inFlow {
		special += ",[]?"
	}
	if text == "" || strings.ContainsAny(text, special) || strings.HasSuffix(text, " ") || !isPrintable(text) {
		return false
	}
	first := []rune(text)[0]
	beginsAsName := unicode.IsLetter(first) || first == '$' || first == '_'
	return beginsAsName && !slices.Contains([]string{"true", "false", "null"}, strings.ToLower(text))
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// doubleQuoted uses only the escapes that JSON has too.
func doubleQuoted(text string) string {
	const escaped, letters = "\"\\\n\r\t", `"\nrt`
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range text {
		switch at := strings.IndexRune(escaped, r); {
		case at >= 0:
			out.WriteString(`\` + letters[at:at+1])
		case r <= 0xffff && !unicode.IsPrint(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return out.String()
}
