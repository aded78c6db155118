package engine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Destination is where the events of a run go. The functions of this package
// make one, which serves one run at a time.
type Destination = format.Destination

// formatted is part of every destination that is written in the program's format.
type formatted struct{}

func (formatted) Check(output format.Output) error {
	_, err := output.Writer()
	return err
}

// ToWriter returns the destination that writes to w as events come, and does not close it.
func ToWriter(w io.Writer) Destination { return &writerDestination{w: w} }

type writerDestination struct {
	formatted
	w io.Writer
}

func (d *writerDestination) Open(ctx context.Context, output format.Output) (format.Encoders, format.Sink, error) {
	writer, err := output.Writer()
	if err != nil {
		return nil, nil, err
	}
	return writer, writer.Open(output.TargetFor(ctx, d.w)), nil
}

func (*writerDestination) Commit() error  { return nil }
func (*writerDestination) Discard() error { return nil }

// ToFile returns the destination that replaces a file once a run is complete,
// and otherwise leaves it as it was. A name that ends in .gz or .zst compresses it.
func ToFile(name string) Destination { return &fileDestination{name: name} }

type fileDestination struct {
	formatted
	name string
	file *fileio.Output
}

func (d *fileDestination) Open(ctx context.Context, output format.Output) (format.Encoders, format.Sink, error) {
	writer, err := output.Writer()
	if err != nil {
		return nil, nil, err
	}
	d.file, err = fileio.Create(d.name)
	if err != nil {
		return nil, nil, err
	}
	replaced := d.file.HoldsBack() // as a device or a pipe is not
	if replaced {
		writer = format.ForFile(writer)
	}
	target := output.TargetFor(ctx, d.file)
	target.WholeFile = replaced
	sink := writer.Open(target)
	if replaced {
		sink = replacingSink{sink, d.name}
	}
	return writer, sink, nil
}

func (d *fileDestination) staged() []*fileio.Output { return []*fileio.Output{d.file} }

func (d *fileDestination) Commit() error  { return d.file.Commit() }
func (d *fileDestination) Discard() error { return d.file.Discard() }

type replacingSink struct {
	format.Sink
	name string
}

func (s replacingSink) HoldsBack() string {
	const why = " is written when the input ends; add --append to write events as they come"
	return cmp.Or(s.Sink.HoldsBack(), s.name+why)
}

// Files are files that several runs write, and that are published together or
// not at all. The zero Files is ready to use, also by runs at the same time.
type Files struct {
	mu       sync.Mutex
	finished []Destination
}

// To is ToFile for a file that waits for Commit after its run.
func (f *Files) To(name string) Destination {
	own := &fileDestination{name: name}
	return &waitingDestination{own, own, f}
}

type waitingDestination struct {
	Destination // own, but no stager
	own         *fileDestination
	files       *Files
}

func (d *waitingDestination) Commit() error {
	if err := d.own.file.Finish(); err != nil {
		return errors.Join(err, d.Discard())
	}
	d.files.mu.Lock()
	defer d.files.mu.Unlock()
	d.files.finished = append(d.files.finished, new(*d.own))
	return nil
}

// Commit puts the file of each complete run in its place, once the runs are over.
func (f *Files) Commit() error { return commitTogether(f.take()) }

// Discard leaves all files as they were.
func (f *Files) Discard() error { return discardAll(f.take()) }

func (f *Files) take() []Destination {
	finished := f.finished
	f.finished = nil
	return finished
}
