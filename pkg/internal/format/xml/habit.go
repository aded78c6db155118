package xml

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// habit is an event that has been parsed, as its tree and as its markup with a
// gap for each text and each value of an attribute. Most inputs repeat that
// markup event after event. An event that has it is as well-formed and has the
// same tree, so only its gaps have to be read, and put in their places.
type habit struct {
	gaps    []gap
	tail    string        // the markup after the last gap
	nils    []*value.Node // the elements with an attribute called nil, whose namespace may be an ancestor's
	root    *value.Value
	extents []extent
	starts  []int // of each gap's markup and of the tail, in the latest event
	// picks are the places in the tree that the slots come from; nil for one that
	// is missing. If some slot has no one place, there are none.
	picks []*value.Value

	misses int // since the last event that fitted
	tries  int // at learning
}

type gap struct {
	markup string       // ahead of the gap
	stop   byte         // < or the attribute's quote
	place  *value.Value // in the tree, unless it is not wanted
}

// extent is where an element's Source lies: from an offset in one piece of markup to an offset in another.
type extent struct {
	node                    *value.Node
	first, from, last, till int
}

// replay reads the event at i, a child of parent, into the tree, and returns its end if it fits.
func (h *habit) replay(p *Parser, i int, parent *value.Node) (end int, fits bool) {
	if h.root == nil {
		return 0, false
	}
	text := p.text
	for n := range h.gaps {
		g := &h.gaps[n]
		if !strings.HasPrefix(text[i:], g.markup) {
			return 0, false
		}
		start := i + len(g.markup)
		h.starts[n] = i
		i = p.marks.Next(start)
		found := text[start:i]
		if bytescan.At(text, i) != g.stop {
			found, i = g.read(p, start)
			if i == failed {
				return 0, false
			}
		}
		switch {
		case g.place == nil:
		case g.stop == '<':
			node := g.place.Node()
			node.Text = found
			*g.place = node.Element()
		case p.infer != 0:
			*g.place = value.Infer(found, p.infer)
		default:
			*g.place = value.NewString(found)
		}
	}
	if !strings.HasPrefix(text[i:], h.tail) {
		return 0, false
	}
	h.root.Node().Parent = parent
	for _, node := range h.nils {
		if node.SaysNil() != node.Element().Has(value.Nil) {
			return 0, false
		}
	}
	h.starts[len(h.gaps)] = i
	h.misses = 0
	for n := range h.extents {
		e := &h.extents[n]
		e.node.Source = text[h.starts[e.first]+e.from : h.starts[e.last]+e.till]
	}
	return i + len(h.tail), true
}

// fill fills the slots from the tree.
func (h *habit) fill(a *value.Arena, want *path.Node, slots []value.Value) {
	if h.picks == nil {
		want.Fill(a, *h.root, slots)
	}
	for slot, place := range h.picks {
		if place != nil {
			slots[slot] = *place
		}
	}
}

// read reads a gap that has special characters. It fails for any that the parser has more to say about.
func (g *gap) read(p *Parser, start int) (string, int) {
	p.forget(0)
	end, plain := p.chars(start, g.stop)
	switch {
	case end == failed || p.flaw != "" || p.needs != 0 || value.IsBlank(p.text[start:end]):
		return "", failed
	case plain || g.place == nil:
		return p.text[start:end], end
	case g.stop == '<':
		return p.decoded(start, end, inContent), end
	}
	return p.decoded(start, end, inAttribute), end
}
