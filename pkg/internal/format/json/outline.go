package json

// outline follows the quotes and brackets of text that need not be JSON, a byte at a time.
type outline struct {
	depth    int
	lists    uint64 // a bit for each of the first 64 open levels, set if it is a list
	quote    byte   // of the open string, or 0
	escaped  bool
	previous byte // the last that was neither white space nor inside a string
	crossed  bool // a bracket has closed one of the other kind
}

// take moves past c. A string ends with its line.
func (o *outline) take(c byte) {
	if o.quote != 0 {
		o.takeQuoted(c)
		return
	}
	switch {
	case isSpace(c):
		return
	case c == '"' || c == '\'' && o.atToken():
		o.quote = c
	case isOpener(c):
		o.lists &^= 1 << o.depth
		if c == '[' {
			o.lists |= 1 << o.depth
		}
		o.depth++
	case isCloser(c) && o.depth > 0:
		o.crossed = o.crossed || o.depth <= 64 && o.inList() != (c == ']')
		o.depth--
	}
	o.previous = c
}

func (o *outline) takeQuoted(c byte) {
	if isLineEnd(c) || c == o.quote && !o.escaped {
		o.quote = 0
	}
	o.escaped = c == '\\' && !o.escaped
}

// atToken reports whether a key or a value would begin here, so that an apostrophe is a quote.
func (o *outline) atToken() bool {
	return isOpener(o.previous) || o.previous == ':' || o.previous == ','
}

// inList reports whether the innermost level may be a list.
func (o *outline) inList() bool { return o.depth == 0 || o.depth > 64 || o.lists>>(o.depth-1)&1 != 0 }

// atValue reports whether a value can stand here.
func (o *outline) atValue() bool {
	return o.previous == ':' || o.previous == '[' || o.previous == ',' && o.inList()
}

// itemLength returns the length of the one item of a list that text begins with, up to the comma or bracket after
// it. That is len(text) if text ends first, and 0 if the quotes and brackets leave a doubt.
func itemLength(text string) int {
	o := outline{previous: '['}
	var last byte // that is not white space
	for i := range len(text) {
		c := text[i]
		if o.crossed || o.isUpsetBy(c, last) {
			return 0
		}
		if o.quote == 0 && o.depth == 0 && (c == ',' || isCloser(c)) {
			return i
		}
		o.take(c)
		if !isSpace(c) {
			last = c
		}
	}
	return len(text)
}

// isUpsetBy reports whether c, which follows last, shows that a quote or a bracket is missing from an item.
func (o *outline) isUpsetBy(c, last byte) bool {
	if o.quote != 0 {
		return isLineEnd(c) || c == o.quote && last == '{'
	}
	return isOpener(c) && !o.atValue() || c == ':' && o.depth == 0
}
