package mapping

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Source is the text of a mapping file, or of a flag that stands for one.
type Source struct {
	Name string
	Text string
}

// At returns the position of a byte offset.
func (s *Source) At(offset int) Pos { return Pos{s, offset} }

// Pos is a place in a Source. The zero Pos is no place.
type Pos struct {
	Source *Source
	Offset int
}

// Within returns the position of text[offset:], where text was read from p. If
// the source does not spell text that far, as when it was escaped or generated,
// it returns p.
func (p Pos) Within(text string, offset int) Pos {
	if p.Source == nil || offset > len(text) || p.Offset > len(p.Source.Text) {
		return p
	}
	if strings.HasPrefix(p.Source.Text[p.Offset:], text[:offset]) {
		p.Offset += offset
	}
	return p
}

// locate returns p's line number, and the text of that line before and after p.
func (p Pos) locate() (line int, before, after string) {
	offset := min(max(p.Offset, 0), len(p.Source.Text))
	before, after = p.Source.Text[:offset], p.Source.Text[offset:]
	line = 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	return line, before[strings.LastIndexAny(before, "\r\n")+1:], after
}

// IsFlag reports whether p is in a flag, as opposed to a file.
func (p Pos) IsFlag() bool { return p.Source != nil && strings.HasPrefix(p.Source.Name, "-") }

// String returns file:line, or only the name of a flag.
func (p Pos) String() string {
	if p.Source == nil {
		return ""
	}
	name := message.Printable(p.Source.Name)
	if p.IsFlag() {
		return name
	}
	line, _, _ := p.locate()
	return fmt.Sprintf("%s:%d", name, line)
}

// Diagnostic is a fault in a mapping, or a warning about one.
type Diagnostic struct {
	Pos     Pos
	Message string
}

// Errorf returns a diagnostic at pos.
func Errorf(pos Pos, format string, args ...any) *Diagnostic {
	return &Diagnostic{pos, fmt.Sprintf(format, args...)}
}

// Error returns file:line:col and the message, then the line with a caret under the place.
func (d *Diagnostic) Error() string {
	reason := message.Printable(d.Message)
	if d.Pos.Source == nil {
		return reason
	}
	line, before, after := d.Pos.locate()
	column := utf8.RuneCountInString(before) + 1
	const window = 56
	if runes := []rune(before); len(runes) > window {
		before = "…" + string(runes[len(runes)-window:])
	}
	if runes := []rune(after); len(runes) > window {
		after = string(runes[:window]) + "…"
	}
	before, after = showLine(before), showLine(after)
	return fmt.Sprintf("%s:%d:%d: %s\n    %s%s\n    %*s^",
		message.Printable(d.Pos.Source.Name), line, column, reason, before, after, message.DisplayWidth(before), "")
}

func showLine(text string) string { return message.Printable(strings.ReplaceAll(text, "\t", " ")) }

// Diagnostics collects all that is wrong with a mapping, so that it is reported at once.
type Diagnostics []*Diagnostic

// Addf adds a diagnostic at pos.
func (ds *Diagnostics) Addf(pos Pos, format string, args ...any) {
	*ds = append(*ds, Errorf(pos, format, args...))
}

// Add adds the diagnostics in err. An error that has no position gets pos, and nil adds nothing.
func (ds *Diagnostics) Add(pos Pos, err error) {
	if many, ok := errors.AsType[Diagnostics](err); ok {
		*ds = append(*ds, many...)
	} else if one, ok := errors.AsType[*Diagnostic](err); ok {
		*ds = append(*ds, one)
	} else if err != nil {
		*ds = append(*ds, &Diagnostic{pos, err.Error()})
	}
}

// Err returns the diagnostics in the order of their files, without repeats, or nil if there are none.
func (ds Diagnostics) Err() error {
	if len(ds) == 0 {
		return nil
	}
	rank := map[*Source]int{}
	for _, d := range ds {
		if _, ok := rank[d.Pos.Source]; !ok {
			rank[d.Pos.Source] = len(rank)
		}
	}
	sorted := slices.Clone(ds)
	slices.SortStableFunc(sorted, func(a, b *Diagnostic) int {
		return cmp.Or(rank[a.Pos.Source]-rank[b.Pos.Source], a.Pos.Offset-b.Pos.Offset)
	})
	return slices.CompactFunc(sorted, func(a, b *Diagnostic) bool { return *a == *b })
}

func (ds Diagnostics) Error() string {
	texts := make([]string, len(ds))
	for i, d := range ds {
		texts[i] = d.Error()
	}
	return strings.Join(texts, "\n")
}
