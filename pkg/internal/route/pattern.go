// Package route divides the records of a run among files whose names come from their events.
//
// Workers name and encode each record. A Sorter then takes their blocks in
// order, and piles the records up by file, from where each file is written in one go.
package route

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Pattern is the name of a file, with a placeholder between each two of its literals.
type Pattern struct {
	literals     []string
	Placeholders []format.Extra
	windows      bool // names have to meet that system's rules too
}

// HasPlaceholders reports whether a name is a pattern.
func HasPlaceholders(name string) bool { return strings.Contains(name, "{{") }

// Parse reads a pattern. The one that comes with an error has no placeholders.
func Parse(text string) (Pattern, error) {
	source := &mapping.Source{Name: "-o", Text: text}
	template, err := syntax.ParseTemplate(text, source.At)
	if err != nil {
		return Pattern{literals: []string{text}}, err
	}
	p := Pattern{literals: []string{""}, windows: runtime.GOOS == "windows"}
	for _, part := range template.Parts {
		if part.Expr == nil {
			p.literals[len(p.Placeholders)] += part.Literal
			continue
		}
		p.Placeholders = append(p.Placeholders, format.Extra{Expr: *part.Expr})
		p.literals = append(p.literals, "")
	}
	return p, nil
}

// Example returns a name that has the pattern's own extension, if it has one.
func (p Pattern) Example() string { return strings.Join(p.literals, "0") }

// Folder returns the folder that all of its names are in or below.
func (p Pattern) Folder() string { return filepath.Dir(p.literals[0]) }

// appendName appends the name that the placeholders give. places says which of values is each one's.
func (p Pattern) appendName(dst []byte, a *value.Arena, values []value.Value, places []int) ([]byte, error) {
	start := len(dst)
	for i, place := range places {
		text, err := textOf(a, values[place])
		if err != nil {
			return dst, fmt.Errorf("{{ %s }} in the file's name %w", p.Placeholders[i].Text, err)
		}
		dst = append(dst, p.literals[i]...)
		dst = p.appendEscaped(dst, text)
	}
	dst = append(dst, p.literals[len(places)]...)
	return dst, p.checkName(value.View(dst[start:]))
}

func textOf(a *value.Arena, v value.Value) (string, error) {
	switch {
	case v.IsNull():
		return "", errors.New("has no value")
	case v.Kind() > value.String:
		return "", fmt.Errorf("is %s, and not one value", a.Describe(v))
	}
	text := a.Text(v)
	if text == "" {
		return "", errors.New("is empty")
	}
	return text, nil
}

// appendEscaped appends text so that it is one part of a name, and that other text gives another.
func (p Pattern) appendEscaped(dst []byte, text string) []byte {
	const digits = "0123456789ABCDEF"
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		character := text[i : i+size]
		if p.isEscaped(r, i == 0, i+size == len(text)) || r == utf8.RuneError && size == 1 {
			for _, b := range []byte(character) {
				dst = append(dst, '%', digits[b>>4], digits[b&0xf])
			}
		} else {
			dst = append(dst, character...)
		}
		i += size
	}
	return dst
}

func (p Pattern) isEscaped(r rune, isFirst, isLast bool) bool {
	switch r {
	case '/', '\\', '%':
		return true
	case '.':
		return isFirst || isLast && p.windows
	case ' ':
		return isLast && p.windows
	case '<', '>', ':', '"', '|', '?', '*':
		return p.windows
	}
	return unicode.IsControl(r)
}

// longestPart is how many bytes common file systems allow in the name of one file or folder.
const longestPart = 255

// checkName returns an error for a name that no file can have, so that it rejects its event and does not end the run.
func (p Pattern) checkName(name string) error {
	if len(name) <= longestPart && !p.windows {
		return nil
	}
	first := strings.LastIndexAny(p.literals[0], "/"+string(filepath.Separator)) + 1
	for part := range strings.SplitSeq(filepath.ToSlash(name[first:]), "/") {
		switch {
		case len(part) > longestPart:
			return fmt.Errorf("the file's name %s is longer than %d bytes", message.Quote(part), longestPart)
		case p.windows && isDevice(part):
			return fmt.Errorf("the file's name %s is that of a device", message.Quote(part))
		}
	}
	return nil
}

// isDevice reports whether Windows keeps a name for a device, as some versions do whatever its extension.
func isDevice(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	return stem != "" && !filepath.IsLocal(stem)
}
