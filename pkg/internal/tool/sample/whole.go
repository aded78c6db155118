package sample

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/mapping"
)

// Of returns the sample that is some text in a format.
func Of(name, formatName, text string) *Sample {
	return &Sample{heads: []head{{Input: engine.Input{Name: name, Format: formatName}, text: text}}}
}

// Shortened returns a sample of at most size bytes and about so many events, when read by an input
// section. It ends where an event does, if there is such a place, so a run on it has a proper end.
func (s *Sample) Shortened(ctx context.Context, input mapping.Settings, size, events int) (*Sample, error) {
	lineOfEach := &mapping.Mapping{
		Input: append(slices.Clip(input), mapping.Setting{Key: format.ValidateOption}),
		Steps: []mapping.Step{{Map: mapping.Placeholder("$line", mapping.Pos{})}},
	}
	program, err := engine.Compile([]*mapping.Mapping{lineOfEach}, engine.Options{})
	if err != nil {
		return nil, err
	}
	short := &Sample{Partial: s.Partial}
	for _, h := range s.heads {
		if h.size() > size && len(short.heads) > 0 || events <= 0 {
			short.Partial = true
			break
		}
		if h.workbook != nil { // which has no text to end earlier
			short.heads = append(short.heads, h)
			size -= h.size()
			continue
		}
		if len(h.text) > size {
			h.text = h.text[:size]
			h.cut = true
		}
		count, lastLine := h.countEvents(ctx, program, events+1)
		if h.cut && count == 0 { // one document, which will be held as a tree of several times its size
			h.text = h.text[:min(len(h.text), size/4)]
		}
		if h.cut || count > events && lastLine > 1 {
			short.heads = append(short.heads, h.endedBefore(program, lastLine))
			short.Partial = true
			break
		}
		short.heads = append(short.heads, h)
		size -= h.size()
		events -= count
	}
	return short, ctx.Err()
}

// countEvents counts whole events up to a limit, by a program that gives their lines, and returns that of the last.
func (h head) countEvents(ctx context.Context, program *engine.Program, limit int) (count, lastLine int) {
	alone := &Sample{heads: []head{h}}
	_, _ = alone.Events(ctx, program, func(line value.Value) bool { // whatever reads the sample meets the same error
		count++
		lastLine, _ = strconv.Atoi(line.Raw())
		return count < limit
	})
	return count, lastLine
}

// endedBefore returns the head without a line and all after it, and with what is open there closed.
// The first line stays, as a document may have no other.
func (h head) endedBefore(program *engine.Program, line int) head {
	name, _ := program.DetectFormat(h.Input, h.text, true) // an error is for the run to report
	if line > 1 {
		rest := h.text
		for range line - 1 {
			_, rest, _ = strings.Cut(rest, "\n")
		}
		h.text = h.text[:len(h.text)-len(rest)]
		h.cut = h.cut && rest == ""
	}
	if f, _ := formats.All().Named(name); f.Nesting != nil {
		if text, closed := f.Nesting(h.text).Close(h.text); closed {
			h.text = text
			h.cut = false
		}
	}
	return h
}

// Contents returns what the sample has of each input: text in UTF-8, or a whole workbook.
func (s *Sample) Contents() []string {
	texts := make([]string, len(s.heads))
	for i, h := range s.heads {
		texts[i] = h.text
		if h.workbook != nil {
			texts[i] = string(h.workbook.file)
		}
	}
	return texts
}

// Report is Run for a caller that wants to hear of all that the run meets.
func (s *Sample) Report(
	ctx context.Context, program *engine.Program, out io.Writer, reporter engine.Reporter,
) (engine.Stats, error) {
	var inputs []engine.Input
	var lost engine.Stats
	for _, h := range s.heads {
		input, err := h.inMemory(program)
		if err != nil {
			return engine.Stats{}, err
		}
		inputs = append(inputs, input)
		lost.Rejected += h.lost.Rejected
	}
	if failed := reporter.Failed; failed != nil {
		reporter.Failed = func(e *engine.InputError) {
			if e.Message != errCut.Error() {
				failed(e)
			}
		}
	}
	stats, err := program.Run(ctx, inputs, out, reporter)
	stats.Add(lost)
	return stats, err
}
