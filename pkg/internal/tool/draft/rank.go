package draft

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/lang/native"
)

// What one value of the example adds to the score of a match.
const (
	scoreOwn     = 8
	scoreOuter   = 6 // from $parent or $root
	scoreIndexed = 4 // from one place in a list
	scoreWeak    = 2 // only its name, or what may be chance
)

// use returns the match that reads the first of some sources which are equally good.
func use(rivals []*source, want series) match {
	from := rivals[0]
	found := newMatch(native.Placeholder(from.expression()))
	found.sources = rivals[:1]
	found.score = from.weight() * max(1, len(want.rows))
	found.indexed = from.list != nil
	if len(rivals) > 1 {
		found.doubtf("%s as well", alternatives(rivals[1:]))
	}
	return found
}

func (s *source) weight() int {
	switch {
	case s.list != nil && !s.hasItems() && s.functions == nil:
		return scoreIndexed
	case s.origin.isOuter() || s.list != nil:
		return scoreOuter
	}
	return scoreOwn
}

// alternatives returns a clause that says that some sources fit.
func alternatives(sources []*source) string {
	const most = 4
	var texts []string
	for _, s := range sources[:min(len(sources), most)] {
		texts = append(texts, s.expression())
	}
	if len(sources) > most {
		texts = append(texts, "others")
	}
	if last := len(texts) - 1; last > 0 {
		return strings.Join(texts[:last], ", ") + " and " + texts[last] + " fit"
	}
	return texts[0] + " fits"
}

// likeliestSources returns the sources that are most likely to be meant by some names.
func likeliestSources(sources []*source, names []string) []*source {
	order := func(a, b *source) int {
		return cmp.Or(affinity(b.names, names)-affinity(a.names, names), byDirectness(a, b))
	}
	first := slices.MinFunc(sources, order)
	return slices.DeleteFunc(slices.Clone(sources), func(s *source) bool { return order(first, s) != 0 })
}

// byDirectness orders sources by how little they do to get their value.
func byDirectness(a, b *source) int {
	return cmp.Or(
		cmp.Compare(a.change, b.change),
		cmp.Compare(a.detour(), b.detour()),
		cmp.Compare(len(a.functions), len(b.functions)),
	)
}

// detour says how far out of its way a source goes. Into a list is further than out of the row.
func (s *source) detour() int {
	detour := 0
	if s.origin.isOuter() {
		detour++
	}
	if s.list != nil {
		detour += 2
	}
	return detour
}

// isNamed reports whether the source's path is at all like some names.
func (s *source) isNamed(names []string) bool { return affinity(s.names, names) > 0 }

// affinity says how much alike two paths are: 0 for not at all, and more for each last name that they share.
func affinity(a, b []string) int {
	shared := 0
	for shared < min(len(a), len(b)) && a[len(a)-1-shared] == b[len(b)-1-shared] {
		shared++
	}
	switch {
	case len(a) == 0 || len(b) == 0:
		return 0
	case shared == len(a) && shared == len(b):
		return 2*shared + 2
	case strings.Join(a, "") == strings.Join(b, ""): // one is the other as a flat key
		return 2*len(b) + 1
	case shared > 0:
		return 2 * shared
	case a[len(a)-1] == lastTwo(b) || b[len(b)-1] == lastTwo(a): // buyer_name and buyer.name
		return 2
	}
	return 0
}

func lastTwo(names []string) string { return strings.Join(names[max(0, len(names)-2):], "") }
