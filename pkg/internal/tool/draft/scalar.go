package draft

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// What one value of the example adds to the score of a match.
const (
	scoreOwn     = 8
	scoreOuter   = 6 // from $parent or $root
	scoreIndexed = 4 // from one place in a list
	scoreWeak    = 2 // only its name, or what may be chance
)

// scalar matches a field as a whole: by its values, and then by its name.
func (m *matcher) scalar(s *scope, want series, names []string) match {
	if isDeclaration(want.key) && m.xml {
		return match{entry: &entry{text: m.constant(want.example)}}
	}
	named := m.named(s, want, names)
	silent := !slices.ContainsFunc(want.rows, m.saysSomething)
	// What the rows of a table have in common need not hold for new ones.
	isTable := m.example.columns != nil
	constant := len(want.rows) > 0 && !m.varies(want)
	if named != nil && (m.byName || silent) {
		found := m.byNameOnly(named, want)
		if !m.byName && !m.fits(named[0], want) {
			found.doubt("the example has nothing here, where %s has a value", named[0].expression())
		}
		return found
	}
	found, ok := m.byValue(s, want, names)
	if !ok && !silent && !m.byName {
		found, ok = m.joined(s, want)
	}
	if isTable {
		ok = ok && found.hits > 0 && (!constant || len(want.rows) == 1 || affinity(found.sources[0].names, names) > 0)
	}
	switch {
	case ok:
		if m.byName && found.above == nil {
			found.doubt("the values fit, but that may be chance")
		} else if isTable && named != nil && affinity(found.sources[0].names, names) == 0 {
			found.doubt("the values fit, but %s has this name", named[0].expression())
		}
		return found
	case constant && !isTable:
		found = match{entry: &entry{text: m.constant(want.rows[0])}}
		if silent {
			found.doubt("empty in the example, and no field has this name")
		} else if named != nil {
			found.doubt("a constant, or %s, which has other values?", named[0].expression())
		} else if len(want.rows) == 1 || m.byName {
			found.doubt("no field of the input has this value; is it a constant?")
		}
	case named != nil:
		found = m.byNameOnly(named, want)
		row := max(0, m.firstMisfit(named[0], want))
		found.doubt("only the name fits: the input has %s where the example has %s", m.Describe(named[0].rows[row]), m.Describe(want.rows[row]))
	default:
		found = match{entry: &entry{text: "null"}}
		if at := slices.IndexFunc(want.rows, m.saysSomething); at >= 0 {
			found.doubt("nothing in the input gives %s", m.Describe(want.rows[at]))
		} else {
			found.doubt("no field of the input has this name")
		}
	}
	if named != nil {
		found.misses = 1
	}
	return found
}

func (m *matcher) saysSomething(v value.Value) bool {
	return !isBlank(v) && (v.Kind() <= value.String || len(m.Members(v)) > 0)
}

func (m *matcher) firstMisfit(from *source, want series) int {
	for row, v := range want.rows {
		if !m.same(from.rows[row], v) {
			return row
		}
	}
	return -1
}

func (m *matcher) fits(from *source, want series) bool { return m.firstMisfit(from, want) < 0 }

// constant returns a value as YAML.
func (m *matcher) constant(v value.Value) string {
	switch text := m.Text(v); {
	case v.IsNull():
		return "null"
	case v.Kind() == value.String && (m.example.typed || value.Infer(text, value.Inferred).Kind() == value.String):
		return scalar(literalText(text))
	case v.Kind() > value.String && len(text) > len("[]"):
		return placeholder("parseJSON(" + syntax.Literal(text) + ")")
	default:
		return text
	}
}

// rank orders sources from the most to the least likely to be meant.
func rank(names []string) func(a, b *source) int {
	detour := func(s *source) int { return 2*min(len(s.inList), 1) + min(len(s.origin), 1) }
	return func(a, b *source) int {
		return cmp.Or(affinity(b.names, names)-affinity(a.names, names), int(a.change)-int(b.change), detour(a)-detour(b),
			strings.Count(a.filter, " | ")-strings.Count(b.filter, " | "))
	}
}

// best returns the sources that share the first rank.
func best(sources []*source, names []string) []*source {
	order := rank(names)
	slices.SortStableFunc(sources, order)
	return slices.DeleteFunc(slices.Clone(sources), func(s *source) bool { return order(sources[0], s) != 0 })
}

// byValue finds the one source that has the wanted value in every row.
func (m *matcher) byValue(s *scope, want series, names []string) (match, bool) {
	if !slices.ContainsFunc(want.rows, m.saysSomething) {
		return match{}, false
	}
	// A short value that never changes is easily found by chance.
	fixed, first := !m.varies(want), m.Text(want.rows[0])
	slight := fixed && (len(first) < 2 || first == "true" || first == "false")
	var fitting []*source
	for _, from := range m.candidates(s, want) {
		farFetched := from.change > retyped && len(first) < 4 || from.change == excerpted && len(want.rows) > 1 ||
			from.respells && slight
		if m.fits(from, want) && (!fixed || !farFetched || affinity(from.names, names) > 0) {
			fitting = append(fitting, from)
		}
	}
	if fitting == nil {
		return match{}, false
	}
	rivals := best(fitting, names)
	found, sameName := m.use(rivals, want, ""), affinity(rivals[0].names, names) > 0
	switch from := rivals[0]; {
	case sameName || len(rivals) > 1:
	case fixed && len(want.rows) > 1:
		found.doubt("always %s in the example; a constant would fit too", m.Describe(want.rows[0]))
	case slight || fixed && from.change == excerpted:
		found.doubt("%s fits, but that may be chance", m.Describe(want.rows[0]))
	}
	if from := rivals[0]; from.risksChange() {
		found.doubt("the input also has %s here, which this would change or reject", message.Quote(from.odd))
	}
	if found.hits = 1; slight && !sameName {
		found.hits, found.score = 0, min(found.score, scoreWeak*len(want.rows))
	}
	return found, true
}

