package xml

import (
	"slices"
	"sort"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// span is where a gap was in the event that a habit is learnt from.
type span struct {
	start, end int
	tag        int    // where the element that it belongs to begins
	attribute  string // empty for text
}

// lesson is an event that a habit is being learnt from.
type lesson struct {
	*habit
	source string
	spans  []span
	slots  []value.Value
}

// learn makes the habit that of an event that the parser has read. Each try costs
// time, so it waits for twice as many misses in a row as the one before.
func (h *habit) learn(event value.Value, slots []value.Value) {
	const longest = 3 << 10 // too short to nest more than half of format.MaxDepth
	source := event.Node().Source
	h.misses++
	if h.misses < 4<<min(h.tries, 10) || len(source) > longest {
		return
	}
	h.misses = 0
	h.tries++
	if strings.Contains(source, "<!") || strings.Contains(source, "<?") {
		return
	}
	*h = habit{root: new(event.Clone()), picks: make([]*value.Value, len(slots)), tries: h.tries}
	l := lesson{habit: h, source: source, spans: findGaps(source), slots: slots}
	l.cutMarkup()
	l.link(event, h.root)
	for slot, v := range slots {
		if v.Kind() != value.Missing && h.picks[slot] == nil {
			h.picks = nil
			break
		}
	}
}

// cutMarkup keeps what stands around the gaps.
func (l *lesson) cutMarkup() {
	kept, from := strings.Clone(l.source), 0
	for _, s := range l.spans {
		l.gaps = append(l.gaps, gap{markup: kept[from:s.start], stop: kept[s.end]})
		l.starts = append(l.starts, from)
		from = s.end
	}
	l.tail = kept[from:]
	l.starts = append(l.starts, from)
}

// link ties the gaps and the slots to the places in the copy of an element.
func (l *lesson) link(element value.Value, place *value.Value) {
	node, copied := element.Node(), place.Node()
	tag, _ := value.Offset(l.source, node.Source)
	l.extents = append(l.extents, l.extentOf(copied, tag, tag+len(node.Source)))
	l.tie(tag, "", element, place)
	for i, attr := range node.Attrs {
		l.tie(tag, attr.Key, attr.Value, &copied.Attrs[i].Value)
		if strings.HasSuffix(attr.Key, ":nil") {
			l.nils = append(l.nils, copied)
		}
	}
	for i, child := range node.Members {
		if child.IsChild() {
			l.link(child.Value, &copied.Members[i].Value)
		}
	}
}

func (l *lesson) extentOf(node *value.Node, start, end int) extent {
	first := sort.SearchInts(l.starts, start+1) - 1
	last := sort.SearchInts(l.starts, end) - 1
	return extent{node: node, first: first, from: start - l.starts[first], last: last, till: end - l.starts[last]}
}

// tie is link for the text or one attribute of the element whose tag begins at tag.
func (l *lesson) tie(tag int, attribute string, original value.Value, place *value.Value) {
	n := slices.IndexFunc(l.spans, func(s span) bool { return s.tag == tag && s.attribute == attribute })
	if n >= 0 {
		l.gaps[n].place = place
	}
	if original.Node() == nil && original.Raw() == "" {
		return // one empty text cannot be told from another
	}
	for slot, v := range l.slots {
		if value.Same(v, original) {
			l.picks[slot] = place
		}
	}
}

// findGaps returns the gaps of a well-formed element that has only tags and text.
func findGaps(source string) []span {
	var spans []span
	for tag := 0; ; {
		end := tag + startTagLength(source[tag:])
		for attr := range spelledAttributes(source[tag:end]) {
			// The values of these are markup, since they change what the element is.
			if _, declares := value.Declares(attr.name); !declares && !strings.HasSuffix(attr.name, ":nil") {
				start, _ := value.Offset(source, attr.text)
				spans = append(spans, span{start + attr.valueAt, start + len(attr.text) - 1, tag, attr.name})
			}
		}
		length := strings.IndexByte(source[end:], '<')
		if length < 0 {
			return spans
		}
		next := end + length
		isLeaf := source[tag+1] != '/' && source[end-2] != '/' && source[next+1] == '/'
		if isLeaf && (length == 0 || !value.IsBlank(source[end:next])) {
			spans = append(spans, span{end, next, tag, ""})
		}
		tag = next
	}
}
