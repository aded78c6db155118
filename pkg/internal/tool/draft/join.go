package draft

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// piece is a part of a joined text: a source, or else a literal.
type piece struct {
	*source
	byRow   []string // the source's text
	fixed   bool     // that is the same in every row
	literal string
}

func (p piece) isLiteral() bool { return p.source == nil }

// cost says how unlikely a piece is. A word is more likely to come from a
// field than punctuation is, and a field to be used as it is.
func (p piece) cost() int {
	switch {
	case p.isLiteral() && hasWord(p.literal):
		return 6
	case p.isLiteral():
		return 1
	}
	return 4 + 2*int(p.change) + min(p.detour(), 1)
}

// joint is the cheapest way to the end of the wanted texts from some place in each. At the end it has no rest.
type joint struct {
	first piece
	rest  *joint
	cost  int
}

// pieces returns the pieces of a way, with neighbouring literals as one.
func (j *joint) pieces() []piece {
	var pieces []piece
	for ; j != nil && j.rest != nil; j = j.rest {
		last := len(pieces) - 1
		if last >= 0 && pieces[last].isLiteral() && j.first.isLiteral() {
			pieces[last].literal += j.first.literal
		} else {
			pieces = append(pieces, j.first)
		}
	}
	return pieces
}

// joiner looks for the sources and literals that make up a text in every row.
type joiner struct {
	wanted []string
	pieces []piece
	known  map[string]*joint // by offsets
}

// join returns the pieces of the wanted texts, or nil if no source is among them.
func join(a *value.Arena, wanted []string, sources []*source) []piece {
	const longest = 2000
	if len(wanted) == 0 || len(wanted[0]) > longest {
		return nil
	}
	j := &joiner{wanted: wanted, known: map[string]*joint{}}
	for _, s := range sources {
		if p, ok := j.pieceOf(a, s); ok {
			j.pieces = append(j.pieces, p)
		}
	}
	starts := make([]int, len(wanted))
	pieces := j.from(starts).pieces()
	if !slices.ContainsFunc(pieces, func(p piece) bool { return !p.isLiteral() }) {
		return nil
	}
	return pieces
}

// pieceOf reports whether a source occurs in the wanted text of every row, other than by mere chance.
func (j *joiner) pieceOf(a *value.Arena, s *source) (piece, bool) {
	p := piece{source: s, fixed: true}
	for row, v := range s.rows {
		if !isScalar(v) {
			return piece{}, false
		}
		text := a.Text(v)
		if !strings.Contains(j.wanted[row], text) {
			return piece{}, false
		}
		p.byRow = append(p.byRow, text)
		p.fixed = p.fixed && text == p.byRow[0]
	}
	return p, !p.fixed || hasWord(p.byRow[0]) && s.change < excerpted
}

// from returns the cheapest way on from an offset in each wanted text, or nil if there is none.
func (j *joiner) from(offsets []int) *joint {
	const mostPlaces = 5000
	key := fmt.Sprint(offsets)
	if best, ok := j.known[key]; ok || len(j.known) > mostPlaces {
		return best
	}
	isEnd := func(offset int, text string) bool { return offset == len(text) }
	if slices.EqualFunc(offsets, j.wanted, isEnd) {
		return new(joint)
	}
	var best *joint
	for _, p := range j.pieces {
		best = cheaper(best, j.through(offsets, p))
	}
	if r, size := utf8.DecodeRuneInString(j.wanted[0][offsets[0]:]); size > 0 {
		best = cheaper(best, j.through(offsets, piece{literal: string(r)}))
	}
	j.known[key] = best
	return best
}

// through returns the cheapest way on that begins with a piece, or nil.
func (j *joiner) through(offsets []int, p piece) *joint {
	next, ok := j.after(offsets, p)
	if !ok {
		return nil
	}
	rest := j.from(next)
	if rest == nil {
		return nil
	}
	return &joint{first: p, rest: rest, cost: p.cost() + rest.cost}
}

// cheaper returns the cheaper of two ways, either of which may be nil. Of two equal ones it is the first.
func cheaper(a, b *joint) *joint {
	if a == nil || b != nil && b.cost < a.cost {
		return b
	}
	return a
}

// after returns the offsets behind a piece, if it comes next in every row and is not empty in all.
func (j *joiner) after(offsets []int, p piece) ([]int, bool) {
	var next []int
	for row, start := range offsets {
		wanted := j.wanted[row]
		text := p.literal
		if !p.isLiteral() {
			text = p.byRow[row]
		}
		if !strings.HasPrefix(wanted[start:], text) {
			return nil, false
		}
		end := start + len(text)
		if !p.isLiteral() && text != "" && (p.tears(wanted, start) || p.tears(wanted, end)) {
			return nil, false
		}
		next = append(next, end)
	}
	return next, !slices.Equal(next, offsets)
}

// tears reports whether a piece that ends at an offset would be a chance part of a longer word or number.
func (p piece) tears(text string, offset int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:offset])
	after, _ := utf8.DecodeRuneInString(text[offset:])
	length := len(p.byRow[0])
	switch {
	case unicode.IsDigit(before) && unicode.IsDigit(after):
		return p.fixed || length <= 2
	case !p.fixed:
		return false
	case length == 1:
		return isWordRune(before) && isWordRune(after)
	}
	isCamelHump := !unicode.IsUpper(before) && unicode.IsUpper(after)
	return unicode.IsLetter(before) && unicode.IsLetter(after) && !isCamelHump
}
