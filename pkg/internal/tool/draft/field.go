package draft

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// field sums up the values that a sample has at one path.
type field struct {
	key  string // in the events
	name string // in a path: the key without an XML prefix, where that is clear
	// shadowed says that a sibling has the same name with a prefix, on which a plain path would fall back.
	shadowed bool
	tally
	example value.Value // the first scalar that says something
	odd     string      // the first text that a conversion to a number would change or reject
	varies  bool        // another scalar differs from it
	longest int         // of the lists

	members []*field // of the objects, in order
	byKey   map[string]*field
	items   *field // of the lists
	values  *field // of the objects, in place of members, if their keys are data
}

// tally counts values by their kind, and then by what they look like.
type tally [traits]int

// The counts of a tally that follow those of the kinds.
const (
	wholeNumber = int(value.Object) + 1 + iota
	emptyText
	boolText
	intText
	numberText // counts intText too
	commaText  // a number with a decimal comma
	traits
)

// count returns the number of values.
func (t *tally) count() int { return t[value.Null] + t.scalars() + t[value.List] + t[value.Object] }

func (t *tally) scalars() int { return t[value.Bool] + t[value.Number] + t[value.String] }

// isAll reports whether every value is of one kind.
func (t *tally) isAll(kind value.Kind) bool { return t[kind] > 0 && t[kind] == t.count() }

// fits returns the type that all of a field's text can be given without a change, or "".
func (t *tally) fits() string {
	switch texts := t[value.String] - t[emptyText]; {
	case texts == 0 || t[value.List]+t[value.Object] > 0:
		return ""
	case t[boolText] == texts && t[value.Number] == 0:
		return "bool"
	case t[value.Bool] > 0:
		return ""
	case t[intText] == texts && t[wholeNumber] == t[value.Number]:
		return "int"
	case t[numberText] == texts:
		return "number"
	}
	return ""
}

// mostKeys is the number of different keys beyond which an object's are taken for data.
const mostKeys = 2000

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
	if !s.xml {
		s.addValue(f, v)
		return
	}
	// Whether an element repeats, or has more than text, is only known when all have been seen.
	elements := items(&s.arena, v)
	f.longest = max(f.longest, len(elements))
	f.ensureItems().tally[v.Kind()]++ // until then, items only counts what the holders have
	for _, element := range elements {
		if element.Value.Kind() == value.Object {
			s.addValue(f, element.Value)
			continue
		}
		f.tally[value.Object]++
		s.addValue(f.member(value.TextKey, nil), element.Value)
	}
}

// items returns the items of a list, or a lone value as the only one.
func items(a *value.Arena, v value.Value) []value.Member {
	if v.Kind() == value.List || v.Kind() == value.Missing {
		return a.Members(v)
	}
	return []value.Member{{Value: v}}
}

func (s *surveyor) addValue(f *field, v value.Value) {
	f.tally[v.Kind()]++
	switch members := s.arena.Members(v); v.Kind() {
	case value.List:
		f.longest = max(f.longest, len(members))
		for _, item := range members {
			s.add(f.ensureItems(), item.Value)
		}
	case value.Object:
		for i, m := range members {
			if len(f.members) > mostKeys && !s.table {
				f.foldKeys()
			}
			if s.xml && isAttributeOrText(m.Key) {
				s.addValue(f.member(m.Key, members[i:]), m.Value)
			} else {
				s.add(f.member(m.Key, members[i:]), m.Value)
			}
		}
	case value.Number:
		if isInt(v.Raw()) {
			f.tally[wholeNumber]++
		}
	case value.String:
		text, numbers := s.arena.Text(v), f.tally[numberText]
		if s.addText(&f.tally, text); f.odd == "" && f.tally[numberText] == numbers {
			f.odd = strings.Clone(text)
		}
	}
	if v.Kind() > value.String {
		return
	}
	f.varies = f.varies || f.example.Kind() != value.Missing && f.example.Raw() != v.Raw()
	if isBlank(f.example) && (!isBlank(v) || f.example.IsNull()) {
		f.example = v.Clone()
	}
}

func isAttributeOrText(key string) bool { return strings.HasPrefix(key, "@") || key == value.TextKey }

func isBlank(v value.Value) bool {
	return v.IsNull() || v.Kind() == value.String && v.Raw() == ""
}

func isInt(digits string) bool {
	n, err := strconv.ParseInt(digits, 10, 64)
	return err == nil && (n != 0 || digits == "0")
}

func (s *surveyor) addText(t *tally, text string) {
	switch {
	case text == "":
		t[emptyText]++
		return
	case text == "true" || text == "false":
		t[boolText]++
		return
	case text[0] > '9':
		return
	}
	digits, ok := text, value.IsNumber(text)
	if !s.plain {
		digits, ok = s.notation.Read(&s.arena, text)
		ok = ok && text[0] == digits[0] && onlyDigits(text) == onlyDigits(digits)
	}
	// Without a decimal point, 12e4 or a long row of digits is far more often a code than a number.
	switch {
	case ok && isInt(digits):
		t[intText]++
		t[numberText]++
	case ok && strings.Contains(digits, "."):
		t[numberText]++
	case s.plain && strings.Contains(text, ",") && value.IsNumber(strings.Replace(text, ",", ".", 1)):
		t[commaText]++
	}
}

func onlyDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
}

func (f *field) ensureItems() *field {
	if f.items == nil {
		f.items = new(field)
	}
	return f.items
}

