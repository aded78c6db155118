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
			s.objects += int64(count)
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

// addObjects takes the first object and some after it, and returns how many.
func (s *survey) addObjects(chunk Chunk, places []int) int {
	if chunk.AreMixed(places) {
		count := s.numbered.Sort(chunk, places, s.usualKeys)
		for _, number := range s.numbered.piled {
			s.fields[number].add(chunk, s.numbered.Pile(number).Places)
		}
		if count > 0 {
			return count
		}
	}
	tag, keys, alike := chunk.Enter(places)
	switch tag {
	case RowTag:
		for _, field := range s.fields {
			field.add(chunk, alike)
		}
	case UsualTag:
		s.addAlike(chunk, s.usualKeys, alike)
	default:
		s.addAlike(chunk, keys, alike)
	}
	return len(alike)
}

// addAlike takes the values of objects that all have some keys.
func (s *survey) addAlike(chunk Chunk, keys Keys, places []int) {
	if numbers, areKnown := s.numbered.Numbers(keys); areKnown {
		for _, number := range numbers {
			s.fields[number].add(chunk, places)
		}
		return
	}
	for i := range places { // one by one, so that fields which are joined meet theirs in the order of the events
		for key := range keys.All {
			s.fieldOrSpare(key).add(chunk, places[i:i+1])
		}
	}
}

// fieldOrSpare keeps no more fields of an event that has too many, which fails the output.
func (s *survey) fieldOrSpare(name string) *survey {
	if s.depth == 0 && len(s.fields) > widestEvent {
		return newSurvey("", new(promise), deepest)
	}
	return s.field(name)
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
