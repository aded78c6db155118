package typed

import (
	"cmp"

	"github.com/evmap/evmap/pkg/internal/format"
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
