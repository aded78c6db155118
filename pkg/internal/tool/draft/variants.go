package draft

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// withVariants returns the sources of a scope, and then their variants.
func (c *changer) withVariants(s *scope) []*source {
	if s.changed == nil {
		s.changed = slices.Clone(s.sources)
		for _, from := range s.sources {
			s.changed = append(s.changed, c.variants(from)...)
		}
	}
	return s.changed
}

// variants returns what the usual functions make of a source.
func (c *changer) variants(from *source) []*source {
	v := &variants{changer: c, of: from}
	if from.isPlainList() {
		v.tryEach(reworded, "join(', ')", "join(',')", "join(' ')", "join(';')", "join('; ')", "join('|')", "sum")
		v.try(reworded, "sum", "round(2)")
	}
	if from.scalars() == 0 {
		return v.found
	}
	v.tryEach(retyped, c.numberType(from.field), "bool", "string")
	if from.functions != nil {
		return v.found
	}
	if read := boolReader(from.example); len(read) > 1 {
		v.try(retyped, read...)
	}
	v.tryEach(reworded, "round(2)", "round(1)", "round(0)")
	if from.texts > 0 {
		v.tryEach(reworded, "upper", "lower", "trim", "nullIf('')")
	}
	v.trySplits()
	v.tryTimes()
	return v.found
}

// variants collects the functions that do something to one source.
type variants struct {
	changer *changer
	of      *source
	found   []*source
}

// try applies functions one after another, and reports whether they took every value.
func (v *variants) try(how change, functions ...string) bool {
	to, differs := v.changer.apply(v.of, how, functions...)
	if differs {
		v.found = append(v.found, to)
	}
	return to != nil
}

// tryEach applies each function on its own.
func (v *variants) tryEach(how change, functions ...string) {
	for _, function := range functions {
		v.try(how, function)
	}
}

func (v *variants) trySplits() {
	for _, separator := range []string{" ", "@", ",", ", ", ";", "|", "/", "-", ":"} {
		if strings.Contains(v.of.example.Raw(), separator) {
			split := call("split", separator)
			v.try(excerpted, split)
			v.try(excerpted, split, "first")
			v.try(excerpted, split, "last")
		}
	}
}

func (v *variants) tryTimes() {
	for _, read := range timeReaders(v.of.example.Raw()) {
		if !v.try(reworded, read) {
			continue
		}
		for _, layout := range timeLayouts() {
			if write := call("formatTime", layout); read == anyTime {
				v.try(reworded, write)
			} else {
				v.try(reworded, read, write)
			}
		}
	}
}

// call returns a function with one text for its argument.
func call(function, argument string) string { return function + "(" + syntax.Literal(argument) + ")" }

// anyTime reads the usual spellings of a time, as formatTime does by itself.
const anyTime = "time"

// timeReaders returns the functions that could read a time from values like the example.
func timeReaders(example string) []string {
	switch slash := strings.Index(example, "/"); {
	case isInt(example) && len(example) == len("1700000000"):
		return []string{call("time", "s")}
	case isInt(example) && len(example) == len("1700000000000"):
		return []string{call("time", "ms")}
	case isInt(example) && len(example) == len("20240131"):
		return []string{call("time", "%Y%m%d")}
	case slash == 1 || slash == 2:
		clock := clockLayout(example)
		return []string{call("time", "%d/%m/%Y"+clock), call("time", "%m/%d/%Y"+clock)}
	case len(onlyDigits(example)) >= len("12024"):
		return []string{anyTime}
	}
	return nil
}

// clockLayout returns the layout of what follows the day in a time like the example.
func clockLayout(example string) string {
	switch strings.Count(example, ":") {
	case 0:
		return ""
	case 1:
		return " %H:%M"
	}
	return " %H:%M:%S"
}

func timeLayouts() []string {
	layouts := []string{
		"s", "ms", "%Y-%m-%dT%H:%M:%S", "%Y%m%d", "%Y%m%d%H%M%S", "%Y-%m", "%Y",
		"%H:%M:%S", "%H:%M", "%d %b %Y", "%d %B %Y", "%b %d, %Y",
	}
	for _, day := range []string{"%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y"} {
		layouts = append(layouts, day, day+" %H:%M", day+" %H:%M:%S")
	}
	return layouts
}
