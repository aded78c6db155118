package regex

import (
	"math"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

type opcode uint8

const (
	literal opcode = iota // text
	single                // one character of a class that has only ASCII
	run                   // from fewest to most characters of a class
	span                  // a run of which only the longest can lead to a match
	stretch               // a span without a limit that may have just one character, so that they need not be counted
	note                  // a save that every match passes just once, and that so need never be undone
	save                  // the offset, as bound number arg
	fork                  // go on at arg, and at other if that fails
	jump                  // to arg
	assert                // that the offset is such a place
	accept
)

type instruction struct {
	op           opcode
	lazy         bool
	place        syntax.EmptyOp
	arg, other   int
	fewest, most int
	text         string
	class        *class
	first        byteSet // what the text can begin with, unless it is empty, for a match from here on
}

type compiler struct{ program []instruction }

// compile returns the program for re, or nil if it is beyond the first engine.
func compile(re *syntax.Regexp) []instruction {
	var c compiler
	if !c.compile(re) {
		return nil
	}
	c.emit(instruction{op: accept})
	lookAhead(c.program)
	simplify(c.program)
	return c.program
}

func (c *compiler) emit(in instruction) int {
	c.program = append(c.program, in)
	return len(c.program) - 1
}

// compile adds the instructions for re, and reports whether there are any that
// can match it. If not, the program is of no use.
func (c *compiler) compile(re *syntax.Regexp) bool {
	const longest = 20_000 // which bounds the matcher's recursion
	if len(c.program) >= longest {
		return false
	}
	if place := placeOf(re.Op); place != 0 {
		c.emit(instruction{op: assert, place: place})
		return true
	}
	lazy := re.Flags&syntax.NonGreedy != 0
	switch re.Op {
	case syntax.OpEmptyMatch:
		return true
	case syntax.OpLiteral:
		return c.literal(re)
	case syntax.OpCapture:
		return c.capture(re.Sub[0], re.Cap)
	case syntax.OpConcat:
		return c.sequence(re.Sub)
	case syntax.OpAlternate:
		return c.alternatives(re.Sub)
	case syntax.OpQuest:
		return c.repeat(re.Sub[0], 0, 1, lazy)
	case syntax.OpStar:
		return c.repeat(re.Sub[0], 0, -1, lazy)
	case syntax.OpPlus:
		return c.repeat(re.Sub[0], 1, -1, lazy)
	case syntax.OpRepeat:
		return c.repeat(re.Sub[0], re.Min, re.Max, lazy)
	}
	ranges := rangesOf(re)
	c.characters(ranges, 1, 1, false)
	return ranges != nil
}

func placeOf(op syntax.Op) syntax.EmptyOp {
	switch op {
	case syntax.OpBeginText:
		return syntax.EmptyBeginText
	case syntax.OpEndText:
		return syntax.EmptyEndText
	case syntax.OpBeginLine:
		return syntax.EmptyBeginLine
	case syntax.OpEndLine:
		return syntax.EmptyEndLine
	case syntax.OpWordBoundary:
		return syntax.EmptyWordBoundary
	case syntax.OpNoWordBoundary:
		return syntax.EmptyNoWordBoundary
	}
	return 0
}

func (c *compiler) literal(re *syntax.Regexp) bool {
	text := string(re.Rune)
	foldsCase := re.Flags&syntax.FoldCase != 0
	if foldsCase || len(text) == 1 {
		for _, r := range re.Rune {
			c.characters(rangesOfRune(r, foldsCase), 1, 1, false)
		}
		return true
	}
	c.emit(instruction{op: literal, text: text})
	return slices.Equal([]rune(text), re.Rune) // a surrogate has no encoding
}

func (c *compiler) capture(re *syntax.Regexp, group int) bool {
	c.emit(instruction{op: save, arg: 2 * group})
	ok := c.compile(re)
	c.emit(instruction{op: save, arg: 2*group + 1})
	return ok
}

func (c *compiler) sequence(subs []*syntax.Regexp) bool {
	for _, sub := range subs {
		if !c.compile(sub) {
			return false
		}
	}
	return true
}

func (c *compiler) alternatives(subs []*syntax.Regexp) bool {
	if len(subs) == 1 {
		return c.compile(subs[0])
	}
	at := c.emit(instruction{op: fork})
	ok := c.compile(subs[0])
	exit := c.emit(instruction{op: jump})
	c.closeFork(at, false)
	ok = ok && c.alternatives(subs[1:])
	c.program[exit].arg = len(c.program)
	return ok
}

// closeFork gives a fork its two ways: the instructions since, and past them, which a lazy one prefers.
func (c *compiler) closeFork(at int, lazy bool) {
	in := &c.program[at]
	in.arg, in.other = at+1, len(c.program)
	if lazy {
		in.arg, in.other = in.other, in.arg
	}
}

// repeat adds a run if re is one character, and otherwise copies of re. most is -1 for no limit.
func (c *compiler) repeat(re *syntax.Regexp, fewest, most int, lazy bool) bool {
	if ranges := rangesOf(re); ranges != nil {
		c.characters(ranges, fewest, most, lazy)
		return true
	}
	for range fewest {
		if !c.compile(re) {
			return false
		}
	}
	if most < 0 {
		return c.loop(re, lazy)
	}
	return c.optional(re, most-fewest, lazy)
}

// optional adds up to count copies of re.
func (c *compiler) optional(re *syntax.Regexp, count int, lazy bool) bool {
	if count == 0 {
		return true
	}
	at := c.emit(instruction{op: fork})
	ok := c.compile(re) && c.optional(re, count-1, lazy)
	c.closeFork(at, lazy)
	return ok
}

// loop leaves a round that may be empty to package regexp, which has its own rules for that.
func (c *compiler) loop(re *syntax.Regexp, lazy bool) bool {
	at := c.emit(instruction{op: fork})
	ok := !mayBeEmpty(re) && c.compile(re)
	c.emit(instruction{op: jump, arg: at})
	c.closeFork(at, lazy)
	return ok
}

// characters adds from fewest to most characters of some ranges. most is -1 for no limit.
func (c *compiler) characters(ranges []rune, fewest, most int, lazy bool) {
	in := instruction{op: run, lazy: lazy, fewest: fewest, most: most, class: newClass(ranges)}
	if most < 0 {
		in.most = math.MaxInt
	}
	isASCII := !in.class.isPartial && !in.class.has[utf8.RuneSelf]
	if isASCII && fewest == 1 && most == 1 {
		in.op = single
	}
	c.emit(in)
}
