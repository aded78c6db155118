package parquet

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// The fields of a variant. Its value is in the variant encoding, or shredded into ordinary columns, or partly each.
const (
	namesField    = "metadata"
	encodedField  = "value"
	shreddedField = "typed_value"
)

func (f *field) child(name string) *field {
	if at := slices.IndexFunc(f.children, func(child *field) bool { return child.name == name }); at >= 0 {
		return f.children[at]
	}
	return nil
}

// becomeVariant makes a variant of an object that has the fields of one.
func (f *field) becomeVariant() {
	names := f.child(namesField)
	if !names.isBytes() {
		return
	}
	encoded, ok := f.encodedLeaves([]*leaf{names.leaf})
	if !ok {
		return
	}
	f.form = variantForm
	for _, l := range encoded {
		l.meaning = asEncoded
	}
}

func (f *field) isBytes() bool { return f != nil && f.form == scalarForm && f.leaf.meaning == asBytes }

// encodedLeaves appends the leaves that hold encoded parts of a value, and reports whether f is shaped like one.
func (f *field) encodedLeaves(leaves []*leaf) ([]*leaf, bool) {
	encoded, shredded := f.child(encodedField), f.child(shreddedField)
	switch {
	case f.form != objectForm, encoded == nil && shredded == nil:
		return nil, false
	case encoded.isBytes():
		leaves = append(leaves, encoded.leaf)
	case encoded != nil:
		return nil, false
	}
	ok := true
	for i := 0; ok && shredded != nil && i < len(shredded.children); i++ {
		leaves, ok = shredded.children[i].encodedLeaves(leaves)
	}
	return leaves, ok
}

// variant returns the value that the fields of a variant stand for.
func (b *batch) variant(f *field, fields value.Value) value.Value {
	d := variantDecoder{arena: b.arena}
	d.readNames(value.Bytes(b.arena.Get(fields, namesField).Raw()))
	v := d.unshred(f, fields).Present()
	if d.err != nil {
		b.reject(b.leaves[f.from], d.err)
	}
	return v
}

// unshred puts a value together. It is missing if it has neither part.
func (d *variantDecoder) unshred(f *field, parts value.Value) value.Value {
	var rest value.Value
	if encoded := d.arena.Get(parts, encodedField); !encoded.IsNull() {
		rest = d.value(value.Bytes(encoded.Raw()), 0)
	}
	shredded := d.arena.Get(parts, shreddedField)
	if shredded.IsNull() {
		return rest
	}
	layout := f.child(shreddedField)
	switch layout.form {
	case listForm:
		mark := d.arena.Mark()
		for _, item := range d.arena.Members(shredded) {
			d.arena.Push("", d.unshred(layout.children[0], item.Value).Present())
		}
		return d.arena.List(mark)
	case objectForm:
		return d.merge(layout, shredded, rest)
	}
	return shredded
}

// merge returns an object of the fields that were shredded and the rest, in the order of their names, as if it
// had been encoded whole. Of a name that has both, the shredded field counts.
func (d *variantDecoder) merge(layout *field, shredded, rest value.Value) value.Value {
	mark := d.arena.Mark()
	if rest.Kind() == value.Object {
		d.arena.PushAll(d.arena.Members(rest))
	} else if rest.Kind() != value.Missing {
		d.fail()
	}
	for i, member := range d.arena.Members(shredded) {
		if v := d.unshred(layout.children[i], member.Value); v.Kind() != value.Missing {
			d.arena.Push(member.Key, v)
		}
	}
	slices.SortStableFunc(d.arena.Pending(mark), func(a, b value.Member) int { return strings.Compare(a.Key, b.Key) })
	return d.arena.UniqueObject(mark)
}
