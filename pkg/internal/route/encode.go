package route

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// A block of routed output is packets. Each record is encoded as a block of its
// own, since the next may be for another file, and follows the packet of its
// file's name. The tag of an aside is asideTag plus its role.
const (
	nameTag byte = iota
	recordTag
	asideTag
)

// Encoders names each record, and encodes it as its file needs.
type Encoders struct {
	// Own, if set, gives each file encoders of its own. Any worker may call it, and for a file that gets no event.
	Own func(name string) format.Encoders

	pattern   Pattern
	places    []int // of the placeholders' values in a record's extras
	inner     format.Encoders
	asideRole func(string) format.AsideRole
}

// NewEncoders returns the encoders for files that inner encodes the records of.
func NewEncoders(pattern Pattern, output format.Output, inner format.Encoders) (*Encoders, error) {
	e := &Encoders{pattern: pattern, inner: inner, asideRole: output.Format.AsideRole}
	for _, placeholder := range pattern.Placeholders {
		place, err := output.Layout.PlaceOf(placeholder)
		if err != nil {
			return nil, err
		}
		e.places = append(e.places, place)
	}
	return e, nil
}

// NewEncoder implements [format.Encoders].
func (e *Encoders) NewEncoder(arena *value.Arena) format.Encoder {
	return &encoder{Encoders: e, arena: arena, common: e.inner.NewEncoder(arena), own: map[string]format.Encoder{}}
}

type encoder struct {
	*Encoders
	arena  *value.Arena
	common format.Encoder
	own    map[string]format.Encoder // by the file's name
}

func (e *encoder) encoderOf(name string) format.Encoder {
	if e.Own == nil {
		return e.common
	}
	own := e.own[name]
	if own == nil {
		const mostKept = 1000
		if len(e.own) == mostKept {
			clear(e.own)
		}
		name = strings.Clone(name)
		own = e.Own(name).NewEncoder(e.arena)
		e.own[name] = own
	}
	return own
}

func (e *encoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	start := len(dst)
	dst = format.BeginPacket(dst, nameTag)
	nameStart := len(dst)
	dst, err := e.pattern.appendName(dst, e.arena, record.Extras, e.places)
	if err != nil {
		return dst, err
	}
	inner := e.encoderOf(value.View(dst[nameStart:]))
	dst = format.EndPacket(dst, start)

	start = len(dst)
	dst = format.BeginPacket(dst, recordTag)
	block, err := inner.Append(dst[len(dst):], record) // in place, if there is room
	return format.EndPacket(append(dst, block...), start), err
}

// AppendAside implements [format.AsideEncoder].
func (e *encoder) AppendAside(dst []byte, text string) []byte {
	keeper, ok := e.common.(format.AsideEncoder)
	if !ok || e.asideRole == nil {
		return dst
	}
	start := len(dst)
	dst = format.BeginPacket(dst, asideTag+byte(e.asideRole(text)))
	return format.EndPacket(keeper.AppendAside(dst, text), start)
}
