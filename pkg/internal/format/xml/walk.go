package xml

import (
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// ErrCutOff says that the text of a Walker has ended.
var ErrCutOff = errors.New("the XML ends too soon")

// Walker moves through elements without building them, for a format that is written in XML. It takes
// no DTD, and goes by local names. Its text may begin and end anywhere between the children of an element.
//
// open has the names of the elements that pos is in. After the first error nothing more is found.
type Walker struct {
	tokenizer
	pos        int
	open       []string
	selfClosed bool // the innermost of them has no end tag to wait for
	mark       int  // the arena's mark, above which are those of the latest start tag
	pieces     []byte
	left       bool
	err        error
}

// Reset begins a text. What has to be decoded lives in the arena, which the walker needs for itself until it is done.
func (w *Walker) Reset(arena *value.Arena, text string) {
	w.arena = arena
	w.reset(text)
	w.forget(0)
	*w = Walker{tokenizer: w.tokenizer, open: w.open[:0], mark: arena.Mark(), pieces: w.pieces}
}

// Depth returns how many elements are open.
func (w *Walker) Depth() int { return len(w.open) }

// Child moves past the start tag of the next child of the element that is open at
// a depth, over all that is left of the child before. It reports whether there is one.
func (w *Walker) Child(depth int) bool {
	for w.isInside(depth) {
		if w.step(false) && len(w.open) == depth+1 {
			return true
		}
	}
	return false
}

// Find is Child for the next child with a name.
func (w *Walker) Find(depth int, name string) bool {
	for w.Child(depth) {
		if w.Name() == name {
			return true
		}
	}
	return false
}

func (w *Walker) isInside(depth int) bool { return len(w.open) >= depth && w.err == nil && !w.left }

// Name returns the local name of the innermost open element.
func (w *Walker) Name() string {
	_, local := value.SplitName(w.open[len(w.open)-1])
	return local
}

// Attribute returns the attribute with a local name of the child that has just been found, or "".
func (w *Walker) Attribute(name string) string {
	for _, attribute := range w.arena.Pending(w.mark) {
		if prefix, local := value.SplitName(attribute.Key); local == name && prefix != "xmlns" {
			return attribute.Value.Raw()
		}
	}
	return ""
}

// Text returns the text in the child that has just been found, and moves past its end.
func (w *Walker) Text() string {
	depth := len(w.open)
	rest := w.Rest()
	length := PlainLength(rest)
	w.pieces = w.pieces[:0]
	isPlain := strings.HasPrefix(rest[length:], "</")
	for w.isInside(depth) {
		w.step(!isPlain)
	}
	if isPlain {
		return rest[:length]
	}
	return w.arena.Keep(append(w.arena.Buffer(), w.pieces...))
}

// IsEmpty reports whether the child that has just been found has no end tag.
func (w *Walker) IsEmpty() bool { return w.selfClosed }

// Rest returns the text that is still to be read, or "" in an element that has no content.
func (w *Walker) Rest() string {
	if w.selfClosed || w.err != nil {
		return ""
	}
	return w.text[w.pos:]
}

// Pass moves over whole elements at the start of Rest, which the caller has read itself.
func (w *Walker) Pass(length int) { w.pos += length }

// Offset returns how much of the text has been read.
func (w *Walker) Offset() int { return w.pos }

// HasLeft reports whether the end tag of the element that the text began in has been met.
func (w *Walker) HasLeft() bool { return w.left }

// Err returns ErrCutOff, a *SyntaxError or nil.
func (w *Walker) Err() error { return w.err }

// step reads a run of text and the markup after it, and reports whether that is a start tag.
// If keep is set, the text is added to the pieces.
func (w *Walker) step(keep bool) (isStart bool) {
	if w.selfClosed {
		w.selfClosed = false
		w.open = w.open[:len(w.open)-1]
		return false
	}
	if w.pos == len(w.text) {
		w.err = ErrCutOff
		return false
	}
	depth := len(w.open)
	end, _ := w.chars(w.pos, '<')
	if end != failed && keep {
		w.pieces = w.decode(w.pieces, w.pos, end, inContent)
	}
	if end != failed {
		end = w.markup(end, keep)
	}
	switch {
	case end == failed && w.faultAt == len(w.text):
		w.err = ErrCutOff
	case end == failed:
		w.err = w.syntaxError()
	case w.flaw != "":
		w.err = &SyntaxError{w.flawedAt, "invalid XML: an entity is not declared"}
	default:
		w.pos = end
	}
	return w.err == nil && len(w.open) > depth
}

func (w *Walker) markup(i int, keep bool) int {
	switch {
	case bytescan.At(w.text, i+1) == '/':
		return w.leave(i)
	case w.atTag(i):
		return w.enter(i)
	case !w.atCDATA(i):
		return w.remark(i, false)
	}
	end := w.cdata(i)
	if end != failed && keep {
		w.pieces = w.decode(w.pieces, i+len(cdataOpen), end-len(cdataClose), inCDATA)
	}
	return end
}

func (w *Walker) enter(i int) int {
	stop := nameEnd(w.text, i+1)
	switch {
	case stop == i+1:
		return w.fail(stop, "expected a name after <")
	case len(w.open) == format.MaxDepth:
		return w.fail(i, tooDeep())
	}
	w.arena.Discard(w.mark)
	w.open = append(w.open, w.text[i+1:stop])
	end, selfClosed := w.attributes(stop)
	w.selfClosed = selfClosed
	return end
}

func (w *Walker) leave(i int) int {
	if len(w.open) == 0 {
		end := w.through(i, ">")
		w.left = end != failed
		return end
	}
	name := w.open[len(w.open)-1]
	w.open = w.open[:len(w.open)-1]
	return w.endTag(i, name)
}

// PlainLength returns the length of a start of text that stands for itself in XML, and is most of what does.
func PlainLength(text string) int { return nextSpecial(text) }

// AppendText appends text as the content of an element.
func AppendText(dst []byte, a *value.Arena, text string) []byte {
	return appendValue(dst, a, value.NewString(text), inContent)
}
