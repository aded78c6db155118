package siddhi

import (
	"strconv"
	"strings"
	"time"
)

// milliseconds returns the length of the unit of time that a token names, or 0 if it names none.
func (t token) milliseconds() int64 {
	const day = 24 * time.Hour
	lengths := map[string]time.Duration{
		"year": 365 * day, "month": 30 * day, "week": 7 * day, "day": day, "hour": time.Hour,
		"minute": time.Minute, "min": time.Minute, "second": time.Second, "sec": time.Second,
		"millisecond": time.Millisecond, "millisec": time.Millisecond,
	}
	if t.kind != wordToken {
		return 0
	}
	return lengths[strings.TrimSuffix(strings.ToLower(t.text), "s")].Milliseconds()
}

// number reads a number, or a length of time such as 1 min 30 sec, which is a long that counts milliseconds.
func (p *parser) number() *node {
	count := &node{kind: literalNode, token: p.next()}
	if p.milliseconds() == 0 {
		return count
	}
	total := p.timesUnit(count)
	for p.kind == numberToken {
		count = &node{kind: literalNode, token: p.next()}
		total = combined(total, "+", p.timesUnit(count))
	}
	return total
}

// timesUnit reads the unit of time after a count.
func (p *parser) timesUnit(count *node) *node {
	length := p.milliseconds()
	if length == 0 {
		p.unexpected("a unit of time")
	}
	factor := token{kind: numberToken, text: strconv.FormatInt(length, 10) + "L", pos: p.next().pos}
	return combined(count, "*", &node{kind: literalNode, token: factor})
}

func combined(left *node, operator string, right *node) *node {
	sign := token{kind: symbolToken, text: operator, pos: right.token.pos}
	return &node{kind: operatorNode, token: sign, args: []*node{left, right}}
}