// candidates returns what could give a field: only its own type, if the example spells that out.
func (m *matcher) candidates(s *scope, want series) []*source {
	forced := m.example.types[want.key]
	if forced == "" {
		return m.withVariants(s)
	}
	var all []*source
	for _, from := range s.sources {
		if to, _ := m.apply(from, forced, retyped); to != nil {
			all = append(all, to)
		}
	}
	return all
}

// risksChange reports whether a source makes a number of text, some of which is
// more than a number, and no row shows that this is meant.
func (s *source) risksChange() bool {
	return s.change == retyped && s.odd != "" && !s.respells && slices.ContainsFunc(s.rows, func(v value.Value) bool { return v.Kind() == value.Number })
}

// use returns the match that reads the first of some sources which are equally good.
func (m *matcher) use(rivals []*source, want series, filter string) match {
	from := rivals[0]
	found := match{entry: &entry{text: placeholder(from.expression() + filter), sources: rivals[:1]}}
	found.score, found.indexed = from.weight()*max(1, len(want.rows)), from.inList != ""
	if len(rivals) > 1 {
		found.doubt("%s as well", alternatives(rivals[1:]))
	}
	return found
}

func (s *source) weight() int {
	switch {
	case s.inList != "" && s.items == nil && s.filter == "":
		return scoreIndexed
	case s.origin != "" || s.inList != "":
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

// named returns the sources whose name is most like the wanted one, or nil if none is.
func (m *matcher) named(s *scope, want series, names []string) []*source {
	var alike []*source
	for _, from := range s.sources {
		shapeFits := want.count() == want.tally[value.Null] || (from.items != nil) == (want.items != nil) && (from.members == nil || want.scalars() == 0) ||
			from.items != nil && from.items.members == nil && from.inList == "" && !m.example.typed
		if from.filter == "" && shapeFits && affinity(from.names, names) > 0 && (from.inList == "" || want.items != nil) {
			alike = append(alike, from)
		}
	}
	if alike == nil {
		return nil
	}
	return best(alike, names)
}

// byNameOnly uses a source of the same name, in the type that the example has.
func (m *matcher) byNameOnly(rivals []*source, want series) match {
	from, filter := rivals[0], ""
	switch fits := from.fits(); {
	case !m.example.typed:
	case m.example.types[want.key] != "":
		filter = " | " + m.example.types[want.key]
	case want.tally[value.String] > 0 && from.tally[value.Number]+from.tally[value.Bool] > 0:
		filter = " | string"
	case want.tally[value.Number] > 0 && (fits == "int" || fits == "number"):
		if filter = " | number"; want.tally[wholeNumber] == want.tally[value.Number] {
			filter = " | " + m.numberType(from.field)
		}
	case want.tally[value.Bool] > 0 && fits == "bool":
		filter = " | bool"
	}
	found := m.use(rivals, want, filter)
	found.score = from.weight() * max(1, len(want.rows)) * scoreWeak / scoreOwn
	return found
}

// joined finds the sources and literals that make up the wanted text in every row.
func (m *matcher) joined(s *scope, want series) (match, bool) {
	var texts []string
	for _, v := range want.rows {
		if v.Kind() > value.String || m.example.typed && v.Kind() != value.String {
			return match{}, false
		}
		texts = append(texts, m.Text(v))
	}
	pieces := join(m.Arena, texts, m.withVariants(s))
	found, text, words, weight := match{entry: new(entry)}, "", "", scoreOwn
	for _, p := range pieces {
		if p.source == nil {
			if text += literalText(p.literal); strings.ContainsFunc(p.literal, isWordRune) {
				words = p.literal
			}
			continue
		}
		text, weight = text+"{{ "+p.expression()+" }}", min(weight, p.weight())
		found.sources, found.indexed = append(found.sources, p.source), found.indexed || p.inList != ""
		if twins := m.twins(s, p.source); twins != nil {
			found.doubt("in place of %s, %s as well", p.expression(), alternatives(twins))
		} else if p.fixed && len(texts) > 1 {
			found.doubt("%s is always %s in the example; literal text would fit too", p.expression(), message.Quote(p.texts[0]))
		}
	}
	switch fixed := !m.varies(want); {
	case pieces == nil, fixed && words != "" && len(texts) > 1:
		return match{}, false
	case fixed && words != "":
		found.doubt("one event cannot show whether %s is literal text", message.Quote(words))
		weight = scoreWeak
	default:
		found.hits = 1
	}
	if len(pieces) == 1 && m.example.typed {
		text = "{{ concat(" + pieces[0].expression() + ") }}" // null is to be empty text
	}
	found.text, found.score = scalar(text), weight*len(texts)
	return found, true
}

// twins returns the other sources that are as direct as one, and have the same text in every row.
func (m *matcher) twins(s *scope, of *source) []*source {
	var twins []*source
	for _, other := range m.withVariants(s) {
		if other != of && rank(nil)(other, of) == 0 && slices.EqualFunc(other.rows, of.rows, func(a, b value.Value) bool { return m.Text(a) == m.Text(b) }) {
			twins = append(twins, other)
		}
	}
	return twins
}
