package sample

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/mapping"
)

// workbook is a typed input that no text can stand for, since its sheet and its
// header depend on the mapping. It is held whole, and each run reads its first rows.
type workbook struct {
	format format.Format
	file   []byte
	limit  int // how many bytes of rows the sample has
}

func takeWorkbook(ctx context.Context, program *engine.Program, h head, whole io.Reader, w workbook) (head, error) {
	var err error
	w.file, err = io.ReadAll(whole)
	if err != nil {
		return h, err
	}
	h.workbook = &w
	h.cut, err = w.isCut(ctx, program.InputOptions().Options)
	return h, err
}

// isCut reports whether a run could come to the limit.
func (w workbook) isCut(ctx context.Context, given format.Options) (bool, error) {
	anySheet := mapping.Settings{{Key: "sheet", Value: "*"}}
	anyRow := mapping.Settings{{Key: "header", Value: "false"}, {Key: "footer", Value: "0"}}
	options := format.Options{Settings: slices.Concat(anySheet, given.Settings, anyRow)}
	batches, err := w.open(format.Demand{Fields: path.NewSet()}, options)
	if err != nil {
		return false, err
	}
	defer batches.Close() //nolint:errcheck // it was only read
	for {
		batch, err := batches.Next(ctx, nil)
		if err != nil {
			return errors.Is(err, errCut), ctx.Err() // any other error is for the runs to report
		}
		batch.Release()
	}
}

func (w workbook) open(demand format.Demand, options format.Options) (engine.Batches, error) {
	file := io.NewSectionReader(bytes.NewReader(w.file), 0, int64(len(w.file)))
	batches, err := w.format.OpenBatches(file, demand, options)
	if err != nil {
		return nil, err
	}
	return &firstBatches{batches, w.limit}, nil
}

// inputFor returns the first rows, as a program reads them.
func (w workbook) inputFor(program *engine.Program, name string) engine.Input {
	return engine.Input{Name: name, Format: w.format.Name, Batches: func(context.Context) (engine.Batches, error) {
		demand, err := program.DemandOnRows()
		if err != nil {
			return nil, err
		}
		return w.open(demand, program.InputOptions().Options)
	}}
}

// firstBatches ends an input once its batches have taken up some room.
type firstBatches struct {
	engine.Batches
	room int
}

func (f *firstBatches) Next(ctx context.Context, wanted []int) (format.Batch, error) {
	batch, err := f.Batches.Next(ctx, wanted)
	switch {
	case err != nil:
		return nil, err
	case f.room <= 0:
		batch.Release()
		return nil, errCut
	}
	f.room -= batch.Size()
	return batch, nil
}
