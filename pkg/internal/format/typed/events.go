package typed

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Format is a format whose schema follows from the events.
type Format struct {
	Abilities
	Packing
	// TakesWords says that workers are to read the numbers that are short, or whose type the mapping declares.
	TakesWords bool
	// Begin returns a file for events of a type, which is a Record. It writes nothing yet.
	// Each record that its packers get is an event, for a [Cursor].
	Begin func(format.Target, *Type) (File, error)
}

// Events is the [format.Writer] of such a format.
type Events struct {
	format  Format
	promise *promise
	leeway  format.Leeway
	holes   []hole // nil unless the mapping fixes the event's keys
}

// hole is a hole of the layout.
type hole struct {
	path string
	rows int        // how many objects begin before it
	sure value.Type // if the mapping sees to it
	kind value.Kind // that which is of that type without a closer look, if any

	takesText bool
	// mostPlaces is how many a number may have that goes as a [Scaled], or -1 if none does.
	mostPlaces int
}

func (f Format) newHole(p *promise, keys []string, rows int) hole {
	h := hole{path: strings.Join(keys, "."), rows: rows}
	if p.isSure {
		h.sure = p.Type
	}
	switch h.sure {
	case value.BoolType:
		h.kind = value.Bool
	case value.StringType:
		h.kind = value.String
	}
	h.takesText = h.sure == value.AnyType || h.sure == value.StringType
	switch {
	case f.TakesWords && (h.sure == value.AnyType || h.sure == value.DoubleType):
		h.mostPlaces = digitsInDouble
	case !f.TakesWords || h.sure != value.IntType:
		h.mostPlaces = -1
	}
	return h
}

// NewWriter returns the format's writer for a layout.
func (f Format) NewWriter(layout format.Layout) (*Events, error) {
	e := &Events{format: f, promise: promiseOfLayout(layout)}
	if e.promise.depth() > deepest {
		const fault = "the map nests more than %d objects, which is too deep for a schema"
		return nil, mapping.Errorf(layout.Shape.Pos, fault, deepest)
	}
	if layout.Shape.Object {
		if f.TakesWords {
			e.leeway = format.CastsNumbers
		}
		e.addHoles(e.promise, nil, 0)
	}
	return e, nil
}

func (e *Events) addHoles(p *promise, keys []string, rows int) {
	if !p.isRow {
		if p.isOfInput { // so that its numbers are surveyed as they are spelt
			e.leeway = 0
		}
		e.holes = append(e.holes, e.format.newHole(p, keys, rows))
		return
	}
	rows++
	for _, field := range p.members {
		e.addHoles(field, append(keys, field.Name), rows)
		rows = 0
	}
}

// NewEncoder implements [format.Encoders].
func (e *Events) NewEncoder(arena *value.Arena) format.Encoder {
	return &encoder{Events: e, arena: arena}
}

// Open implements [format.Writer].
func (e *Events) Open(target format.Target) format.Sink {
	begin := func(s *survey) (File, error) {
		r := resolver{Abilities: e.format.Abilities}
		event := r.ofEvent(s)
		Tell(target, r.notes)
		return e.format.Begin(target, event)
	}
	s := &surveyingSink{survey: newSurvey("", e.promise, 0), begin: begin, plainRoom: 256 << 20}
	if e.promise.isSure {
		if file, err := begin(s.survey); err == nil { // or else it fails again in Close, which can report that
			return e.format.Open(target, file)
		}
	}
	s.holdsBack = e.format.HoldsBack
	s.pipeline = e.format.newPipeline(target, func() Packer { return &surveyor{to: s} })
	return s
}

// Tell passes on the first of some notes about fields, and counts the others.
func Tell(target format.Target, notes []string) {
	const most = 10
	for _, note := range notes[:min(len(notes), most)] {
		target.Note(note)
	}
	if more := len(notes) - most; more > 0 {
		target.Note("and likewise for " + message.Counted(int64(more), "more field"))
	}
}
