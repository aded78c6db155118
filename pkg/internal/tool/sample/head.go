package sample

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/mapping"
)

const chunkSize = 64 << 10

// takeHead reads at most limit bytes of an input.
func takeHead(ctx context.Context, program *engine.Program, input engine.Input, limit int) (head, error) {
	if input.Batches != nil {
		return takeRows(ctx, program, input, limit)
	}
	reading, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	stopWaiting := context.AfterFunc(ctx, stop)
	defer stopWaiting()

	open := func() (io.ReadCloser, error) { return openText(input, program.InputOptions().Options) }
	pump := flow.StartPump(reading, open, chunkSize)
	h := head{Input: input}
	text, err := readHead(pump, limit, func() <-chan time.Time {
		stopWaiting()
		return deadlineFor(input)
	})
	switch {
	case errors.Is(err, context.Canceled):
		return h, ctx.Err()
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, flow.ErrIdle):
		return h, err
	}
	name, _ := program.DetectFormat(input, text, true) // an error is for the run to report
	f, _ := formats.All().Named(name)
	if f.OpenBatches != nil && f.HasHeaderRow {
		whole := io.MultiReader(strings.NewReader(text), pump)
		return takeWorkbook(reading, program, h, whole, workbook{format: f, limit: limit})
	}
	if f.OpenBatches != nil {
		if !input.Reopens() {
			whole := io.NopCloser(io.MultiReader(strings.NewReader(text), pump))
			input = engine.Input{Name: input.Name, Format: name}
			input.Open = func() (io.ReadCloser, error) { return whole, nil }
		}
		return takeRows(reading, program, input, limit)
	}
	h.text = text[:min(len(text), limit)]
	h.cut = !errors.Is(err, io.EOF)
	return h, nil
}

// openText returns an input as UTF-8.
func openText(input engine.Input, options format.Options) (io.ReadCloser, error) {
	encoding, err := fileio.LookupEncoding(options.Encoding())
	if err != nil {
		return nil, err
	}
	raw, err := input.Open()
	if err != nil || input.Format != "" {
		return raw, err
	}
	return fileio.DecodeOwned(raw, encoding)
}

func deadlineFor(input engine.Input) <-chan time.Time {
	if input.Size > 0 {
		return nil
	}
	return time.After(patience)
}

// readHead reads until it has more than limit bytes, and then has no error.
// After the first read it calls begun for the time at which to give up.
func readHead(pump *flow.Pump, limit int, begun func() <-chan time.Time) (string, error) {
	var text []byte
	var deadline <-chan time.Time
	for first := true; len(text) <= limit; first = false {
		text = slices.Grow(text, chunkSize)
		n, err := pump.ReadUntil(text[len(text):cap(text)], deadline)
		text = text[:len(text)+n]
		if err != nil {
			return value.View(text), err
		}
		if first {
			deadline = begun()
		}
	}
	return value.View(text), nil
}

// takeRows writes the first rows of a typed input as JSON, which then stands for it.
func takeRows(ctx context.Context, program *engine.Program, input engine.Input, limit int) (head, error) {
	demand, err := program.DemandOnRows()
	if err != nil {
		return head{}, err
	}
	// A schema is for the events of whatever reads the sample, which may be parts of these rows.
	settings := append(slices.Clip(program.InputOptions().Settings), mapping.Setting{Key: format.ValidateOption})
	options := engine.Options{Input: settings, MaxEventSize: max(demand.MaxEventSize, engine.DefaultMaxEventSize)}
	toJSON, err := engine.Compile(nil, options)
	if err != nil {
		return head{}, err
	}
	reading, stop := context.WithCancel(ctx)
	defer stop()
	rows := &rowBuffer{limit: limit, begun: sync.OnceFunc(func() { time.AfterFunc(patience, stop) })}
	h := head{Input: engine.Input{Name: input.Name, Format: toJSON.OutputFormat()}}
	stats, err := toJSON.Run(reading, []engine.Input{input}, rows, h.lost.reporter())
	switch {
	case h.lost.Failure != nil:
		return h, errors.New(h.lost.Failure.Message)
	case err != nil && len(rows.text) == 0:
		return h, err
	}
	h.text = value.View(rows.text[:min(len(rows.text), limit)])
	h.cut = err != nil
	h.lost.Rejected = stats.Rejected
	return h, nil
}

// rowBuffer takes output until it has more than limit bytes.
type rowBuffer struct {
	text  []byte
	limit int
	begun func()
}

func (b *rowBuffer) Write(block []byte) (int, error) {
	b.begun()
	b.text = append(b.text, block...)
	if len(b.text) > b.limit {
		return 0, errEnough
	}
	return len(block), nil
}
