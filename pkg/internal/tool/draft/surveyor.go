package draft

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// surveyor adds events to fields.
type surveyor struct {
	arena    value.Arena
	notation number.Notation
	plain    bool // numbers are written as in JSON
	xml      bool
	table    bool // the keys are columns, however many there are
	layout   bool // the events are an example of output, whose namespaces count
}

func (s *surveyor) add(f *field, v value.Value) {
	if s.xml {
		s.addElements(f, v)
	} else {
		s.addValue(f, v)
	}
}

// addElements adds the elements that one holder has of a name. Whether they repeat, or have more than
// text, is only known when all have been seen. Until [field.finishElement], f therefore takes each for
// an object, and f.items only counts what the holders have: a list, or a lone value.
func (s *surveyor) addElements(f *field, v value.Value) {
	elements := items(&s.arena, v)
	f.longest = max(f.longest, len(elements))
	f.ensureItems().countKind(v.Kind())
	for _, element := range elements {
		if element.Value.Kind() == value.Object {
			s.addValue(f, element.Value)
			continue
		}
		f.objects++
		s.addValue(f.member(value.TextKey, nil), element.Value)
	}
}

func (s *surveyor) addValue(f *field, v value.Value) {
	f.countKind(v.Kind())
	switch v.Kind() {
	case value.List:
		s.addItems(f, s.arena.Members(v))
	case value.Object:
		s.addMembers(f, s.arena.Members(v))
	default:
		s.addScalar(f, v)
	}
}

func (s *surveyor) addItems(f *field, items []value.Member) {
	f.longest = max(f.longest, len(items))
	for _, item := range items {
		s.add(f.ensureItems(), item.Value)
	}
}

func (s *surveyor) addMembers(f *field, members []value.Member) {
	for i, m := range members {
		if len(f.members) > mostKeys && !s.table {
			f.foldKeys()
		}
		inner := f.member(m.Key, members[i:])
		if s.xml && isAttributeOrText(m.Key) {
			s.addValue(inner, m.Value)
		} else {
			s.add(inner, m.Value)
		}
	}
}

func (s *surveyor) addScalar(f *field, v value.Value) {
	switch {
	case v.Kind() == value.Number && isInt(v.Raw()):
		f.wholeNumbers++
	case v.Kind() == value.String:
		s.addText(f, s.arena.Text(v))
	}
	if f.example.Kind() != value.Missing && f.example.Raw() != v.Raw() {
		f.varies = true
	}
	saysMore := f.example.IsNull() || isBlank(f.example) && !isBlank(v)
	if saysMore {
		f.example = v.Clone()
	}
}

func (s *surveyor) addText(f *field, text string) {
	// Without a decimal point, 12e4 or a long row of digits is far more often a code than a number.
	switch digits := s.asNumber(text); {
	case digits != "" && isInt(digits):
		f.intTexts++
		f.numberTexts++
		return
	case strings.Contains(digits, "."):
		f.numberTexts++
		return
	case text == "":
		f.emptyTexts++
	case text == "true" || text == "false":
		f.boolTexts++
	case s.plain && hasDecimalComma(text):
		f.commaTexts++
	}
	if f.odd == "" {
		f.odd = strings.Clone(text)
	}
}

// asNumber returns text as JSON spells a number, or "" if it is none or would lose a sign or a digit.
func (s *surveyor) asNumber(text string) string {
	if !mayBeNumber(text) {
		return ""
	}
	if s.plain {
		if !value.IsNumber(text) {
			return ""
		}
		return text
	}
	digits, ok := s.notation.Read(&s.arena, text)
	if !ok || text[0] != digits[0] || onlyDigits(text) != onlyDigits(digits) {
		return ""
	}
	return digits
}

// mayBeNumber rules out most words by their first letter.
func mayBeNumber(text string) bool { return text != "" && text[0] <= '9' }

func hasDecimalComma(text string) bool {
	return mayBeNumber(text) && strings.Contains(text, ",") && value.IsNumber(strings.Replace(text, ",", ".", 1))
}

// finish settles what could only be known at the end of the sample.
func (s *surveyor) finish(f *field) {
	if f == nil {
		return
	}
	if !s.table && f.hasDataKeys() {
		f.foldKeys()
	}
	if s.xml && !s.layout {
		f.members = slices.DeleteFunc(f.members, func(m *field) bool { return isDeclaration(m.key) })
	}
	if s.xml && f.hasItems() {
		f.finishElement()
	}
	s.finish(f.items)
	s.finish(f.values)
	for _, m := range f.members {
		s.finish(m)
	}
}
