package xml

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// encoder writes events as elements: by the mapping's fields as far as those
// go, and by the keys of the values from there on.
type encoder struct {
	*writer
	arena *value.Arena
	holes []value.Value
	err   error
}

// inline is the depth of an element that is not on a line of its own.
const inline = -1

// itemName is the element for an item of a list that has no key.
const itemName = "item"

func (e *encoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	e.holes, e.err = record.Holes, nil
	depth, start := e.depth, len(dst)
	if e.indent == "" {
		depth = inline
	}
	if event := e.event; event.hole < 0 {
		dst = e.object(dst, event, depth)
	} else {
		dst = e.element(dst, event.name, e.holes[0], depth, event.prefixes)
	}
	if depth != inline {
		dst = slices.Delete(dst, start, start+len(e.newline)) // a line break follows an event instead
	}
	return append(dst, e.newline...), e.err
}

// newLine begins the line of a tag, if tags have lines.
func (e *encoder) newLine(dst []byte, depth int) []byte {
	if depth != inline {
		dst = append(dst, e.newline...)
		for range depth {
			dst = append(dst, e.indent...)
		}
	}
	return dst
}

func deeper(depth int, mixed bool) int {
	if depth == inline || mixed {
		return inline
	}
	return depth + 1
}

// endElement ends an element whose content began at offset content.
func (e *encoder) endElement(dst []byte, name string, content, depth, inner int) []byte {
	if len(dst) == content {
		return append(dst[:content-1], '/', '>')
	}
	if inner != inline {
		dst = e.newLine(dst, depth)
	}
	return append(append(append(dst, '<', '/'), name...), '>')
}

func (e *encoder) attribute(dst []byte, name string, v value.Value) []byte {
	if v.IsNull() {
		return dst
	}
	dst = append(append(append(dst, ' '), name...), '=', '"')
	return append(appendValue(dst, e.arena, v, inAttribute), '"')
}

func (e *encoder) object(dst []byte, f *field, depth int) []byte {
	dst = append(append(e.newLine(dst, depth), '<'), f.name...)
	for _, attribute := range f.attributes {
		dst = e.attribute(dst, attribute.name, e.holes[attribute.hole])
	}
	dst = append(dst, '>')
	content, inner := len(dst), deeper(depth, f.mixed)
	for _, child := range f.children {
		if child.hole < 0 {
			dst = e.object(dst, child, inner)
			continue
		}
		switch v := e.holes[child.hole]; {
		case child.name == "":
			dst = appendValue(dst, e.arena, v, inContent)
		case v.Kind() <= value.String && !v.IsNull():
			dst = append(appendValue(append(e.newLine(dst, inner), child.open...), e.arena, v, inContent), child.close...)
		default:
			dst = e.repeated(dst, child.name, v, inner, child.prefixes)
		}
	}
	return e.endElement(dst, f.name, content, depth, inner)
}

// repeated writes one element for a value, or one for each item of a list.
func (e *encoder) repeated(dst []byte, name string, v value.Value, depth int, prefixes []string) []byte {
	if v.Kind() != value.List {
		return e.element(dst, name, v, depth, prefixes)
	}
	for _, item := range e.arena.Members(v) {
		dst = e.element(dst, name, item.Value, depth, prefixes)
	}
	return dst
}

func (e *encoder) element(dst []byte, name string, v value.Value, depth int, prefixes []string) []byte {
	if v.Kind() <= value.String && !v.IsNull() && isPlainName(name) {
		dst = append(append(append(e.newLine(dst, depth), '<'), name...), '>')
		return append(append(append(appendValue(dst, e.arena, v, inContent), '<', '/'), name...), '>')
	}
	members := e.arena.Members(v)
	mixed, hasAttributes := false, false
	for i := range members {
		m := &members[i]
		mixed = mixed || m.Key == value.TextKey
		if strings.HasPrefix(m.Key, "@") {
			hasAttributes = true
			if prefix, ok := declaredPrefix(m.Key[1:]); ok && e.arena.Text(m.Value) != "" {
				prefixes = append(slices.Clip(prefixes), prefix)
			}
		}
	}
	if !isName(name, prefixes) {
		name = escapeName(e.arena, name)
	}
	dst = append(append(e.newLine(dst, depth), '<'), name...)
	if hasAttributes {
		dst = e.attributes(dst, members, prefixes)
	}
	dst = append(dst, '>')
	if v.Kind() <= value.String && !v.IsNull() {
		return e.endElement(appendValue(dst, e.arena, v, inContent), name, -1, depth, inline)
	}
	content, inner := len(dst), deeper(depth, mixed)
	for i := range members {
		m := &members[i]
		switch {
		case v.Kind() == value.List:
			dst = e.element(dst, itemName, m.Value, inner, prefixes)
		case m.Key == value.TextKey:
			dst = appendValue(dst, e.arena, m.Value, inContent)
		case !strings.HasPrefix(m.Key, "@"):
			dst = e.repeated(dst, m.Key, m.Value, inner, prefixes)
		}
	}
	return e.endElement(dst, name, content, depth, inner)
}

func (e *encoder) attributes(dst []byte, members []value.Member, prefixes []string) []byte {
	mark := e.arena.Mark()
	for i := range members {
		m := &members[i]
		name, ok := strings.CutPrefix(m.Key, "@")
		if !ok {
			continue
		}
		if prefix, declares := declaredPrefix(name); declares && !slices.Contains(prefixes, prefix) || !isAttributeName(name, prefixes) {
			name = escapeName(e.arena, name)
		}
		e.arena.Push(name, m.Value)
		dst = e.attribute(dst, name, m.Value)
	}
	if name, twice := e.arena.RepeatedKey(mark); twice {
		e.err = fmt.Errorf("two attributes are both called %s once they are escaped for XML", message.Quote(name))
	}
	e.arena.Discard(mark)
	return dst
}
