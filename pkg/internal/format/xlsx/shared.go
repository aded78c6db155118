package xlsx

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/logical"
	"github.com/evmap/evmap/pkg/internal/format/xml"
)

const (
	// sharedInMemory is how many bytes of shared strings stay out of a temporary file.
	sharedInMemory = 64 << 20
	mostShared     = 1 << 25
)

// texts are the first of a workbook's shared strings, one after the other: in memory, and then in a file.
// More are only ever appended, so a copy stays good and needs no lock.
type texts struct {
	ends   []uint32
	memory []byte
	file   *format.Temporary
}

// at returns a string, in the arena if it is not in memory.
func (t *texts) at(a *value.Arena, index uint32) (string, error) {
	var start uint32
	if index > 0 {
		start = t.ends[index-1]
	}
	end := t.ends[index]
	if int(end) <= len(t.memory) {
		return value.View(t.memory[start:end]), nil
	}
	text := slices.Grow(a.Buffer(), int(end-start))[:end-start]
	_, err := t.file.ReadAt(text, int64(start)-int64(len(t.memory)))
	return a.Keep(text), err
}

// sharedStrings reads them as far as they are asked for. Since they come in the order
// of their first use, that goes along with the rows. Any goroutine may use it.
type sharedStrings struct {
	archive  *archive
	part     string
	inMemory int

	mu sync.Mutex
	texts
	size   int           // of all of them
	spill  *bufio.Writer // to the file
	stream *stream
	block  []byte
	walker xml.Walker
	arena  value.Arena
	err    error
}

func newSharedStrings(a *archive, part string) *sharedStrings {
	return &sharedStrings{archive: a, part: part, inMemory: sharedInMemory}
}

// first returns at least count strings.
func (s *sharedStrings) first(count int) (texts, error) {
	if count == 0 {
		return texts{}, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.load(count)
	if len(s.ends) >= count {
		return s.texts, nil
	}
	return texts{}, cmp.Or(s.err, damaged(s.part, errors.New("a cell's text is missing")))
}

// check reads the rest, if any have been read, since only the end shows that they were not damaged.
func (s *sharedStrings) check() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stream != nil {
		s.load(math.MaxInt)
	}
	return s.err
}

func (s *sharedStrings) load(count int) {
	if s.stream == nil && s.err == nil {
		s.stream, s.err = s.archive.stream(s.part)
	}
	if s.memory == nil && s.err == nil {
		s.memory = make([]byte, 0, min(s.archive.parts[s.part].UncompressedSize64, uint64(s.inMemory)))
	}
	for s.err == nil && len(s.ends) < count && !s.stream.done {
		loaded := len(s.ends)
		s.err = s.loadBlock()
		if s.spill != nil && s.spill.Flush() != nil {
			s.ends = s.ends[:loaded]
			s.err = fmt.Errorf("holding the workbook's texts: %w", s.spill.Flush())
		}
	}
}

func (s *sharedStrings) loadBlock() error {
	const size = 64 << 10
	var err error
	s.block, err = s.stream.read(s.block, size)
	if err != nil {
		return err
	}
	w := &s.walker
	s.arena.Reset()
	w.Reset(&s.arena, value.View(s.block))
	for used := 0; ; used = w.Offset() {
		text, ok := nextShared(w)
		if !ok {
			return s.stream.settle(w, s.block, used)
		}
		if err := s.add(text); err != nil {
			return err
		}
	}
}

func nextShared(w *xml.Walker) (string, bool) {
	if text, length := cutPlain(w.Rest(), "<si><t>", "</t></si>"); length > 0 {
		w.Pass(length)
		return unescape(text), true
	}
	if !w.Find(0, "si") {
		return "", false
	}
	text := richText(w)
	return text, w.Err() == nil
}

func (s *sharedStrings) add(text string) error {
	switch {
	case !utf8.ValidString(text):
		return damaged(s.part, logical.ErrNotUTF8)
	case len(s.ends) == mostShared || int64(s.size)+int64(len(text)) > math.MaxUint32:
		return fmt.Errorf("the workbook has more than %d different texts, or more than 4 GiB of them", mostShared)
	case s.file == nil && s.size+len(text) > s.inMemory:
		file, err := format.NewTemporary()
		if err != nil {
			return fmt.Errorf("holding the workbook's texts: %w", err)
		}
		s.file = file
		s.spill = bufio.NewWriter(file)
	}
	if s.file == nil {
		s.memory = append(s.memory, text...)
	} else {
		_, _ = s.spill.WriteString(text) // Flush tells
	}
	s.size += len(text)
	s.ends = append(s.ends, uint32(s.size))
	return nil
}

func (s *sharedStrings) close() {
	if s.stream != nil {
		s.stream.close()
	}
	if s.file != nil {
		_ = s.file.Close() // nothing in it is needed any more
	}
}
