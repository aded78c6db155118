package regex

import (
	"math"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

type opcode uint8

const (
	literal opcode = iota // text
	run                   // from fewest to most characters of set
	save                  // the offset, as bound number arg
	fork                  // go on, and at arg if that fails; the other way round if lazy
	jump                  // to arg
	atStart
	atEnd
	accept
)

type instruction struct {
	op           opcode
	lazy         bool
	arg          int
	fewest, most int
	text         string
	set          *[256]bool // has all bytes above ASCII, or none
}

type compiler struct{ program []instruction }

func (c *compiler) emit(in instruction) int {
	c.program = append(c.program, in)
	return len(c.program) - 1
}

// compile adds the instructions for re, and reports whether there are any that
// can match it. If not, the program is of no use.
func (c *compiler) compile(re *syntax.Regexp) bool {
	const longest = 500 // which bounds the matcher's recursion
	if len(c.program) >= longest {
		return false
	}
	lazy := re.Flags&syntax.NonGreedy != 0
	switch re.Op {
	case syntax.OpEmptyMatch:
	case syntax.OpBeginText:
		c.emit(instruction{op: atStart})
	case syntax.OpEndText:
		c.emit(instruction{op: atEnd})
	case syntax.OpLiteral:
		return c.literal(re)
	case syntax.OpCapture:
		return c.capture(re.Sub[0], re.Cap)
	case syntax.OpConcat:
		return c.sequence(re.Sub)
	case syntax.OpAlternate:
		return c.alternatives(re.Sub)
	case syntax.OpQuest:
		return c.optional(re.Sub[0], lazy)
	case syntax.OpStar:
		return c.repeat(re.Sub[0], 0, -1, lazy)
	case syntax.OpPlus:
		return c.repeat(re.Sub[0], 1, -1, lazy)
	case syntax.OpRepeat:
		return c.repeat(re.Sub[0], re.Min, re.Max, lazy)
	default:
		return c.repeat(re, 1, 1, false)
	}
	return true
}

func (c *compiler) literal(re *syntax.Regexp) bool {
	text := string(re.Rune)
	c.emit(instruction{op: literal, text: text})
	encodable := slices.Equal([]rune(text), re.Rune) // a surrogate is not
	return encodable && re.Flags&syntax.FoldCase == 0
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

func (c *compiler) optional(re *syntax.Regexp, lazy bool) bool {
	at := c.emit(instruction{op: fork, lazy: lazy})
	ok := c.compile(re)
	c.program[at].arg = len(c.program)
	return ok
}

func (c *compiler) alternatives(subs []*syntax.Regexp) bool {
	if len(subs) == 1 {
		return c.compile(subs[0])
	}
	at := c.emit(instruction{op: fork})
	ok := c.compile(subs[0])
	exit := c.emit(instruction{op: jump})
	c.program[at].arg = len(c.program)
	ok = ok && c.alternatives(subs[1:])
	c.program[exit].arg = len(c.program)
	return ok
}

// repeat adds a run, if re is one character. most is -1 for no limit.
func (c *compiler) repeat(re *syntax.Regexp, fewest, most int, lazy bool) bool {
	var ranges []rune
	switch {
	case re.Op == syntax.OpCharClass:
		ranges = re.Rune
	case re.Op == syntax.OpAnyChar:
		ranges = []rune{0, unicode.MaxRune}
	case re.Op == syntax.OpAnyCharNotNL:
		ranges = []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}
	case re.Op == syntax.OpLiteral && len(re.Rune) == 1 && re.Flags&syntax.FoldCase == 0:
		ranges = []rune{re.Rune[0], re.Rune[0]}
	default:
		return false
	}
	set := new([256]bool)
	for ; len(ranges) > 0; ranges = ranges[2:] {
		low, high := ranges[0], ranges[1]
		if high >= utf8.RuneSelf && (low > utf8.RuneSelf || high < unicode.MaxRune) {
			return false
		}
		for b := low; b <= min(high, math.MaxUint8); b++ {
			set[b] = true
		}
	}
	if most < 0 {
		most = math.MaxInt
	}
	c.emit(instruction{op: run, lazy: lazy, fewest: fewest, most: most, set: set})
	return true
}
