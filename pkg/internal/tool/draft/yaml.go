package draft

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// entry is a key of a draft with its value and its comments.
type entry struct {
	key     string
	text    string   // the value as YAML, if there are no members
	members []*entry // of an object, or of a list if isList is set
	isList  bool
	sources []*source // what the text reads

	above []string // comments on lines of their own
	notes []string // comments at the end of the line
	off   bool     // the whole entry is a comment
}

const (
	lineWidth = 80
	todo      = "TODO: "
)

func (e *entry) note(format string, args ...any) {
	e.notes = append(e.notes, fmt.Sprintf(format, args...))
}

// doubt says where the draft is unsure.
func (e *entry) doubt(format string, args ...any) {
	e.above = append(e.above, todo+fmt.Sprintf(format, args...))
}

// readsGrandparent reports whether a field of the event reads more than a stream keeps of the document.
func (e *entry) readsGrandparent() bool {
	if len(e.members) > 0 && e.members[0].key == native.EachKey {
		return false
	}
	return slices.ContainsFunc(e.sources, func(s *source) bool { return strings.HasPrefix(s.origin, "$parent.") }) ||
		slices.ContainsFunc(e.members, (*entry).readsGrandparent)
}

func eachEntry(path string) *entry { return &entry{key: native.EachKey, text: scalar(path)} }

// section returns settings as an entry, with the last of each key in the place of the first.
func section(key string, settings mapping.Settings) *entry {
	e := new(entry)
	for _, s := range settings {
		if !slices.ContainsFunc(e.members, func(m *entry) bool { return m.key == s.Key }) {
			last, _ := settings.Get(s.Key)
			text := last.Value
			if isBlock(text) {
				text = "|\n    " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n    ")
				if last.Value[0] == ' ' {
					text = "|2" + text[1:]
				}
			} else if value.Infer(text, value.Inferred).Kind() == value.String {
				text = scalar(text)
			}
			e.key, e.members = key, append(e.members, &entry{key: s.Key, text: text})
		}
	}
	return e
}

// isBlock reports whether text is lines that YAML can hold as they are.
func isBlock(text string) bool {
	bare := strings.ReplaceAll(text, "\n", "")
	return strings.HasSuffix(text, "\n") && !strings.Contains("\n"+text, "\n\n") && message.Printable(bare) == bare
}

// scalar returns text as YAML that reads back as that string.
func scalar(text string) string {
	plain := text != "" && !strings.HasSuffix(text, " ") && !slices.Contains([]string{"true", "false", "null"}, strings.ToLower(text))
	for i, r := range text {
		plain = plain && (isWordRune(r) && (i > 0 || r > '9') || r == '_' || r == '$' || i > 0 && strings.ContainsRune(" .-/", r))
	}
	if plain {
		return text
	}
	return strconv.Quote(text)
}

func placeholder(expression string) string { return scalar("{{ " + expression + " }}") }

// literalText returns text as a part of a string in which nothing is taken for a placeholder.
func literalText(text string) string {
	if strings.Contains(text, "{{") || strings.Contains(text, "${") {
		return "{{ " + syntax.Literal(text) + " }}"
	}
	return text
}

func (d *document) draft() Draft {
	var p printer
	for _, line := range d.head {
		p.comment("", line)
	}
	for _, e := range []*entry{d.input, d.each, d.body, d.output} {
		if (e.key != "" || e.above != nil) && p.Len() > 0 {
			p.WriteString("\n")
		}
		if e.key != "" {
			p.entry(e, "", scalar(e.key)+":")
			continue
		}
		for _, line := range e.above {
			p.comment("", line)
		}
	}
	return Draft{p.String(), p.doubts}
}

type printer struct {
	strings.Builder
	doubts int
}

// comment writes text, wrapped unless it is indented. Nothing in it can end its line.
func (p *printer) comment(indent, text string) {
	if strings.HasPrefix(text, todo) {
		p.doubts++
	}
	lines := []string{message.Printable(text)}
	if !strings.HasPrefix(text, " ") {
		lines = wrap(lines[0], lineWidth-len(indent)-len("# "))
	}
	for _, line := range lines {
		p.WriteString(indent + "# " + line + "\n")
	}
}

func wrap(text string, width int) []string {
	var lines []string
	for word := range strings.SplitSeq(text, " ") {
		if last := len(lines) - 1; last >= 0 && message.DisplayWidth(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// entry writes e after its label, which is its key or a dash.
func (p *printer) entry(e *entry, indent, label string) {
	for _, line := range e.above {
		p.comment(indent, line)
	}
	const longestKey = 1000 // YAML wants a longer one marked
	if len(label) > longestKey && !e.off {
		p.WriteString(indent + "? " + strings.TrimSuffix(label, ":") + "\n")
		label = ":"
	}
	if e.off {
		label = "# " + label
	}
	if label == "-" && e.members != nil && e.members[0].above == nil && !e.isList {
		// An object begins on the line of its dash.
		inner := new(printer)
		inner.members(e, indent)
		p.WriteString(indent + "- " + inner.String()[len(indent+"  "):])
		p.doubts += inner.doubts
		return
	}
	line := strings.TrimSuffix(indent+label+" "+e.text, " ")
	if e.notes != nil {
		line += "  # " + message.Printable(strings.Join(e.notes, "; "))
	}
	p.WriteString(line + "\n")
	p.members(e, indent)
}

func (p *printer) members(e *entry, indent string) {
	for _, m := range e.members {
		if e.isList {
			p.entry(m, indent+"  ", "-")
		} else {
			p.entry(m, indent+"  ", scalar(m.key)+":")
		}
	}
}
