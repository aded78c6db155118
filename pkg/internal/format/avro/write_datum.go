package avro

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// datumEncoder encodes values by a schema. It takes a value only if the type holds it unchanged.
type datumEncoder struct {
	arena   *value.Arena
	start   int           // of the event
	placed  []value.Value // the fields of the records that are open, in the schema's order
	scratch []byte
}

// misfit says why an event does not fit the schema.
type misfit struct {
	path   []string // from the inside out
	reason string
}

func (m *misfit) Error() string {
	if len(m.path) == 0 {
		return m.reason
	}
	steps := slices.Clone(m.path)
	slices.Reverse(steps)
	return strings.TrimPrefix(strings.Join(steps, ""), ".") + ": " + m.reason
}

func (m *misfit) in(step string) *misfit {
	m.path = append(m.path, step)
	return m
}

func (m *misfit) inField(key string) *misfit {
	return m.in("." + message.Printable(message.Shorten(key)))
}

func (e *datumEncoder) misfitOf(t *target, v value.Value) *misfit {
	if v.Kind() == value.Missing {
		return &misfit{reason: "the schema needs this field, and the event lacks it"}
	}
	return &misfit{reason: fmt.Sprintf("%s does not fit the schema's %s", e.arena.Describe(v), t.name)}
}

func (e *datumEncoder) appendEvent(dst []byte, t *target, event value.Value) ([]byte, error) {
	if _, hasColumn := t.places[format.ScalarColumn]; t.kind == toRecord && hasColumn && event.Kind() != value.Object {
		mark := e.arena.Mark()
		e.arena.Push(format.ScalarColumn, event)
		event = e.arena.Object(mark)
	}
	e.start = len(dst)
	e.placed = e.placed[:0]
	dst, failure := e.append(dst, t, event)
	if failure != nil {
		return dst, failure
	}
	return dst, nil
}

func (e *datumEncoder) append(dst []byte, t *target, v value.Value) ([]byte, *misfit) {
	switch {
	case t.kind == toUnion:
		return e.appendUnion(dst, t, v)
	case t.nests(v):
		return e.appendNested(dst, t, v)
	}
	out, fits := e.appendScalar(dst, t, v)
	if !fits {
		out, fits = e.appendConverted(dst, t, v)
	}
	if !fits {
		return dst, e.misfitOf(t, v)
	}
	return out, nil
}

// nests reports whether t has parts, and v is of the kind for that.
func (t *target) nests(v value.Value) bool {
	if v.Kind() == value.List {
		return t.kind == toArray
	}
	return v.Kind() == value.Object && (t.kind == toRecord || t.kind == toMap)
}

// appendUnion takes the first branch that holds v as it is, or else the first that it can be converted for.
func (e *datumEncoder) appendUnion(dst []byte, t *target, v value.Value) ([]byte, *misfit) {
	var inner *misfit
	for i, branch := range t.branches {
		if branch.kind == toNull && !v.IsNull() {
			continue
		}
		out := binary.AppendVarint(dst, int64(i))
		if !branch.nests(v) {
			if out, fits := e.appendScalar(out, branch, v); fits {
				return out, nil
			}
			continue
		}
		out, failure := e.appendNested(out, branch, v)
		if failure == nil {
			return out, nil
		}
		inner = cmp.Or(inner, failure)
	}
	for i, branch := range t.branches {
		if out, fits := e.appendConverted(binary.AppendVarint(dst, int64(i)), branch, v); fits {
			return out, nil
		}
	}
	return dst, cmp.Or(inner, e.misfitOf(t, v))
}

func (e *datumEncoder) appendNested(dst []byte, t *target, v value.Value) (_ []byte, failure *misfit) {
	members := e.arena.Members(v)
	if t.kind == toRecord {
		outer := len(e.placed)
		dst, failure = e.appendRecord(dst, t, members)
		e.placed = e.placed[:outer]
		return dst, failure
	}
	if len(members) > 0 {
		dst = binary.AppendVarint(dst, int64(len(members)))
	}
	for i := range members {
		if t.kind == toMap {
			dst = appendSized(dst, members[i].Key)
		}
		dst, failure = e.append(dst, t.item, members[i].Value)
		switch {
		case failure != nil && t.kind == toMap:
			return dst, failure.inField(members[i].Key)
		case failure != nil:
			return dst, failure.in(fmt.Sprintf("[%d]", i))
		}
		e.arena.CheckText(len(dst) - e.start) // many members can share one value
	}
	return append(dst, 0), nil
}

func (e *datumEncoder) appendRecord(dst []byte, t *target, members []value.Member) ([]byte, *misfit) {
	first := len(e.placed)
	failure := e.place(t, members)
	if failure != nil {
		return dst, failure
	}
	for i := range t.fields {
		field, v := &t.fields[i], e.placed[first+i]
		if v.Kind() == value.Missing && field.hasDefault {
			dst = append(dst, field.otherwise...)
			continue
		}
		dst, failure = e.append(dst, field.target, v)
		if failure != nil {
			return dst, failure.inField(field.key)
		}
	}
	return dst, nil
}

// place adds a value to e.placed for each field of a record.
func (e *datumEncoder) place(t *target, members []value.Member) *misfit {
	first := len(e.placed)
	e.placed = append(e.placed, make([]value.Value, len(t.fields))...)
	for i := range members {
		m := &members[i]
		place, known := i, true
		if i >= len(t.fields) || t.fields[i].key != m.Key {
			place, known = t.places[m.Key]
		}
		switch {
		case known:
			e.placed[first+place] = m.Value
		case !m.Value.IsNull():
			return (&misfit{reason: "the schema has no such field"}).inField(m.Key)
		}
	}
	return nil
}
