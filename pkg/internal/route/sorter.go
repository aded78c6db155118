package route

import (
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Sorter divides blocks among their files. A file gets its records, and the
// asides that it would have if all other events were filtered out. Of a document
// that has no event for it, it gets nothing.
type Sorter struct {
	Piles
	maxFiles int
	admit    func(name string) error

	byName  map[string]*File
	current *File // that of the latest record

	asides   asideFate
	document int     // counts them from 1
	head     []byte  // the document's asides before its first event
	sharers  []*File // those that have an event of the document
}

// asideFate is what becomes of the next aside.
type asideFate uint8

const (
	dropped   asideFate = iota // no document has begun
	toHead                     // it waits for each file's first event of the document
	announced                  // it is dropped, unless the record of an event comes first
	toCurrent                  // it follows a record
	toSharers                  // it follows the document's events
)

// NewSorter returns a sorter that asks admit about each new name. An error of that ends the run.
func NewSorter(options format.Options, admit func(name string) error) *Sorter {
	return &Sorter{
		Piles:    Piles{Memory: defaultMemory},
		maxFiles: options.WithDefaults([]format.Option{format.MaxFilesOption()}).Count("max-files"),
		admit:    admit,
		byName:   map[string]*File{},
	}
}

// Write takes the next block that an encoder has made.
func (s *Sorter) Write(block []byte) error {
	for tag, body := range format.Packets(value.View(block)) {
		switch tag {
		case nameTag:
			if err := s.turnTo(body); err != nil {
				return err
			}
		case recordTag:
			s.record(body)
		default:
			s.aside(format.AsideRole(tag-asideTag), body)
		}
		if err := s.makeRoom(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sorter) turnTo(name string) error {
	if s.current != nil && s.current.Name == name {
		return nil
	}
	s.current = s.byName[name]
	if s.current != nil {
		return nil
	}
	if len(s.Files) == s.maxFiles {
		return fmt.Errorf("the events need more than %s, the latest %s; raise -O max-files if that is meant",
			message.Counted(s.maxFiles, "file"), message.Quote(name))
	}
	name = strings.Clone(name)
	s.current = s.newFile(name)
	s.byName[name] = s.current
	return s.admit(name)
}

func (s *Sorter) record(block string) {
	file := s.current
	if s.asides != toHead && s.asides != announced {
		s.asides = dropped // the event is of no document
		s.add(file, block)
		return
	}
	if file.document != s.document {
		file.document = s.document
		s.sharers = append(s.sharers, file)
		s.add(file, value.View(s.head))
	}
	s.add(file, block)
	s.asides = toCurrent
}

func (s *Sorter) aside(role format.AsideRole, block string) {
	switch role {
	case format.BeginsDocument:
		s.document++
		s.head = s.head[:0]
		s.sharers = s.sharers[:0]
		s.asides = toHead
	case format.BeginsEvent:
		s.asides = announced
	case format.EndsEvents:
		s.asides = toSharers
	}
	switch s.asides {
	case toHead:
		s.head = append(s.head, block...)
	case toCurrent:
		s.add(s.current, block)
	case toSharers:
		for _, file := range s.sharers {
			s.add(file, block)
		}
	}
}
