package yamledit

import (
	"slices"

	"go.yaml.in/yaml/v4"
)

// Set puts a value at a path. A new key goes last, with the objects that are missing on its way.
func (d *Document) Set(path Path, v Value) (Splice, error) { return d.SetBefore(path, v, nil) }

// SetBefore is Set for a key that, if it is new, goes ahead of the first of some siblings that is there.
func (d *Document) SetBefore(path Path, v Value, siblings []string) (Splice, error) {
	if len(path) == 0 {
		return Splice{}, ErrNotFound
	}
	if holder, at, ok := d.locate(path); ok {
		want := d.meaning.changed(path, func(old *Value) { *old = v })
		return d.tried(d.replace(holder, holder.entries[at], v), want)
	}
	holderPath, key := path.Cut()
	around, ok := d.Value(holderPath)
	if !ok {
		return d.setThroughNew(holderPath, Object(Member{key, v}))
	}
	if around.index(key) >= 0 { // by way of an alias
		return Splice{}, ErrUnsafe
	}
	at := slices.IndexFunc(around.Members, func(m Member) bool { return slices.Contains(siblings, m.Key) })
	if at < 0 {
		at = len(around.Members)
	}
	return d.add(holderPath, at, Member{key, v})
}

// setThroughNew adds an object on the way of a path, unless it would hide one that << has brought in.
func (d *Document) setThroughNew(path Path, object Value) (Splice, error) {
	holderPath, _ := path.Cut()
	if around, _ := d.Value(holderPath); around.Kind == ObjectKind && around.index("<<") >= 0 {
		return Splice{}, ErrUnsafe
	}
	return d.Set(path, object)
}

// add inserts a member into the collection at a path, or into null.
func (d *Document) add(path Path, at int, m Member) (Splice, error) {
	around, _ := d.Value(path)
	switch {
	case around.IsNull():
		around = Object()
	case around.IsScalar():
		return Splice{}, ErrUnsafe
	case around.Kind == ListKind:
		m.Key = ""
	}
	around.Members = slices.Insert(slices.Clone(around.Members), at, m)
	want := d.meaning.changed(path, func(old *Value) { *old = around })
	switch n := d.nodeAt(path); {
	case n != nil && len(n.entries) > 0:
		return d.tried(d.insert(n, at, around.Kind, m), want)
	case len(path) == 0:
		return d.tried(d.fillRoot(around), want)
	case n == nil || n.kind == yaml.AliasNode:
		return Splice{}, ErrUnsafe
	}
	return d.Set(path, around)
}

// Remove takes out a key with its value, or an item.
func (d *Document) Remove(path Path) (Splice, error) {
	holder, at, ok := d.locate(path)
	if !ok {
		return Splice{}, ErrNotFound
	}
	holderPath, _ := path.Cut()
	want := d.meaning.changed(holderPath, func(v *Value) { v.Members = slices.Delete(v.Members, at, at+1) })
	switch {
	case holder.isFlow:
		return d.tried(d.removeFromFlow(holder, at), want)
	case len(holder.entries) > 1:
		return d.tried(d.removeFromBlock(holder, at), want)
	case holder == d.root:
		return d.tried(d.removeFromBlock(holder, at), Null())
	}
	// A block without members would be null.
	emptied, _ := d.Value(holderPath)
	emptied.Members = nil
	return d.Set(holderPath, emptied)
}

// Rename gives a value another key.
func (d *Document) Rename(path Path, key string) (Splice, error) {
	holder, at, ok := d.locate(path)
	switch {
	case !ok || holder.kind != yaml.MappingNode:
		return Splice{}, ErrNotFound
	case holder.index(key) == at:
		return Splice{}, nil
	case holder.index(key) >= 0:
		return Splice{}, ErrKeyTaken
	}
	holderPath, _ := path.Cut()
	want := d.meaning.changed(holderPath, func(v *Value) { v.Members[at].Key = key })
	return d.tried(d.splice(holder.entries[at].key, d.speller().text(key, holder.isFlow)), want)
}

// Swap makes two members of one collection change places. In a block, the comments that end their lines go along.
func (d *Document) Swap(path Path, sibling string) (Splice, error) {
	holder, one, ok := d.locate(path)
	if !ok || holder.index(sibling) < 0 {
		return Splice{}, ErrNotFound
	}
	other := holder.index(sibling)
	if one == other {
		return Splice{}, nil
	}
	holderPath, _ := path.Cut()
	want := d.meaning.changed(holderPath, func(v *Value) {
		v.Members[one], v.Members[other] = v.Members[other], v.Members[one]
	})
	return d.tried(d.swap(holder, min(one, other), max(one, other)), want)
}

// nodeAt returns the value that is spelt out at a path, or nil.
func (d *Document) nodeAt(path Path) *node {
	if len(path) == 0 {
		return d.root
	}
	holder, at, ok := d.locate(path)
	if !ok {
		return nil
	}
	return holder.entries[at].value
}

// tried returns a splice if it gives a text with the meaning that is wanted.
func (d *Document) tried(s Splice, want Value) (Splice, error) {
	top, err := load(s.Apply(d.text))
	got := Null()
	if top != nil {
		got, err = meaningOf(top)
	}
	if err != nil || !got.Equal(want) {
		return Splice{}, ErrUnsafe
	}
	return s, nil
}
