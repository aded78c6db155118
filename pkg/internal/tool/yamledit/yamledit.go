// Package yamledit changes YAML as text, so that comments, order and all that an edit does not name stay byte for byte.
//
// Each edit is one [Splice]. It is tried before it is returned: the new text is parsed, and has to mean
// what the old one does with just that change. What fails this, such as a change to a value that an alias
// repeats, is refused.
package yamledit

import (
	"errors"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/internal/lang/native"
)

// Path leads to a value by the keys of objects, and the indexes of lists in decimal.
type Path []string

// To returns the path that goes on by some keys.
func (p Path) To(keys ...string) Path { return slices.Concat(p, keys) }

// Cut returns the path of what holds the value, and its key there. The path cannot be empty.
func (p Path) Cut() (holder Path, key string) { return p[:len(p)-1], p[len(p)-1] }

// Span is the part Start:End of a text, in bytes.
type Span struct{ Start, End int }

// The reasons for refusing an edit.
var (
	ErrUnsafe   = errors.New("this cannot be changed without touching something else; edit the YAML instead")
	ErrNotFound = errors.New("this is not written out in the file; edit the YAML instead")
	ErrKeyTaken = errors.New("there is a field of that name already")
)

// Document is a YAML text with the place of each of its values. It never changes.
type Document struct {
	text    string
	root    *node // nil if the text has only comments
	meaning Value
}

// Parse reads a text that has at most one document.
func Parse(text string) (*Document, error) {
	top, err := load(text)
	if err != nil {
		return nil, err
	}
	d := &Document{text: text, meaning: Null()}
	if top == nil {
		return d, nil
	}
	d.meaning, err = meaningOf(top)
	if err != nil {
		return nil, err
	}
	d.root = newLocator(text).node(top, 0, false)
	return d, nil
}

// load returns the top node of a text, or nil if it has none.
func load(text string) (*yaml.Node, error) {
	var first, second yaml.Node
	if err := native.LoadDocuments(text, &first, &second); err != nil {
		return nil, err
	}
	switch {
	case len(second.Content) > 0 && !isAbsent(second.Content[0]):
		return nil, errors.New("the text has several YAML documents")
	case len(first.Content) == 0 || isAbsent(first.Content[0]):
		return nil, nil
	}
	return first.Content[0], nil
}

// Value returns what the text means at a path, with aliases replaced by what they stand for.
func (d *Document) Value(path Path) (Value, bool) {
	v := d.meaning
	for _, key := range path {
		at := v.index(key)
		if at < 0 {
			return Value{}, false
		}
		v = v.Members[at].Value
	}
	return v, true
}

// Find returns the place of a value with its key, if the text spells it out there.
func (d *Document) Find(path Path) (Span, bool) {
	holder, at, ok := d.locate(path)
	if !ok {
		return Span{}, false
	}
	e := holder.entries[at]
	return Span{e.key.Start, e.value.End}, true
}

// locate returns the collection that has the entry at a path, and its index there.
func (d *Document) locate(path Path) (holder *node, at int, ok bool) {
	n := d.root
	for _, key := range path {
		if n == nil {
			return nil, 0, false
		}
		holder = n
		at = holder.index(key)
		if at < 0 {
			return nil, 0, false
		}
		n = holder.entries[at].value
	}
	return holder, at, holder != nil
}

// indexIn returns the index that a key of a list stands for, or -1.
func indexIn(key string, length int) int {
	at, err := strconv.Atoi(key)
	if err != nil || at < 0 || at >= length {
		return -1
	}
	return at
}
