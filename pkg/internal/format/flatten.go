package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// ScalarColumn is the name that a format of named fields gives to an event that is no object.
const ScalarColumn = "value"

// Flatten appends an event's fields to dst, with nested keys joined by dots. It
// fails if two of them end up with one name.
func Flatten(a *value.Arena, dst []value.Member, event value.Value) ([]value.Member, error) {
	if event.Kind() != value.Object {
		return append(dst, value.Member{Key: ScalarColumn, Value: event}), nil
	}
	members, isFlat := FlatFields(a, event)
	if isFlat {
		return append(dst, members...), nil
	}
	start := len(dst)
	dotted := slices.ContainsFunc(members, hasDot)
	for i := range members {
		var inner bool
		dst, inner = flattenInto(a, dst, members[i].Key, members[i].Value)
		dotted = dotted || inner
	}
	checkFields(a, dst[start:])
	if !dotted {
		return dst, nil // so the joined keys differ as the keys did
	}
	return dst, checkDistinct(dst[start:])
}

// FlatFields returns an event's own fields, and whether they are what [Flatten] would copy.
func FlatFields(a *value.Arena, event value.Value) (fields []value.Member, isFlat bool) {
	if event.Kind() != value.Object {
		return nil, false
	}
	fields = a.Members(event)
	return fields, !checkFields(a, fields)
}

// checkFields holds fields to the limit on text, since many can share one long value.
func checkFields(a *value.Arena, fields []value.Member) (holdsObject bool) {
	length := 0
	for i := range fields {
		field := &fields[i]
		length += len(field.Key) + len(field.Value.Raw())
		if field.Value.Kind() == value.Object {
			holdsObject = true
		}
	}
	a.CheckText(length)
	return holdsObject
}

func hasDot(m value.Member) bool { return strings.IndexByte(m.Key, '.') >= 0 }

func checkDistinct(fields []value.Member) error {
	taken := make(map[string]bool, len(fields))
	for _, field := range fields {
		if taken[field.Key] {
			return fmt.Errorf(sameJoinedKeys, message.Quote(field.Key))
		}
		taken[field.Key] = true
	}
	return nil
}

const sameJoinedKeys = "two fields are both called %s once their keys are joined"

// flattenInto appends the leaves of field, and reports whether a key inside it has a dot.
func flattenInto(a *value.Arena, dst []value.Member, key string, field value.Value) (_ []value.Member, dotted bool) {
	var members []value.Member
	if field.Kind() == value.Object {
		members = a.Members(field)
	}
	if len(members) == 0 {
		return append(dst, value.Member{Key: key, Value: field}), false
	}
	if len(dst)+len(members) > a.Limits.Values { // many fields can share one object
		a.CheckValues(len(dst) + len(members))
	}
	for i := range members {
		m := &members[i]
		joined := append(a.Buffer(), key...)
		joined = append(joined, '.')
		joined = append(joined, m.Key...)
		var inner bool
		dst, inner = flattenInto(a, dst, a.Keep(joined), m.Value)
		dotted = dotted || inner || hasDot(*m)
	}
	return dst, dotted
}
