package timestamp

import (
	"strings"
)

// scanner reads the fields of a time. After a failure it goes on with zeros.
type scanner struct {
	rest string
	ok   bool
}

// require fails the scanner unless the condition holds.
func (s *scanner) require(condition bool) { s.ok = s.ok && condition }

func (s *scanner) skip(chars string) bool {
	length := len(s.rest)
	for s.rest != "" && strings.IndexByte(chars, s.rest[0]) >= 0 {
		s.rest = s.rest[1:]
	}
	return len(s.rest) < length
}

func (s *scanner) take(c byte) bool {
	found := s.rest != "" && s.rest[0] == c
	if found {
		s.rest = s.rest[1:]
	}
	return found
}

// takeFolded takes text in any letter case.
func (s *scanner) takeFolded(text string) bool {
	found := len(s.rest) >= len(text) && strings.EqualFold(s.rest[:len(text)], text)
	if found {
		s.rest = s.rest[len(text):]
	}
	return found
}

func (s *scanner) atSign() bool { return s.rest != "" && (s.rest[0] == '+' || s.rest[0] == '-') }

// digitsAhead returns how many digits come next.
func (s *scanner) digitsAhead() int { return countDigits(s.rest) }

// hasField reports whether a further field of a clock or an offset comes, and takes the colon before it.
func (s *scanner) hasField() bool { return s.take(':') || s.digitsAhead() > 0 }

// number reads at least fewest digits, and up to most.
func (s *scanner) number(fewest, most int) int {
	ahead := s.rest[:min(len(s.rest), most)]
	n := 0
	length := 0
	for ; length < len(ahead) && isDigit(ahead[length]); length++ {
		n = n*10 + int(ahead[length]-'0')
	}
	s.rest = s.rest[length:]
	s.require(length >= fewest)
	return n
}

// fraction reads up to that many decimal places, and returns them in units of the last.
func (s *scanner) fraction(places int) int {
	missing := places - s.digitsAhead()
	n := s.number(1, places)
	for range missing {
		n *= 10
	}
	return n
}

func (s *scanner) word() string {
	n := 0
	for n < len(s.rest) && s.rest[n]|0x20-'a' < 26 {
		n++
	}
	word := s.rest[:n]
	s.rest = s.rest[n:]
	return word
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// countDigits returns how many digits text begins with.
func countDigits(text string) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}
