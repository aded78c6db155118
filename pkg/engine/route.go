package engine

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/route"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// ToFiles returns the destination that writes each event to the file that a
// pattern names, such as out/{{ type }}.csv. The files replace those that are
// there, all together, once a run is complete. It has to be among Options.For.
//
// allow, unless it is nil, is asked about each name. Its error ends the run.
func ToFiles(pattern string, allow func(name string) error) Destination {
	return &filesDestination{routed: newRouted(pattern, allow)}
}

// routed is part of every destination whose files are named by their events.
type routed struct {
	formatted
	pattern route.Pattern
	fault   error // in the pattern
	allow   func(name string) error
	folders fileio.Folders
}

func newRouted(pattern string, allow func(string) error) routed {
	r := routed{allow: allow}
	r.pattern, r.fault = route.Parse(pattern)
	return r
}

func (r *routed) Extras(format.Options) []format.Extra { return r.pattern.Placeholders }

func (r *routed) Check(output format.Output) error { return cmp.Or(r.fault, r.formatted.Check(output)) }

// begin makes the folder of all the files ahead of them, since an output that is opened later may be in it too.
func (r *routed) begin() {
	r.folders = fileio.Folders{}
	_ = r.folders.Make(r.pattern.Folder()) // the first file meets the failure again
}

// admit refuses a name that is not for a file of this run.
func (r *routed) admit(name string) error {
	if fileio.IsDirect(name) {
		return fileio.Blame(name, errors.New("it is not a regular file"))
	}
	if r.allow == nil {
		return nil
	}
	return r.allow(name)
}

type filesDestination struct {
	routed
	files []*fileio.Output // that are finished, or that have failed
}

func (d *filesDestination) Open(ctx context.Context, output format.Output) (format.Encoders, format.Sink, error) {
	if err := d.Check(output); err != nil {
		return nil, nil, err
	}
	writer, _ := output.Writer() // which Check has made
	writer = format.ForFile(writer)
	encoders, err := route.NewEncoders(d.pattern, output, writer)
	if err != nil {
		return nil, nil, err
	}
	d.files = nil
	d.begin()
	sorter := route.NewSorter(output.Options, d.admit)
	s := &filesSink{Sorter: sorter, ctx: ctx, to: d, writer: writer, note: output.Note}
	s.target = output.TargetFor(ctx, &s.buffer)
	s.target.WholeFile = true
	if output.Format.Binary { // whose notes count the values of one file
		s.target.Note = s.noteOfFile
	}
	return encoders, s, nil
}

func (d *filesDestination) staged() []*fileio.Output { return d.files }

func (d *filesDestination) Commit() error { return commitTogether([]Destination{d}) }

func (d *filesDestination) Discard() error {
	var err error
	for _, file := range d.files {
		err = cmp.Or(err, file.Discard())
	}
	d.folders.RemoveEmpty()
	return err
}

// filesSink writes no file until the input has ended, and then one after
// another. So there is only ever one open file, one compressor and one format's sink.
type filesSink struct {
	*route.Sorter
	ctx    context.Context //nolint:containedctx // a sink lasts for one run
	to     *filesDestination
	writer format.Writer
	target format.Target // of each file in turn
	buffer bufio.Writer

	note    func(string)
	current string // the name of the file that is being written
	notes   int
}

// mostNotes is how many notes about single files are told.
const mostNotes = 10

func (s *filesSink) noteOfFile(note string) {
	s.notes++
	if s.notes <= mostNotes {
		s.note(s.current + ": " + note)
	}
}

func (*filesSink) HoldsBack() string {
	return "the files are written when the input ends; add --append to write events as they come"
}

func (s *filesSink) Close(complete bool) error {
	var err error
	if complete {
		err = s.writeFiles()
	}
	if len(s.Files) == 0 && complete {
		s.to.folders.RemoveEmpty()
	}
	return cmp.Or(err, s.Sorter.Close())
}

func (s *filesSink) writeFiles() error {
	for _, pile := range s.Files {
		s.current = pile.Name
		if err := s.writeFile(pile); err != nil {
			return fileio.Blame(pile.Name, err)
		}
	}
	if s.notes > mostNotes {
		s.note("and " + message.Counted(s.notes-mostNotes, "more note") + " about single files")
	}
	return nil
}

func (s *filesSink) writeFile(pile *route.File) error {
	if err := s.to.folders.Make(filepath.Dir(pile.Name)); err != nil {
		return err
	}
	file, err := fileio.Create(pile.Name)
	if err != nil {
		return err
	}
	s.to.files = append(s.to.files, file)
	s.buffer.Reset(file)
	sink := s.writer.Open(s.target)
	err = s.Take(pile, func(block []byte) error { return cmp.Or(s.ctx.Err(), sink.Write(block)) })
	return cmp.Or(err, sink.Close(err == nil), s.buffer.Flush(), file.Finish())
}
