package draft

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

// trialName is what a draft is called while it is tried out. Messages give no
// line for a name with a dash, and the lines move as the head grows.
const trialName = "-draft"

// run converts the sample by a document, or only the events for which where is true.
func (s *Survey) run(ctx context.Context, d *document, where string, out io.Writer) (sample.Outcome, error) {
	text, err := d.text()
	if err != nil {
		return sample.Outcome{}, err
	}
	m, err := native.Parse(&mapping.Source{Name: trialName, Text: text}, "")
	if err != nil {
		return sample.Outcome{}, err
	}
	if where != "" {
		m.Steps[0].Where = &mapping.Expr{Text: where}
	}
	program, err := s.compile(m)
	if err != nil {
		return sample.Outcome{}, err
	}
	return s.sample.Run(ctx, program, out)
}

// tryOut runs a document on the sample, and adds to its head what goes wrong.
func (s *Survey) tryOut(ctx context.Context, d *document) (Draft, error) {
	if s.beyond != nil && !d.streams {
		d.doubtf("this holds the whole document in memory, so a large one needs --max-event-size.")
	}
	outcome, runErr := s.run(ctx, d, "", io.Discard)
	if problem := outcome.Problem(); problem != nil {
		reason := strings.TrimSuffix(problem.Error(), " ("+trialName+")")
		if outcome.Failure != nil {
			d.doubtf("the input cannot be read to its end: %s", reason)
		} else {
			events := message.Counted(outcome.Rejected+outcome.Written, "event")
			d.doubtf("this rejects %d of %s: %s", outcome.Rejected, events, reason)
		}
	}
	text, err := d.text()
	return Draft{Text: text, Doubts: d.doubts()}, cmp.Or(runErr, err)
}

// compare runs a document on the events that the example was made from, and says in its head how near it comes.
func (s *Survey) compare(ctx context.Context, d *document, r reading) error {
	if !slices.IsSorted(r.rows) {
		d.doubtf("the example has its events in another order; a mapping keeps that of the input.")
		return nil
	}
	if spanned := slices.Max(r.rows) + 1; spanned > len(r.rows) && len(r.rows) > 1 {
		d.doubtf("the example has only %d of the first %s; add a where if the others are not wanted.",
			len(r.rows), message.Counted(spanned, "event"))
	}
	if !r.coversExample() || d.doubts() > 0 {
		return nil
	}
	var out strings.Builder
	if _, err := s.run(ctx, d, onlyRows(r.inputRows()), &out); err != nil {
		return err
	}
	if _, encoded := r.layout.settings.Get("encoding"); encoded { // the example has been decoded
		return nil
	}
	claim := "It gives the example"
	if len(r.inputRows()) < s.root.at(r.events).count() || s.sample.Partial {
		claim = "On the same events, it gives the example"
	}
	if !r.example.format.Binary {
		d.judge(claim, out.String(), r.example.sample.Text())
		return nil
	}
	got, want, err := r.example.eventsOf(ctx, out.String())
	d.judge(claim+"'s values", got, want)
	return err
}

// onlyRows returns the condition that some events meet, by their indexes.
func onlyRows(rows []int) string {
	var indexes []string
	for _, row := range rows {
		indexes = append(indexes, strconv.Itoa(row))
	}
	return "$index in [" + strings.Join(indexes, ",") + "]"
}

// judge says in the head how far a claim holds that a document's output is what is wanted.
func (d *document) judge(claim, got, want string) {
	got = strings.TrimRight(got, "\r\n")
	want = strings.TrimRight(want, "\r\n")
	switch {
	case got == want:
		d.sayf("%s exactly.", claim)
	case withoutSpace(got) == withoutSpace(want):
		d.sayf("%s, apart from white space.", claim)
	default:
		d.doubtf("%s", difference(got, want))
	}
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// difference describes the first place at which two texts differ by more than white space.
func difference(got, want string) string {
	const space = " \t\r\n"
	rest := want
	for {
		got = strings.TrimLeft(got, space)
		rest = strings.TrimLeft(rest, space)
		_, size := utf8.DecodeRuneInString(rest)
		if size == 0 || !strings.HasPrefix(got, rest[:size]) {
			break
		}
		got = got[size:]
		rest = rest[size:]
	}
	line := 1 + format.CountLines(want[:len(want)-len(rest)])
	return fmt.Sprintf("where line %d of the example goes on with %s, this writes %s.",
		line, message.Quote(firstLine(rest)), message.Quote(firstLine(got)))
}
