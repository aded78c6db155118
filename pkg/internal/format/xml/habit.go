package xml

import (
	"slices"
	"sort"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// habit is an event that has been parsed, as its tree and as its markup with a
// gap for each text and each value of an attribute. Most inputs repeat that
// markup event after event. An event that has it is as well-formed and has the
// same tree, so only its gaps have to be read, and put in their places.
type habit struct {
	gaps    []gap
	tail    string // the markup after the last gap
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

// replay reads the event at i into the tree, and returns its end if it fits.
func (h *habit) replay(p *Parser, i int) (end int, fits bool) {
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
			if found, i = g.read(p, start); i == failed {
				return 0, false
			}
		}
		switch {
		case g.place == nil:
		case g.stop == '<':
			*g.place = value.NewElement(g.place.Node(), found, g.place.Flags())
		case p.infer != 0:
			*g.place = value.Infer(found, p.infer)
		default:
			*g.place = value.NewString(found)
		}
	}
	if !strings.HasPrefix(text[i:], h.tail) {
		return 0, false
	}
	h.starts[len(h.gaps)], h.misses = i, 0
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
	p.entity = ""
	end, plain := p.chars(start, g.stop)
	switch in := inAttribute; {
	case end == failed || p.entity != "" || format.IsBlank(p.text[start:end]):
		return "", failed
	case plain || g.place == nil:
		return p.text[start:end], end
	default:
		if g.stop == '<' {
			in = inContent
		}
		return p.arena.Keep(p.decode(p.arena.Buffer(), start, end, in)), end
	}
}

// span is where a gap was in the event that a habit is learnt from.
type span struct {
	start, end int
	tag        int    // where the element that it belongs to begins
	attribute  string // empty for text
}

// learn makes the habit that of an event that the parser has read. Each try costs
// time, so it waits for twice as many misses in a row as the one before.
func (h *habit) learn(event value.Value, slots []value.Value) {
	const longest = 3 << 10 // too short to nest more than half of format.MaxDepth
	source := event.Node().Source
	if h.misses++; h.misses < 4<<min(h.tries, 10) || len(source) > longest {
		return
	}
	h.misses, h.tries = 0, h.tries+1
	spans, ok := findGaps(source)
	if !ok {
		return
	}
	*h = habit{root: new(event.Clone()), picks: make([]*value.Value, len(slots)), tries: h.tries}
	kept, from := strings.Clone(source), 0
	for _, s := range spans {
		h.gaps, h.starts, from = append(h.gaps, gap{markup: kept[from:s.start], stop: source[s.end]}), append(h.starts, from), s.end
	}
	h.tail, h.starts = kept[from:], append(h.starts, from)

	// link ties the gaps and the slots to the places in the copy of an element.
	var link func(element value.Value, place *value.Value)
	link = func(element value.Value, place *value.Value) {
		node := element.Node()
		tag, _ := value.Offset(source, node.Source)
		end := tag + len(node.Source)
		first, last := sort.SearchInts(h.starts, tag+1)-1, sort.SearchInts(h.starts, end)-1
		h.extents = append(h.extents, extent{place.Node(), first, tag - h.starts[first], last, end - h.starts[last]})
		tie := func(attribute string, original value.Value, place *value.Value) {
			if n := slices.IndexFunc(spans, func(s span) bool { return s.tag == tag && s.attribute == attribute }); n >= 0 {
				h.gaps[n].place = place
			}
			for slot, v := range slots {
				// Equal text is not enough: it has to be the same piece of the input.
				if at, _ := value.Offset(v.Raw(), original.Raw()); v == original && (v.Node() != nil || v.Raw() != "" && at == 0) {
					h.picks[slot] = place
				}
			}
		}
		tie("", element, place)
		for i, attr := range node.Attrs {
			tie(attr.Key, attr.Value, &place.Node().Attrs[i].Value)
		}
		for i, child := range node.Members {
			if child.Key != "" {
				link(child.Value, &place.Node().Members[i].Value)
			}
		}
	}
	link(event, h.root)
	for slot, v := range slots {
		if v.Kind() != value.Missing && h.picks[slot] == nil {
			h.picks = nil
			break
		}
	}
}

// findGaps returns the gaps of a well-formed element, unless it has more than tags and text.
func findGaps(source string) (spans []span, ok bool) {
	if strings.Contains(source, "<!") || strings.Contains(source, "<?") {
		return nil, false
	}
	for i := 0; i < len(source); {
		tag := i
		for ; source[i] != '>'; i++ {
			if quote := source[i]; quote == '"' || quote == '\'' {
				before := strings.TrimRight(source[:i], "= \t\r\n")
				name := before[strings.LastIndexAny(before, " \t\r\n")+1:]
				start := i + 1
				// The value of xsi:nil is markup, since it changes what the element is.
				if i = start + strings.IndexByte(source[start:], quote); !strings.HasSuffix(name, ":nil") {
					spans = append(spans, span{start, i, tag, name})
				}
			}
		}
		opens, start := source[tag+1] != '/' && source[i-1] != '/', i+1
		if i = start + strings.IndexByte(source[start:], '<'); i < start {
			break
		}
		if text := source[start:i]; opens && source[i+1] == '/' && (text == "" || !format.IsBlank(text)) {
			spans = append(spans, span{start, i, tag, ""})
		}
	}
	return spans, true
}
