package ui

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/tool/yamledit"
)

// document is a text with its history. Undoing each of done, from the last, gives the text that it began with.
type document struct {
	text         string
	revision     int // counts the changes
	done, undone []yamledit.Splice
	burst        string // of the last change, while more may be added to that
}

// change replaces the text. Changes in a row that name one burst, such as the letters of a word, are undone together.
func (d *document) change(text, burst string) {
	if text == d.text {
		return
	}
	before := d.text
	if last := len(d.done) - 1; burst != "" && burst == d.burst {
		before = d.done[last].Undo().Apply(before)
		d.done = d.done[:last]
	}
	d.done = append(d.done, yamledit.Between(before, text))
	d.undone = nil
	d.burst = burst
	d.text = text
	d.revision++
}

func (d *document) undo() { d.takeBack(&d.done, &d.undone) }
func (d *document) redo() { d.takeBack(&d.undone, &d.done) }

// takeBack reverses the last splice of one stack, and notes that on the other.
func (d *document) takeBack(from, to *[]yamledit.Splice) {
	last := len(*from) - 1
	if last < 0 {
		return
	}
	reverse := (*from)[last].Undo()
	*from = (*from)[:last]
	*to = append(*to, reverse)
	d.burst = ""
	d.text = reverse.Apply(d.text)
	d.revision++
}

// shown returns the text as a browser holds it, with LF for every line break.
func (d *document) shown() string { return withLineFeeds(d.text) }

func withLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// retype is change for a new version of what is shown. The line breaks that were not touched stay as they were.
func (d *document) retype(typed, burst string) {
	splice := yamledit.Between(d.shown(), typed)
	start := d.advance(0, splice.At)
	end := d.advance(start, len(splice.Old))
	if firstLine, _, _ := strings.Cut(d.text, "\n"); strings.HasSuffix(firstLine, "\r") {
		splice.New = strings.ReplaceAll(splice.New, "\n", "\r\n")
	}
	d.change(d.text[:start]+splice.New+d.text[end:], burst)
}

// advance returns the offset in the text that is so many shown bytes past another.
func (d *document) advance(offset, shown int) int {
	for range shown {
		if strings.HasPrefix(d.text[offset:], "\r\n") {
			offset++
		}
		offset++
	}
	return offset
}
