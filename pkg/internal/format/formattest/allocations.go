package formattest

import (
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Stream is an input of usual events, and what is wanted of them.
type Stream struct {
	Name    string
	Options []string
	Demand  format.Demand
	Head    string // what comes first, such as a header or the start of a document
	Body    string // one or more valid events, which can follow Head and themselves
}

// CheckScannerAllocations runs each stream as a subtest, which fails if a block
// from the middle of it costs a warmed-up scanner any allocation.
func CheckScannerAllocations(t *testing.T, f format.Format, streams []Stream) {
	t.Helper()
	for _, stream := range streams {
		t.Run(stream.Name, func(t *testing.T) {
			const repeats = 20
			block := strings.Repeat(stream.Body, repeats)
			s := NewScanner(t, f, stream.Demand, stream.Options...)
			_, state := s.Block(stream.Head+block, nil, nil)
			events := 0
			count := func(*format.Event) { events++ }
			checkNoAllocation(t, func() {
				events = 0
				s.scan(block, state, count)
			})
			if events < repeats {
				t.Errorf("%d events, want at least %d", events, repeats)
			}
		})
	}
}

// Output is a usual record, and how it is written.
type Output struct {
	Name    string
	Options []string
	Layout  format.Layout
	Holes   []value.Value
}

// CheckEncoderAllocations runs each output as a subtest, which fails if its
// record costs a warmed-up encoder any allocation in the middle of a block.
func CheckEncoderAllocations(t *testing.T, f format.Format, outputs []Output) {
	t.Helper()
	for _, output := range outputs {
		t.Run(output.Name, func(t *testing.T) {
			writer, err := f.NewWriter(output.Layout, Options(output.Options...))
			if err != nil {
				t.Fatal(err)
			}
			var arena value.Arena
			encoder := writer.NewEncoder(&arena)
			record := &format.Record{Holes: output.Holes}
			block := make([]byte, 0, 1<<20)
			checkNoAllocation(t, func() {
				arena.Reset()
				block, err = encoder.Append(block, record)
			})
			if err != nil || len(block) == 0 {
				t.Errorf("wrote %d bytes, with error %v", len(block), err)
			}
		})
	}
}

func checkNoAllocation(t *testing.T, work func()) {
	t.Helper()
	const runs = 10
	for range runs {
		work() // memory grows in several steps
	}
	if allocations := testing.AllocsPerRun(runs, work); allocations > 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}
