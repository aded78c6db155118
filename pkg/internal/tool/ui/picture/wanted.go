package picture

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/tool/yamledit"
	"github.com/evmap/evmap/pkg/mapping"
)

// memberOf returns the value of an object's key, or null.
func memberOf(object yamledit.Value, key string) yamledit.Value {
	for _, m := range object.Members {
		if m.Key == key && object.Kind == yamledit.ObjectKind {
			return m.Value
		}
	}
	return yamledit.Null()
}

// drawWanted gives an object the members that only the example has, in their places.
func (p *Picture) drawWanted(t *Target) {
	if t.wanted.Kind != yamledit.ObjectKind {
		return
	}
	next := len(t.Members) // the index of the member that follows in the example
	for _, wanted := range slices.Backward(t.wanted.Members) {
		at := slices.IndexFunc(t.Members, func(m *Target) bool { return m.Name == wanted.Key })
		switch {
		case at >= 0:
			next = at
		case !native.IsReserved(wanted.Key):
			t.Members = slices.Insert(t.Members, next, p.newWanted(t, wanted.Key))
		}
	}
}

func (p *Picture) newWanted(holder *Target, key string) *Target {
	t := holder.newMember(key)
	t.IsWanted = true
	p.place(t, holder.address.To(key), mapping.Pos{})
	t.IsLocked = holder.IsLocked
	if t.wanted.Kind == yamledit.ObjectKind {
		t.Kind = ObjectKind
	}
	if each := memberOf(t.wanted, native.EachKey); !each.IsNull() {
		t.Kind = EachKind
		t.inner = p.followEach(mapping.Expr{Text: each.Text}, place{scope: t.scope})
	}
	p.drawWanted(t)
	return t
}

// Missing returns the outermost targets that only the example has.
func (p *Picture) Missing() []*Target { return p.Target.missing() }

func (t *Target) missing() []*Target {
	if t.IsWanted {
		return []*Target{t}
	}
	var all []*Target
	for _, m := range t.Members {
		all = append(all, m.missing()...)
	}
	return all
}

// Open returns the names of the event's fields that are null.
func (p *Picture) Open() []string {
	var names []string
	for _, t := range p.Target.Members {
		if t.isOpen() && t.IsNamed {
			names = append(names, t.Name)
		}
	}
	return names
}

func (t *Target) isOpen() bool { return t.Kind == ValueKind && t.Expression == "" }

// TargetOf returns the innermost target on the way down some keys.
func (p *Picture) TargetOf(keys []string) *Target {
	t := p.Target
	for _, key := range keys {
		if m := p.targets[idBelow(t.ID, key)]; m != nil {
			t = m
		} else {
			break
		}
	}
	return t
}

// Label returns the target's path in the result.
func (t *Target) Label() string { return t.label }

// Complete gives each field that is null or missing the value that a drafted map has for it. It returns their number.
func (e *Editor) Complete(drafted yamledit.Value) (int, error) {
	root := e.picture.Target
	if root.node == nil && !drafted.IsNull() && len(e.picture.step.Set) == 0 && !root.IsLocked {
		return max(1, len(drafted.Members)), e.put(root, drafted)
	}
	return e.complete(root, drafted)
}

func (e *Editor) complete(t *Target, drafted yamledit.Value) (int, error) {
	switch {
	case drafted.IsNull() || t.IsLocked:
		return 0, nil
	case t.IsWanted || t.isOpen() || t.Kind == ListKind && len(t.Members) == 0:
		return 1, e.put(t, drafted)
	}
	total := 0
	for _, m := range t.Members {
		count, err := e.complete(m, memberOf(drafted, m.Name))
		total += count
		if err != nil {
			return total, err
		}
	}
	return total, nil
}
