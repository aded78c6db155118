package parquet

import (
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
	pages pageReader
	size  int // that a segment should have
	// spares are segments to use again. A sync.Pool would strand one for each leaf on each core.
	spares chan *segment
	burst  []*segment // decoded, and to be sent

	repetitions, definitions []uint8
	rowsDone                 int64 // of the row group, in earlier segments
}

// newLeafReader returns the reader of one of so many leaves, which share the memory.
func newLeafReader(from *source, of *leaf, leaves int) *leafReader {
	const allSegments, smallest, largest = 4 << 20, 2 << 10, 64 << 10
	const allPages, mostSpares = 32 << 20, 64
	r := &leafReader{source: from, leaf: of, size: min(max(allSegments/leaves, smallest), largest)}
	r.spares = make(chan *segment, mostSpares)
	r.pages = pageReader{source: from, leaf: of, heldSize: min(allPages/leaves, 8<<20)}
	r.pages.burstSize = from.shelf.bursts / leaves
	return r
}

// run sends segments until all rows are sent, one has an error, or ctx ends.
func (r *leafReader) run(ctx context.Context, segments chan<- *segment) {
	send := func(s *segment) bool {
		select {
		case segments <- s:
			return true
		case <-ctx.Done():
			return false
		}
	}
	for i := range r.footer.Groups {
		err := r.readGroup(&r.footer.Groups[i], send)
		if err != nil {
			place := fmt.Sprintf("column %s of row group %d", message.Quote(r.leaf.path), i+1)
			send(&segment{err: damaged(place, err)})
		}
		if err != nil || ctx.Err() != nil {
			return
		}
	}
}

func (r *leafReader) readGroup(group *groupEntry, send func(*segment) bool) error {
	if group.Rows == 0 {
		return nil
	}
	if err := r.pages.begin(&group.Chunks[r.leaf.index]); err != nil {
		return err
	}
	for r.rowsDone = 0; r.rowsDone < group.Rows; {
		err := r.readBurst(group.Rows)
		for _, s := range r.burst {
			if !send(s) {
				return nil
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readBurst decodes the next segment of a row group, or several if that takes a borrowed dictionary.
func (r *leafReader) readBurst(rows int64) (err error) {
	defer unpack.Recover(&err)
	defer r.pages.giveBack()
	clear(r.burst)
	r.burst = r.burst[:0]
	for size := 0; ; {
		s, err := r.readSegment(rows)
		if err != nil {
			return err
		}
		r.burst = append(r.burst, s)
		size += s.size()
		if r.rowsDone == rows || !r.pages.wantsMore(size) {
			return nil
		}
	}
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
	s.finish()
	return s, nil
}

func (r *leafReader) emptySegment() *segment {
	var s *segment
	select {
	case s = <-r.spares:
	default:
		const slack = 4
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
