package typed

import (
	"time"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// add takes the values at some places into account.
func (s *survey) add(chunk Chunk, places []int) {
	for {
		places = s.addUsual(chunk, places)
		if len(places) == 0 {
			return
		}
		tag, count := Tag(chunk[places[0]]), 1
		switch {
		case tag == RowTag || tag == UsualTag || tag == ObjectTag && s.depth < deepest:
			count = s.addObjects(chunk, places)
		case tag == ListTag && s.depth < deepest:
			s.addList(chunk, places[:1])
		default:
			cursor := chunk.At(places[0] + 1)
			s.addScalar(&cursor, tag)
			places[0] = cursor.at
		}
		s.seen |= 1 << tag
		s.values += int64(count)
		places = places[count:]
	}
}

// addUsual is add for as long as the values are scalars that need no closer look. It returns the other places.
func (s *survey) addUsual(chunk Chunk, places []int) []int {
	takesNumbers := s.promise.Type != value.FloatType
	for i, at := range places {
		tag := Tag(chunk[at])
		switch {
		case tag == ScaledTag && takesNumbers:
			n, end, _ := chunk.ScaledAt(at)
			if !s.numbers.covers(n) {
				return places[i:]
			}
			places[i] = end
		case tag == StringTag && s.text&unpromised != 0:
			_, places[i] = value.SizedAt(value.View(chunk), at+1)
		case tag == FalseTag || tag == TrueTag:
			places[i] = at + 1
		case tag == NullTag:
			places[i] = at + 1
			s.nulls++
			continue
		default:
			return places[i:]
		}
		s.seen |= 1 << tag
		s.values++
	}
	return nil
}

func (s *survey) addScalar(c *Cursor, tag Tag) {
	switch tag {
	case NumberTag:
		s.numbers.add(c.Text(), s.promise.Type)
	case ScaledTag:
		var digits [digitsInDouble]byte
		s.numbers.add(value.View(Scaled(c.Word()).Append(digits[:0])), s.promise.Type)
	case StringTag:
		s.addText(c.Text())
	case DatedTag:
		s.addDated(c.Text())
	default:
		c.skip(tag)
	}
}

func (s *survey) addList(chunk Chunk, place []int) {
	cursor := chunk.At(place[0] + 1)
	count := cursor.Count()
	place[0] = cursor.at
	for range count {
		s.items().add(chunk, place)
	}
}

// addObjects takes the first object and those after it that are alike, and returns how many.
func (s *survey) addObjects(chunk Chunk, places []int) int {
	tag, keys, alike := chunk.Enter(places)
	s.objects += int64(len(alike))
	fields := s.fields
	switch tag {
	case ObjectTag:
		fields = s.fieldsOf(keys)
	case UsualTag:
		fields = s.fieldsOf(s.usualKeys)
	}
	if s.anyField == nil {
		for _, field := range fields {
			field.add(chunk, alike)
		}
		return len(alike)
	}
	for i := range alike { // so that fields within the values are met in the order of the events
		for range keys.All {
			s.anyField.add(chunk, alike[i:i+1])
		}
	}
	return len(alike)
}

// fieldsOf returns the field of each key, unless they are joined.
func (s *survey) fieldsOf(keys Keys) []*survey {
	if keys == s.keys {
		return s.keyed
	}
	s.keys, s.keyed = keys, s.keyed[:0]
	next := 0 // keys mostly keep their order, even if some are absent
	for key := range keys.All {
		var field *survey
		switch {
		case next < len(s.fields) && s.fields[next].name == key:
			field = s.fields[next]
		case s.depth == 0 && len(s.fields) > widestEvent: // which fails the output
			field = newSurvey("", new(promise), deepest)
		default:
			field = s.field(key)
		}
		if s.anyField != nil {
			return nil
		}
		s.keyed = append(s.keyed, field)
		next = field.place + 1
	}
	return s.keyed
}

func (s *survey) addText(text string) {
	switch {
	case s.text&unpromised != 0:
	case s.promise.Calendar != format.NoCalendar:
		s.text |= traitsOfTime(text, s.promise.Calendar)
	case s.promisesFloat() && number.IsNonFinite(text):
		s.text |= nonFinite
	default:
		s.text |= unpromised
	}
}

// addDated lets a value bring its own calendar to a field of which neither that nor text is promised.
func (s *survey) addDated(text string) {
	if s.promise.Calendar != format.NoCalendar || s.promise.Type == value.StringType {
		s.addText(text)
		return
	}
	calendar := format.CalendarOf(text)
	s.addCalendar(calendar)
	s.text |= traitsOfTime(text, calendar)
}

func (s *survey) promisesFloat() bool {
	return s.promise.Type == value.FloatType || s.promise.Type == value.DoubleType
}

func traitsOfTime(text string, calendar format.Calendar) textTraits {
	nanos := Clock{calendar, time.Nanosecond}
	t, ok := nanos.Parse(text)
	if !ok {
		return unpromised
	}
	var found textTraits
	if t.Nanosecond()%int(time.Microsecond) != 0 {
		found |= pastMicros
	}
	if _, ok := nanos.Count(t); !ok {
		found |= pastNanos
	}
	return found
}
