package xml

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// documentSink writes documents as themselves, with all that stands around
// their events. A file has to be one document, so there several get a root.
type documentSink struct {
	*writer
	target format.Target
	out    []byte // of the current block
	inLine bool   // the output does not end in a line break
	begun  int    // how many documents have been written as themselves

	mode       mode
	asides     asideFate
	standalone string  // for the next record
	prolog     []piece // of a document that has not been written yet
	held       []piece
	batchTag   string // the start tag of the batch that has been adopted
	closer     string // ends another batch that is open in the output
	tail       string // ends the root
	refused    bool   // a root is due, but the output continues a file
}

// mode is what the output is. It only ever moves down this list.
type mode uint8

const (
	undecided mode = iota
	holding        // one document, which waits in held to see whether another comes
	loose          // one document after another
	adopted        // a batch, whose element is the root for whatever follows
	wrapped        // one event a line, inside a root
)

// asideFate is what becomes of the next aside.
type asideFate uint8

const (
	dropped  asideFate = iota // it follows an event that was not written
	toProlog                  // it waits for its document's event
	written
	toTail // it follows the adopted batch
)

func (s *documentSink) Write(block []byte) error {
	for kind, text := range format.Packets(value.View(block)) {
		s.take(piece{kind: kind, text: text})
	}
	return s.flush()
}

func (s *documentSink) take(p piece) {
	switch p.kind {
	case standaloneForm:
		s.standalone = p.text
	case plainRecord, rootElement, batchMember, emptyBatch:
		p.standalone = s.standalone
		s.standalone = ""
		s.record(p)
	case documentStart:
		s.leaveBatch()
		s.prolog = s.prolog[:0]
		s.asides = toProlog
	case eventStart:
		s.asides = dropped
	case batchStart:
		s.enterBatch(p)
	case batchEnd:
		s.endBatch(p)
	default:
		s.aside(p)
	}
}

func (s *documentSink) aside(p piece) {
	switch {
	case s.asides == toProlog:
		s.prolog = append(s.prolog, p.clone())
	case p.kind == declarationAside: // out of place
	case s.asides == written:
		s.put(p)
	case s.asides == toTail:
		s.tail += p.text
	}
}

func (p piece) clone() piece {
	return piece{p.kind, strings.Clone(p.text), strings.Clone(p.standalone)}
}

func (s *documentSink) record(p piece) {
	if p.kind == plainRecord {
		s.leaveBatch()
		s.prolog = s.prolog[:0]
	}
	if p.kind != batchMember {
		s.begin(p.kind)
	}
	s.put(p)
	s.asides = written
}

// begin decides the mode at the start of a document or a plain record, and writes the prolog.
func (s *documentSink) begin(kind byte) {
	switch {
	case s.mode == holding:
		s.wrapHeld()
	case s.mode != undecided:
	case kind == plainRecord, kind != rootElement && !s.wraps:
		s.wrap()
	case kind == batchStart:
		s.mode = adopted
	case s.wraps && (s.target.WholeFile || kind == emptyBatch):
		s.mode = holding
	default:
		s.mode = loose
	}
	if kind != plainRecord || s.mode == loose {
		s.put(piece{kind: documentStart})
	}
	if kind != plainRecord {
		s.putProlog()
	}
}

// putProlog writes what has come before a root element. A declaration has to be first.
func (s *documentSink) putProlog() {
	at := slices.IndexFunc(s.prolog, func(p piece) bool { return p.kind == declarationAside })
	if at >= 0 {
		s.put(s.prolog[at])
	} else {
		s.put(piece{kind: declarationAside, text: s.declaration})
	}
	for i, p := range s.prolog {
		if p.kind != declarationAside && (i > at || p.kind != textAside) {
			s.put(p)
		}
	}
	s.prolog = s.prolog[:0]
}

func (s *documentSink) wrap() {
	s.mode = wrapped
	s.refused = s.wraps && s.target.Continues
	s.tail = s.envelope.Tail
	s.write(s.envelope.Head)
}

func (s *documentSink) wrapHeld() {
	s.wrap()
	for _, p := range s.held {
		s.put(p)
		if p.kind == rootElement {
			s.target.Note("put several XML documents inside <root>, since a file holds one; -O root=NAME names it")
		}
	}
	s.held = nil
}

func (s *documentSink) enterBatch(tag piece) {
	s.begin(batchStart)
	s.asides = written
	endTag := "</" + tag.text[1:nameEnd(tag.text, 1)] + ">" + s.newline
	switch {
	case s.mode == adopted:
		s.write(tag.text)
		s.batchTag = strings.Clone(tag.text)
		s.tail = endTag
	case s.mode == loose:
		s.write(tag.text)
		s.closer = endTag
	case s.wraps && tag.text != s.batchTag && strings.Contains(tag.text, "="):
		s.writeLine(tag.text) // its attributes are true of its own events only
		s.closer = endTag
	}
}

func (s *documentSink) endBatch(tag piece) {
	s.asides = written
	switch s.mode {
	case adopted:
		if s.indent != "" {
			s.endLine()
		}
		s.mode = wrapped
		s.tail = strings.Clone(tag.text)
		s.asides = toTail
	case loose:
		s.write(tag.text)
		s.closer = ""
	default:
		s.leaveBatch()
	}
}

// leaveBatch ends a batch, even if its input has failed before it could.
func (s *documentSink) leaveBatch() {
	if s.mode == adopted {
		s.mode = wrapped
	}
	s.write(s.closer)
	s.closer = ""
}

// put writes a piece as the mode has it.
func (s *documentSink) put(p piece) {
	inBatch := s.mode == adopted && s.batchTag != ""
	switch {
	case s.mode == holding:
		s.held = append(s.held, p.clone())
	case s.mode != wrapped && (!inBatch || s.indent == ""):
		if p.kind == documentStart {
			s.endLine()
			s.begun++
		}
		s.write(p.text)
	case p.kind <= batchMember || p.kind == remarkAside:
		s.writeLine(cmp.Or(p.standalone, p.text))
	}
}

func (s *documentSink) write(text string) {
	if text != "" {
		s.out = append(s.out, text...)
		s.inLine = text[len(text)-1] != '\n'
	}
}

func (s *documentSink) writeLine(text string) {
	s.endLine()
	s.write(text)
	s.endLine()
}

func (s *documentSink) endLine() {
	if s.inLine {
		s.write(s.newline)
	}
}

func (s *documentSink) flush() error {
	if s.refused {
		return format.Obstacle(rootObstacle)
	}
	if len(s.out) == 0 {
		return nil
	}
	_, err := s.target.Write(s.out)
	s.out = s.out[:0]
	return err
}

func (s *documentSink) Close(complete bool) error {
	s.leaveBatch()
	switch {
	case s.mode == undecided && complete && !s.target.Continues:
		s.wrap()
	case s.mode == holding:
		s.mode = loose
		for _, p := range s.held {
			s.put(p)
		}
	case s.mode == loose && (s.begun > 1 || s.isCut || s.target.Continues):
		s.endLine()
	}
	s.write(s.tail)
	return s.flush()
}

func (s *documentSink) HoldsBack() string { return "" }
