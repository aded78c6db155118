package xml

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// state is where in the input's structure a block begins.
type state struct {
	encoding string // of the first declaration
	stage    stage
	dtd      *dtd
	prolog   string // as far as earlier blocks had it, if Outside is demanded
	levels   []level
	root     value.Value // the wanted fields of the open document
	reached  bool        // the open document has all but the last name of Each
	found    bool        // and that too

	// What Cut goes by. These are no part of the position.
	eventTag, rootTag string
}

func (s *state) Equal(other format.State) bool {
	o, ok := other.(*state)
	if !ok || s.encoding != o.encoding || s.stage != o.stage || s.prolog != o.prolog || !s.dtd.equal(o.dtd) {
		return false
	}
	return s.root == o.root && s.reached == o.reached && s.found == o.found &&
		slices.EqualFunc(s.levels, o.levels, sameLevel)
}

func sameLevel(a, b level) bool {
	x, y := a.element.Node(), b.element.Node()
	a.element, b.element = value.Value{}, value.Value{}
	return a == b && (x == y || x.Name == y.Name && !a.peeked && slices.Equal(x.Attrs, y.Attrs))
}

func (s *scanner) Rest() (int, format.State) {
	rest := s.state
	rest.dtd = s.parser.dtd
	if s.stage == inProlog && s.Outside {
		rest.prolog = strings.Clone(s.prolog + s.text[s.prologFrom:s.pos])
	}
	rest.eventTag = strings.Clone(s.eventTag)
	rest.rootTag = ""
	if s.ended {
		rest.rootTag = strings.Clone(s.rootTag)
	}
	rest.levels = slices.Clone(s.levels)
	for i := range rest.levels {
		l := &rest.levels[i]
		if l.detached {
			continue
		}
		l.element = l.element.Clone()
		l.detached = true
		if i == 0 {
			rest.root = s.root.Clone()
		} else {
			l.element.Node().Parent = rest.levels[i-1].element.Node()
		}
	}
	return s.pos, &rest
}

// Cut ends the text before the last start tag of a document or, within a long
// document, of an event.
func (r *reader) Cut(text string, from format.State) int {
	at, _ := from.(*state)
	if at == nil {
		return 0
	}
	for _, name := range []string{at.rootTag, at.eventTag} {
		tag := "<" + name
		for end := len(text); name != "" && end > 0; {
			end = strings.LastIndex(text[:end], tag)
			if next := bytescan.At(text, end+len(tag)); end > 0 && (next == '>' || next == '/' || isSpace(next)) {
				return end
			}
		}
	}
	return 0
}
