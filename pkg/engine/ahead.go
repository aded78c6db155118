package engine

import (
	"context"
	"io"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/flow"
)

const (
	// blocksAhead is how far a file is decompressed before its text is wanted.
	blocksAhead = 16
	// mostFilesAhead bounds how many are, besides the current one.
	mostFilesAhead = 7
)

// isSmall reports whether one worker can read all of an input while others go on to the next.
func (p *Program) isSmall(input Input) bool {
	return !input.mayWait() && input.Size < int64(p.options.BlockSize/4)
}

// readsAhead reports whether an input is worth a goroutine of its own if it turns out to be compressed.
func (p *Program) readsAhead(input Input) bool {
	return p.options.Jobs > 1 && !input.mayWait() && !p.isSmall(input)
}

func (p *Program) readAhead(ctx context.Context, open flow.Opener) io.ReadCloser {
	return flow.ReadAhead(ctx, open, &p.buffers, blocksAhead)
}

// decompressNext begins on the files after the one that has just been taken, since one file keeps only one core busy.
func (r *run) decompressNext() {
	p := r.program
	end := min(r.begun+min(p.options.Jobs-1, mostFilesAhead), len(r.inputs))
	for i := r.begun; i < end; i++ {
		input := r.inputs[i]
		isCompressed := input.reopens && fileio.TrimCompression(input.Name) != input.Name
		if isCompressed && p.readsAhead(input) && r.openedEarly[i] == nil {
			s := r.takeSource(i)
			s.ahead = p.readAhead(r.readCtx, s.openFile)
			r.openedEarly[i] = s
		}
	}
}