// member returns the field for a key. A new one goes ahead of the first of the
// following keys that is known, so that the order suits every event.
func (f *field) member(key string, following []value.Member) *field {
	if f.values != nil {
		return f.values
	}
	if m := f.byKey[key]; m != nil {
		return m
	}
	key = strings.Clone(key)
	m, at := &field{key: key, name: key}, len(f.members)
	const lookAhead = 64
	for _, next := range following[:min(len(following), lookAhead)] {
		if known := f.byKey[next.Key]; known != nil {
			at = slices.Index(f.members, known)
			break
		}
	}
	if f.byKey == nil {
		f.byKey = map[string]*field{}
	}
	f.members, f.byKey[key] = slices.Insert(f.members, at, m), m
	return m
}

// foldKeys gives up telling an object's keys apart.
func (f *field) foldKeys() {
	if f.values == nil {
		f.values = new(field)
	}
	for _, m := range f.members {
		f.values.merge(m)
	}
	f.members, f.byKey = nil, nil
}

func (f *field) merge(other *field) {
	for i, n := range other.tally {
		f.tally[i] += n
	}
	if f.longest = max(f.longest, other.longest); isBlank(f.example) && other.example.Kind() != value.Missing {
		f.example = other.example
	}
	if other.items != nil {
		f.ensureItems().merge(other.items)
	}
	if other.values != nil || len(f.members) > mostKeys {
		f.foldKeys()
	}
	if other.values != nil {
		f.values.merge(other.values)
	}
	for _, m := range other.members {
		f.member(m.key, nil).merge(m)
	}
}

// hasDataKeys reports whether an object's keys are values such as ids or dates:
// they all look like it, or there are many and hardly any comes twice.
func (f *field) hasDataKeys() bool {
	occurrences, codes := 0, 0
	for _, m := range f.members {
		occurrences += m.count()
		if digits := len(onlyDigits(m.key)); digits > 0 && (unicode.IsDigit(rune(m.key[0])) || digits >= 4) {
			codes++
		}
	}
	keys, objects := len(f.members), f.tally[value.Object]
	sameInAll := objects > 1 && occurrences == keys*objects
	return codes == keys && keys >= 3 && !sameInAll || keys >= 50 && objects >= 20 && occurrences < 2*keys
}

// finish settles what could only be known at the end of the sample.
func (s *surveyor) finish(f *field) {
	if !s.table && f.hasDataKeys() {
		f.foldKeys()
	}
	if s.xml && !s.layout {
		f.members = slices.DeleteFunc(f.members, func(m *field) bool { return isDeclaration(m.key) })
	}
	if s.xml && f.items != nil {
		f.finishElement()
	}
	for _, inner := range append([]*field{f.items, f.values}, f.members...) {
		if inner != nil {
			s.finish(inner)
		}
	}
}

// finishElement makes an element what it would be in JSON: text, an object, or a list of either.
func (f *field) finishElement() {
	holders, repeats, longest := f.items.count(), f.items.tally[value.List] > 0, f.longest
	f.items, f.longest = nil, 0
	text := f.byKey[value.TextKey]
	switch {
	case f.values != nil:
	case text == nil && len(f.members) == 0:
		f.tally, f.example = tally{value.String: f.count(), emptyText: f.count()}, value.NewString("")
	case text != nil && len(f.members) == 1:
		empty := f.count() - text.count()
		f.tally, f.example, f.odd, f.varies, f.members = text.tally, text.example, text.odd, text.varies, nil
		f.tally[value.String] += empty
		f.tally[emptyText] += empty
	case text != nil && isBlank(text.example):
		f.members = slices.DeleteFunc(f.members, func(m *field) bool { return m == text })
	}
	f.dropPrefixes()
	if repeats {
		item := *f
		*f = field{key: f.key, name: f.name, shadowed: f.shadowed, tally: tally{value.List: holders}, longest: longest, items: &item}
		item.key, item.name = "", ""
	}
}

func isDeclaration(key string) bool { return key == "@xmlns" || strings.HasPrefix(key, "@xmlns:") }

// dropPrefixes names each member without its prefix, unless another has that name too.
func (f *field) dropPrefixes() {
	uses := map[string]int{}
	for _, m := range f.members {
		uses[localName(m.key)]++
	}
	for _, m := range f.members {
		if local := localName(m.key); uses[local] == 1 {
			m.name = local
		} else {
			m.shadowed = local == m.key
		}
	}
}

func localName(key string) string {
	_, local := value.SplitName(key)
	if local != key && strings.HasPrefix(key, "@") {
		return "@" + local
	}
	return local
}

// isRecords reports whether the field holds lists of objects.
func (f *field) isRecords() bool {
	return f.items != nil && f.items.isAll(value.Object) && f.tally[value.List]+f.tally[value.Null] == f.count()
}

// size returns the number of scalars in and below the field.
func (f *field) size() int {
	if f == nil {
		return 0
	}
	n := f.scalars() + f.items.size() + f.values.size()
	for _, m := range f.members {
		n += m.size()
	}
	return n
}

// below returns the path of a member under its holder's path, where "" is the event.
func (f *field) below(path string) string {
	step := syntax.Key(f.name)
	switch {
	case !f.shadowed:
	case f.items != nil: // xpath would give only the first
		step += "[xpath('name()') == " + syntax.Literal(f.key) + "]"
	case path == "":
		return "xpath(" + syntax.Literal(f.key) + ")"
	default:
		return "xpath(" + path + ", " + syntax.Literal(f.key) + ")"
	}
	if path == "" {
		return step
	}
	return path + "." + step
}

// orEvent returns a path that can be written, or be followed by brackets.
func orEvent(path string) string {
	if path == "" {
		return "$"
	}
	return path
}
