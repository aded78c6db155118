package typed

import (
	"encoding/binary"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Chunk is whole records.
type Chunk []byte

// Records yields the body of each.
func (c Chunk) Records(yield func(body []byte) bool) {
	for len(c) > 0 {
		body, size := c.First()
		if !yield(body) {
			return
		}
		c = c[size:]
	}
}

// First returns the body of the first record, which is the end of that, and the size of the record.
func (c Chunk) First() (body []byte, size int) {
	size = c.firstSize()
	return c[lengthSize:size], size
}

func (c Chunk) firstSize() int { return lengthSize + int(binary.LittleEndian.Uint32(c)) }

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

// Value reads the rest of a value whose tag has been read. t is its type, which names the fields of a row.
func (c *Cursor) Value(a *value.Arena, tag Tag, t *Type) value.Value {
	switch tag {
	case NullTag:
		return value.NewNull()
	case FalseTag, TrueTag:
		return value.NewBool(tag == TrueTag)
	case NumberTag:
		return value.NewNumber(c.Text())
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
		for range c.Count() {
			key := c.Text()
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
	case WordTag:
		c.Word()
	case ListTag, ObjectTag:
		for range c.Count() {
			if tag == ObjectTag {
				c.Text()
			}
			c.skip(c.Tag())
		}
	}
}
