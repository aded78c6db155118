package draft

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

func isKeyWithin(key, outer string) bool { return key == outer || strings.HasPrefix(key, outer+".") }

// hasParts reports whether key-value pairs have both a key such as a, and others such as a.b.
func (m *matcher) hasParts(pairs series, f *field) bool {
	isPart := func(other *field) bool { return other != f && isKeyWithin(other.key, f.key) }
	return m.example.dottedKeys && slices.ContainsFunc(pairs.members, isPart)
}

// spreadObjects matches each key that has parts with a source that would be
// written as just those pairs. Outer keys come first.
func (m *matcher) spreadObjects(s *scope, want series) []match {
	var wholes []match
	for _, f := range want.members {
		if !m.hasParts(want, f) {
			continue
		}
		spreads := func(got, event value.Value) bool { return m.spreadsAs(f.key, got, event) }
		var fitting []*source
		for _, from := range s.sources {
			if from.members != nil && slices.EqualFunc(from.rows, want.rows, spreads) {
				fitting = append(fitting, from)
			}
		}
		if len(fitting) > 0 {
			whole := use(likeliestSources(fitting, []string{fold(f.key)}), want)
			whole.Key = f.key
			whole.hits = 1
			wholes = append(wholes, whole)
		}
	}
	slices.SortStableFunc(wholes, func(a, b match) int { return len(a.Key) - len(b.Key) })
	return wholes
}

// spreadsAs reports whether a value under a key would be written as the pairs that an event has within that key.
func (m *matcher) spreadsAs(key string, got, event value.Value) bool {
	mark := m.Mark()
	m.Push(key, got)
	written := m.Object(mark)
	samePair := func(a, b value.Member) bool { return a.Key == b.Key && m.sameText(a.Value, b.Value) }
	return slices.EqualFunc(m.pairsWithin(key, written), m.pairsWithin(key, event), samePair)
}

// pairsWithin returns the pairs of an event that are within a key, and not null.
func (m *matcher) pairsWithin(key string, event value.Value) []value.Member {
	pairs, _ := format.Flatten(m.Arena, nil, event) // pairs with a key twice fit no example
	return slices.DeleteFunc(pairs, func(p value.Member) bool { return p.Value.IsNull() || !isKeyWithin(p.Key, key) })
}
