package yamledit

import "strings"

// The functions here propose the splice for an edit. Whether it is right is for [Document.tried] to say.

// splice puts text in place of a span. One that is no span, as odd YAML can give, changes nothing.
func (d *Document) splice(old Span, text string) Splice {
	if old.Start > old.End {
		return Splice{}
	}
	return Splice{At: old.Start, Old: d.text[old.Start:old.End], New: text}
}

func (d *Document) insertAt(at int, text string) Splice { return d.splice(Span{at, at}, text) }

// fillRoot gives a document without members its first.
func (d *Document) fillRoot(v Value) Splice {
	s := d.speller()
	if d.root != nil {
		return d.splice(d.root.Span, s.inline(v, true))
	}
	text := s.block(v, "") + s.newline
	if lineStart(d.text, len(d.text)) < len(d.text) {
		text = s.newline + text
	}
	return d.insertAt(len(d.text), text)
}

// replace gives an entry another value. A comment on the line of its key stays.
func (d *Document) replace(holder *node, e entry, v Value) Splice {
	s := d.speller()
	old := e.value
	staysInline := holder.isFlow || len(v.Members) == 0 || old.isFlow && len(old.entries) > 0
	if staysInline && !old.isBlock() {
		text := s.restyled(v, old, holder.isFlow)
		if old.Start == old.End {
			text = " " + text
		}
		return d.splice(old.Span, text)
	}
	end := lineEnd(d.text, old.End)
	comment := ""
	if keyLineEnd := lineEnd(d.text, e.slot); old.Start > keyLineEnd {
		comment = d.text[e.slot:keyLineEnd]
	} else if !old.isBlock() {
		comment = d.text[old.End:end]
	}
	if staysInline {
		return d.splice(Span{e.slot, end}, " "+s.inline(v, false)+comment)
	}
	return d.splice(Span{e.slot, end}, comment+s.below(v, indentTo(d.text, e.key.Start)))
}

// insert adds a member at an index of a collection that has some.
func (d *Document) insert(holder *node, at int, kind Kind, m Member) Splice {
	if holder.isFlow {
		return d.insertInFlow(holder, at, d.speller().flowEntry(kind, m))
	}
	s := d.speller()
	first := holder.entries[0].key.Start
	indent := indentTo(d.text, first)
	text := s.blockEntry(kind, m, indent)
	if at == 0 {
		return d.insertAt(first, text+s.newline+indent)
	}
	return d.insertAt(lineEnd(d.text, holder.entries[at-1].value.End), s.newline+indent+text)
}

func (d *Document) insertInFlow(holder *node, at int, text string) Splice {
	neighbour := holder.entries[min(at, len(holder.entries)-1)]
	gap := " "
	hasOwnLine := beginsLine(d.text, neighbour.key.Start)
	if hasOwnLine {
		gap = d.speller().newline + indentTo(d.text, neighbour.key.Start)
	}
	if at < len(holder.entries) {
		return d.insertAt(neighbour.key.Start, text+","+gap)
	}
	end := neighbour.value.End
	pastComma, hasComma := past(d.text, end, ",")
	switch {
	case !hasOwnLine || !endsLine(d.text, pastComma):
		return d.insertAt(end, ","+gap+text)
	case hasComma:
		return d.insertAt(lineEnd(d.text, pastComma), gap+text+",")
	}
	rest := Span{end, lineEnd(d.text, end)}
	return d.splice(rest, ","+d.text[rest.Start:rest.End]+gap+text)
}

// wholeLines returns the lines that a span is on.
func (d *Document) wholeLines(start, end int) Span {
	return Span{lineStart(d.text, start), nextLine(d.text, end)}
}

func (d *Document) removeFromBlock(holder *node, at int) Splice {
	e := holder.entries[at]
	if beginsLine(d.text, e.key.Start) {
		return d.splice(d.wholeLines(e.key.Start, e.value.End), "")
	}
	// It follows the dash of an item, where the next line takes its place.
	next := nextLine(d.text, e.value.End)
	rest := strings.TrimLeft(d.text[next:], blanks)
	return d.splice(Span{e.key.Start, len(d.text) - len(rest)}, "")
}

func (d *Document) removeFromFlow(holder *node, at int) Splice {
	e := holder.entries[at]
	end, hasComma := past(d.text, e.value.End, ",")
	gone := Span{e.key.Start, end}
	switch {
	case beginsLine(d.text, gone.Start) && endsLine(d.text, gone.End):
		gone = d.wholeLines(gone.Start, gone.End)
	case hasComma && !endsLine(d.text, gone.End):
		gone.End = skipSpace(d.text, gone.End)
	}
	if hasComma || at == 0 {
		return d.splice(gone, "")
	}
	// It is the last, so the comma ahead of it goes, which JSON would not allow to stay.
	pastComma, _ := past(d.text, holder.entries[at-1].value.End, ",")
	between := d.splice(Span{pastComma, gone.Start}, "").Old
	if strings.Trim(between, blanks) == "" {
		between = ""
	}
	return d.splice(Span{pastComma - len(","), gone.End}, between)
}

// swap exchanges two entries, of which one comes before other.
func (d *Document) swap(holder *node, one, other int) Splice {
	place := func(e entry) Span {
		if holder.isFlow {
			return Span{e.key.Start, e.value.End}
		}
		return Span{e.key.Start, lineEnd(d.text, e.value.End)}
	}
	textOf := func(span Span) string { return d.splice(span, "").Old }
	first, second := place(holder.entries[one]), place(holder.entries[other])
	between := Span{first.End, second.Start}
	return d.splice(Span{first.Start, second.End}, textOf(second)+textOf(between)+textOf(first))
}
