package typed

import (
	"encoding/binary"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Cursor reads the values of a record that [Events] has encoded, and trusts them. What it returns borrows from it.
type Cursor struct {
	text string
	at   int
}

// Reset puts the cursor at the start of a record's body.
func (c *Cursor) Reset(body []byte) { *c = Cursor{text: value.View(body)} }

// Offset returns how many bytes have been read.
func (c *Cursor) Offset() int { return c.at }

// Tag reads a tag.
func (c *Cursor) Tag() Tag {
	tag := c.text[c.at]
	c.at++
	return Tag(tag)
}

// Count reads a count.
func (c *Cursor) Count() int {
	count, end := value.NumberAt(c.text, c.at)
	c.at = end
	return int(count)
}

// Word reads a word.
func (c *Cursor) Word() uint64 {
	c.at += 8
	return binary.LittleEndian.Uint64(value.Bytes(c.text[c.at-8 : c.at]))
}

// Text reads a text.
func (c *Cursor) Text() string {
	length := c.Count()
	c.at += length
	return c.text[c.at-length : c.at]
}

// Keys reads those of an object.
func (c *Cursor) Keys() Keys { return Keys(c.Text()) }

// Value reads the rest of a value whose tag has been read. t is its type, which names the fields of a row.
func (c *Cursor) Value(a *value.Arena, tag Tag, t *Type) value.Value {
	switch tag {
	case NullTag:
		return value.NewNull()
	case FalseTag, TrueTag:
		return value.NewBool(tag == TrueTag)
	case NumberTag:
		return value.NewNumber(c.Text())
	case ScaledTag:
		return value.NewNumber(a.Keep(Scaled(c.Word()).Append(a.Buffer())))
	case StringTag, DatedTag:
		return value.NewString(c.Text())
	case BytesTag:
		return value.New(value.String, c.Text(), value.Binary)
	}
	mark := a.Mark()
	switch tag {
	case ListTag:
		for range c.Count() {
			a.Push("", c.Value(a, c.Tag(), nil))
		}
		return a.List(mark)
	case ObjectTag:
		for key := range c.Keys().All {
			a.Push(key, c.Value(a, c.Tag(), nil))
		}
	case UsualTag:
		for key := range t.UsualKeys.All {
			a.Push(key, c.Value(a, c.Tag(), nil))
		}
	default:
		for _, field := range t.Members {
			a.Push(field.Name, c.Value(a, c.Tag(), field))
		}
	}
	return a.Object(mark)
}

// skip passes over the rest of a value that is no row.
func (c *Cursor) skip(tag Tag) {
	switch tag {
	case NumberTag, StringTag, DatedTag, BytesTag:
		c.Text()
	case WordTag, ScaledTag:
		c.Word()
	case ListTag:
		for range c.Count() {
			c.skip(c.Tag())
		}
	case ObjectTag:
		for range c.Keys().All {
			c.skip(c.Tag())
		}
	}
}
