package engine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/csv"
	"github.com/evmap/evmap/pkg/internal/format/kv"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// errUndecided says that more of an input is needed to tell its format.
var errUndecided = errors.New("the format is not known yet")

// namedFormat returns the format of an input, if that is known before it is read.
func (p *Program) namedFormat(input Input) string {
	if input.Format != "" {
		return input.Format
	}
	name := p.input.Choice("format", FormatOf(input.Name, p.formats))
	if name == "" && p.input.Has("pattern") {
		return "text"
	}
	return name
}

// DetectFormat returns the format that an input which begins with head is read
// as. ended says that there is no more of it.
func (p *Program) DetectFormat(input Input, head string, ended bool) (string, error) {
	if name := p.namedFormat(input); name != "" {
		return name, nil
	}
	const enough = 64 << 10
	ended = ended || len(head) >= enough
	head = strings.TrimLeft(head[:min(len(head), enough)], " \t\r\n")
	line, whole := firstLine(head)
	for separator := p.input.Text("separator", ""); whole && separator != "" && strings.TrimSpace(line) == separator; line, whole = firstLine(head) {
		head = strings.TrimLeft(head[len(line):], " \t\r\n")
	}
	switch {
	case strings.HasPrefix(head, "SQLite format 3\x00"):
		return "", fmt.Errorf("this is an SQLite database; read it as sqlite:%s with -I table=NAME", message.Printable(input.Name))
	case head == "" && ended, strings.HasPrefix(head, "{"), strings.HasPrefix(head, "["):
		return "json", nil
	case strings.HasPrefix(head, "<"):
		return "xml", nil
	case !whole && !ended:
		return "", errUndecided
	case csv.IsSepLine(line) || p.input.Count("skip", 0) > 0:
		return "csv", nil
	case kv.BeginsWithPair(line):
		return "kv", nil
	case csv.CouldBeHeader(line) || p.input.Has("delimiter") || p.input.Has("header"):
		return "csv", nil
	}
	if !ended {
		head = head[:format.AfterLastLine(head)]
	}
	switch found, searched := csv.HasHeaderFor(head, p.anyPlan.Demand.Fields); {
	case found:
		return "csv", nil
	case !searched && !ended:
		return "", errUndecided
	}
	return "", fmt.Errorf("cannot tell the format from the first line, %s; name it with --from (%s)",
		message.Quote(line), strings.Join(FormatNames(p.formats), ", "))
}

// firstLine also reports whether text has the line's end.
func firstLine(text string) (string, bool) {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end], true
	}
	return text, false
}
