package regex

import (
	"math"
	"regexp/syntax"
	"unicode"
	"unicode/utf8"
)

// class is a set of characters, by their bytes.
type class struct {
	has [256]bool // all bytes above ASCII, or none
	// isPartial says that some characters above ASCII belong, which has leaves out. One of them ends the search.
	isPartial bool
	// lacks is how many bytes has lacks, and lacked the last of them.
	lacks  int
	lacked byte
	// first is the bytes that its characters may begin with.
	first byteSet
}

// rangesOf returns the lowest and the highest character of each range, if re is one character.
func rangesOf(re *syntax.Regexp) []rune {
	switch {
	case re.Op == syntax.OpCharClass:
		return re.Rune
	case re.Op == syntax.OpAnyChar:
		return []rune{0, unicode.MaxRune}
	case re.Op == syntax.OpAnyCharNotNL:
		return []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}
	case re.Op == syntax.OpLiteral && len(re.Rune) == 1:
		return rangesOfRune(re.Rune[0], re.Flags&syntax.FoldCase != 0)
	}
	return nil
}

func rangesOfRune(r rune, foldsCase bool) []rune {
	ranges := []rune{r, r}
	for other := unicode.SimpleFold(r); foldsCase && other != r; other = unicode.SimpleFold(other) {
		ranges = append(ranges, other, other)
	}
	return ranges
}

func newClass(ranges []rune) *class {
	c := new(class)
	for ; len(ranges) > 0; ranges = ranges[2:] {
		low, high := ranges[0], ranges[1]
		if high >= utf8.RuneSelf && (low > utf8.RuneSelf || high < unicode.MaxRune) {
			c.isPartial = true
			c.first = c.first.with(leadingBytes())
			high = utf8.RuneSelf - 1
		}
		for b := low; b <= min(high, math.MaxUint8); b++ {
			c.has[b] = true
			c.first.add(byte(b))
		}
	}
	for b, has := range &c.has {
		if !has {
			c.lacks++
			c.lacked = byte(b)
		}
	}
	return c
}
