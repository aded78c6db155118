package typed

import (
	"fmt"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// resolver turns surveys into types.
type resolver struct {
	Abilities
	notes  []string // of the fields whose values do not get a type of their own kind
	unseen int      // how many fields it has added that were only promised
}

// ofEvent returns the Record that holds every event.
func (r *resolver) ofEvent(s *survey) *Type {
	if s.objects == 0 && !s.promise.mayLackFields {
		s.expectFields()
	}
	if len(s.fields) == 0 && !r.EmptyRecords {
		s.field(format.ScalarColumn)
		if s.objects > 0 {
			r.notes = append(r.notes, fmt.Sprintf("wrote %s with a field %s that is null, since a file needs a column",
				message.Counted(s.objects, "empty event"), format.ScalarColumn))
		}
	}
	event := r.ofFields(s, "")
	event.UsualKeys = s.usualKeys
	return event
}

func (r *resolver) ofFields(s *survey, path string) *Type {
	record := &Type{Kind: Record}
	for _, field := range s.fields {
		t := r.of(field, strings.TrimPrefix(path+"."+field.name, "."))
		t.Name = field.name
		record.Members = append(record.Members, t)
	}
	return record
}

// of returns the type of a field: the one that was promised, or else one that suits the values.
func (r *resolver) of(s *survey, path string) *Type {
	if t := r.promised(s); t != nil {
		return t
	}
	noted := len(r.notes)
	t, obstacle := r.fitting(s, path)
	switch {
	case obstacle != "":
		r.notes = r.notes[:noted] // which were of its parts
		r.note(s, path, "JSON text", obstacle)
		return &Type{Kind: JSON}
	case s.calendar != format.NoCalendar && t.Kind == String:
		r.note(s, path, "text", "no type of time holds them all")
	}
	return t
}

func (r *resolver) note(s *survey, path, as, why string) {
	count := message.Counted(s.values, "value")
	r.notes = append(r.notes, fmt.Sprintf("wrote %s of %s as %s, since %s", count, message.Quote(path), as, why))
}

// promised returns the scalar type that was promised, or that dated values have, if it keeps every value.
func (r *resolver) promised(s *survey) *Type {
	only := func(allowed tagSet) bool { return s.seen&^allowed == 0 }
	switch p := s.promise; {
	case s.calendar != format.NoCalendar:
		if only(texts) {
			return r.ofTimes(s)
		}
	case p.Type == value.BoolType && only(bools):
		return &Type{Kind: Bool}
	case p.Type == value.StringType && only(texts):
		return &Type{Kind: String}
	case p.Type == value.BytesType && only(blobs):
		return &Type{Kind: Bytes}
	case only(numbers|texts) && s.text&unpromised == 0:
		return s.numbers.promised(p, r.Abilities)
	}
	return nil
}

func (r *resolver) ofTimes(s *survey) *Type {
	clock := Clock{s.calendar, time.Microsecond}
	if s.text&pastMicros != 0 {
		clock.Unit = time.Nanosecond
	}
	overflows := clock.Unit == time.Nanosecond && s.text&pastNanos != 0
	if s.text&(unpromised|nonFinite) != 0 || overflows || !r.has(clock) {
		return nil
	}
	return &Type{Kind: Time, Clock: clock, IsLocal: s.promise.IsLocal}
}

const mixedKinds = "they are of several kinds"

// fitting returns a type that gives back every value, or else says why there is none.
func (r *resolver) fitting(s *survey, path string) (_ *Type, obstacle string) {
	seen := s.seen
	if seen == 0 {
		seen = r.expected(s)
	}
	var branches []*Type
	for _, kind := range []tagSet{bools, numbers, texts, blobs, lists, objects} {
		if seen&kind == 0 {
			continue
		}
		if seen&^kind != 0 && !r.Unions {
			return nil, mixedKinds
		}
		branch, obstacle := r.ofKind(s, kind, path)
		if obstacle != "" {
			return nil, obstacle
		}
		branches = append(branches, branch)
	}
	switch len(branches) {
	case 0:
		return &Type{Kind: Null}, ""
	case 1:
		return branches[0], ""
	}
	return &Type{Kind: Union, Members: branches}, ""
}

// expected returns the kind that a field without values would have had, as far as that is promised.
func (r *resolver) expected(s *survey) tagSet {
	switch {
	case s.depth == deepest || r.unseen > widestEvent:
	case s.promise.isMap():
		return objects
	case len(s.promise.fieldNames()) > 0:
		s.expectFields()
		r.unseen += len(s.fields)
		return objects
	case s.promise.Type == value.ListType:
		return lists
	}
	return 0
}

func (r *resolver) ofKind(s *survey, kind tagSet, path string) (_ *Type, obstacle string) {
	switch {
	case kind == bools:
		return &Type{Kind: Bool}, ""
	case kind == texts:
		return &Type{Kind: String}, ""
	case kind == blobs:
		return &Type{Kind: Bytes}, ""
	case kind == numbers:
		if t := s.numbers.fitting(r.Abilities); t.Kind != JSON {
			return t, ""
		}
		return nil, "no type of number holds them all"
	case s.depth == deepest:
		return nil, "they are nested too deeply"
	case kind == lists:
		return &Type{Kind: List, Item: r.of(s.items(), path+"[]")}, ""
	}
	return r.ofObjects(s, path)
}

func (r *resolver) ofObjects(s *survey, path string) (_ *Type, obstacle string) {
	if s.hasKeysAsData() {
		s.joinFields()
	}
	switch {
	case s.anyField != nil:
		values := r.of(s.anyField, path+".*")
		if values.Kind == JSON && !r.Unions {
			return nil, "their keys vary, and so do the kinds of what they hold"
		}
		return &Type{Kind: Map, Item: values}, ""
	case len(s.fields) == 0 && !r.EmptyRecords:
		return nil, "they are all empty objects"
	}
	return r.ofFields(s, path), ""
}
