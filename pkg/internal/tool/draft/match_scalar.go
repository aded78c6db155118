package draft

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// scalar matches a field as a whole: by its values, and then by its name.
func (m *matcher) scalar(s *scope, want series, names []string) match {
	if m.xml && isDeclaration(want.key) {
		return m.constant(want.example)
	}
	named := m.named(s, want, names)
	if named != nil && m.byName {
		return m.byNameOnly(named, want)
	}
	if named != nil && m.isSilent(want) {
		found := m.byNameOnly(named, want)
		if !m.fits(named[0], want) {
			found.doubtf("the example has nothing here, where %s has a value", named[0].expression())
		}
		return found
	}
	if found, ok := m.byValueOrJoined(s, want, names); ok {
		m.doubtValues(found, named, names)
		return found
	}
	found := m.lastResort(want, named)
	if named != nil {
		found.misses = 1
	}
	return found
}

func (m *matcher) byValueOrJoined(s *scope, want series, names []string) (match, bool) {
	found, ok := m.byValue(s, want, names)
	if !ok && !m.isSilent(want) && !m.byName {
		found, ok = m.joined(s, want)
	}
	if !ok || !m.example.isDatabaseTable() {
		return found, ok
	}
	// What the rows of a table have in common need not hold for new ones.
	sameInSeveral := len(want.rows) > 1 && !m.varies(want)
	return found, found.hits > 0 && (!sameInSeveral || found.sources[0].isNamed(names))
}

// doubtValues marks a match by values where names should count for more.
func (m *matcher) doubtValues(found match, named []*source, names []string) {
	switch {
	case m.byName && !found.hasDoubt():
		found.doubtf("the values fit, but that may be chance")
	case m.example.isDatabaseTable() && named != nil && !found.sources[0].isNamed(names):
		found.doubtf("the values fit, but %s has this name", named[0].expression())
	}
}

// lastResort matches a field whose values nothing in the input gives.
func (m *matcher) lastResort(want series, named []*source) match {
	isConstant := len(want.rows) > 0 && !m.varies(want)
	if isConstant && !m.example.isDatabaseTable() {
		return m.doubtedConstant(want, named)
	}
	if named != nil {
		row := max(0, m.firstMisfit(named[0], want))
		found := m.byNameOnly(named, want)
		found.doubtf("only the name fits: the input has %s where the example has %s",
			m.Describe(named[0].rows[row]), m.Describe(want.rows[row]))
		return found
	}
	found := newMatch(native.Bare("null"))
	if row := slices.IndexFunc(want.rows, m.saysSomething); row >= 0 {
		found.doubtf("nothing in the input gives %s", m.Describe(want.rows[row]))
	} else {
		found.doubtf("no field of the input has this name")
	}
	return found
}

// doubtedConstant returns the one value of a series, with any reason to think that it is no constant.
func (m *matcher) doubtedConstant(want series, named []*source) match {
	found := m.constant(want.rows[0])
	found.constant = m.Text(want.rows[0])
	switch {
	case m.isSilent(want):
		found.doubtf("empty in the example, and no field has this name")
	case named != nil:
		found.doubtf("a constant, or %s, which has other values?", named[0].expression())
	case len(want.rows) == 1 || m.byName:
		found.doubtf("no field of the input has this value; is it a constant?")
	}
	return found
}

func (m *matcher) constant(v value.Value) match {
	switch text := m.Text(v); {
	case v.IsNull():
		return newMatch(native.Bare("null"))
	case v.Kind() == value.String && (m.example.typed || isOnlyText(text)):
		return newMatch(native.Joined(mapping.Part{Literal: text}))
	case !isScalar(v) && len(text) > len("[]"):
		return newMatch(native.Placeholder("parseJSON(" + syntax.Literal(text) + ")"))
	default:
		return newMatch(native.Bare(text))
	}
}
