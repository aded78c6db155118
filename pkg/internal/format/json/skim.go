package json

import "strings"

// skim looks for the end of bad text at the top level, and for signs that it holds more than one event. It goes a byte
// at a time and never looks ahead, so that it can be a part of the state.
//
// Its offsets count from the start of that text, and are 0 for what has not been met.
type skim struct {
	outline
	isObject bool // the text begins as one; any other is only a line, unless it looks like the rest of a value
	indent   int  // of the first line
	sound    int  // how much of it the parser took

	at       int
	phase    phase
	later    bool // than the first line
	column   int  // how many blanks begin this line, or midLine once something follows them
	deeper   bool // this line is indented more than the first
	keyed    bool // the text begins with a key and its colon
	last     byte // that was not white space, in a string or not
	brace    stray
	nested   int  // the first { after the start
	glue     int  // the first { of the first line that no value of this one can explain
	strays   int  // how many there are like it, before next
	seam     int  // the first such { that follows a }
	next     int  // the first line that may be the next event, though it can also be a part of this one
	nextDeep int  // the depth there
	inner    bool // what came after that line shows it to be a part of this one
}

// midLine stands for the indent of a place that has more than blanks before it on its line.
const midLine = -1

type phase uint8

const (
	unclosed phase = iota
	closed         // by its last bracket, if nothing but punctuation follows
	endedOpen
	endedClosed
)

// stray is a { that begins another event if a key follows it.
type stray struct {
	at    int
	after byte // the last before it that is not white space
}

// newSkim begins on text whose first byte is first.
func newSkim(first byte, indent, sound int) skim {
	k := skim{isObject: first == '{', indent: max(indent, 0), sound: sound, column: midLine}
	if first == ',' || isCloser(first) && indent == midLine {
		k.phase = closed // what is left of the value before
	}
	return k
}

func (k *skim) hasEnded() bool { return k.phase >= endedOpen }

// feed takes text until the bad text ends, and returns how much it took.
func (k *skim) feed(text string) int {
	for i := range len(text) {
		c := text[i]
		k.judge(c)
		if k.hasEnded() {
			return i
		}
		k.move(c)
	}
	return len(text)
}

// end ends the bad text where the skim stands.
func (k *skim) end() {
	if k.phase == closed {
		k.phase = endedClosed
	} else {
		k.phase = endedOpen
	}
}

// judge notes what c shows, and ends the bad text before it if it is time.
func (k *skim) judge(c byte) {
	switch {
	case c == recordSeparator:
		k.end()
	case isLineEnd(c):
		k.endLine()
	case isSpace(c):
	case k.phase == closed:
		k.follow(c)
	default:
		if k.column != midLine {
			k.beginLine(c)
		}
		if !k.hasEnded() {
			k.noteBraces(c)
		}
	}
}

// follow judges what comes after the last bracket.
func (k *skim) follow(c byte) {
	if isOpener(c) {
		k.end()
	} else if c != ',' && !isCloser(c) {
		k.phase = unclosed
	}
}

func (k *skim) endLine() {
	isBrokenLine := !k.later && k.at >= k.sound && !k.goesOn()
	if k.phase == closed || isBrokenLine {
		k.end()
	}
	if k.next > 0 && k.previous == ',' && k.depth <= k.nextDeep {
		k.inner = true
	}
}

// goesOn reports whether the first line ends as only a line of a longer value does.
func (k *skim) goesOn() bool {
	switch k.previous {
	case ',', '{', '[':
		return true
	case ':':
		return k.isObject
	}
	return k.keyed && !isCloser(k.previous)
}

// beginLine judges the first byte of a later line. One that is indented more than the first is a part of the value.
func (k *skim) beginLine(c byte) {
	const deepest = 64 // lines that are each cut off, before the next one closes
	k.deeper = k.column > k.indent
	switch {
	case k.deeper:
	case c == ',' || isCloser(c):
		k.inner = k.inner || k.next > 0 && k.depth <= k.nextDeep
	case isOpener(c) && !k.atValue():
		k.end()
	case k.next == 0:
		if c != '"' {
			k.next = k.at
			k.nextDeep = k.depth
		}
	case !k.inner && (k.depth <= k.nextDeep || k.depth > k.nextDeep+deepest):
		k.end()
	}
}

