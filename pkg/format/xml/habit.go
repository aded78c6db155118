package xml

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/format"
	"github.com/evmap/evmap/pkg/value"
)

// habit is the markup of an event that has been parsed, with a gap for each
// text and each value of an attribute. Most inputs repeat it event after event.
// An event with the same markup is as well-formed and has the same paths, so
// only its gaps have to be read.
type habit struct {
	gaps  []gap
	tail  string // the markup after the last gap
	picks []pick
	name  string // of the event's element

	texts  []string // of the gaps, in the latest event
	misses int      // since the last event that fitted
}

type gap struct {
	markup string // ahead of the gap
	stop   byte   // < or the attribute's quote
	wanted bool
}

// pick says how to fill a slot from the gaps.
type pick struct {
	slot  int
	gap   int // of the text, or noGap
	flags value.Flags
	node  *value.Node // of an element; nil for a string
	attrs []int       // the gap of each of the node's attributes
}

const noGap = -1

// replay reads the event at i by the habit, and returns its end if it fits.
func (h *habit) replay(p *Parser, i int, slots []value.Value) (end int, fits bool) {
	if h.tail == "" {
		return 0, false
	}
	text := p.text
	for n := range h.gaps {
		g := &h.gaps[n]
		if !strings.HasPrefix(text[i:], g.markup) {
			return 0, false
		}
		start := i + len(g.markup)
		if i = p.marks.Next(start); byteAt(text, i) == g.stop {
			h.texts[n] = text[start:i]
		} else if h.texts[n], i = g.read(p, start); i == failed {
			return 0, false
		}
	}
	if !strings.HasPrefix(text[i:], h.tail) {
		return 0, false
	}
	for n := range h.picks {
		pick := &h.picks[n]
		var text string
		if pick.gap != noGap {
			text = h.texts[pick.gap]
		}
		if pick.node == nil {
			slots[pick.slot] = value.NewString(text)
			continue
		}
		for a, gap := range pick.attrs {
			if gap != noGap {
				pick.node.Attrs[a].Value = value.NewString(h.texts[gap])
			}
		}
		slots[pick.slot] = value.NewElement(pick.node, text, pick.flags)
	}
	h.misses = 0
	return i + len(h.tail), true
}

// read reads a gap that has special characters. It fails for any that the parser has more to say about.
func (g *gap) read(p *Parser, start int) (string, int) {
	p.entity = ""
	end, plain := p.chars(start, g.stop)
	switch in := inAttribute; {
	case end == failed || p.entity != "" || format.IsBlank(p.text[start:end]):
		return "", failed
	case plain || !g.wanted:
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

// learn makes the habit that of an event whose slots the parser has filled. It
// does so ever more rarely while events do not fit, since each try costs time.
func (h *habit) learn(event *value.Node, slots []value.Value) {
	const longest = 3 << 10 // too short to nest more than half of format.MaxDepth
	if h.misses++; h.misses&(h.misses-1) != 0 && h.misses%1024 != 0 || h.tail != "" && h.misses < 4 || len(event.Source) > longest {
		return
	}
	source := event.Source
	spans, ok := findGaps(source)
	learnt := habit{name: strings.Clone(event.Name), misses: h.misses, texts: make([]string, len(spans))}
	kept, from := strings.Clone(source), 0
	for _, s := range spans {
		learnt.gaps, from = append(learnt.gaps, gap{markup: kept[from:s.start], stop: source[s.end]}), s.end
	}
	learnt.tail = kept[from:]
	for slot, v := range slots {
		if ok && v.Kind() != value.Missing {
			ok = learnt.addPick(slot, v, source, spans)
		}
	}
	if ok {
		*h = learnt
	}
}

// addPick reports whether a slot's value is one that the gaps can give.
func (h *habit) addPick(slot int, v value.Value, source string, spans []span) bool {
	use := func(matches func(span) bool) int {
		n := slices.IndexFunc(spans, matches)
		if n != noGap {
			h.gaps[n].wanted = true
		}
		return n
	}
	p := pick{slot: slot}
	switch {
	case v.Kind() == value.String && v.Raw() != "":
		start, inside := value.Offset(source, v.Raw())
		if p.gap = use(func(s span) bool { return s.start == start && s.end == start+len(v.Raw()) }); !inside || p.gap == noGap {
			return false
		}
	case v.Kind() == value.Element && len(v.Node().Members) == 0 && !v.Has(value.Indentation|value.Inferred):
		tag, _ := value.Offset(source, v.Node().Source)
		gapOf := func(attribute string) int {
			return use(func(s span) bool { return s.tag == tag && s.attribute == attribute })
		}
		if p.gap, p.node = gapOf(""), v.Clone().Node(); v.Has(value.Nil) {
			p.flags = value.Nil
		}
		for _, attr := range p.node.Attrs {
			p.attrs = append(p.attrs, gapOf(attr.Key))
		}
	default:
		return false
	}
	h.picks = append(h.picks, p)
	return true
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
