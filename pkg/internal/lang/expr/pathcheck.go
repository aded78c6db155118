package expr

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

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
			hint := cmp.Or(w.hint, w.advice)
			lines = append(lines, fmt.Sprintf("%s matches nothing (%s)%s", message.Quote(w.text), w.pos, hint))
		}
	}
	return lines
}

func (c *Compiler) newWatch(n *syntax.Node) *watch {
	return c.PathCheck.watchFor(mapping.Expr{Text: c.textOf(n), Pos: c.source.Pos})
}

func (a *PathCheck) watchFor(path mapping.Expr) *watch {
	key := watchKey{path.Text, path.Pos}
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
func (c *Compiler) watch(n *syntax.Node, start func() value.Value, steps []syntax.Step, eval func() value.Value,
) func() value.Value {
	if c.PathCheck == nil || c.optional > 0 {
		return eval
	}
	w := c.newWatch(n)
	if c.source.Pos.IsFlag() && (c.inSet || c.compared == n) && len(steps) == 1 && syntax.Spell(steps) == w.text {
		w.advice = "; text needs quotes that the shell leaves alone, as in \"'" + w.text + "'\""
	}
	if n.Name == "parent" && len(c.scopes) == 0 {
		w.miss(0, "; $parent is only there under each or $each")
	}
	if c.condition == n {
		w.advice = "; for a computed index write get(list, " + w.text + ")"
	}
	p := probe{watch: w, frame: c.Frame, steps: steps}
	return func() value.Value {
		if !w.matched {
			p.follow(start(), 0)
		}
		return eval()
	}
}

func (c *Compiler) watchEach(n *syntax.Node, start func() value.Value, steps []syntax.Step) func() value.Value {
	if c.PathCheck == nil {
		return start
	}
	p := probe{watch: c.newWatch(n), frame: c.Frame, steps: steps, flattens: true}
	return func() value.Value {
		v := start()
		if !p.matched {
			p.follow(documentFor(p.frame.Arena, v, steps[0]), 0)
		}
		return v
	}
}

// watchEdit returns the function that is told how an edit has gone.
func (c *Compiler) watchEdit(n *syntax.Node, e *editor) func(changed bool) {
	if c.PathCheck == nil {
		return func(bool) {}
	}
	p := probe{watch: c.newWatch(n), frame: c.Frame, steps: n.Steps, flattens: true, needsItems: e.sets}
	var slip string
	e.adding = func(holder value.Value, key string) {
		names := slices.DeleteFunc(path.Names(e.Arena, e.before(holder)), func(name string) bool {
			return slices.Contains(e.related, name)
		})
		slip = cmp.Or(slip, message.Hint(key, names))
	}
	return func(changed bool) {
		switch {
		case slip != "":
			p.miss(len(p.steps), slip)
		case changed:
			p.matched = true
		case !p.matched:
			p.follow(p.frame.Event, 0)
		}
		slip = ""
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
		w.matched = w.matched || v.Kind() != value.Missing || c.Frame.Err != nil
		w.missed = 1
		return v
	}
	return e
}

// probe looks for a path, taking every filter as passed.
type probe struct {
	*watch
	frame      *Frame
	steps      []syntax.Step
	needsItems bool // an index past the end is a miss
	flattens   bool // a name looks into a list
}

// follow follows steps[i:] from v.
func (p probe) follow(v value.Value, i int) {
	if keys, _ := leadingKeys(p.steps[i:]); v.Has(value.Flat) && len(keys) > 0 {
		p.followColumn(v, keys, i)
		return
	}
	if i == len(p.steps) || v.Kind() >= value.Ambiguous {
		p.matched = true
		return
	}
	switch s := p.steps[i]; {
	case v.IsNull():
	case s.Kind == syntax.DeepStep:
		p.followDeep(v, i)
	case s.Kind == syntax.ValuesStep || s.Kind == syntax.MembersStep || s.Kind == syntax.KeyOrIndexStep:
		p.matched = true
	case v.Kind() == value.List || v.Kind() == value.Repeated:
		p.followItems(v, i)
	case s.Kind != syntax.KeyStep:
		p.follow(v, i+1)
	default:
		p.followKey(v, i)
	}
}

func (p probe) followColumn(row value.Value, keys []string, i int) {
	a := p.frame.Arena
	if field := path.Get(a, row, keys); field.Kind() != value.Missing {
		p.follow(field, i+len(keys))
	} else {
		p.miss(i, message.Hint(syntax.Spell(p.steps[i:i+len(keys)]), path.Names(a, row)))
	}
}

func (p probe) followDeep(v value.Value, i int) {
	d := descent{Frame: p.frame, step: p.steps[i], visit: func(value.Value) { p.matched = true }}
	d.search(v)
	if a := p.frame.Arena; !p.matched {
		p.miss(i, message.Hint(d.step.Key, deepNames(a, a.AsData(v), nil)))
	}
}

func (p probe) followItems(list value.Value, i int) {
	s := p.steps[i]
	if p.needsItems && s.Kind == syntax.IndexStep && itemAt(p.frame.Arena, list, s.Index).Kind() == value.Missing {
		p.miss(i, "; set replaces only the items that are there")
		return
	}
	if s.Kind != syntax.KeyStep {
		i++
	} else if !p.flattens && list.Kind() == value.List {
		p.miss(i, "; that is a list, so write "+syntax.Spell(intoList(p.steps, i)))
		return
	}
	p.matched = p.matched || i == len(p.steps)
	for _, item := range p.frame.Arena.Members(list) {
		if p.matched {
			return
		}
		p.follow(item.Value, i)
	}
}

// intoList returns steps as they were meant, if the name at i meets a list.
func intoList(steps []syntax.Step, i int) []syntax.Step {
	if index, err := strconv.Atoi(steps[i].Key); err == nil {
		return slices.Concat(steps[:i], []syntax.Step{{Kind: syntax.IndexStep, Index: index}}, steps[i+1:])
	}
	return slices.Concat(steps[:i], []syntax.Step{{Kind: syntax.ItemsStep}}, steps[i:])
}

func (p probe) followKey(v value.Value, i int) {
	a := p.frame.Arena
	if field := a.Get(v, p.steps[i].Key); field.Kind() != value.Missing {
		p.follow(field, i+1)
	} else {
		p.miss(i, nameHint(a, v, p.steps[i:]))
	}
}

func (w *watch) miss(step int, hint string) {
	if step+1 > w.missed || step+1 == w.missed && w.hint == "" {
		w.missed = step + 1
		w.hint = hint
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
	return cmp.Or(message.Hint(name, names), insideHint(a, v, name))
}

// insideHint names the field of an object that has a name one level further in, if one does.
func insideHint(a *value.Arena, v value.Value, name string) string {
	if v.Kind() != value.Object {
		return ""
	}
	has := func(m value.Member) bool { return a.Get(m.Value, name).Kind() != value.Missing }
	for _, field := range a.Members(v) {
		key := message.Printable(syntax.Key(field.Key))
		switch {
		case has(field):
			return "; it is inside " + key
		case field.Value.Kind() == value.List && slices.ContainsFunc(a.Members(field.Value), has):
			return "; the items of " + key + " have it, and each makes events of them"
		}
	}
	return ""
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
