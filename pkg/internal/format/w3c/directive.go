package w3c

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
)

// directives are the lines so far that say how rows are read, each as it is written or else empty. Those that
// say nothing of it, such as #Date, are left out, so that a header which comes again leaves the state as it is.
type directives struct {
	// All but fields are Zeek's.
	separator, setSeparator, empty, unset, fields, types string
}

// cutDirective returns the name and the text of a line that begins with #.
func cutDirective(line string) (name, text string) {
	line, isDirective := strings.CutPrefix(line, "#")
	if !isDirective {
		return "", ""
	}
	end := 0
	for end < len(line) && (linewise.IsLetter(line[end]) || line[end] == '_' || line[end] == '-') {
		end++
	}
	return line[:end], line[end:]
}

// with returns the directives after one more line.
func (d directives) with(line string) directives {
	switch name, text := cutDirective(line); {
	case strings.EqualFold(name, "Fields") && strings.HasPrefix(text, ":"):
		return directives{fields: keep(d.fields, line)}
	case name == "separator":
		return directives{separator: keep(d.separator, line)}
	case name == "set_separator":
		d.setSeparator = keep(d.setSeparator, line)
	case name == "empty_field":
		d.empty = keep(d.empty, line)
	case name == "unset_field":
		d.unset = keep(d.unset, line)
	case name == "fields":
		d.fields = keep(d.fields, line)
		d.types = ""
	case name == "types":
		d.types = keep(d.types, line)
	}
	return d
}

// keep returns line as text that borrows nothing, as the earlier one does.
func keep(earlier, line string) string {
	if line == earlier {
		return earlier
	}
	return strings.Clone(line)
}

// String returns the lines under which a row is read as it is now.
func (d directives) String() string {
	var lines []string
	for _, line := range []string{d.separator, d.setSeparator, d.empty, d.unset, d.fields, d.types} {
		if line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// setting returns the value of one of Zeek's directives, which follows its name and a gap, or else the usual one.
func setting(line, gap, usual string) string {
	_, text := cutDirective(line)
	text = strings.TrimPrefix(text, gap)
	if text == "" {
		return usual
	}
	escapes := zeekEscapes()
	return escapes.Undo(new(value.Arena), text)
}
