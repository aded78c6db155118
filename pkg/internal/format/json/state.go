package json

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
)

// state is where in the input's structure a block begins.
type state struct {
	levels   []level
	root     scope // of the open document
	found    bool  // the open document has the path of Each
	indent   int   // at the top level: how many blanks of this line have passed, or midLine
	overlong skim  // of a bad value that is being passed over, or else the zero skim

	// What Cut goes by inside a list. These are no part of the position.
	between  string // the text from the end of one item to the first key of the next
	itemSize int
}

func (s *state) Equal(other format.State) bool {
	o, ok := other.(*state)
	if !ok || s.found != o.found || s.indent != o.indent || s.overlong != o.overlong {
		return false
	}
	return s.root == o.root && slices.Equal(s.levels, o.levels)
}

func (s *state) isSkimming() bool { return s.overlong.at > 0 }

func (s *scanner) Rest() (int, format.State) {
	indent := 0
	if len(s.levels) == 0 {
		indent = s.indentAt(s.pos)
	}
	if s.last || len(s.levels) == 0 && indent == 0 && !s.isSkimming() {
		return s.pos, nil
	}
	rest := s.state
	rest.indent = indent
	rest.root = s.root.detached()
	rest.levels = slices.Clone(s.levels)
	for i, l := range s.levels {
		rest.levels[i].parent = l.parent.detached()
	}
	if between := s.latest.lead(s.text); between != "" {
		rest.between = strings.Clone(between)
		rest.itemSize = s.latest.end - s.latest.start
	}
	return s.pos, &rest
}

// lead returns the text from the item before to the end of this one's first key, or "" if this is the first.
func (it item) lead(text string) string {
	if !strings.Contains(text[it.previousEnd:it.start], ",") {
		return ""
	}
	const longestKey = 64
	head := text[it.start:min(it.end, it.start+longestKey)]
	colon := max(0, strings.IndexByte(head, ':'))
	return text[it.previousEnd : it.start+colon+1]
}
