package draft

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
)

// named returns the sources whose name is most like the wanted one, or nil if none is.
func (m *matcher) named(s *scope, want series, names []string) []*source {
	var alike []*source
	for _, from := range s.sources {
		isDirect := from.functions == nil && (from.list == nil || want.hasItems())
		if isDirect && m.shapeFits(from, want) && from.isNamed(names) {
			alike = append(alike, from)
		}
	}
	if alike == nil {
		return nil
	}
	return likeliestSources(alike, names)
}

// shapeFits reports whether a source is a scalar, a list or an object where the example has one.
func (m *matcher) shapeFits(from *source, want series) bool {
	takesAnything := want.count() == want.nulls
	objectForScalar := from.members != nil && want.scalars() > 0
	sameShape := from.hasItems() == want.hasItems() && !objectForScalar
	listAsText := from.isPlainList() && from.list == nil && !m.example.typed
	return takesAnything || sameShape || listAsText
}

// byNameOnly uses a source of the same name, in the type that the example has.
func (m *matcher) byNameOnly(rivals []*source, want series) match {
	found := use(rivals, want)
	found.score = found.score * scoreWeak / scoreOwn
	if conversion := m.conversion(rivals[0], want); conversion != "" {
		found.Value = native.Placeholder(rivals[0].expression() + pipe + conversion)
	}
	return found
}

// conversion returns the function that gives a source the type that the example has, or "".
func (m *matcher) conversion(from *source, want series) string {
	fits := from.textType()
	isNumberText := fits == value.IntType || fits == value.NumberType
	switch {
	case !m.example.typed:
		return ""
	case m.example.types[want.key] != "":
		return m.example.types[want.key]
	case want.texts > 0 && from.numbers+from.bools > 0:
		return "string"
	case want.numbers > 0 && isNumberText && want.numbersAreWhole():
		return m.changer.numberType(from.field)
	case want.numbers > 0 && isNumberText:
		return "number"
	case want.bools > 0 && from.texts+from.numbers > 0:
		return strings.Join(boolReader(from.example), pipe)
	}
	return ""
}
