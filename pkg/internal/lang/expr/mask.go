package expr

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// masked stands in the place of a secret.
const masked = "***"

// masker replaces every field that has one of some names. It copies only what holds one.
type masker struct {
	*Frame
	names    [][]string // each in lower case, and split at its stars
	watches  []*watch   // by name, if paths are checked
	folded   []byte
	verdicts map[string]bool // on the first keys, which most events repeat
}

func newMasker(f *Frame, names []mapping.Expr) *masker {
	m := &masker{Frame: f, verdicts: map[string]bool{}}
	for _, name := range names {
		pattern := strings.ToLower(strings.TrimPrefix(strings.TrimSpace(name.Text), "@"))
		m.names = append(m.names, strings.Split(pattern, "*"))
	}
	return m
}

// Mask compiles a step's mask into a function that gives the masked event. From
// here on, all else that the mapping can read is masked too.
func (c *Compiler) Mask(names []mapping.Expr) func() value.Value {
	m := newMasker(c.Frame, names)
	for _, name := range names {
		if strings.TrimSpace(name.Text) == "" {
			c.Faults.Addf(name.Pos, "a mask needs the name of a field")
		}
		if c.PathCheck != nil {
			m.watches = append(m.watches, c.PathCheck.watchFor(name))
		}
	}
	c.event()
	c.masks = append(c.masks, maskInForce{m, len(c.StepIDs)})
	return func() value.Value {
		event := m.Event
		if event.Kind() != value.Element {
			event = m.Arena.AsData(event)
		}
		result := m.whole(event)
		m.noteMisses(event)
		if result.Kind() == value.Element && c.usesXPath {
			return m.underMaskedAncestors(result, c.Needs.Ancestors)
		}
		return result
	}
}

// maskInForce is a mask of the mapping being compiled.
type maskInForce struct {
	*masker
	steps int // how many steps with an id came before it
}

// masking returns a function that gives what read does, behind the masks that came after
// the step with the given index. What is outside the event comes before all steps.
func (c *Compiler) masking(step int, read func() value.Value) func() value.Value {
	for _, mask := range c.masks {
		if step < mask.steps {
			read = mask.remembering(read)
		}
	}
	return read
}

func (m *masker) remembering(read func() value.Value) func() value.Value {
	var generation uint64
	var original, result value.Value
	return func() value.Value {
		if v := read(); generation != m.Generation || !value.Same(v, original) {
			generation, original = m.Generation, v
			result = m.whole(v)
		}
		return result
	}
}

// whole is apply for a value that nothing holds, of which an element has a name all the same.
func (m *masker) whole(v value.Value) value.Value {
	if v.Kind() == value.Element {
		v, _ = m.child(v.Node().Name, v)
	} else {
		v, _ = m.apply(v)
	}
	return v
}

func (m *masker) apply(v value.Value) (_ value.Value, changed bool) {
	a := m.Arena
	if v.Kind() <= value.String {
		return v, false
	}
	if element, ok := value.ElementOf(v); ok {
		element, changed = m.element(element)
		if v.Kind() == value.Object {
			element = a.AsData(whole(element))
		}
		return element, changed
	}
	members, changed := m.members(a.Members(v), v.Kind() == value.Object, m.field)
	switch {
	case !changed:
		return v, false
	case v.Kind() == value.Object:
		return a.ObjectOf(members).With(v.Flags() & value.Flat), true
	}
	return a.ListOf(members), true
}

// members returns a masked copy of members, if there is anything to mask.
func (m *masker) members(
	members []value.Member, areNamed bool, mask func(key string, v value.Value) (value.Value, bool),
) (_ []value.Member, changed bool) {
	for i := range members {
		var v value.Value
		var differs bool
		if areNamed {
			v, differs = mask(members[i].Key, members[i].Value)
		} else {
			v, differs = m.apply(members[i].Value)
		}
		if differs && !changed {
			members = m.Arena.CopyMembers(members)
			changed = true
		}
		if differs {
			members[i].Value = v
		}
	}
	return members, changed
}

func (m *masker) field(key string, v value.Value) (value.Value, bool) {
	if m.matches(key) || v.Has(value.Renamed) && m.matches(originalName(key)) {
		return value.NewString(masked), true
	}
	return m.apply(v)
}

