package ui

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
)

// How much of a run the page is given.
const (
	longestOutput  = 256 << 10
	longestEvent   = 400
	mostRejections = 200
)

// Preview is what the mapping makes of the sample.
type Preview struct {
	Format string `json:"format"`
	// Output is the text that is written, or its beginning if IsCut. If the format IsBinary, it is the events as JSON.
	Output   string `json:"output"`
	IsCut    bool   `json:"cut"`
	IsBinary bool   `json:"binary"`
	Size     string `json:"size"`

	Written  int64 `json:"written"`
	Filtered int64 `json:"filtered"`
	Rejected int64 `json:"rejected"`
	// Rejections are the first of the rejected.
	Rejections []Rejection `json:"rejections"`
	// Failure is why the run did not get to the end.
	Failure string `json:"failure,omitempty"`

	Event Event `json:"event"`
	// Differences is nil without an example.
	Differences []Difference `json:"differences"`

	warnings []string
}

// Rejection is a bad event.
type Rejection struct {
	Place   string `json:"place"`
	Message string `json:"message"`
	Event   string `json:"event"`
	// Line is the one of the mapping that rejected it, or 0.
	Line int `json:"line"`
	// Target is the ID of the field that did, if that is in the picture.
	Target string `json:"target,omitempty"`

	step int
}

// run returns the preview of a mapping that has compiled.
func (s *Session) run(ctx context.Context, from *sample.Sample) *Preview {
	program := s.loaded.program
	p := &Preview{Format: program.OutputFormat(), IsBinary: formatOf(program).Binary}
	out := limitedText{limit: longestOutput}
	stats, err := from.Report(ctx, program, &out, s.reporter(p))
	p.fail(err)
	p.Written = stats.Written
	p.Filtered = stats.Filtered
	p.Rejected = stats.Rejected
	p.Size = message.Size(out.size)
	if p.IsBinary {
		out = limitedText{limit: longestOutput}
		program, err = s.probe(s.drawn.Model.Steps)
		if err != nil {
			p.fail(err)
			return p
		}
		_, err = from.Run(ctx, program, &out)
		p.fail(err)
	}
	p.Output = out.decoded(program)
	p.IsCut = out.isCut()

	p.Event, err = s.showEvent(ctx, from)
	p.fail(err)
	p.Differences = s.differences(ctx, from)
	return p
}

func (p *Preview) fail(err error) {
	if err != nil && p.Failure == "" {
		p.Failure = err.Error()
	}
}

func (s *Session) reporter(p *Preview) engine.Reporter {
	return engine.Reporter{
		Rejected: func(e *engine.InputError) error {
			if len(p.Rejections) < mostRejections {
				p.Rejections = append(p.Rejections, s.rejection(e))
			}
			return nil
		},
		Failed: func(e *engine.InputError) { p.fail(e) },
		Warn:   func(warning string) { p.warnings = append(p.warnings, warning) },
	}
}

func (s *Session) rejection(e *engine.InputError) Rejection {
	r := Rejection{Place: fmt.Sprintf("%s:%d", e.File, e.Line), Event: strings.Clone(e.Event)}
	if len(r.Event) > longestEvent {
		r.Event = strings.ToValidUTF8(r.Event[:longestEvent], "") + "…"
	}
	r.Message, r.Line = s.cutLine(e.Message)
	for i, step := range s.drawn.Model.Steps {
		if s.drawn.LineOf(step.Pos) <= r.Line {
			r.step = i
		}
	}
	if target := s.picture.Blamed(r.Message); target != nil && r.step == s.step {
		r.Target = target.ID
	}
	return r
}

// cutLine takes the line of the mapping out of one of the engine's messages.
func (s *Session) cutLine(text string) (rest string, line int) {
	opening := " (" + message.Printable(s.drawn.Source.Name) + ":"
	at := strings.LastIndex(text, opening)
	if at < 0 {
		return text, 0
	}
	number, after, _ := strings.Cut(text[at+len(opening):], ")")
	line, err := strconv.Atoi(number)
	if err != nil {
		return text, 0
	}
	return text[:at] + after, line
}

func formatOf(program *engine.Program) format.Format {
	f, _ := formats.All().Named(program.OutputFormat())
	return f
}

// limitedText keeps the beginning of what is written to it, and counts all.
type limitedText struct {
	text        []byte
	limit, size int
}

func (t *limitedText) Write(block []byte) (int, error) {
	t.text = append(t.text, block[:min(len(block), t.limit-len(t.text))]...)
	t.size += len(block)
	return len(block), nil
}

func (t *limitedText) isCut() bool { return t.size > len(t.text) }

func (t *limitedText) wholeLines() string {
	text := string(t.text)
	return text[:strings.LastIndexByte(text, '\n')+1]
}

// decoded returns the text as UTF-8, from the encoding that a program writes.
func (t *limitedText) decoded(program *engine.Program) string {
	text := string(t.text)
	encoding, _ := fileio.LookupEncoding(program.OutputOptions().Encoding()) // the program has checked it
	if decoder, err := fileio.Decode(strings.NewReader(text), encoding); err == nil && encoding != nil {
		defer decoder.Close()
		decoded, _ := io.ReadAll(decoder) // its end may be half a character
		text = string(decoded)
	}
	if end := strings.LastIndexByte(text, '\n'); t.isCut() && end >= 0 {
		return text[:end+1]
	}
	return text
}
