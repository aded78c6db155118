package expr

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// PathCheck finds the paths that match in no event of a sample, which are probably
// misspelt. Expressions that are compiled for it read whole events, not slots.
type PathCheck struct {
	watches []*watch
	byKey   map[watchKey]*watch // so that compilers for several formats share them
}

type watchKey struct {
	text string
	pos  mapping.Pos
}

// watch is the record of one path.
type watch struct {
	watchKey
	matched bool
	missed  int    // one more than the furthest step at which it was lost
	hint    string // for that step
	advice  string // if there is no hint
}

// Done reports whether every path has matched.
func (a *PathCheck) Done() bool {
	for _, w := range a.watches {
		if !w.matched {
			return false
		}
	}
	return true
}

// Warnings returns a line for each path that was looked for and never found.
func (a *PathCheck) Warnings() []string {
	var lines []string
	seen := map[string]bool{}
	for _, w := range a.watches {
		if !w.matched && w.missed > 0 && !seen[w.text] {
			seen[w.text] = true
			lines = append(lines, fmt.Sprintf("%s matches nothing (%s)%s", message.Quote(w.text), w.pos, cmp.Or(w.hint, w.advice)))
		}
	}
	return lines
}

func (c *Compiler) newWatch(n *syntax.Node) *watch {
	a, key := c.PathCheck, watchKey{c.textOf(n), c.source.Pos}
	if a.byKey[key] == nil {
		if a.byKey == nil {
			a.byKey = map[watchKey]*watch{}
		}
		a.byKey[key] = &watch{watchKey: key}
		a.watches = append(a.watches, a.byKey[key])
	}
	return a.byKey[key]
}

// watch returns eval with a record kept of how far the steps get.
func (c *Compiler) watch(n *syntax.Node, start func() value.Value, steps []syntax.Step, eval func() value.Value) func() value.Value {
	w := c.newWatch(n)
	if word := syntax.Spell(steps); word == w.text && len(steps) == 1 && c.source.Pos.IsFlag() && (c.inSet || strings.Contains(c.source.Text[:n.Start], "=")) {
		w.advice = "; text needs quotes that the shell leaves alone, as in \"'" + word + "'\""
	}
	if c.condition == n {
		w.advice = "; for a computed index write get(list, " + w.text + ")"
	}
	return func() value.Value {
		if !w.matched {
			c.probe(w, start(), steps, 0, false)
		}
		return eval()
	}
}

func (c *Compiler) watchEach(n *syntax.Node, start *Expr, steps []syntax.Step) {
	w, eval := c.newWatch(n), start.Eval
	start.Eval = func() value.Value {
		v := eval()
		if !w.matched {
			c.probe(w, documentFor(c.Frame.Arena, v, steps[0]), steps, 0, true)
		}
		return v
	}
}

// watchResult keeps the record of an expression that looks for something by its result alone.
func (c *Compiler) watchResult(n *syntax.Node, e Expr) Expr {
	if c.PathCheck == nil || c.optional > 0 {
		return e
	}
	w, eval := c.newWatch(n), e.Eval
	e.Eval = func() value.Value {
		v := eval()
		w.matched, w.missed = w.matched || v.Kind() != value.Missing || c.Frame.Err != nil, 1
		return v
	}
	return e
}

// probe follows steps[i:] from v, taking every filter as passed. flatten lets a name look into a list.
func (c *Compiler) probe(w *watch, v value.Value, steps []syntax.Step, i int, flatten bool) {
	a := c.Frame.Arena
	if keys, _ := leadingKeys(steps[i:]); v.Has(value.Flat) && len(keys) > 0 {
		if field := path.Get(a, v, keys); field.Kind() != value.Missing {
			c.probe(w, field, steps, i+len(keys), flatten)
		} else {
			w.miss(i, message.Hint(syntax.Spell(steps[i:i+len(keys)]), path.Names(a, v)))
		}
		return
	}
	if i == len(steps) || v.Kind() >= value.Ambiguous {
		w.matched = true
		return
	}
	isList := v.Kind() == value.List || v.Kind() == value.Repeated
	switch s := steps[i]; {
	case v.IsNull():
	case s.Kind == syntax.DeepStep:
		found := false
		c.descent(s, func(_, _ value.Value, _ visitor) { found = true }, nil)(v)
		if w.matched = w.matched || found; !found {
			w.miss(i, message.Hint(s.Key, deepNames(a, a.AsData(v), nil)))
		}
	case s.Kind == syntax.ValuesStep || s.Kind == syntax.MembersStep || s.Kind == syntax.KeyOrIndexStep:
		w.matched = true
	case isList && (s.Kind != syntax.KeyStep || flatten || v.Kind() == value.Repeated):
		if s.Kind != syntax.KeyStep {
			i++
		}
		items := a.Members(v)
		w.matched = w.matched || i == len(steps)
		for n := 0; n < len(items) && !w.matched; n++ {
			c.probe(w, items[n].Value, steps, i, flatten)
		}
	case s.Kind != syntax.KeyStep:
		c.probe(w, v, steps, i+1, flatten)
	case isList:
		w.miss(i, "; that is a list, so write "+syntax.Spell(steps[:i])+"[*]."+syntax.Spell(steps[i:]))
	default:
		if field := a.Get(v, s.Key); field.Kind() != value.Missing {
			c.probe(w, field, steps, i+1, flatten)
		} else {
			w.miss(i, nameHint(a, v, steps[i:]))
		}
	}
}

func (w *watch) miss(step int, hint string) {
	if step+1 > w.missed || step+1 == w.missed && w.hint == "" {
		w.missed, w.hint = step+1, hint
	}
}

// nameHint suggests what the first of steps, which v lacks, may have meant.
func nameHint(a *value.Arena, v value.Value, steps []syntax.Step) string {
	name, names := steps[0].Key, path.Names(a, v)
	if v.Kind() == value.Element {
		if _, own := value.SplitName(v.Node().Name); own == name {
			return "; paths start inside <" + message.Printable(own) + ">"
		}
	}
	if dotted := syntax.Spell(steps); len(steps) > 1 && a.Get(v, dotted).Kind() != value.Missing {
		return "; a key with dots in it is written " + syntax.Key(dotted)
	}
	return message.Hint(name, names)
}

// deepNames appends the first keys at any depth of v.
func deepNames(a *value.Arena, v value.Value, names []string) []string {
	const most = 2000
	for _, m := range a.Members(v) {
		if len(names) < most {
			names = deepNames(a, m.Value, append(names, m.Key))
		}
	}
	return names
}
