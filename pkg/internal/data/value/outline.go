package value

// Outline is where a reader has found the fields of an object that is JSON text, which spares a second scan.
type Outline struct {
	Object string
	Start  int // the offset of Object in the text that the others count in
	// Fields has one more than the object, for its closing brace.
	Fields []FieldPlace
	// Asked says that an object has been split. Until then a reader can leave Fields empty.
	Asked bool
}

// Begin empties the outline for an object at start.
func (o *Outline) Begin(start int) {
	o.Object = ""
	o.Start = start
	o.Fields = o.Fields[:0]
}

// FieldPlace is where a field stands.
type FieldPlace struct {
	Key   string // as it is written between its quotes; it borrows nothing
	Gap   int    // where the value before it ends
	Value int    // where its own begins
}

// HasKey reports whether o, which may be nil, has that very key at a place. Such a key can be kept.
func (o *Outline) HasKey(place int, key string) bool {
	return o != nil && place < len(o.Fields) && SameText(o.Fields[place].Key, key)
}

// ask reports whether o, which may be nil, has the fields of text.
func (o *Outline) ask(text string) bool {
	if o == nil || !SameText(o.Object, text) {
		return false
	}
	o.Asked = true
	return len(o.Fields) > 1
}

// splitByOutline is split for an object in which no key is repeated.
func (a *Arena) splitByOutline(o *Outline, maybe Flags) Value {
	members := a.allocate(len(o.Fields) - 1)
	fields, next, start := o.Fields[:len(members)], o.Fields[1:][:len(members)], o.Start
	for i := range members {
		m := &members[i]
		m.Key = fields[i].Key
		m.Value = OfJSON(o.Object[fields[i].Value-start:next[i].Gap-start], maybe&^Escaped)
	}
	if maybe&Escaped != 0 {
		for i := range members {
			m := &members[i]
			m.Key = a.Text(jsonString(m.Key, maybe))
			if m.Value.kind == String {
				m.Value = jsonString(m.Value.text, maybe)
			}
		}
	}
	return a.composite(Object, members)
}

// OfJSON returns the value that is exactly the valid JSON text, but does not flag a string as [Escaped].
// layout is for a list or object.
func OfJSON(text string, layout Flags) Value {
	switch c := text[0]; {
	case c == '"':
		return Value{kind: String, text: text[1 : len(text)-1], flags: JSONSafe}
	case c <= '9':
		return Value{kind: Number, text: text}
	case c == '{':
		return Value{kind: Object, text: text, flags: layout}
	case c == '[':
		return Value{kind: List, text: text, flags: layout}
	case c == 'n':
		return Value{kind: Null}
	}
	return Value{kind: Bool, text: text}
}
