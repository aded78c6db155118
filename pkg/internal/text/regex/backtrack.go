package regex

import (
	"errors"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// ErrLimit is the error of a search that has been given up.
var ErrLimit = errors.New("the regular expression backtracks too much on this text")

const (
	// stackLimit is in words, and ends a search at the same place on every machine.
	stackLimit = 4 << 20
	// timeLimit is for a search whose time grows while its stack does not: regexp2 counts no steps.
	timeLimit = 2 * time.Second
)

// backtracker is an expression for package regexp2, which counts in characters and not in bytes.
type backtracker struct{ engine *regexp2.Regexp }

func newBacktracker(expression string) (*backtracker, error) {
	engine, err := regexp2.Compile(expression, regexp2.OptionMaxBacktrackingStackSize(stackLimit))
	if err != nil {
		return nil, err
	}
	engine.MatchTimeout = timeLimit
	return &backtracker{engine}, nil
}

func (b *backtracker) find(bounds []int, text string) (_ []int, found bool, _ error) {
	err := b.each(bounds, text, func(first []int) bool {
		bounds = first
		found = true
		return false
	})
	return bounds, found, err
}

// each calls visit with the bounds of one match after another, until it returns false. It reuses bounds.
func (b *backtracker) each(bounds []int, text string, visit func(bounds []int) bool) error {
	at := cursor{text: text}
	err := b.engine.FindRunesMatches([]rune(text), 0, func(match regexp2.MatchView) bool {
		bounds = bounds[:0]
		for group := range match.GroupCount() {
			if start, length, tookPart := match.GroupRange(group); tookPart {
				bounds = append(bounds, at.seek(start), at.seek(start+length))
			} else {
				bounds = append(bounds, -1, -1)
			}
		}
		return visit(bounds)
	})
	if err != nil {
		return ErrLimit
	}
	return nil
}

// cursor is a place in a text: offset bytes, which are index characters, from its start.
type cursor struct {
	text          string
	index, offset int
}

// seek moves to a character and returns its offset.
func (c *cursor) seek(index int) int {
	for ; c.index < index; c.index++ {
		_, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
	}
	for ; c.index > index; c.index-- {
		_, size := utf8.DecodeLastRuneInString(c.text[:c.offset])
		c.offset -= size
	}
	return c.offset
}
