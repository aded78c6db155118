package format

import (
	"slices"
	"strings"
)

// Nesting is the lists, objects or elements that are open at a place in a document, from the outside in.
type Nesting []Level

// Level is one of them.
type Level struct {
	Closer string // the text that would end it
	// Start and Whole are the offsets between which its members are whole.
	Start, Whole int
}

// Enter opens a level whose members begin at offset.
func (n *Nesting) Enter(closer string, offset int) {
	*n = append(*n, Level{Closer: closer, Start: offset, Whole: offset})
}

// Leave ends the innermost level, which is a whole member of the next.
func (n *Nesting) Leave(offset int) {
	*n = (*n)[:max(0, len(*n)-1)]
	n.EndMember(offset)
}

// EndMember notes that a member of the innermost level ends at offset.
func (n Nesting) EndMember(offset int) {
	if len(n) > 0 {
		n[len(n)-1].Whole = offset
	}
}

// Close turns the text that n is the end of into a shorter document that is whole, if there is one.
func (n Nesting) Close(text string) (string, bool) {
	// The events are where most of the text is. Ending there leaves none of them half.
	best, most := -1, 0
	for i, level := range n {
		if length := level.Whole - level.Start; length > most {
			best, most = i, length
		}
	}
	if best < 0 {
		return "", false
	}
	parts := []string{text[:n[best].Whole]}
	for _, level := range slices.Backward(n[:best+1]) {
		parts = append(parts, level.Closer)
	}
	return strings.Join(parts, ""), true
}
