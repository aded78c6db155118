package engine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/route"
)

// AppendToFiles is ToFiles that adds to each file as events come. What it has added stays if a run fails.
func AppendToFiles(pattern string, allow func(name string) error) Destination {
	return &appendFilesDestination{newRouted(pattern, allow)}
}

type appendFilesDestination struct{ routed }

func (d *appendFilesDestination) Check(output format.Output) error {
	return cmp.Or(d.fault, checkAppendable(output))
}

func (d *appendFilesDestination) Open(ctx context.Context, output format.Output) (format.Encoders, format.Sink, error) {
	if err := d.Check(output); err != nil {
		return nil, nil, err
	}
	writer, _ := output.Writer() // which Check has made
	encoders, err := route.NewEncoders(d.pattern, output, writer)
	if err != nil {
		return nil, nil, err
	}
	d.begin()
	s := &appendFilesSink{ctx: ctx, to: d, output: output, files: map[string]*appendedFile{}}
	s.sorter = route.NewSorter(output.Options, s.admit)
	if output.Format.Appending != nil {
		s.how = output.Format.Appending(output.Layout, output.Options)
	}
	if s.how.ReadsHead {
		encoders.Own = func(name string) format.Encoders { return s.file(name).writer }
	}
	return encoders, s, nil
}

func (d *appendFilesDestination) Commit() error { return d.Discard() }

func (d *appendFilesDestination) Discard() error {
	d.folders.RemoveEmpty()
	return nil
}

// roundInterval is how long an event may wait, so that a file is not opened and compressed for each.
const roundInterval = 100 * time.Millisecond

// appendFilesSink writes in rounds. Each opens, locks, adds to and closes one
// file after another, so a run never waits for a lock while it holds one.
type appendFilesSink struct {
	ctx    context.Context //nolint:containedctx // a sink lasts for one run
	to     *appendFilesDestination
	output format.Output
	how    format.Appending

	finding sync.Mutex // workers look files up too
	files   map[string]*appendedFile

	writing sync.Mutex // the timer writes too
	sorter  *route.Sorter
	timer   *time.Timer   // of the next round, or nil
	took    time.Duration // the latest round; the next waits as long, so that there is time to read
	held    string        // why some file waits for the end of the input
	notes   []string
}

// appendedFile is what a run knows of a file between its rounds.
type appendedFile struct {
	appendDestination
	writer  format.Writer
	isBegun bool  // the file has content, as far as the run knows
	err     error // after which nothing is added
	waits   bool  // for the end of the input

	sink format.Sink // from the first round on
	out  io.Writer   // of the current round
}

func (f *appendedFile) Write(p []byte) (int, error) { return f.out.Write(p) }

// file returns the file of a name. Its writer is chosen when the first event is encoded for it.
func (s *appendFilesSink) file(name string) *appendedFile {
	s.finding.Lock()
	defer s.finding.Unlock()
	f := s.files[name]
	if f != nil {
		return f
	}
	f = new(appendedFile)
	f.name = name
	f.isBegun = f.hasContent()
	f.err = f.Check(s.output)
	if f.err == nil {
		f.writer, f.err = f.writerFor(s.output)
	}
	if f.err != nil { // which ends the run once an event is committed to the file
		f.writer, _ = s.output.Writer()
	}
	s.files[name] = f
	return f
}

func (s *appendFilesSink) admit(name string) error {
	f := s.file(name)
	f.err = cmp.Or(s.to.admit(name), fileio.Blame(name, f.err))
	why := s.reasonToWait(f.writer)
	f.waits = why != ""
	s.held = cmp.Or(s.held, why)
	return f.err
}

// reasonToWait says why a file has to be written in one round, or else returns "".
func (s *appendFilesSink) reasonToWait(writer format.Writer) string {
	if s.how.HasEnd || obstacleToAppending(s.output) != "" {
		return "each file gets its events when the input ends, since this output has an end of its own"
	}
	trial := writer.Open(format.Target{Writer: io.Discard, Note: func(string) {}})
	defer trial.Close(false) //nolint:errcheck // it has written nothing
	return trial.HoldsBack()
}

func (s *appendFilesSink) HoldsBack() string {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.held
}

func (s *appendFilesSink) Write(block []byte) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.sorter.Write(block); err != nil {
		return err
	}
	if s.sorter.IsHalfFull() {
		return s.round()
	}
	if s.timer == nil {
		s.timer = time.AfterFunc(max(roundInterval, s.took), s.timedRound)
	}
	return nil
}

func (s *appendFilesSink) timedRound() {
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.timer == nil { // the sink has been closed
		return
	}
	s.timer = nil
	if err := s.round(); err != nil {
		s.output.Abort(err)
	}
}

func (s *appendFilesSink) round() error {
	defer func(start time.Time) { s.took = time.Since(start) }(time.Now())
	for _, pile := range s.sorter.Files {
		if pile.IsEmpty() {
			continue
		}
		if f := s.file(pile.Name); f.err == nil && !f.waits {
			if err := s.add(f, pile, false); err != nil {
				return err
			}
		}
	}
	return nil
}

// Close gives each file the rest of its events and its end, however the run or the other files have fared.
func (s *appendFilesSink) Close(bool) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
	var err error
	for _, pile := range s.sorter.Files {
		f := s.file(pile.Name)
		if f.err == nil {
			_ = s.add(f, pile, true) // it is kept in f
		}
		err = cmp.Or(err, f.err)
	}
	for _, note := range s.notes {
		s.output.Note(note)
	}
	return cmp.Or(err, s.sorter.Close())
}

// add empties a pile into its file.
func (s *appendFilesSink) add(f *appendedFile, pile *route.File, isLast bool) error {
	err := s.open(f)
	if err == nil {
		err = s.sorter.Take(pile, f.sink.Write)
		if isLast || err != nil {
			err = cmp.Or(err, f.sink.Close(err == nil))
			f.sink = nil // with all that it has held back
		}
		err = cmp.Or(err, f.file.Commit())
	}
	f.err = fileio.Blame(f.name, err)
	return f.err
}

// open locks a file for a round.
func (s *appendFilesSink) open(f *appendedFile) (err error) {
	if err := s.to.folders.Make(filepath.Dir(f.name)); err != nil {
		return err
	}
	f.file, err = fileio.AppendContext(s.ctx, f.name, func() {})
	if err != nil {
		return err
	}
	if err := s.goOn(f); err != nil {
		return cmp.Or(err, f.file.Discard())
	}
	return nil
}

// goOn joins the round's output to what the file has, now that no other run can change that.
func (s *appendFilesSink) goOn(f *appendedFile) error {
	hasContent := f.hasContent()
	if s.how.ReadsHead && hasContent != f.isBegun {
		return errors.New("another program has begun or emptied it meanwhile, so its header may not fit")
	}
	f.isBegun = true
	if f.sink != nil {
		f.out = f.file
		return nil
	}
	if err := f.Check(s.output); err != nil {
		return err
	}
	// An interrupt is how a live run ends, and its last events are still to be written.
	if err := f.checkLastLine(context.WithoutCancel(s.ctx), s.output); err != nil {
		return err
	}
	f.out = f.end(s.output)
	f.sink = f.writer.Open(format.Target{Writer: f, Continues: hasContent, Note: s.note})
	return nil
}

// note keeps a message for Close, since the timer may not report.
func (s *appendFilesSink) note(message string) {
	if !slices.Contains(s.notes, message) {
		s.notes = append(s.notes, message)
	}
}
