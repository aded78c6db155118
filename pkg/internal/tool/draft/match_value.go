package draft

import (
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// sameness says how easily the values of a series could be found in the input by chance.
type sameness struct {
	fixed  bool // the value never changes
	short  bool // fixed, and of a few characters
	slight bool // fixed, and one character or a bool
}

func (m *matcher) samenessOf(want series) sameness {
	if m.varies(want) {
		return sameness{}
	}
	text := m.Text(want.rows[0])
	return sameness{
		fixed:  true,
		short:  len(text) < 4,
		slight: len(text) < 2 || text == "true" || text == "false",
	}
}

// isFarFetched reports whether a source does too much to a field for so little evidence.
func (s sameness) isFarFetched(from *source) bool {
	isRepeatedExcerpt := s.fixed && from.change == excerpted && len(from.rows) > 1
	return s.short && from.change > retyped || s.slight && from.respells || isRepeatedExcerpt
}

// byValue finds the one source that has the wanted value in every row.
func (m *matcher) byValue(s *scope, want series, names []string) (match, bool) {
	if m.isSilent(want) {
		return match{}, false
	}
	sameness := m.samenessOf(want)
	var fitting []*source
	for _, from := range m.candidates(s, want) {
		if m.fits(from, want) && (!sameness.isFarFetched(from) || from.isNamed(names)) {
			fitting = append(fitting, from)
		}
	}
	if fitting == nil {
		return match{}, false
	}
	rivals := likeliestSources(fitting, names)
	from := rivals[0]
	found := use(rivals, want)
	if len(rivals) == 1 && !from.isNamed(names) {
		m.doubtChance(found, want, sameness)
	}
	if from.risksChange() {
		found.doubtf("the input also has %s here, which this would change or reject", message.Quote(from.odd))
	}
	if sameness.slight && !from.isNamed(names) {
		found.score = min(found.score, scoreWeak*len(want.rows))
	} else {
		found.hits = 1
	}
	return found, true
}

// doubtChance marks a match that rests on one value alone, if that is too little.
func (m *matcher) doubtChance(found match, want series, sameness sameness) {
	switch {
	case !sameness.fixed:
	case len(want.rows) > 1:
		found.doubtf("always %s in the example; a constant would fit too", m.Describe(want.rows[0]))
	case sameness.slight || found.sources[0].change == excerpted:
		found.doubtf("%s fits, but that may be chance", m.Describe(want.rows[0]))
	}
}

// candidates returns what could give a field: only its own type, if the example spells that out.
func (m *matcher) candidates(s *scope, want series) []*source {
	conversion := m.example.types[want.key]
	if conversion == "" {
		return m.changer.withVariants(s)
	}
	var all []*source
	for _, from := range s.sources {
		if to, _ := m.changer.apply(from, retyped, conversion); to != nil {
			all = append(all, to)
		}
	}
	return all
}
