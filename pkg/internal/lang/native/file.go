package native

import (
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// File is a mapping file to be printed, comments and all.
type File struct {
	Head     []string   // comments at the top
	Sections [][]*Entry // parted by blank lines
	Style    Style
}

// Entry is a key with its value, or an item of a list, and its comments. With
// neither a Value nor Members, it is only the comments above it.
type Entry struct {
	Key     string
	Value   Scalar
	Members []*Entry // in place of Value: those of an object, or the items if IsList is set
	IsList  bool

	Above []string // comments on lines of their own, which are wrapped unless they begin with a blank
	Notes []string // comments at the end of the line
	Off   bool     // the entry, which has no Members, is commented out
}

// Notef adds a comment to the end of the entry's line.
func (e *Entry) Notef(format string, args ...any) {
	e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
}

func (e *Entry) hasValue() bool { return e.Value.kind != noScalar || len(e.Members) > 0 }

// Text returns the file as YAML.
func (f *File) Text() (string, error) {
	p := &printer{style: f.Style}
	p.comments("", f.Head)
	for _, section := range f.Sections {
		if isEmptySection(section) {
			continue
		}
		if p.out.Len() > 0 {
			p.out.WriteString("\n")
		}
		for _, e := range section {
			p.entry(e, "", p.label(e))
		}
	}
	return p.out.String(), p.err
}

func isEmptySection(section []*Entry) bool {
	for _, e := range section {
		if e.hasValue() || len(e.Above) > 0 {
			return false
		}
	}
	return true
}

const (
	lineWidth = 80   // of comments
	oneLevel  = "  " // of indentation
	itemLabel = "-"
)

// printer lays out entries. It keeps its first error.
type printer struct {
	out   strings.Builder
	style Style
	err   error
	// lineBegun says that the present line already holds what takes the place of its indentation.
	lineBegun bool
}

// entry prints e after its label, which is its key or a dash.
func (p *printer) entry(e *Entry, indent, label string) {
	p.comments(indent, e.Above)
	if !e.hasValue() {
		return
	}
	if e.Off {
		label = "# " + label
	}
	p.beginLine(indent, label)
	if p.sharesLine(e, label) {
		p.out.WriteString(" ")
		p.lineBegun = true
	} else {
		p.endLine(e, indent)
	}
	for _, member := range e.Members {
		if e.IsList {
			p.entry(member, indent+oneLevel, itemLabel)
		} else {
			p.entry(member, indent+oneLevel, p.label(member))
		}
	}
}

// sharesLine reports whether an entry's first member goes on the line of its label, as in "- a: 1".
func (p *printer) sharesLine(e *Entry, label string) bool {
	if len(e.Members) == 0 || len(e.Members[0].Above) > 0 {
		return false
	}
	if p.style == Wary {
		return label == itemLabel && !e.IsList
	}
	return label == itemLabel || strings.HasSuffix(label, endOfMarkedKey)
}

func (p *printer) beginLine(indent, label string) {
	if !p.lineBegun {
		p.out.WriteString(indent)
	}
	p.lineBegun = false
	p.out.WriteString(strings.ReplaceAll(label, "\n", "\n"+indent))
}

func (p *printer) endLine(e *Entry, indent string) {
	if text := p.scalar(e.Value); text != "" {
		// The lines of a block move in with their entry, unless they are empty.
		text = strings.ReplaceAll(text, "\n"+oneLevel, "\n"+oneLevel+indent)
		p.out.WriteString(" " + text)
	}
	if len(e.Notes) > 0 {
		p.out.WriteString("  # " + message.Printable(strings.Join(e.Notes, "; ")))
	}
	p.out.WriteString("\n")
}

// comments prints texts so that nothing in one can end its line.
func (p *printer) comments(indent string, texts []string) {
	const mark = "# "
	for _, text := range texts {
		lines := []string{message.Printable(text)}
		if !strings.HasPrefix(text, " ") {
			lines = wrap(lines[0], lineWidth-len(indent)-len(mark))
		}
		for _, line := range lines {
			p.out.WriteString(indent + mark + line + "\n")
		}
	}
}

func wrap(text string, width int) []string {
	var lines []string
	for word := range strings.SplitSeq(text, " ") {
		last := len(lines) - 1
		if last >= 0 && message.DisplayWidth(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
