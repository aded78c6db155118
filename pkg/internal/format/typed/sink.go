package typed

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// File is one output whose types are known.
type File interface {
	// NewPacker returns what makes chunks part of the file.
	NewPacker() Packer
	// Close ends the file. If it is not complete, what has been written must not pass for a whole one.
	Close(complete bool) error
}

// Packing is how a format has its events handed out.
type Packing struct {
	// ChunkSize is about how many bytes of records are packed together.
	ChunkSize int
	// MostJobs bounds how many chunks are packed at a time, and so the memory.
	MostJobs int
	// HoldsBack is what the sink says. See [format.Sink].
	HoldsBack string
}

// Open returns the sink that hands records to a file as they come.
func (p Packing) Open(target format.Target, file File) format.Sink {
	return &sink{p.newPipeline(target, file.NewPacker), file, p.HoldsBack}
}

func (p Packing) newPipeline(target format.Target, newPacker func() Packer) *pipeline {
	return newPipeline(p.ChunkSize, min(target.Jobs, p.MostJobs), newPacker)
}

type sink struct {
	pipeline  *pipeline
	file      File
	holdsBack string
}

func (s *sink) HoldsBack() string        { return s.holdsBack }
func (s *sink) Write(block []byte) error { return s.pipeline.add(block) }

func (s *sink) Close(complete bool) error {
	var err error
	if complete {
		err = s.pipeline.flush()
	}
	s.pipeline.stop()
	return cmp.Or(err, s.file.Close(complete && err == nil))
}

// surveyingSink looks at every event before it begins the file, and meanwhile keeps the chunks in a spool.
type surveyingSink struct {
	sink
	survey *survey
	spool  format.Spool
	begin  func(*survey) (File, error)
}

func (s *surveyingSink) Close(complete bool) error {
	var err error
	if complete {
		err = s.replay()
	}
	if s.file == nil {
		s.pipeline.stop()
		return cmp.Or(err, s.spool.Close())
	}
	return cmp.Or(err, s.sink.Close(err == nil), s.spool.Close())
}

func (s *surveyingSink) replay() error {
	if err := s.pipeline.flush(); err != nil {
		return err
	}
	file, err := s.begin(s.survey)
	if err != nil {
		return err
	}
	s.file = file
	s.pipeline.turnTo(file.NewPacker)
	var piece []byte
	return s.spool.Replay(func(compressed string) (err error) {
		piece, err = s2.Decode(piece[:cap(piece)], value.Bytes(compressed))
		if err != nil {
			return fmt.Errorf("reading the events that were held back: %w", err)
		}
		return s.pipeline.add(piece)
	})
}

// surveyor is the packer of the first pass.
type surveyor struct {
	to     *surveyingSink
	survey *survey // of the chunk

	compressed []byte // the pieces of the chunk, one after another
	ends       []int
}

func (s *surveyor) Pack(chunk Chunk) error {
	const pieceSize = 256 << 10 // which stays in the cache from its survey to its compression
	s.survey = newSurvey("", s.to.survey.promise, 0)
	s.compressed = s.compressed[:0]
	s.ends = s.ends[:0]
	var cursor Cursor
	start, end := 0, 0
	for body := range chunk.Records {
		cursor.Reset(body)
		s.survey.add(&cursor)
		end += lengthSize + len(body)
		if end-start >= pieceSize || end == len(chunk) {
			s.compress(chunk[start:end])
			start = end
		}
	}
	return nil
}

func (s *surveyor) compress(piece []byte) {
	s.compressed = slices.Grow(s.compressed, s2.MaxEncodedLen(len(piece)))
	used := len(s.compressed)
	added := s2.Encode(s.compressed[used:cap(s.compressed)], piece)
	s.compressed = s.compressed[:used+len(added)]
	s.ends = append(s.ends, len(s.compressed))
}

func (s *surveyor) Write() error {
	all := s.to.survey
	all.merge(s.survey)
	s.survey = nil
	if all.narrow() > widestEvent && !all.promise.isRow {
		return fmt.Errorf("the events have more than %d different fields, the latest %s; "+
			"if keys are data, pick fields with --select or use entries()",
			widestEvent, message.Quote(all.fields[len(all.fields)-1].name))
	}
	start := 0
	for _, end := range s.ends {
		if err := s.to.spool.Add(s.compressed[start:end]); err != nil {
			return err
		}
		start = end
	}
	return nil
}
