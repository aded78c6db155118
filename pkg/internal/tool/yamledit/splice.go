package yamledit

import "unicode/utf8"

// Splice puts New in place of Old, which begins at an offset of a text.
type Splice struct {
	At       int
	Old, New string
}

// Between returns the shortest splice of whole characters that turns one text into another.
func Between(before, after string) Splice {
	shorter := min(len(before), len(after))
	head := 0
	for head < shorter && before[head] == after[head] {
		head++
	}
	for head > 0 && head < len(before) && !utf8.RuneStart(before[head]) {
		head--
	}
	tail := 0
	for tail < shorter-head && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(before[len(before)-tail]) {
		tail--
	}
	return Splice{At: head, Old: before[head : len(before)-tail], New: after[head : len(after)-tail]}
}

// Apply returns the text that the splice was made for, with the change.
func (s Splice) Apply(text string) string { return text[:s.At] + s.New + text[s.At+len(s.Old):] }

// Undo returns the splice that takes this one back.
func (s Splice) Undo() Splice { return Splice{At: s.At, Old: s.New, New: s.Old} }
