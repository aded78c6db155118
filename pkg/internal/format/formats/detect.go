package formats

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/format"
)

// ErrUndecided says that more of an input is needed to tell its format.
var ErrUndecided = errors.New("the format is not known yet")

// Detector tells the formats of inputs.
type Detector struct {
	Formats Table // those that can be read
	Options format.Options
	Wanted  *path.Set // the paths that the mapping reads
}

// Named returns the format of a file, if that is known before it is read, or else "".
func (d *Detector) Named(file string) string {
	if name := d.Options.Choice("format"); name != "" {
		return name
	}
	for i := range d.Formats {
		if slices.ContainsFunc(d.Formats[i].ImpliedBy, d.Options.Has) {
			return d.Formats[i].Name
		}
	}
	return d.Formats.OfFile(file)
}

// Detect returns the format of a file that begins with text. ended says that there is no more of it.
func (d *Detector) Detect(file, text string, ended bool) (string, error) {
	head := d.headOf(text, ended)
	name := d.Named(file)
	var err error
	if name == "" {
		name, err = d.guess(head)
	}
	if f, _ := d.Formats.Named(name); f.Binary || errors.Is(err, ErrUndecided) {
		return name, err
	}
	if refusal := refuseBinary(file, head); refusal != nil {
		return "", refusal
	}
	return name, err
}

// Opening returns a copy of what Rival needs of an input that is read as f and begins with text.
// It asks for more until the first line is whole, so that no message depends on how the input arrives.
func (d *Detector) Opening(f format.Format, text string, ended bool) (_ string, isKnown bool) {
	if f.Detect == nil {
		return "", true
	}
	head := d.headOf(text, ended)
	if head.LineGoesOn() {
		return "", f.Detect(head) == format.Signature
	}
	const enough = 256
	start := len(head.Raw) - len(head.Text)
	return strings.Clone(head.Raw[:start+min(len(head.Line), enough)]), true
}

// Rival returns the format that an input with that Opening seems to be in, given that the reader
// of f has failed at a line. It is "" if there is none, or the reader got past the first line.
func (d *Detector) Rival(f format.Format, opening string, line int64) string {
	head := d.headOf(opening, true)
	above := strings.TrimSuffix(head.Raw, head.Text)
	if head.Text == "" || line != int64(1+strings.Count(above, "\n")) {
		return ""
	}
	names, evidence := d.strongest(head)
	// A lone word, or JSON or XML with a damaged start, would pass for a header.
	hasPlainFields := strings.ContainsAny(head.Line, ",;|\t=") && !strings.ContainsAny(head.Line, "{}<>")
	isClear := evidence == format.Signature || hasPlainFields && f.Detect(head) == format.NoEvidence
	if len(names) != 1 || names[0] == f.Name || !isClear {
		return ""
	}
	return names[0]
}

// guess quotes nothing of an input that it refuses, since that may be what a mapping masks.
func (d *Detector) guess(head format.Head) (string, error) {
	names, evidence := d.strongest(head)
	asksForMore := evidence == format.NotYet || evidence == format.Pending
	if asksForMore || evidence < format.Signature && head.LineGoesOn() {
		return "", ErrUndecided
	}
	switch binary := describeBinary(head); {
	case binary != "" && evidence < format.Stated && !d.Options.Has("delimiter"):
		return "", errors.New(binary)
	case evidence == format.NoEvidence && format.IsLogLine(head.Line):
		return "", fmt.Errorf("the first line is that of a log; %s%s", d.logAdvice(), d.advice(head))
	case evidence == format.NoEvidence:
		const text = "cannot tell the format from the first line; name it with --from (%s), " +
			"or the parts of a line with -I pattern=REGEX%s"
		return "", fmt.Errorf(text, strings.Join(d.Formats.Names(), ", "), d.advice(head))
	case len(names) > 1:
		const text = "the first line could be %s; name the format with --from"
		return "", fmt.Errorf(text, strings.Join(names, " or "))
	}
	return names[0], nil
}

func (d *Detector) logAdvice() string {
	const advice = "name its parts with -I pattern=REGEX, or take whole lines with --from text"
	logs := d.Formats.Where(func(f format.Format) bool { return f.Log }).Names()
	if logs == nil {
		return advice
	}
	return fmt.Sprintf("name its format with --from (%s), %s", strings.Join(logs, ", "), advice)
}

// advice returns what formats have to say of a head that none takes, with a semicolon before each part.
func (d *Detector) advice(head format.Head) string {
	var parts strings.Builder
	for _, f := range d.Formats.Where(func(f format.Format) bool { return f.Advise != nil }) {
		if part := f.Advise(head); part != "" {
			parts.WriteString("; " + part)
		}
	}
	return parts.String()
}

func (d *Detector) headOf(text string, ended bool) format.Head {
	const enough = 64 << 10
	const blanks = " \t\r\n"
	head := format.Head{
		Raw:     text[:min(len(text), enough)],
		Ended:   ended || len(text) >= enough,
		Options: d.Options,
		Wanted:  d.Wanted,
	}
	separator := d.Options.Text("separator")
	for rest := head.Raw; ; rest = head.Text[len(head.Line):] {
		head.Text = strings.TrimLeft(rest, blanks)
		end := strings.IndexAny(head.Text, "\r\n")
		if end < 0 {
			head.Line = head.Text
			return head
		}
		head.Line = head.Text[:end]
		if separator == "" || strings.TrimSpace(head.Line) != separator {
			return head
		}
	}
}

// strongest returns the strongest evidence, and the names of the formats that have it.
func (d *Detector) strongest(head format.Head) (names []string, best format.Evidence) {
	for i := range d.Formats {
		f := &d.Formats[i]
		if f.Detect == nil {
			continue
		}
		switch evidence := f.Detect(head); {
		case evidence > best:
			names, best = []string{f.Name}, evidence
		case evidence == best && best > format.NoEvidence:
			names = append(names, f.Name)
		}
	}
	return names, best
}
