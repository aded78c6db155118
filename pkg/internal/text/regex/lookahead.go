package regex

import (
	"math"
	"regexp/syntax"
	"unicode/utf8"
)

// byteSet is a set of the bytes that a character can begin with, so an offset that has one is never inside a character.
type byteSet [4]uint64

func anyByte() byteSet      { return byteSet{math.MaxUint64, math.MaxUint64, 0, math.MaxUint64} }
func leadingBytes() byteSet { return byteSet{3: math.MaxUint64} }

func (s *byteSet) add(b byte) {
	if utf8.RuneStart(b) {
		s[b/64] |= 1 << (b % 64)
	}
}

func (s *byteSet) has(b byte) bool { return s[b/64]>>(b%64)&1 != 0 }

func (s byteSet) with(other byteSet) byteSet {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

func (s byteSet) overlaps(other byteSet) bool {
	return s[0]&other[0]|s[1]&other[1]|s[2]&other[2]|s[3]&other[3] != 0
}

// lookAhead finds what each instruction can begin with, which spares the matcher the ways that lead nowhere.
func lookAhead(program []instruction) {
	for grew := true; grew; { // the end of a loop learns from its start in the next pass
		grew = false
		for pc := len(program) - 1; pc >= 0; pc-- {
			first := firstAt(program, pc)
			grew = grew || first != program[pc].first
			program[pc].first = first
		}
	}
}

// simplify replaces the instructions that keep a way back with ones that do not, wherever that is of no use.
func simplify(program []instruction) {
	joined := 0 // where the ways of all forks so far have come together
	for pc := range program {
		switch in := &program[pc]; {
		case in.op == fork || in.op == jump:
			joined = max(joined, in.arg, in.other)
		case in.op == save && pc >= joined:
			in.op = note
		case in.op == run:
			in.op = kindOfRun(in, program[pc+1].first)
		}
	}
}

func kindOfRun(in *instruction, next byteSet) opcode {
	switch {
	case in.fewest < in.most && in.class.first.overlaps(next):
		return run
	case in.fewest <= 1 && in.most == math.MaxInt:
		return stretch
	}
	return span
}

func firstAt(program []instruction, pc int) (first byteSet) {
	switch in := &program[pc]; {
	case in.op == accept:
		return anyByte()
	case in.op == literal:
		first.add(in.text[0])
		return first
	case in.op == fork:
		return program[in.arg].first.with(program[in.other].first)
	case in.op == jump:
		return program[in.arg].first
	case in.place == syntax.EmptyEndText:
		return first
	case in.class == nil:
		return program[pc+1].first
	case in.fewest == 0:
		return in.class.first.with(program[pc+1].first)
	default:
		return in.class.first
	}
}
