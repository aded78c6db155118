package value

import (
	"encoding/binary"
	"slices"

	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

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

// EncodeSlots is [Encode] for those of the slots that are picked, and quicker for short parts of the input.
func (a *Arena) EncodeSlots(dst []byte, slots []Value, picked []int) []byte {
	for _, slot := range picked {
		v := &slots[slot]
		if v.node != nil || v.flags >= 0x80 || !a.Input.Has(v.text) || !bytescan.HasRoom(dst) {
			dst = Encode(dst, *v)
			continue
		}
		room := bytescan.RoomAfter(dst)
		room[0], room[1], room[2] = byte(v.kind), byte(v.flags), byte(len(v.text))
		dst = dst[:len(dst)+room.Put(3, v.text)]
	}
	return dst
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

// BeginSized and [EndSized] do as [AppendSized] for what is appended between them.
func BeginSized(dst []byte) (_ []byte, start int) { return append(dst, 0), len(dst) + 1 }

// EndSized takes the start that [BeginSized] has returned.
func EndSized(dst []byte, start int) []byte {
	if len(dst)-start >= 0x80 {
		return endLongSized(dst, start)
	}
	dst[start-1] = byte(len(dst) - start)
	return dst
}

func endLongSized(dst []byte, start int) []byte {
	var length [binary.MaxVarintLen64]byte
	return slices.Replace(dst, start-1, start, binary.AppendUvarint(length[:0], uint64(len(dst)-start))...)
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
	n, end := NumberAt(d.Rest, 0)
	d.Rest = d.Rest[end:]
	return n
}

// Sized reads what AppendSized has written.
func (d *Decoder) Sized() string {
	start, end := SizedAt(d.Rest, 0)
	text := d.Rest[start:end]
	d.Rest = d.Rest[end:]
	return text
}

// NumberAt is [Decoder.Number] for a loop that keeps its place in a register.
func NumberAt(text string, i int) (n uint64, end int) {
	for shift := 0; ; shift += 7 {
		c := text[i]
		i++
		n |= uint64(c&0x7F) << (shift & 63)
		if c < 0x80 {
			return n, i
		}
	}
}

// SizedAt is the same for [Decoder.Sized], and returns the bounds of the text.
func SizedAt(text string, i int) (start, end int) {
	size, start := NumberAt(text, i)
	return start, start + int(size)
}

// CutNumber is [NumberAt] at the start of text, and returns the rest.
func CutNumber(text string) (n uint64, rest string) {
	n, end := NumberAt(text, 0)
	return n, text[end:]
}

// CutSized is the same for [SizedAt].
func CutSized(text string) (sized, rest string) {
	size, rest := CutNumber(text)
	return rest[:size], rest[size:]
}

// Value reads what Encode has written.
func (d *Decoder) Value() Value { return d.valueIn(nil) }

// DecodeAll fills values from what Encode has written of as many, at an offset of text.
func (a *Arena) DecodeAll(values []Value, text string, at int) {
	for i := range values {
		const header = 3
		kind, flags, length := Kind(text[at]), text[at+1], text[at+2]
		if kind > Object || flags|length >= 0x80 { // so it is no short text
			a.decodeRest(values[i:], text[at:])
			return
		}
		at += header + int(length)
		values[i] = Value{kind: kind, flags: Flags(flags), text: text[at-int(length) : at]}
	}
}

func (a *Arena) decodeRest(values []Value, text string) {
	d := Decoder{Arena: a, Rest: text}
	for i := range values {
		values[i] = d.Value()
	}
}

func (d *Decoder) valueIn(holder *Node) Value {
	tag := d.Rest[0]
	flags, end := NumberAt(d.Rest, 1)
	v := Value{kind: Kind(tag &^ formBits), flags: Flags(flags)}
	d.Rest = d.Rest[end:]
	if v.kind != Element {
		v.text = d.Sized()
	}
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
