package typed

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/klauspost/compress/s2"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// surveyingSink looks at every event before it begins the file, and meanwhile keeps the chunks in a spool.
type surveyingSink struct {
	sink
	survey *survey
	begin  func(*survey) (File, error)

	usualHeader []byte // which the body of the first event begins with
	shortened   []byte // the latest block, without that

	spool        format.Spool // of pieces, each of which is whole records
	isCompressed []bool       // by piece
	spooled      int64        // bytes
	// plainRoom is how many bytes are kept as they are. Compressing the others takes time, and saves disk.
	plainRoom int64
}

// Write takes the keys out of the events that have those of the first, since they can be most of a record.
func (s *surveyingSink) Write(block []byte) error {
	if s.survey.promise.isRow {
		return s.pipeline.add(block)
	}
	s.shortened = s.shortened[:0]
	for body := range Chunk(block).Records {
		if s.usualHeader == nil {
			s.learnKeys(body)
		}
		values, isUsual := bytes.CutPrefix(body, s.usualHeader)
		if isUsual {
			s.shortened = append(binary.LittleEndian.AppendUint32(s.shortened, uint32(1+len(values))), byte(UsualTag))
		} else {
			s.shortened = binary.LittleEndian.AppendUint32(s.shortened, uint32(len(body)))
		}
		s.shortened = append(s.shortened, values...)
	}
	return s.pipeline.add(s.shortened)
}

func (s *surveyingSink) learnKeys(body []byte) {
	cursor := Chunk(body).At(1)
	s.survey.usualKeys = Keys(strings.Clone(cursor.Text()))
	s.usualHeader = bytes.Clone(body[:cursor.at])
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
	s.pipeline.turnTo(file.NewPacker, s.survey.narrow()) // since a column takes room even in an event that lacks it
	var records []byte
	return s.spool.Replay(func(piece string) (err error) {
		isCompressed := s.isCompressed[0]
		s.isCompressed = s.isCompressed[1:]
		if !isCompressed {
			return s.pipeline.add(value.Bytes(piece))
		}
		records, err = s2.Decode(records[:cap(records)], value.Bytes(piece))
		if err != nil {
			return fmt.Errorf("reading the events that were held back: %w", err)
		}
		return s.pipeline.add(records)
	})
}

// surveyor is the packer of the first pass.
type surveyor struct {
	to         *surveyingSink
	compresses bool

	survey *survey // of the chunk
	pieces []piece

	places  []int
	scratch []byte
}

// piece is a part of a chunk.
type piece struct {
	data         []byte
	isCompressed bool
}

func (s *surveyor) Pack(chunk Chunk) error {
	const pieceSize = 256 << 10 // which stays in the cache from its survey to its compression
	s.survey = newSurvey("", s.to.survey.promise, 0)
	s.survey.usualKeys = s.to.survey.usualKeys
	s.pieces = s.pieces[:0]
	for start, end := 0, 0; end < len(chunk); {
		s.places, end = chunk.AppendPlaces(s.places[:0], end)
		s.survey.add(chunk, s.places)
		if end-start >= pieceSize || end == len(chunk) {
			s.survey.narrow()
			s.pieces = append(s.pieces, s.pieceOf(chunk[start:end]))
			start = end
		}
	}
	return nil
}

// pieceOf compresses records in their own place, if they shrink.
func (s *surveyor) pieceOf(records []byte) piece {
	if !s.compresses {
		return piece{data: records}
	}
	s.scratch = s2.Encode(s.scratch[:cap(s.scratch)], records)
	if len(s.scratch) >= len(records) {
		return piece{data: records}
	}
	return piece{data: append(records[:0], s.scratch...), isCompressed: true}
}

func (s *surveyor) Write() error {
	to := s.to
	to.survey.merge(s.survey)
	s.survey = nil
	if to.survey.narrow() > widestEvent && !to.survey.promise.isRow {
		latest := to.survey.fields[len(to.survey.fields)-1].name
		return fmt.Errorf("the events have more than %d different fields, the latest %s; "+
			"if keys are data, pick fields with --select or use entries()", widestEvent, message.Quote(latest))
	}
	for _, piece := range s.pieces {
		if err := to.spool.Add(piece.data); err != nil {
			return err
		}
		to.isCompressed = append(to.isCompressed, piece.isCompressed)
		to.spooled += int64(len(piece.data))
	}
	s.compresses = to.spooled > to.plainRoom
	return nil
}
