package expr

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// loop is a $each, which makes an item of each match.
type loop struct {
	*Frame
	each func(visit func(value.Value))
	item Expr
	text []byte // the JSON so far, while the list is made as that
}

func (l *loop) compile(isOutput bool) Expr {
	a := l.Arena
	push := func(match value.Value) {
		l.Event = a.Open(match)
		if v := l.item.Eval(); v.Kind() != value.Missing || !l.item.optional {
			a.Push("", v.Present())
		}
		l.position++
	}
	build := func() value.Value {
		mark := a.Mark()
		l.run(push)
		return a.List(mark)
	}
	if !isOutput {
		return Expr{Type: value.ListType, Eval: build}
	}
	appendJSON := l.asJSON()
	return Expr{Type: value.ListType, appendJSON: appendJSON, Eval: func() value.Value {
		if l.Leeway&format.CopiesJSON == 0 {
			return build()
		}
		return value.New(value.List, a.Keep(appendJSON(a.Buffer())), 0)
	}}
}

func (l *loop) run(visit func(value.Value)) {
	outer, position, top := l.Event, l.position, l.top
	l.position = 0
	if top.Kind() == value.Missing {
		l.top = outer
	}
	l.each(visit)
	l.Event, l.position, l.top = outer, position, top
}

func (l *loop) asJSON() func([]byte) []byte {
	a := l.Arena
	add := func(match value.Value) {
		l.Event = a.Open(match)
		l.text = l.appendMember(append(l.text, ','), len(l.text), &l.item)
		a.CheckText(len(l.text))
		l.position++
	}
	return func(dst []byte) []byte {
		l.text = dst
		l.run(add)
		list := enclose(l.text, len(dst), '[', ']')
		l.text = nil
		return list
	}
}
