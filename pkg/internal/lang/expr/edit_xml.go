package expr

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// applyToXML is apply for an element, or for the object v that is its data.
func (e *editor) applyToXML(v, element value.Value, i int) (value.Value, bool) {
	if i == len(e.steps) && v.Kind() == value.Object && !element.IsLeaf() {
		return e.change(v), true
	}
	edited, changed := e.applyToElement(element, i)
	switch {
	case !changed:
		return v, false
	case v.Kind() == value.Element:
		return edited, true
	}
	return e.Arena.AsData(whole(edited)), true
}

func (e *editor) applyToElement(element value.Value, i int) (value.Value, bool) {
	if i == len(e.steps) {
		return e.replaceElement(element), true
	}
	switch s := e.steps[i]; s.Kind {
	case syntax.KeyStep:
		return e.applyToName(element, i)
	case syntax.DeepStep:
		return e.applyBelow(element, i)
	case syntax.ValuesStep:
		return e.applyToAllFields(element, i)
	}
	if !e.selects(i, e.before(element), 0, 1) {
		return element, false
	}
	return e.applyToElement(element, i+1)
}

func (e *editor) replaceElement(element value.Value) value.Value {
	a := e.Arena
	old := a.AsData(element.Scalar())
	v := e.change(old)
	if v.Kind() == value.Missing {
		return v
	}
	if v.Kind() == value.List && v.Raw() == "" && e.readsValue && element.IsLeaf() {
		// A list that adds siblings to $value has the element itself, attributes and all.
		items := a.CopyMembers(a.Members(v))
		if at := slices.IndexFunc(items, func(m value.Member) bool { return value.Same(m.Value, old) }); at >= 0 {
			items[at].Value = value.ChildData(element)
			v = a.ListOf(items)
		}
	}
	return a.Replace(element, v)
}

// applyToName takes a step to an element's text, attribute or children, and adds what is not there.
func (e *editor) applyToName(element value.Value, i int) (value.Value, bool) {
	key := e.steps[i].Key
	isLast := i+1 == len(e.steps)
	if key == value.TextKey {
		return e.applyToText(element, i+1, e.adds && isLast)
	}
	name, isAttribute := strings.CutPrefix(key, "@")
	members := element.Node().Members
	if isAttribute {
		members = element.Node().Attrs
	}
	a, isMeant := e.Arena, namedIn(members, name)
	switch {
	case isMeant.exists && isAttribute:
		return e.applyToAttrs(element, isMeant.matches, i+1)
	case isMeant.exists:
		return e.applyToChildren(element, isMeant.matches, i+1)
	case !isAttribute:
		return e.addChild(element, name, i)
	case !isLast || !e.makesWay(element, key, i+1):
		return element, false
	}
	attrs := appended(a, members, name, a.AsAttr(e.change(value.Value{})))
	return e.record(a.WithAttrs(element, attrs), element), true
}

func (e *editor) addChild(element value.Value, name string, i int) (value.Value, bool) {
	a := e.Arena
	if i > 0 && element.Scalar().IsNull() {
		e.noteObstacle(element, i)
		return element, false
	}
	if !e.makesWay(element, name, i+1) {
		return element, false
	}
	var child value.Value
	if i+1 == len(e.steps) {
		child = a.NewChild(element, name, e.change(value.Value{}))
	} else {
		child, _ = e.applyToName(a.NewChild(element, name, value.NewString("")), i+1)
	}
	return e.record(a.WithContent(element, appended(a, a.Content(element), name, child)), element), true
}

func appended(a *value.Arena, members []value.Member, key string, v value.Value) []value.Member {
	mark := a.Mark()
	a.PushAll(members)
	a.Push(key, v)
	return a.Take(mark)
}

// xmlName says which attributes or children a name in a path stands for.
type xmlName struct {
	name            string
	exact, prefixed bool
	exists          bool
}

// namedIn follows [value.Arena.Get]: a name stands for those that have it after a prefix if none has it exactly.
func namedIn(members []value.Member, name string) xmlName {
	n := xmlName{name: name, exact: true}
	for range 2 {
		n.exists = slices.ContainsFunc(members, func(m value.Member) bool { return n.matches(m.Key) })
		if n.exists {
			break
		}
		n.exact, n.prefixed = false, true
	}
	return n
}

func (n xmlName) matches(key string) bool {
	return value.IsName(key) && (n.exact && key == n.name || n.prefixed && value.IsPrefixed(key, n.name))
}

func (e *editor) applyToText(element value.Value, i int, adds bool) (value.Value, bool) {
	old := e.Arena.Get(element, value.TextKey)
	if !adds && (old.Raw() == "" || element.Has(value.Indentation)) {
		return element, false
	}
	if e.readsValue && i == len(e.steps) && element.HasMixedText() {
		return e.applyToRuns(element), true
	}
	text, changed := e.apply(old, i)
	if !changed {
		return element, false
	}
	// The members move, so this is no copy for the history, and its gaps have to be closed now.
	return e.Arena.WithText(e.closeGaps(e.Arena, element), text), true
}

// applyToRuns changes each piece of an element's own text by itself, so that the children between them stay.
func (e *editor) applyToRuns(element value.Value) value.Value {
	a := e.Arena
	members := a.CopyMembers(element.Node().Members)
	for i := range members {
		if run := &members[i]; run.Key == value.RunKey && !value.IsBlank(run.Value.Raw()) {
			if text := a.Text(e.change(value.NewString(run.Value.Raw()))); text != run.Value.Raw() {
				run.Value = value.NewString(text)
			}
		}
	}
	return e.record(a.WithContent(element, members), element)
}

