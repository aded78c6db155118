package formats

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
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
	if name := d.Options.Choice("format", d.Formats.OfFile(file)); name != "" {
		return name
	}
	for i := range d.Formats {
		if slices.ContainsFunc(d.Formats[i].ImpliedBy, d.Options.Has) {
			return d.Formats[i].Name
		}
	}
	return ""
}

// Detect returns the format of a file that begins with text. ended says that there is no more of it.
func (d *Detector) Detect(file, text string, ended bool) (string, error) {
	if name := d.Named(file); name != "" {
		return name, nil
	}
	head := d.headOf(text, ended)
	if strings.HasPrefix(head.Text, "SQLite format 3\x00") {
		const advice = "this is an SQLite database; read it as sqlite:%s with -I table=NAME"
		return "", fmt.Errorf(advice, message.Printable(file))
	}
	names, evidence := d.strongest(head)
	lineGoesOn := len(head.Line) == len(head.Text) && !head.Ended
	switch {
	case evidence == format.NotYet, evidence < format.Signature && lineGoesOn:
		return "", ErrUndecided
	case evidence == format.NoEvidence:
		return "", fmt.Errorf("cannot tell the format from the first line, %s; name it with --from (%s)",
			message.Quote(head.Line), strings.Join(d.Formats.Names(), ", "))
	case len(names) > 1:
		return "", fmt.Errorf("the first line, %s, could be %s; name the format with --from",
			message.Quote(head.Line), strings.Join(names, " or "))
	}
	return names[0], nil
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
	separator := d.Options.Text("separator", "")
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
