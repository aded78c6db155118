package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/mapping"
)

// AppendToFile returns the destination that adds to a file as events come. What it has added stays
// if a run fails. A run waits until no other appends to the file.
func AppendToFile(name string) Destination { return &appendDestination{fileDestination{name: name}} }

type appendDestination struct{ fileDestination }

// Check also refuses to add to a file whose output has an end that events cannot follow.
func (d *appendDestination) Check(output format.Output) error {
	if err := checkAppendable(output); err != nil {
		return err
	}
	if obstacle := obstacleToAppending(output); obstacle != "" && d.hasContent() {
		return fmt.Errorf("%s is not empty, and --append cannot add to %s", d.name, obstacle)
	}
	return nil
}

// checkAppendable refuses a binary format even for a new file, which would only be whole if the run were.
func checkAppendable(output format.Output) error {
	if output.Format.Binary {
		return fmt.Errorf("--append cannot write %s, since such a file is only whole once it has ended; "+
			"write a new file for each run", output.Format.Name)
	}
	_, err := output.Writer()
	return err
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
	case !encodingIn(options).ExtendsASCII():
		return "text in " + strings.ToUpper(options.Text("encoding")) + "; write it in UTF-8"
	}
	return ""
}

// encodingIn returns the output's encoding. One that is unknown has failed to compile.
func encodingIn(options format.Options) *fileio.Encoding {
	encoding, _ := fileio.LookupEncoding(options.Encoding())
	return encoding
}

// hasContent reports whether the file is a regular one with something in it.
func (d *appendDestination) hasContent() bool {
	info, err := os.Stat(d.name)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

func (d *appendDestination) Open(ctx context.Context, output format.Output) (format.Encoders, format.Sink, error) {
	if err := d.Check(output); err != nil {
		return nil, nil, err
	}
	var err error
	waiting := func() { output.Note("waiting for another run that appends to " + d.name) }
	d.file, err = fileio.AppendContext(ctx, d.name, waiting)
	if err != nil {
		return nil, nil, err
	}
	encoders, sink, err := d.begin(ctx, output)
	if err != nil {
		return nil, nil, cmp.Or(err, d.file.Discard())
	}
	return encoders, sink, nil
}

// begin goes on from what the file has, now that no other run can change that.
func (d *appendDestination) begin(ctx context.Context, output format.Output) (format.Encoders, format.Sink, error) {
	if err := d.Check(output); err != nil {
		return nil, nil, err
	}
	if err := d.checkLastLine(ctx, output); err != nil {
		return nil, nil, err
	}
	writer, err := d.writerFor(output)
	if err != nil {
		return nil, nil, err
	}
	target := format.Target{Writer: d.end(output), Continues: d.hasContent(), Note: output.Note}
	return writer, &liveSink{Sink: writer.Open(target)}, nil
}

// checkLastLine reads a file through if its last line has no end. It may have been
// cut off inside a quote or an element, which would take in all that is added.
func (d *appendDestination) checkLastLine(ctx context.Context, output format.Output) error {
	if !d.file.InLine() || !output.Format.CanRead() {
		return nil
	}
	settings := mapping.Settings{{Key: "format", Value: output.Format.Name}}
	for _, s := range output.Options.Settings {
		isShared := slices.Contains([]string{"delimiter", "escape", "header", "encoding"}, s.Key)
		if isShared || s.Key == "quote" && s.Value != "all" {
			settings = append(settings, s)
		}
	}
	program, err := Compile(nil, Options{Input: settings})
	if err != nil {
		return err
	}
	var damage error
	reporter := Reporter{Failed: func(e *InputError) {
		damage = fmt.Errorf("it is damaged (line %d: %s), so what is added could not be read; "+
			"mend it, or append to another file", e.Line, e.Message)
	}}
	_, err = program.Run(ctx, []Input{File(d.name)}, io.Discard, reporter)
	return cmp.Or(err, damage)
}

// writerFor returns the writer that goes on from what the file has.
func (d *appendDestination) writerFor(output format.Output) (format.Writer, error) {
	if !d.hasContent() {
		return output.Writer()
	}
	layout := output.Layout
	var err error
	layout.Existing, err = readHead(d.name, encodingIn(output.Options))
	if err != nil {
		return nil, err
	}
	if !output.Format.Appending(layout, output.Options).ReadsHead {
		return output.Writer()
	}
	writer, err := output.WriterFor(layout)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.name, err)
	}
	return writer, nil
}

// end returns the writer that joins a new output to what the file has.
func (d *appendDestination) end(output format.Output) io.Writer {
	if !d.hasContent() {
		return d.file
	}
	w := &leadingWriter{w: d.file, lead: output.Format.Appending(output.Layout, output.Options).Lead}
	if d.file.InLine() {
		w.lead = output.Options.Newline() + w.lead
	}
	return w
}

// readHead returns the beginning of a file's text.
func readHead(name string, encoding *fileio.Encoding) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	text, err := fileio.DecodeOwned(file, encoding)
	if err != nil {
		return "", err
	}
	defer text.Close()
	head, err := io.ReadAll(io.LimitReader(text, format.LongestHead))
	return string(head), err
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
