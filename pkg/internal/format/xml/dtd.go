package xml

import (
	"cmp"
	"iter"
	"math"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// dtd is what the internal subset of a DOCTYPE declares. Once read it does not
// change, and borrows nothing.
type dtd struct {
	source   string
	entities map[string]*entity
	elements map[string]*attributeList
	flaw     string // why no document can be read with it
}

// entity is a general entity.
type entity struct {
	text      string // its replacement, in which references to entities remain
	asContent string // text with an end tag after it, if it has markup
	size      int    // of all that it expands to
	depth     int    // of the entities in it; 0 until it is measured
	hasMarkup bool
	needs     value.Flags
	flaw      string // why it cannot be used
}

// attributeList is what is declared of one element's attributes.
type attributeList struct {
	types    map[string]string
	defaults []value.Member
}

// The limits on entities inside entities. The size only has to be past any event's.
const (
	maxEntityDepth = 40
	maxEntitySize  = math.MaxInt / 4
)

func (d *dtd) entity(name string) *entity {
	if d == nil {
		return nil
	}
	return d.entities[name]
}

func (d *dtd) equal(other *dtd) bool {
	return d == other || d != nil && other != nil && d.source == other.source
}

// measure works out what an entity expands to, without expanding it. outer is
// how many entities it is inside of.
func (d *dtd) measure(name string, lenient bool, outer int) *entity {
	e := d.entities[name]
	if e == nil || e.depth > 0 || e.flaw != "" {
		return e
	}
	tooDeep := "the entity " + quoteEntity(name) + " refers to itself, or is nested too deeply"
	if outer > maxEntityDepth {
		return &entity{flaw: tooDeep}
	}
	e.flaw = tooDeep // for a reference that leads back here
	flaw := d.measureReferences(e, lenient, outer)
	if flaw != "" || e.depth <= maxEntityDepth {
		e.flaw = flaw
	}
	return e
}

func (d *dtd) measureReferences(e *entity, lenient bool, outer int) (flaw string) {
	e.size = len(e.text)
	e.depth = 1
	e.hasMarkup = strings.Contains(e.text, "<")
	for name, ok := range references(e.text) {
		inner := d.measure(name, lenient, outer+1)
		_, isHTML := htmlEntity(name)
		switch {
		case inner != nil:
			flaw = cmp.Or(flaw, inner.flaw)
			e.size = min(e.size+inner.size, maxEntitySize)
			e.depth = max(e.depth, inner.depth+1)
			e.hasMarkup = e.hasMarkup || inner.hasMarkup
			e.needs |= inner.needs
		case lenient && (!ok || isHTML):
			e.needs |= value.Mended
		case ok:
			flaw = cmp.Or(flaw, undeclaredEntity(name))
		default:
			flaw = cmp.Or(flaw, "an entity holds an & that begins no reference")
		}
	}
	if e.hasMarkup {
		e.asContent = e.text + "</>"
	}
	return flaw
}

// references yields the name of each reference in text that is no character's, and false for a bare &.
func references(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for i := 0; i < len(text); i++ {
			if strings.HasPrefix(text[i:], cdataOpen) {
				i += max(0, strings.Index(text[i:], cdataClose))
			}
			if text[i] != '&' {
				continue
			}
			name, _, ok := cutReference(text, i)
			if _, isCharacter := character(name); !isCharacter && !yield(name, ok) {
				return
			}
		}
	}
}

// applyDTD completes the attributes pushed since mark with what is declared of them.
func (t *tokenizer) applyDTD(element string, mark int) {
	list := t.dtd.elements[element]
	if list == nil {
		return
	}
	given := t.arena.Pending(mark)
	for i := range given {
		attr := &given[i]
		typed := t.typed(attr.Value, list.types[attr.Key])
		if typed.Raw() != attr.Value.Raw() {
			t.needs |= value.NeedsDTD
		}
		attr.Value = typed
	}
	if len(list.defaults) == 0 || t.room < 0 {
		return
	}
	have := t.arena.Indexed(t.arena.ObjectOf(t.arena.CopyMembers(given)))
	for _, attr := range list.defaults {
		if t.arena.Get(have, attr.Key).Kind() == value.Missing {
			t.arena.Push(attr.Key, t.typed(value.Infer(attr.Value.Raw(), t.infer), list.types[attr.Key]))
			t.needs |= value.NeedsDTD
			t.spend(len(attr.Key) + len(attr.Value.Raw()) + len(` =""`))
		}
	}
}

// typed returns the value of an attribute that is declared to be of a type. Only CDATA keeps all its blanks.
func (t *tokenizer) typed(v value.Value, kind string) value.Value {
	if kind == "" || kind == "CDATA" {
		return v
	}
	if strings.Contains(v.Raw(), " ") {
		words := strings.FieldsFunc(v.Raw(), func(r rune) bool { return r == ' ' })
		v = value.Infer(strings.Join(words, " "), t.infer)
	}
	if kind == "ID" {
		return v.With(value.Identifier)
	}
	return v
}
