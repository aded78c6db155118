package draft

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// joined finds the sources and literals that make up the wanted text in every row.
func (m *matcher) joined(s *scope, want series) (match, bool) {
	texts, ok := m.texts(want)
	if !ok {
		return match{}, false
	}
	pieces := join(m.Arena, texts, m.changer.withVariants(s))
	// Where the text never changes, words between the sources may as well be values.
	words := lastWords(pieces)
	unsure := words != "" && !m.varies(want)
	if pieces == nil || unsure && len(texts) > 1 {
		return match{}, false
	}
	found := newMatch(m.template(pieces))
	weight := scoreOwn
	for _, p := range pieces {
		if p.isLiteral() {
			continue
		}
		weight = min(weight, p.weight())
		found.sources = append(found.sources, p.source)
		found.indexed = found.indexed || p.list != nil
		m.doubtPiece(found, s, p)
	}
	if unsure {
		found.doubtf("one event cannot show whether %s is literal text", message.Quote(words))
		weight = scoreWeak
	} else {
		found.hits = 1
	}
	found.score = weight * len(texts)
	return found, true
}

// texts returns the text of each row, and reports whether a template could give them all.
func (m *matcher) texts(want series) ([]string, bool) {
	var texts []string
	for _, v := range want.rows {
		if !isScalar(v) || m.example.typed && v.Kind() != value.String {
			return nil, false
		}
		texts = append(texts, m.Text(v))
	}
	return texts, true
}

// lastWords returns the last literal that is more than punctuation, or "".
func lastWords(pieces []piece) string {
	for _, p := range slices.Backward(pieces) {
		if p.isLiteral() && hasWord(p.literal) {
			return p.literal
		}
	}
	return ""
}

func (m *matcher) template(pieces []piece) native.Scalar {
	if len(pieces) == 1 && m.example.typed {
		return native.Placeholder("concat(" + pieces[0].expression() + ")") // null is to be empty text
	}
	parts := make([]mapping.Part, len(pieces))
	for i, p := range pieces {
		if p.isLiteral() {
			parts[i].Literal = p.literal
		} else {
			parts[i].Expr = &mapping.Expr{Text: p.expression()}
		}
	}
	return native.Joined(parts...)
}

// doubtPiece marks a match where something else could stand in for one of its sources.
func (m *matcher) doubtPiece(found match, s *scope, p piece) {
	switch twins := m.twins(s, p.source); {
	case twins != nil:
		found.doubtf("in place of %s, %s as well", p.expression(), alternatives(twins))
	case p.fixed && len(p.byRow) > 1:
		found.doubtf("%s is always %s in the example; literal text would fit too",
			p.expression(), message.Quote(p.byRow[0]))
	}
}

// twins returns the other sources that are as direct as one, and have the same text in every row.
func (m *matcher) twins(s *scope, of *source) []*source {
	var twins []*source
	for _, other := range m.changer.withVariants(s) {
		if other != of && byDirectness(other, of) == 0 && slices.EqualFunc(other.rows, of.rows, m.sameText) {
			twins = append(twins, other)
		}
	}
	return twins
}
