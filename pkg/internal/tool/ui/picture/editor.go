package picture

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/tool/yamledit"
)

// Editor makes one change to a mapping's text, which may take several splices. After an error it is of no use.
type Editor struct {
	// Text is the file as it is now.
	Text string
	// Chosen is the ID of the target that the change leaves in view, if any.
	Chosen string

	picture *Picture
	yaml    *yamledit.Document // of Text
}

// The reasons for refusing a change, besides those of [yamledit].
var (
	errGone     = errors.New("that field is not there any more")
	errLocked   = errors.New("this part of the mapping can only be changed in its text")
	errReserved = errors.New("that name has a meaning of its own in a map")
)

// Edit returns an editor of the picture's file, whose text may have changed since it was drawn.
func (p *Picture) Edit(text string) (*Editor, error) {
	yaml, err := yamledit.Parse(text)
	if err != nil {
		return nil, errors.New("the YAML has a fault; mend that first, or undo it")
	}
	return &Editor{Text: text, picture: p, yaml: yaml}, nil
}

func (e *Editor) apply(splice yamledit.Splice, err error) error {
	if err != nil {
		return err
	}
	e.Text = splice.Apply(e.Text)
	e.yaml, err = yamledit.Parse(e.Text)
	return err
}

func (e *Editor) set(address yamledit.Path, v yamledit.Value, before []string) error {
	return e.apply(e.yaml.SetBefore(address, v, before))
}

func (e *Editor) removeIfThere(address yamledit.Path) error {
	if _, ok := e.yaml.Value(address); !ok {
		return nil
	}
	return e.apply(e.yaml.Remove(address))
}

func (e *Editor) target(id string) (*Target, error) {
	t := e.picture.targets[id]
	switch {
	case t == nil:
		return nil, errGone
	case t.IsLocked:
		return nil, errLocked
	}
	e.Chosen = id
	return t, nil
}

// put gives a target a value. One that is not in the file yet goes where the example has it.
func (e *Editor) put(t *Target, v yamledit.Value) error {
	_, key := t.address.Cut()
	if t.parent == nil {
		return e.set(t.address, v, keysAfter(key))
	}
	if err := e.ensure(t.parent); err != nil {
		return err
	}
	var later []string
	for _, m := range t.parent.Members[slices.Index(t.parent.Members, t)+1:] {
		later = append(later, m.Name)
	}
	return e.set(t.address, v, later)
}

// ensure writes an object that is not in the file yet, without members.
func (e *Editor) ensure(t *Target) error {
	if _, ok := e.yaml.Value(t.address); ok {
		return nil
	}
	if t.Kind == EachKind {
		each := yamledit.Member{Key: native.EachKey, Value: memberOf(t.wanted, native.EachKey)}
		return e.put(t, yamledit.Object(each))
	}
	return e.put(t, yamledit.Object())
}

// SetExpression gives a value what [Target.Expression] describes.
func (e *Editor) SetExpression(id, expression string) error {
	t, err := e.target(id)
	if err != nil {
		return err
	}
	return e.put(t, valueOf(expression))
}

// SetDirective gives an object a $each or an $if, or for empty text takes that away.
func (e *Editor) SetDirective(id, key, expression string) error {
	t, err := e.target(id)
	if err != nil {
		return err
	}
	if key != native.EachKey && key != native.IfKey {
		return yamledit.ErrNotFound
	}
	return e.setDirective(t, key, strings.TrimSpace(expression))
}

func (e *Editor) setDirective(t *Target, key, expression string) error {
	if expression == "" {
		return e.removeIfThere(t.address.To(key))
	}
	if err := e.ensure(t); err != nil {
		return err
	}
	object, _ := e.yaml.Value(t.address)
	var later []string
	for _, m := range object.Members {
		if m.Key != native.EachKey {
			later = append(later, m.Key)
		}
	}
	return e.set(t.address.To(key), yamledit.String(expression), later)
}

// Add makes an empty field of a kind: last in a target that has members, and otherwise right after it.
func (e *Editor) Add(id, name string, kind Kind) error {
	t, err := e.target(id)
	if err != nil {
		return err
	}
	v := yamledit.Null()
	switch kind {
	case ObjectKind:
		v = yamledit.Object()
	case ListKind, EachKind:
		v = yamledit.List()
	}
	if t.Kind != ValueKind {
		return e.addMember(t, name, v, nil)
	}
	if t.parent == nil {
		return errors.New("the map is one value, and so has no fields")
	}
	return e.addMember(t.parent, name, v, t)
}

// addMember gives an object or a list a new member, after another or else last.
func (e *Editor) addMember(holder *Target, name string, v yamledit.Value, after *Target) error {
	if err := e.ensure(holder); err != nil {
		return err
	}
	if written, _ := e.yaml.Value(holder.address); written.Kind == yamledit.ListKind {
		name = strconv.Itoa(len(written.Members))
	}
	if _, taken := e.yaml.Value(holder.address.To(name)); taken {
		return yamledit.ErrKeyTaken
	}
	if native.IsReserved(name) {
		return errReserved
	}
	var later []string
	if after != nil {
		for _, m := range holder.Members[slices.Index(holder.Members, after)+1:] {
			later = append(later, m.Name)
		}
	}
	e.Chosen = idBelow(holder.ID, name)
	return e.set(holder.address.To(name), v, later)
}

// Rename gives a field another name.
func (e *Editor) Rename(id, name string) error {
	t, err := e.written(id)
	switch {
	case err != nil:
		return err
	case !t.IsNamed:
		return errors.New("this has no name of its own")
	case native.IsReserved(name):
		return errReserved
	}
	e.Chosen = idBelow(t.parent.ID, name)
	return e.apply(e.yaml.Rename(t.address, name))
}

// written is target for one that has to be in the file.
func (e *Editor) written(id string) (*Target, error) {
	t, err := e.target(id)
	if err == nil && t.span == (yamledit.Span{}) {
		return nil, errors.New("this field is not in the mapping yet")
	}
	return t, err
}

// Remove takes a field out of the mapping.
func (e *Editor) Remove(id string) error {
	t, err := e.written(id)
	if err != nil {
		return err
	}
	if t.parent == nil {
		return errors.New("the event itself stays; remove its fields")
	}
	e.Chosen = t.parent.ID
	if near := t.neighbour(1); near != nil && t.IsNamed {
		e.Chosen = near.ID
	} else if near := t.neighbour(-1); near != nil {
		e.Chosen = near.ID
	}
	return e.apply(e.yaml.Remove(t.address))
}

// Move makes a field change places with the next, or for a negative step the one before.
func (e *Editor) Move(id string, step int) error {
	t, err := e.written(id)
	if err != nil {
		return err
	}
	other := t.neighbour(step)
	if other == nil {
		return nil
	}
	if !t.IsNamed {
		e.Chosen = other.ID // which is that of the place
	}
	_, key := other.address.Cut()
	return e.apply(e.yaml.Swap(t.address, key))
}

// neighbour returns the nearest sibling in a direction that is in the mapping, or nil.
func (t *Target) neighbour(direction int) *Target {
	if t.parent == nil {
		return nil
	}
	siblings := slices.DeleteFunc(slices.Clone(t.parent.Members), func(m *Target) bool { return m.IsWanted })
	at := slices.Index(siblings, t) + max(-1, min(direction, 1))
	if at < 0 || at >= len(siblings) {
		return nil
	}
	return siblings[at]
}
