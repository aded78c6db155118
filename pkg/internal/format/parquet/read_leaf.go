package parquet

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/evmap/evmap/pkg/internal/format/unpack"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

var (
	errFewerRows = errors.New("a column has fewer rows than its row group")
	errMoreRows  = errors.New("a column has more rows than its row group")
)

// leafReader decodes one leaf of all row groups into segments.
//
// The levels of the next entries of the current page are decoded ahead, and their values are still to be.
type leafReader struct {
	*source
	leaf  *leaf
	pages *pageReader
	size  int // that a segment should have
	// spares are segments to use again. A sync.Pool would strand one for each leaf on each core.
	spares chan *segment
	burst  []parkedSegment // decoded, and to be sent
	parked parked          // their data

	repetitions, definitions []uint8
	rowsDone                 int64 // of the row group, in earlier segments
}

// newLeafReader returns the reader of one of so many leaves, which share the memory.
func newLeafReader(from *source, of *leaf, leaves int) *leafReader {
	const smallest, largest, mostSpares = 2 << 10, 64 << 10, 64
	return &leafReader{
		source: from,
		leaf:   of,
		pages:  newPageReader(from, of, leaves),
		size:   min(max(allSegments/leaves, smallest), largest),
		spares: make(chan *segment, mostSpares),
		parked: parked{in: &from.shelf.parking},
	}
}

// run sends segments until all rows are sent, one has an error, or ctx ends.
func (r *leafReader) run(ctx context.Context, segments chan<- *segment) {
	for i := range r.footer.Groups {
		if err := r.readGroup(ctx, &r.footer.Groups[i], segments); err != nil {
			place := fmt.Sprintf("column %s of row group %d", message.Quote(r.leaf.path), i+1)
			_ = send(ctx, segments, &segment{err: damaged(place, err)}) // no one asks once ctx has ended
			return
		}
	}
}

func send(ctx context.Context, to chan<- *segment, s *segment) error {
	select {
	case to <- s:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *leafReader) readGroup(ctx context.Context, group *groupEntry, segments chan<- *segment) error {
	if group.Rows == 0 {
		return nil
	}
	if err := r.pages.begin(&group.Chunks[r.leaf.index]); err != nil {
		return err
	}
	for r.rowsDone = 0; r.rowsDone < group.Rows; {
		first, failure := r.readBurst(group.Rows)
		if first == nil {
			return failure
		}
		if err := cmp.Or(r.sendBurst(ctx, first, segments), failure); err != nil {
			return err
		}
	}
	return nil
}

// readBurst decodes the next segment of a row group. If that takes a borrowed dictionary, it
// goes on and parks some more. A failure comes after the segments that it has got so far.
func (r *leafReader) readBurst(rows int64) (first *segment, err error) {
	defer unpack.Recover(&err)
	defer r.pages.giveBack()
	r.burst = r.burst[:0]
	r.parked.reset()
	first, err = r.readSegment(rows)
	for err == nil && r.rowsDone < rows && r.pages.wantsMore(first.size()+r.parked.written) {
		var next *segment
		next, err = r.readSegment(rows)
		if err == nil {
			err = r.park(next)
		}
	}
	return first, err
}

func (r *leafReader) sendBurst(ctx context.Context, first *segment, segments chan<- *segment) error {
	first.finish()
	if err := send(ctx, segments, first); err != nil {
		return err
	}
	for _, next := range r.burst {
		s, err := r.unpark(next)
		if err != nil {
			return err
		}
		s.finish()
		if err := send(ctx, segments, s); err != nil {
			return err
		}
	}
	return nil
}

// readSegment decodes the next segment of a row group that has so many rows.
func (r *leafReader) readSegment(rows int64) (*segment, error) {
	s := r.emptySegment()
	ended, err := r.fill(s)
	r.rowsDone += int64(s.rows)
	switch {
	case err != nil:
		return nil, err
	case ended && r.rowsDone < rows:
		return nil, errFewerRows
	case r.rowsDone > rows, !ended && r.rowsDone == rows:
		return nil, errMoreRows
	}
	return s, nil
}

func (r *leafReader) emptySegment() *segment {
	var s *segment
	select {
	case s = <-r.spares:
	default:
		const slack = 2
		s = &segment{leaf: r.leaf, room: slack * r.size, spares: r.spares}
	}
	s.reset()
	return s
}

// fill adds rows until the segment is full or the chunk has ended.
func (r *leafReader) fill(s *segment) (ended bool, err error) {
	for {
		if len(r.definitions) == 0 {
			r.repetitions, r.definitions, err = r.pages.nextLevels()
		}
		if len(r.definitions) == 0 {
			return err == nil, err
		}
		count, err := r.addEntries(s)
		if err != nil {
			return false, err
		}
		s.definitions = append(s.definitions, r.definitions[:count]...)
		if r.leaf.repetition > 0 {
			s.repetitions = append(s.repetitions, r.repetitions[:count]...)
		}
		r.definitions = r.definitions[count:]
		r.repetitions = r.repetitions[count:]
		if len(r.definitions) > 0 {
			return false, nil
		}
	}
}

// addEntries adds the values of the entries whose levels are at hand, as far as they fit, and returns their number.
func (r *leafReader) addEntries(s *segment) (int, error) {
	start := len(s.words)
	for done := 0; done < len(r.definitions); done = len(s.words) - start {
		var err error
		switch isNewRow := r.repetitions[done] == 0; {
		case isNewRow && r.isFull(s):
			return done, nil
		case r.leaf.repetition == 0:
			toRound := roundRows - int(r.nextRow(s)%roundRows)
			err = r.addAlike(s, r.definitions[done:min(done+toRound, len(r.definitions))])
			s.rows = len(s.words)
		case isNewRow:
			s.starts = append(s.starts, int32(len(s.words)))
			s.rows++
			err = r.addAlike(s, r.definitions[done:done+1])
		case s.rows == 0:
			err = errors.New("it begins in the middle of a row")
		case s.size() > r.limit:
			err = unpack.TooLarge("a row", r.limit)
		default:
			err = r.addAlike(s, r.definitions[done:done+1])
		}
		if err != nil {
			return 0, err
		}
	}
	return len(r.definitions), nil
}

// addAlike adds a null, or else the values of one or more of the entries up to the next null.
func (r *leafReader) addAlike(s *segment, definitions []uint8) error {
	count := 0
	for count < len(definitions) && definitions[count] == r.leaf.definition {
		count++
	}
	if count == 0 {
		s.addNull()
		return nil
	}
	return r.pages.values.add(s, count)
}

// roundRows is what a segment should end at a multiple of. Those of many leaves then end together, and make no
// tiny batches.
const roundRows = 64

func (r *leafReader) nextRow(s *segment) uint64 { return uint64(r.rowsDone) + uint64(s.rows) }

func (r *leafReader) isFull(s *segment) bool {
	return s.size() >= r.size && (r.nextRow(s)%roundRows == 0 || s.size() >= s.room)
}
