package engine

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/format"
)

// AppendToFile returns the destination that adds to a file as events come. What it has added stays if a run fails.
func AppendToFile(name string) Destination { return &appendDestination{fileDestination{name: name}} }

type appendDestination struct{ fileDestination }

// Check also refuses to add to a file whose output has an end that events cannot follow.
func (d *appendDestination) Check(output format.Output) error {
	if _, err := output.Writer(); err != nil {
		return err
	}
	if obstacle := obstacleToAppending(output); obstacle != "" && d.hasContent() {
		return fmt.Errorf("%s is not empty, and --append cannot add to %s", d.name, obstacle)
	}
	return nil
}

func obstacleToAppending(output format.Output) string {
	options := output.Options
	if output.Format.Appending == nil {
		return "a file in the format " + output.Format.Name
	}
	own := output.Format.Appending(output.Layout, options).Obstacle
	switch {
	case options.Has("before") || options.Has("after"):
		return "the text of before and after; leave those out"
	case own != "":
		return own
	case strings.HasPrefix(options.Choice("encoding", ""), "utf-16"):
		return "UTF-16, which begins with a byte-order mark; write it in UTF-8"
	}
	return ""
}

// hasContent reports whether the file is a regular one with something in it.
func (d *appendDestination) hasContent() bool {
	info, err := os.Stat(d.name)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

func (d *appendDestination) Open(_ context.Context, output format.Output) (format.Encoders, format.Sink, error) {
	if err := d.Check(output); err != nil {
		return nil, nil, err
	}
	writer, err := output.Writer()
	if err != nil {
		return nil, nil, err
	}
	w, err := d.openEnd(output)
	if err != nil {
		return nil, nil, err
	}
	return writer, &liveSink{Sink: writer.Open(format.Target{Writer: w, Note: output.Note})}, nil
}

// openEnd opens the file, and returns the writer that joins a new output to what it has.
func (d *appendDestination) openEnd(output format.Output) (_ io.Writer, err error) {
	if !d.hasContent() {
		d.file, err = fileio.Append(d.name)
		return d.file, err
	}
	head, err := readHead(d.name)
	if err != nil {
		return nil, err
	}
	d.file, err = fileio.Append(d.name)
	if err != nil {
		return nil, err
	}
	how := output.Format.Appending(output.Layout, output.Options)
	w := &leadingWriter{w: d.file, lead: how.Lead}
	if !fileio.EndsLine(d.name) {
		w.lead = output.Options.Newline() + w.lead
	}
	if how.Join != nil {
		return how.Join(w, head), nil
	}
	return w, nil
}

// readHead returns the first bytes of a file, decompressed.
func readHead(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	text, err := fileio.DecodeOwned(file, nil)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	const longestHeader = 1 << 20
	return io.ReadAll(io.LimitReader(text, longestHeader))
}

// leadingWriter puts text before the first bytes that are written, in the same write.
type leadingWriter struct {
	w    io.Writer
	lead string
}

func (l *leadingWriter) Write(p []byte) (int, error) {
	text := p
	if l.lead != "" && len(p) > 0 {
		text = append([]byte(l.lead), p...)
		l.lead = ""
	}
	_, err := l.w.Write(text)
	return len(p), err
}

// liveSink lets what was written stand even if the run fails, so that SQL text ends in COMMIT.
type liveSink struct {
	format.Sink
	written bool
}

func (s *liveSink) Write(block []byte) error {
	err := s.Sink.Write(block)
	s.written = s.written || err == nil
	return err
}

func (s *liveSink) Close(complete bool) error { return s.Sink.Close(complete || s.written) }
