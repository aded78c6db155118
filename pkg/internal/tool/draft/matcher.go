package draft

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// matcher finds where the values of an example come from. Its methods take the scope
// of the input, the series that is wanted, and the folded names that lead to that.
type matcher struct {
	walker  // of the example
	changer *changer
	example *Example
	// byName says that the example was not made from the input, so that names count for more than values.
	byName bool
	// surplus says that the example has more events than the input.
	surplus bool
}

// value matches a field of the example.
func (m *matcher) value(s *scope, want series, names []string) match {
	isObject := want.hasListableMembers() && want.scalars()+want.lists == 0
	isList := want.hasItems() && want.scalars()+want.objects == 0
	if !isObject && !isList {
		return m.scalar(s, want, names)
	}
	isEvent := len(names) == 0
	copiesWhole := !m.xml || isList && want.isPlainList()
	if copiesWhole && !m.byName && !isEvent {
		if whole, ok := m.byValue(s, want, names); ok {
			return whole
		}
	}
	if isList {
		return m.list(s, want, names)
	}
	return m.objectOrLoneItem(s, want, names)
}

// objectOrLoneItem matches an object, which in XML may be a list that happens to have one item.
func (m *matcher) objectOrLoneItem(s *scope, want series, names []string) match {
	object := m.object(s, want, names)
	if m.xml && object.indexed && len(names) > 0 {
		if each, ok := m.each(s, want, names); ok && each.score > object.score {
			return each
		}
	}
	object.indexed = false
	return object
}

// object matches an object member by member.
func (m *matcher) object(s *scope, want series, names []string) match {
	object := match{Entry: new(native.Entry)}
	wholes := m.spreadObjects(s, want)
	for _, f := range want.members {
		at := slices.IndexFunc(wholes, func(whole match) bool { return isKeyWithin(f.key, whole.Key) })
		switch {
		case at < 0:
			found := m.objectMember(s, want, f, names)
			object.add(found)
			object.indexed = object.indexed || found.indexed
		case !slices.Contains(object.Members, wholes[at].Entry):
			object.add(wholes[at])
		}
	}
	return object
}

func (m *matcher) objectMember(s *scope, object series, f *field, names []string) match {
	if f.key != value.TextKey {
		names = append(slices.Clip(names), fold(f.key))
	}
	found := m.value(s, m.member(object, f), names)
	found.Key = f.key
	if m.hasParts(object, f) && found.hasSource() && found.sources[0].objects > 0 {
		found.Off = true
		found.Above = nil
		found.doubtf("an object here would repeat the keys that begin with %s", message.Quote(f.key+"."))
	}
	return found
}

// same reports whether the input's value would be written as the example's.
func (m *matcher) same(got, want value.Value) bool {
	areNumbers := got.Kind() == value.Number && want.Kind() == value.Number
	switch {
	case m.xml && got.Kind() == value.List:
		sameItem := func(a, b value.Member) bool { return m.same(a.Value, b.Value) }
		return slices.EqualFunc(m.Members(got), items(m.Arena, want), sameItem)
	case areNumbers && m.example.respellsNumbers():
		a, errA := number.Parse(got.Raw())
		b, errB := number.Parse(want.Raw())
		return errA == nil && errB == nil && number.Compare(a, b) == 0
	case m.example.typed || m.xml && got.Kind() == value.Object:
		return got.Present().Kind() == want.Present().Kind() && m.sameText(got, want)
	}
	return m.sameText(got, want)
}

func (m *matcher) sameText(a, b value.Value) bool { return m.Text(a) == m.Text(b) }

// firstMisfit returns the first row in which a source does not give what is wanted, or -1.
func (m *matcher) firstMisfit(from *source, want series) int {
	for row, v := range want.rows {
		if !m.same(from.rows[row], v) {
			return row
		}
	}
	return -1
}

func (m *matcher) fits(from *source, want series) bool { return m.firstMisfit(from, want) < 0 }

// varies reports whether the example has different values in a series.
func (m *matcher) varies(want series) bool {
	if m.surplus && want.varies {
		return true
	}
	return slices.ContainsFunc(want.rows, func(v value.Value) bool { return !m.sameText(v, want.rows[0]) })
}

func (m *matcher) saysSomething(v value.Value) bool {
	return !isBlank(v) && (isScalar(v) || len(m.Members(v)) > 0)
}

// isSilent reports whether a series has nothing but blanks, empty lists and empty objects.
func (m *matcher) isSilent(want series) bool { return !slices.ContainsFunc(want.rows, m.saysSomething) }
