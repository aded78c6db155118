package engine

import (
	"bytes"
	"context"
	"errors"
	"io"
	"reflect"
	"slices"

	"github.com/evmap/evmap/pkg/internal/format"
)

// rowSource hands out the batches of a typed input.
type rowSource struct {
	batches Batches // nil once closed
	columns []format.Column
	read    func() (format.Batch, error)
}

func (s *source) openRows(ctx context.Context, open func(context.Context) (Batches, error)) error {
	reading, err := s.program.readingFor(format.Format{})
	if err != nil {
		return err
	}
	batches, err := open(ctx)
	if err != nil {
		return err
	}
	columns := batches.Columns()
	wanted := format.WantedColumns(columns, reading.demand)
	read := func() (format.Batch, error) { return batches.Next(ctx, wanted) }
	s.reading = reading
	s.rows = &rowSource{batches: batches, columns: columns, read: read}
	return nil
}

func (s *rowSource) next(j *job) {
	batch, err := s.read()
	if err != nil {
		j.end(err)
		return
	}
	j.batch = batch
	j.size = batch.Size()
	j.aligned = true
}

func (s *rowSource) close() {
	if s.batches != nil {
		_ = s.batches.Close()
		s.batches = nil
	}
}

// openTypedFile opens the batches of an input whose head has been read.
func (s *source) openTypedFile(f format.Format) (Batches, error) {
	file, closer, err := s.wholeFile()
	if err != nil {
		return nil, err
	}
	s.file = closer
	s.typedAs = f.Name
	demand, err := s.program.DemandOnRows()
	if err != nil {
		return nil, err
	}
	return f.OpenBatches(file, demand, s.program.input)
}

// DemandOnRows returns what the program needs of a typed input.
func (p *Program) DemandOnRows() (format.Demand, error) {
	reading, err := p.readingFor(format.Format{})
	if err != nil {
		return format.Demand{}, err
	}
	return reading.demand, nil
}

// wholeFile returns the input for reading at any offset. Unless it is a plain file, that takes a temporary one.
func (s *source) wholeFile() (*io.SectionReader, io.Closer, error) {
	head := s.text.head
	if s.reopens {
		raw, err := s.Open()
		if err != nil {
			return nil, nil, err
		}
		if file, ok := raw.(io.ReaderAt); ok && beginsWith(file, head.text) {
			return io.NewSectionReader(file, 0, s.Size), raw, nil
		}
		_ = raw.Close() // it is compressed
	}
	return copyToTemporary(s.text.fromStart())
}

func beginsWith(file io.ReaderAt, head []byte) bool {
	start := make([]byte, len(head))
	n, _ := file.ReadAt(start, 0)
	return bytes.Equal(start[:n], head)
}

func copyToTemporary(r io.Reader) (*io.SectionReader, io.Closer, error) {
	file, err := format.NewTemporary()
	if err != nil {
		return nil, nil, err
	}
	size, err := io.Copy(file, r)
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return io.NewSectionReader(file, 0, size), file, nil
}

// inputColumns returns the columns of all inputs, or nil if one of them is not typed.
func (r *run) inputColumns() []format.Column {
	var joined []format.Column
	for columns := range r.columnsOfFiles {
		switch {
		case columns == nil:
			return nil
		case joined == nil:
			joined = slices.Clone(columns)
		default:
			joined = joinColumns(joined, columns)
		}
		if len(joined) > max(len(columns), mostJoinedColumns) {
			return nil
		}
	}
	return joined
}

// mostJoinedColumns keeps the time for inputs that have nothing in common in step with their number.
const mostJoinedColumns = 20_000

// columnsOfFiles yields the columns of each input, or of each of its files if it is an archive that can be read twice.
func (r *run) columnsOfFiles(yield func([]format.Column) bool) {
	for i, input := range r.inputs {
		columns, isArchive := r.columnsOf(i)
		if !isArchive || !input.reopens {
			if !yield(columns) {
				return
			}
			continue
		}
		for file := range r.program.Unpack(r.readCtx, input) {
			if file.PassedOver == "" && !yield(r.columnsOfMember(file)) {
				return
			}
		}
	}
}

// columnsOf opens an input ahead of its turn. It stays open only if it is the first, or cannot be opened again.
func (r *run) columnsOf(index int) (_ []format.Column, isArchive bool) {
	input := r.inputs[index]
	if !r.program.mayBeTyped(input) {
		return nil, false
	}
	s := r.takeSource(index)
	s.open(r.readCtx, nil, func() {})
	if index == 0 || input.Batches == nil && !input.reopens {
		r.openedEarly[index] = s
	} else {
		defer s.release()
	}
	return s.columns(), s.archive != nil
}

func (r *run) columnsOfMember(file Input) []format.Column {
	if !r.program.mayBeTyped(file) {
		return nil
	}
	s := &source{Input: file, program: r.program}
	defer s.release()
	s.open(r.readCtx, nil, func() {})
	return s.columns()
}

// columns returns those of an open input, or nil if it has none.
func (s *source) columns() []format.Column {
	if s.rows == nil || format.HoldsEvents(s.rows.columns) {
		return nil
	}
	return s.rows.columns
}

// mayBeTyped reports false if the name of an input, or the options, show that it is text.
func (p *Program) mayBeTyped(input Input) bool {
	if input.Batches != nil {
		return true
	}
	name := input.Format
	if name == "" {
		name = p.detector.Named(input.Name)
	}
	return slices.ContainsFunc(p.formats, func(f format.Format) bool {
		return f.OpenBatches != nil && (name == "" || name == f.Name)
	})
}

// joinColumns adds the columns of one more input to those of others, and takes away the types in which they differ.
func joinColumns(joined, more []format.Column) []format.Column {
	sameName := func(a, b format.Column) bool { return a.Name == b.Name }
	hasOtherNames := !slices.EqualFunc(joined, more, sameName)
	places := make(map[string]int, len(joined))
	for i, column := range joined {
		places[column.Name] = i
	}
	for _, column := range more {
		i, isKnown := places[column.Name]
		if !isKnown {
			joined = append(joined, column)
			continue
		}
		column.Varies = joined[i].Varies
		if !reflect.DeepEqual(joined[i], column) {
			joined[i] = format.Column{Name: column.Name, Varies: column.Varies}
		}
	}
	for i := range joined {
		joined[i].Varies = joined[i].Varies || hasOtherNames
	}
	return joined
}

// Reopens reports whether the input can be read more than once, as a file can.
func (in *Input) Reopens() bool { return in.reopens }
