package draft

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// change says how far a source is from the field that it reads. Of two that fit, the nearer wins.
type change uint8

const (
	unchanged change = iota
	retyped
	reworded
	excerpted
)

// changer applies functions to sources, with the code that a mapping would run.
type changer struct {
	compiler expr.Compiler
	compiled map[string]expr.Expr
	partial  bool // there are more values than the fields know of
}

func newChanger(a *value.Arena, notation number.Notation, partial bool) *changer {
	return &changer{expr.Compiler{Frame: &expr.Frame{Arena: a}, Notation: notation}, map[string]expr.Expr{}, partial}
}

// apply returns a source after a function, or nil if that fails, and whether it did anything.
func (c *changer) apply(from *source, function string, how change) (*source, bool) {
	e, ok := c.compiled[function]
	if !ok {
		e = c.compiler.Expression(mapping.Expr{Text: "$ | " + function})
		c.compiled[function] = e
	}
	frame, to, differs := c.compiler.Frame, *from, false
	to.rows, to.filter, to.change = nil, from.filter+" | "+function, max(how, from.change)
	for _, v := range from.rows {
		frame.Event, frame.Err = v, nil
		frame.Generation++
		result := e.Eval()
		if frame.Err != nil {
			return nil, false
		}
		to.rows = append(to.rows, result)
		to.respells = to.respells || frame.Arena.Text(result) != frame.Arena.Text(v)
		differs = differs || to.respells || result.Present().Kind() != v.Present().Kind()
	}
	return &to, differs
}

// numberType returns the narrower of int and number that takes all of a field's values.
func (c *changer) numberType(f *field) string {
	if !c.partial && f.tally[numberText] == f.tally[intText] && f.tally[value.Number] == f.tally[wholeNumber] {
		return "int"
	}
	return "number"
}

// variants returns what the usual functions make of a source.
func (c *changer) variants(from *source) []*source {
	var all []*source
	try := func(from *source, how change, functions ...string) {
		for _, function := range functions {
			if to, differs := c.apply(from, function, how); differs {
				all = append(all, to)
			}
		}
	}
	if from.items != nil && from.items.members == nil {
		try(from, reworded, "join(', ')", "join(',')", "join(' ')", "join(';')", "join('; ')", "join('|')", "sum")
	}
	if from.scalars() == 0 {
		return all
	}
	try(from, retyped, c.numberType(from.field), "bool", "string")
	if from.filter != "" {
		return all
	}
	if try(from, reworded, "round(2)", "round(1)", "round(0)"); from.tally[value.String] > 0 {
		try(from, reworded, "upper", "lower", "trim", "nullIf('')")
	}
	for _, separator := range []string{" ", "@", ",", ", ", ";", "|", "/", "-", ":"} {
		if strings.Contains(from.example.Raw(), separator) {
			split := "split(" + syntax.Literal(separator) + ")"
			try(from, excerpted, split, split+" | first", split+" | last")
		}
	}
	for _, read := range timeReaders(from.example) {
		toTime := cmp.Or(strings.TrimSuffix(read, " | "), "time")
		if times, _ := c.apply(from, toTime, reworded); times == nil {
			continue
		}
		try(from, reworded, toTime)
		for _, layout := range timeLayouts() {
			try(from, reworded, read+"formatTime("+syntax.Literal(layout)+")")
		}
	}
	return all
}

// timeReaders returns what could go ahead of formatTime for values like the example.
func timeReaders(example value.Value) []string {
	text := example.Raw()
	switch clock := []string{"", " %H:%M", " %H:%M:%S"}[min(strings.Count(text, ":"), 2)]; {
	case isInt(text) && len(text) == len("1700000000"):
		return []string{"time('s') | "}
	case isInt(text) && len(text) == len("1700000000000"):
		return []string{"time('ms') | "}
	case isInt(text) && len(text) == len("20240131"):
		return []string{"time('%Y%m%d') | "}
	case slices.Contains([]int{1, 2}, strings.Index(text, "/")):
		return []string{"time('%d/%m/%Y" + clock + "') | ", "time('%m/%d/%Y" + clock + "') | "}
	case len(onlyDigits(text)) >= len("12024"):
		return []string{""}
	}
	return nil
}

func timeLayouts() []string {
	layouts := []string{"s", "ms", "%Y-%m-%dT%H:%M:%S", "%Y%m%d", "%Y%m%d%H%M%S", "%Y-%m", "%Y", "%H:%M:%S", "%H:%M", "%d %b %Y", "%d %B %Y", "%b %d, %Y"}
	for _, day := range []string{"%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y"} {
		layouts = append(layouts, day, day+" %H:%M", day+" %H:%M:%S")
	}
	return layouts
}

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
