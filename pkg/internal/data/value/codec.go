package value

import "encoding/binary"

// Encode and Decode keep a value as bytes, with all that it borrows: an element's
// markup, its edits and the start tags of its ancestors too. The bytes are
// good for one run only, and Decode trusts them.

// Encode appends v to dst.
func Encode(dst []byte, v Value) []byte {
	if v.node != nil {
		return encodeIn(dst, v, nil)
	}
	dst = binary.AppendUvarint(append(dst, byte(v.kind)), uint64(v.flags))
	return AppendSized(dst, v.text)
}

// The ways in which a value holds more than its text. One shares a byte with the kind.
const (
	textOnly    = iota << 4
	withMembers // a list or object that was built
	withElement // an element, or its data
	withMarkup  // see Spelt
	formBits    = 0xF0
)

// encodeIn takes the element that v is a member of, if any.
func encodeIn(dst []byte, v Value, holder *Node) []byte {
	element, isXML := ElementOf(v)
	form := byte(textOnly)
	switch {
	case isXML:
		form = withElement
		if v.kind == Object {
			v = objectOf(element)
		}
	case v.node == nil:
	case v.kind == String:
		form = withMarkup
	case v.text == "" || v.kind == Repeated:
		form = withMembers
	}
	dst = append(dst, byte(v.kind)|form)
	dst = binary.AppendUvarint(dst, uint64(v.flags))
	if v.kind != Element {
		dst = AppendSized(dst, v.text)
	}
	switch form {
	case withMembers:
		return encodeMembers(dst, v.node.Members, nil)
	case withElement:
		return encodeElement(dst, element.node, holder)
	case withMarkup:
		return encodeMarkup(dst, v.node, holder)
	}
	return dst
}

// AppendSized appends text after its length.
func AppendSized(dst []byte, text string) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(text)))
	return append(dst, text...)
}

func encodeMembers(dst []byte, members []Member, holder *Node) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(members)))
	for i := range members {
		dst = AppendSized(dst, members[i].Key)
		dst = encodeIn(dst, members[i].Value, holder)
	}
	return dst
}

// encodeMarkup writes a node's flags and its Source, as a place in its holder's if it can.
func encodeMarkup(dst []byte, n, holder *Node) []byte {
	dst = binary.AppendUvarint(dst, uint64(n.Flags))
	if holder != nil && n.Source != "" {
		if at, inside := Offset(holder.Source, n.Source); inside {
			dst = binary.AppendUvarint(dst, uint64(at+1))
			return binary.AppendUvarint(dst, uint64(len(n.Source)))
		}
	}
	return AppendSized(append(dst, 0), n.Source)
}

func encodeElement(dst []byte, n, holder *Node) []byte {
	dst = encodeTag(dst, n)
	dst = AppendSized(dst, n.Text)
	dst = encodeMarkup(dst, n, holder)
	if n.Original == nil {
		dst = append(dst, 0)
	} else {
		dst = encodeTag(append(dst, 1), n.Original)
	}
	if holder != nil && n.Parent.AsRead() == holder.AsRead() {
		dst = append(dst, 0)
	} else {
		dst = append(dst, 1)
		for ancestor := n.Parent; ancestor != nil; ancestor = ancestor.Parent {
			dst = encodeTag(append(dst, 1), ancestor)
		}
		dst = append(dst, 0)
	}
	return encodeMembers(dst, n.Members, n)
}

func encodeTag(dst []byte, n *Node) []byte {
	return encodeMembers(AppendSized(dst, n.Name), n.Attrs, nil)
}

// Decoder reads what Encode and AppendSized have written. What it returns borrows from Rest and the arena.
type Decoder struct {
	Arena *Arena
	Rest  string
}

// Number reads what binary.AppendUvarint has written.
func (d *Decoder) Number() uint64 {
	n, rest := CutNumber(d.Rest)
	d.Rest = rest
	return n
}

// Sized reads what AppendSized has written.
func (d *Decoder) Sized() string {
	text, rest := CutSized(d.Rest)
	d.Rest = rest
	return text
}

// CutNumber is [Decoder.Number] for a loop that keeps the rest in registers.
func CutNumber(text string) (n uint64, rest string) {
	for i := 0; ; i++ {
		n |= uint64(text[i]&0x7F) << (7 * i & 63)
		if text[i] < 0x80 {
			return n, text[i+1:]
		}
	}
}

// CutSized is the same for [Decoder.Sized].
func CutSized(text string) (sized, rest string) {
	size, rest := CutNumber(text)
	return rest[:size], rest[size:]
}

// Value reads what Encode has written.
func (d *Decoder) Value() Value { return d.valueIn(nil) }

func (d *Decoder) valueIn(holder *Node) Value {
	tag := d.Rest[0]
	flags, rest := CutNumber(d.Rest[1:])
	v := Value{kind: Kind(tag &^ formBits), flags: Flags(flags)}
	if v.kind != Element {
		v.text, rest = CutSized(rest)
	}
	d.Rest = rest
	if tag&formBits == textOnly {
		return v
	}
	v.node = d.Arena.NewNode()
	switch tag & formBits {
	case withMembers:
		v.node.Members = d.members(nil)
	case withMarkup:
		d.markup(v.node, holder)
	case withElement:
		d.element(v.node, holder)
	}
	if v.kind == Element {
		v.text = v.node.Text
	}
	return v
}

func (d *Decoder) members(holder *Node) []Member {
	members := d.Arena.allocate(int(d.Number()))
	for i := range members {
		members[i].Key = d.Sized()
		members[i].Value = d.valueIn(holder)
	}
	return members
}

func (d *Decoder) markup(n, holder *Node) {
	n.Flags = Flags(d.Number())
	if at := d.Number(); at > 0 {
		n.Source = holder.Source[at-1:][:d.Number()]
	} else {
		n.Source = d.Sized()
	}
}

func (d *Decoder) element(n, holder *Node) {
	d.tag(n)
	n.Text = d.Sized()
	d.markup(n, holder)
	if d.Number() > 0 {
		n.Original = d.tag(d.Arena.NewNode())
	}
	if d.Number() == 0 {
		n.Parent = holder
	} else {
		for inner := n; d.Number() > 0; inner = inner.Parent {
			inner.Parent = d.tag(d.Arena.NewNode())
		}
	}
	n.Members = d.members(n)
}

func (d *Decoder) tag(n *Node) *Node {
	n.Name = d.Sized()
	n.SetAttrs(d.members(nil))
	return n
}