// originalName returns the name that a column had before it was given a number.
func originalName(key string) string { return key[:max(0, strings.LastIndexByte(key, '_'))] }

func (m *masker) element(element value.Value) (value.Value, bool) {
	attrs, inAttrs := m.members(element.Node().Attrs, true, m.attribute)
	if inAttrs {
		element = m.Arena.WithAttrs(element, attrs)
	}
	members, inContent := m.members(element.Node().Members, true, m.child)
	if inContent {
		element = m.Arena.WithContent(element, members)
	}
	return element, inAttrs || inContent
}

func (m *masker) attribute(name string, v value.Value) (value.Value, bool) {
	if !isNoDeclaration(name) {
		return v, false
	}
	return m.field(name, v)
}

func (m *masker) child(name string, v value.Value) (value.Value, bool) {
	child := value.Member{Key: name, Value: v}
	a := m.Arena
	switch {
	case !child.IsChild():
		return v, false
	case name == "" || !m.matches(name):
		return m.apply(v)
	case v.Kind() == value.Element:
		return a.Replace(a.Emptied(v), value.NewString(masked)), true
	}
	node := a.NewNode()
	node.Name = name
	node.Text = masked
	return node.Element(), true
}

// underMaskedAncestors returns an element from which XPath finds no secret on its way up.
func (m *masker) underMaskedAncestors(element value.Value, withContent bool) value.Value {
	inner := m.Arena.WithAttrs(element, element.Node().Attrs)
	for node := inner.Node(); node.Parent != nil; node = node.Parent {
		parent := node.Parent.Element()
		if withContent {
			parent, _ = m.element(parent)
		}
		attrs, _ := m.members(parent.Node().Attrs, true, m.attribute)
		node.Parent = m.Arena.WithAttrs(parent, attrs).Node()
	}
	return inner
}

// matches is hasName with a memory.
func (m *masker) matches(key string) bool {
	const mostKeys, longestKey = 1024, 128
	found, isKnown := m.verdicts[key]
	if isKnown {
		return found
	}
	found = m.hasName(key)
	if len(m.verdicts) < mostKeys && len(key) <= longestKey {
		m.verdicts[strings.Clone(key)] = found
	}
	return found
}

// hasName reports whether a key has one of the names: as a whole, or as a part that dots, colons or brackets
// set off.
func (m *masker) hasName(key string) bool {
	m.folded = m.folded[:0]
	for _, r := range strings.TrimSpace(key) {
		m.folded = utf8.AppendRune(m.folded, unicode.ToLower(r))
	}
	name := value.View(m.folded)
	found := m.matchesPart(strings.TrimPrefix(name, "@"))
	if strings.ContainsAny(name, ".:[(") {
		for part := range strings.FieldsFuncSeq(name, partsName) {
			local := part[strings.LastIndexByte(part, ':')+1:]
			found = m.matchesPart(strings.TrimPrefix(local, "@")) || found
		}
	}
	return found
}

// partsName reports whether r stands between the names in a key, as in db.password, user[password] and cs(Cookie).
func partsName(r rune) bool { return strings.ContainsRune(".[]()", r) }

func (m *masker) matchesPart(name string) bool {
	found := false
	for i, pieces := range m.names {
		if !fitsStars(name, pieces) {
			continue
		}
		found = true
		if m.watches != nil {
			m.watches[i].matched = true
		}
	}
	return found
}

// fitsStars reports whether name is the pieces with any text between them.
func fitsStars(name string, pieces []string) bool {
	last := len(pieces) - 1
	if last == 0 {
		return name == pieces[0]
	}
	name, fits := strings.CutPrefix(name, pieces[0])
	for _, piece := range pieces[1:last] {
		if fits {
			_, name, fits = strings.Cut(name, piece)
		}
	}
	return fits && strings.HasSuffix(name, pieces[last])
}

func (m *masker) noteMisses(event value.Value) {
	for _, w := range m.watches {
		if !w.matched && w.hint == "" {
			w.miss(0, message.Hint(w.text, deepNames(m.Arena, m.Arena.AsData(whole(event)), nil)))
		}
	}
}
