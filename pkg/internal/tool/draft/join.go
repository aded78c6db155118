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
	texts   []string // by row
	fixed   bool     // the same in every row
	literal string
}

// joint is the cheapest way to the end of the wanted texts from some place in each.
type joint struct {
	piece
	rest *joint
	cost int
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
	var pieces []piece
	for at := j.from(make([]int, len(wanted))); at != nil && at.rest != nil; at = at.rest {
		if last := len(pieces) - 1; at.source == nil && last >= 0 && pieces[last].source == nil {
			pieces[last].literal += at.literal
		} else {
			pieces = append(pieces, at.piece)
		}
	}
	if !slices.ContainsFunc(pieces, func(p piece) bool { return p.source != nil }) {
		return nil
	}
	return pieces
}

// pieceOf reports whether a source occurs in the wanted text of every row.
func (j *joiner) pieceOf(a *value.Arena, s *source) (piece, bool) {
	p := piece{source: s, fixed: true}
	for row, v := range s.rows {
		if v.Kind() > value.String || !strings.Contains(j.wanted[row], a.Text(v)) {
			return p, false
		}
		p.texts = append(p.texts, a.Text(v))
		p.fixed = p.fixed && p.texts[row] == p.texts[0]
	}
	return p, !p.fixed || strings.ContainsFunc(p.texts[0], isWordRune) && s.change < excerpted
}

func (j *joiner) from(offsets []int) *joint {
	const mostPlaces = 5000
	key := fmt.Sprint(offsets)
	if best, ok := j.known[key]; ok || len(j.known) > mostPlaces {
		return best
	}
	if slices.EqualFunc(offsets, j.wanted, func(offset int, text string) bool { return offset == len(text) }) {
		return new(joint)
	}
	var best *joint
	try := func(p piece, cost int) {
		if next, ok := j.after(offsets, p); ok {
			if rest := j.from(next); rest != nil && (best == nil || cost+rest.cost < best.cost) {
				best = &joint{p, rest, cost + rest.cost}
			}
		}
	}
	// A word is more likely to come from a field than punctuation is, and a field to be used as it is.
	for _, p := range j.pieces {
		cost := 4 + 2*int(p.change)
		if p.inList != "" || p.origin != "" {
			cost++
		}
		try(p, cost)
	}
	if r, size := utf8.DecodeRuneInString(j.wanted[0][offsets[0]:]); size > 0 && isWordRune(r) {
		try(piece{literal: string(r)}, 6)
	} else if size > 0 {
		try(piece{literal: string(r)}, 1)
	}
	j.known[key] = best
	return best
}

// after returns the offsets behind a piece, if it comes next in every row and is not empty in all.
func (j *joiner) after(offsets []int, p piece) ([]int, bool) {
	var next []int
	for row, start := range offsets {
		text, wanted := p.literal, j.wanted[row]
		if p.source != nil {
			text = p.texts[row]
		}
		end := start + len(text)
		if !strings.HasPrefix(wanted[start:], text) || p.source != nil && text != "" && (p.tears(wanted, start) || p.tears(wanted, end)) {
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
	if unicode.IsDigit(before) && unicode.IsDigit(after) {
		return p.fixed || len(p.texts[0]) <= 2
	}
	if p.fixed && len(p.texts[0]) == 1 {
		return isWordRune(before) && isWordRune(after)
	}
	return p.fixed && unicode.IsLetter(before) && unicode.IsLetter(after) && (unicode.IsUpper(before) || !unicode.IsUpper(after))
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
