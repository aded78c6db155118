package expr

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

func seekFunction() Function {
	return Function{
		Name: "seek", Params: "place, …",
		Help: "As either, for the places in which a field may be. A place such as a[*] counts only if there is " +
			"an a. The last argument may be any expression; if it is fail, a warning names what was probably meant.",
		Examples: examplesOn(`{"data":{"a":[1]}}`,
			`seek(a[*], data.a[*])`, `[1]`,
			`seek(b, data.b, fail('no b'))`, `error: no b`,
		),
		build: buildSeek,
	}
}

func buildSeek(c *call) Expr {
	last := len(c.node.Args) - 1
	endsInPlace := isEventPath(c.node.Args[last])
	places := make([]Expr, last+1)
	for i := range places {
		if i < last || endsInPlace {
			places[i] = c.place(i)
		} else {
			places[i] = c.arg(i)
		}
	}
	e := Expr{Type: commonType(places...), Eval: func() value.Value {
		for i := range places[:last] {
			if v := places[i].Eval(); v.Kind() != value.Missing {
				return v
			}
		}
		return places[last].Eval()
	}}
	switch {
	case c.PathCheck == nil:
		e.Preferred = places[0].Slot
	case endsInPlace:
		return c.watchResult(c.node.Args[0], e)
	case places[last].neverReturns:
		return c.watchForHint(e)
	}
	return e
}

// place compiles an argument of seek, so that a[*] is missing if a is.
func (c *call) place(i int) Expr {
	e, n := c.optionalArg(i), c.node.Args[i]
	if len(n.Steps) < 2 || n.Steps[len(n.Steps)-1].Kind != syntax.ItemsStep {
		return e
	}
	c.optional++
	defer func() { c.optional-- }()
	holder := *n
	holder.Steps = n.Steps[:len(n.Steps)-1]
	list := c.path(&holder, several)
	return Expr{Type: e.Type, Eval: func() value.Value {
		if list.Eval().Kind() == value.Missing {
			return value.Value{}
		}
		return e.Eval()
	}}
}

// watchForHint keeps the record of a field whose lack rejects events. That is
// reported anyway, so only a hint is worth a warning.
func (c *call) watchForHint(e Expr) Expr {
	w, eval := c.newWatch(c.node.Args[0]), e.Eval
	e.Eval = func() value.Value {
		v := eval()
		w.matched = w.matched || v.Kind() != value.Missing
		if w.matched || w.hint != "" {
			return v
		}
		if hint := c.placeHint(); hint != "" {
			w.miss(0, hint)
		}
		return v
	}
	return e
}

// placeHint returns the hint of the place that leads furthest into the event.
func (c *call) placeHint() string {
	var best watch
	for _, n := range c.node.Args {
		if !isEventPath(n) {
			continue
		}
		p := probe{watch: new(watch), frame: c.Frame, steps: n.Steps}
		p.follow(c.a.Open(c.Frame.Event), 0)
		if p.hint != "" && p.missed > best.missed {
			best = *p.watch
		}
	}
	return best.hint
}