// noteBraces looks for the start of another event, which a lost quote may have put inside a string.
func (k *skim) noteBraces(c byte) {
	brace := k.brace
	k.brace = stray{}
	if c == '"' && brace.at > 0 {
		k.noteStray(brace, false)
	}
	if c != '{' || k.at == 0 {
		return
	}
	if k.nested == 0 {
		k.nested = k.at
	}
	brace = stray{at: k.at, after: k.last}
	switch {
	case k.quote == 0 && k.atValue():
	case k.quote == 0 && k.isObject:
		k.noteStray(brace, k.inList())
	default:
		k.brace = brace
	}
}

// noteStray ends the bad text at a seam, unless that may be a list's missing comma.
func (k *skim) noteStray(brace stray, mayLackComma bool) {
	if k.glue == 0 && !k.later {
		k.glue = brace.at
	}
	mayBeValue := k.quote != 0 && strings.IndexByte(":[,", brace.after) >= 0 // if the quotes have slipped
	if !mayBeValue && k.next == 0 {
		k.strays++
	}
	if brace.after != '}' {
		return
	}
	if k.seam == 0 {
		k.seam = brace.at
	}
	if !mayLackComma && !k.later {
		k.end()
	}
}

// move goes past c.
func (k *skim) move(c byte) {
	closes := k.quote == 0 && isCloser(c)
	if c == ':' && k.quote == 0 && k.previous == '"' && k.depth == 0 {
		k.keyed = true
	}
	k.take(c)
	k.at++
	k.moveInLine(c)
	if closes && k.next > 0 && k.depth < k.nextDeep {
		k.inner = true
	}
	if closes && k.isObject && k.depth == 0 && !k.deeper {
		k.phase = closed
	}
}

func (k *skim) moveInLine(c byte) {
	switch {
	case isLineEnd(c):
		k.later = true
		k.column = 0
	case !isSpace(c):
		k.last = c
		k.column = midLine
	case k.column != midLine:
		k.column++
	}
}

// isPlainlyOne reports whether all that the skim has taken is one event, with no closer look at the text.
func (k *skim) isPlainlyOne() bool {
	return k.phase == endedClosed && !k.mayHideSeam() || k.next == 0 && k.glue == 0 && k.seam == 0
}

// length returns how much of text, which the skim has taken, is one event. It reports false if that cannot be told.
func (k *skim) length(text string, isMidLine bool) (int, bool) {
	if k.phase == endedClosed {
		return len(text), !k.hidesSeam(text)
	}
	end := len(text)
	if k.next > 0 {
		end = k.next
	}
	atSeam := k.seam > 0 && k.seam <= end
	if atSeam {
		end = k.seam
	}
	switch {
	case k.hasGluedEvent(text[:end], isMidLine):
		end = k.glue
		atSeam = false
	case k.inner, k.strays > 1 && (k.isObject || isMidLine), k.hidesSeam(text[:end]):
		return end, false
	}
	runTogether := atSeam || isMidLine && k.isObject
	return end, !k.mayHaveTakenNext(text[:end], runTogether)
}

// hidesSeam reports whether two objects meet in text where a lost quote has made them seem a string.
func (k *skim) hidesSeam(text string) bool {
	return k.mayHideSeam() && k.glue < len(text) && strings.Contains(text[k.glue:], "}{")
}

func (k *skim) mayHideSeam() bool { return k.isObject && k.glue > 0 && k.seam == 0 }

// mayHaveTakenNext reports whether text may be an event that is cut off before a value, and the next in its place.
func (k *skim) mayHaveTakenNext(text string, runTogether bool) bool {
	if runTogether {
		return k.nested > 0 && k.nested < len(text)
	}
	return k.isObject && endsInTwin(text)
}

// endsInTwin reports whether an open object ends in a whole one with the same first key. That is as likely the next
// event as a value.
func endsInTwin(text string) bool {
	lead, _, _ := strings.Cut(text, ":")
	twin := strings.LastIndex(text, lead+":")
	return twin > 0 && isValid(text[twin:])
}

func isValid(text string) bool {
	_, err := new(Parser).Parse(text)
	return err == nil
}

// hasGluedEvent reports whether text ends in a whole object that was written after an event that is cut off. The
// object at the end of a line of a log is no such event.
func (k *skim) hasGluedEvent(text string, isMidLine bool) bool {
	if k.glue == 0 || k.glue >= len(text) || !k.isObject && !isMidLine {
		return false
	}
	return isValid(text[k.glue:])
}
