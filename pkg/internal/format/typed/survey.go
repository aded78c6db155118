package typed

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
)

// What keeps a survey small, and a schema within what readers take.
const (
	deepest     = 32     // a list or object below that many others is JSON
	widestInner = 2000   // an object within an event that has more fields, at any depth, is a map
	widestEvent = 20_000 // events cannot have more, unless all have the same
)

// survey is what is known of the values of one field.
type survey struct {
	name    string
	promise *promise
	depth   int // 0 for the event

	seen   tagSet
	values int64 // that are not null
	nulls  int64

	numbers  numberSurvey
	text     textTraits
	calendar format.Calendar // that was promised, or else that of the values which are dated

	item *survey // of all lists

	// Objects have fields until there are too many, and from then on only anyField.
	objects  int64
	fields   []*survey
	numbered Fields
	anyField *survey

	usualKeys Keys // of the events
}

type tagSet uint16

const (
	bools   tagSet = 1<<FalseTag | 1<<TrueTag
	numbers tagSet = 1<<NumberTag | 1<<WordTag | 1<<ScaledTag
	texts   tagSet = 1<<StringTag | 1<<DatedTag
	blobs   tagSet = 1 << BytesTag
	lists   tagSet = 1 << ListTag
	objects tagSet = 1<<ObjectTag | 1<<UsualTag | 1<<RowTag
)

// textTraits is a set of what some string has shown.
type textTraits uint8

const (
	unpromised textTraits = 1 << iota // it is not the time or the float that was promised
	nonFinite                         // it is a float's name, such as NaN
	pastMicros                        // a time is finer
	pastNanos                         // a time is too far from 1970 to count them
)

func newSurvey(name string, p *promise, depth int) *survey {
	s := &survey{name: name, promise: p, depth: depth, calendar: p.Calendar}
	if p.isRow {
		s.expectFields()
	}
	return s
}

func (s *survey) expectFields() {
	for _, name := range s.promise.fieldNames() {
		s.field(name)
	}
}

// field returns the survey of the field with a name.
func (s *survey) field(name string) *survey {
	if number, isKnown := s.numbered.byName[name]; isKnown {
		return s.fields[number]
	}
	if len(s.fields) == widestInner && s.canBeMap() {
		s.joinFields()
	}
	if s.anyField != nil {
		return s.anyField
	}
	field := newSurvey(strings.Clone(name), s.promise.ofField(name), s.depth+1)
	s.numbered.Add(field.name)
	s.fields = append(s.fields, field)
	return field
}

func (s *survey) canBeMap() bool {
	return s.depth > 0 && !s.promise.isRow && s.promise.Fields == nil
}

// hasKeysAsData reports whether the objects are better kept as maps, which get no null for a key that only others
// have. That is so if each has few of many keys, and if they are copied from a map or a column of JSON.
func (s *survey) hasKeysAsData() bool {
	const many, rare = 100, 50
	var present int64
	for _, field := range s.fields {
		present += field.values + field.nulls
	}
	possible := s.objects * int64(len(s.fields))
	if s.promise.isOfInput {
		return s.promise.isMap() || present < possible
	}
	return len(s.fields) > many && present*rare < possible
}

// joinFields gives up telling the fields apart.
func (s *survey) joinFields() {
	if s.anyField == nil {
		s.anyField = newSurvey("", s.promise.ofAnyField(), s.depth+1)
	}
	for _, field := range s.fields {
		s.anyField.merge(field)
	}
	s.fields = nil
	s.numbered = Fields{}
}

func (s *survey) items() *survey {
	if s.item == nil {
		s.item = newSurvey("", s.promise.ofItem(), s.depth+1)
	}
	return s.item
}

func (s *survey) addCalendar(calendar format.Calendar) {
	switch {
	case s.calendar == format.NoCalendar:
		s.calendar = calendar
	case calendar != format.NoCalendar && calendar != s.calendar:
		s.text |= unpromised
	}
}

// merge takes into account the values that other has had. Its fields come after those of s.
func (s *survey) merge(other *survey) {
	s.seen |= other.seen
	s.values += other.values
	s.nulls += other.nulls
	s.objects += other.objects
	s.text |= other.text
	s.addCalendar(other.calendar)
	s.numbers.merge(other.numbers)
	if other.item != nil {
		s.items().merge(other.item)
	}
	if other.anyField != nil {
		s.joinFields()
		s.anyField.merge(other.anyField)
	}
	for _, field := range other.fields {
		s.field(field.name).merge(field)
	}
}

// narrow makes a map of each object that has too many fields at all depths, and returns how many s has then.
func (s *survey) narrow() int {
	width := 0
	for _, field := range s.fields {
		width += field.narrow()
	}
	if width > widestInner && s.canBeMap() {
		s.joinFields()
		width = 0
	}
	for _, inner := range []*survey{s.item, s.anyField} {
		if inner != nil {
			width += inner.narrow()
		}
	}
	return max(width, 1)
}