func (e *editor) applyToAttrs(element value.Value, matches func(string) bool, i int) (value.Value, bool) {
	a := e.Arena
	mark, touched := a.Mark(), false
	for _, attr := range element.Node().Attrs {
		if matches(attr.Key) {
			if edited, changed := e.apply(attr.Value, i); changed {
				attr.Value = a.AsAttr(edited)
				touched = true
			}
		}
		if attr.Value.Kind() != value.Missing {
			a.Push(attr.Key, attr.Value)
		}
	}
	if !touched {
		a.Discard(mark)
		return element, false
	}
	return e.record(a.WithAttrs(element, a.Take(mark)), element), true
}

// applyToChildren edits the children that have a name. To an index or a filter they are a list.
func (e *editor) applyToChildren(element value.Value, matches func(string) bool, i int) (value.Value, bool) {
	if i == len(e.steps) || isName(e.steps[i]) {
		return e.applyToEachChild(element, matches, i)
	}
	count, n := 0, -1
	for _, m := range element.Node().Members {
		if matches(m.Key) {
			count++
		}
	}
	originals := e.before(element).Node().Members
	return e.rewriteChildren(element, func(at int, m value.Member) (value.Value, bool) {
		if !matches(m.Key) {
			return m.Value, false
		}
		if m.Value.Kind() == value.List && count == 1 { // which an edit has put there
			return e.applyToChild(element, m, i)
		}
		n++
		original := m.Value
		if at < len(originals) && originals[at].Key == m.Key {
			original = originals[at].Value
		}
		if !e.selects(i, original, n, count) {
			return m.Value, false
		}
		return e.applyToChild(element, m, i+1)
	})
}

// applyToEachChild edits the children that have a name one by one, unless a list takes the place of them all.
func (e *editor) applyToEachChild(element value.Value, matches func(string) bool, i int) (value.Value, bool) {
	isReplaced := false
	return e.rewriteChildren(element, func(_ int, m value.Member) (value.Value, bool) {
		if !matches(m.Key) || isReplaced {
			return value.Value{}, isReplaced && matches(m.Key)
		}
		edited, changed := e.applyToChild(element, m, i)
		isReplaced = i == len(e.steps) && !e.readsValue && edited.Kind() == value.List
		return edited, changed
	})
}

// applyToChild is apply for a member of an element, where a scalar has to be an element too.
func (e *editor) applyToChild(parent value.Value, child value.Member, i int) (value.Value, bool) {
	if child.Value.Kind() == value.Missing {
		return child.Value, false // a gap
	}
	edited, changed := e.apply(child.Value, i)
	if changed && child.Value.Kind() != value.Element && edited.Kind() != value.Missing {
		edited = e.Arena.NewChild(parent, child.Key, edited)
	}
	return edited, changed
}

// applyToAllFields takes the step .* to all that an element's object has, but for its namespaces.
func (e *editor) applyToAllFields(element value.Value, i int) (value.Value, bool) {
	if element.IsLeaf() && len(element.Node().Attrs) == 0 {
		return element, false
	}
	element, inAttrs := e.applyToAttrs(element, isNoDeclaration, i+1)
	element, inChildren := e.rewriteChildren(element, func(_ int, m value.Member) (value.Value, bool) {
		return e.applyToChild(element, m, i+1)
	})
	element, inText := e.applyToText(element, i+1, false)
	return element, inAttrs || inChildren || inText
}

func isNoDeclaration(attribute string) bool {
	_, declares := value.Declares(attribute)
	return !declares
}

// applyBelow takes the step ..name.
func (e *editor) applyBelow(element value.Value, i int) (value.Value, bool) {
	key := e.steps[i].Key
	name, isAttribute := strings.CutPrefix(key, "@")
	isMeant := xmlName{name: name, exact: true, prefixed: true}
	element, inside := e.rewriteChildren(element, func(_ int, m value.Member) (value.Value, bool) {
		if i+1 == len(e.steps) && !isAttribute && isMeant.matches(m.Key) {
			return m.Value, false // it is replaced whole
		}
		return e.applyToChild(element, m, i)
	})
	if key == value.TextKey {
		element, inText := e.applyToText(element, i+1, false)
		return element, inside || inText
	}
	element, inAttrs := e.applyToAttrs(element, isMeant.matches, i+1)
	var inChildren bool
	if !isAttribute {
		element, inChildren = e.applyToChildren(element, isMeant.matches, i+1)
	}
	return element, inside || inAttrs || inChildren
}

// rewriteChildren is rewrite for an element, whose text and remarks stay.
func (e *editor) rewriteChildren(
	element value.Value, edit func(at int, m value.Member) (value.Value, bool),
) (value.Value, bool) {
	a := e.Arena
	members := element.Node().Members
	var edited []value.Member
	for at, m := range members {
		if !value.IsName(m.Key) {
			continue
		}
		child, changed := edit(at, m)
		if !changed {
			continue
		}
		if edited == nil {
			edited = a.CopyMembers(members)
		}
		edited[at].Value = child
	}
	if edited == nil {
		return element, false
	}
	if !e.leavesGaps() {
		edited = slices.DeleteFunc(edited, func(m value.Member) bool { return m.Value.Kind() == value.Missing })
	}
	return e.record(a.WithContent(element, edited), element), true
}
