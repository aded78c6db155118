package typed

import (
	"encoding/binary"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Chunk is whole records.
//
// Their values can be read side by side, a field at a time, which makes for tight loops. A list of places then has
// the offset in the chunk of the next value of each record, and whatever reads a value moves its place past it.
type Chunk []byte

// Records yields the body of each.
func (c Chunk) Records(yield func(body []byte) bool) {
	for len(c) > 0 {
		size := c.firstSize()
		if !yield(c[lengthSize:size]) {
			return
		}
		c = c[size:]
	}
}

func (c Chunk) firstSize() int { return lengthSize + int(binary.LittleEndian.Uint32(c)) }

// AppendPlaces appends those of the records from start on, as many as stay in the cache, and returns where they end.
func (c Chunk) AppendPlaces(places []int, start int) (_ []int, end int) {
	const cached = 16 << 10
	for end = start; end < min(len(c), start+cached); end += c[end:].firstSize() {
		places = append(places, end+lengthSize)
	}
	return places, end
}

// At returns a cursor at a place.
func (c Chunk) At(place int) Cursor { return Cursor{value.View(c), place} }

// ScaledAt returns the value at a place and where it ends, if it is a [Scaled].
func (c Chunk) ScaledAt(place int) (n Scaled, end int, ok bool) {
	if Tag(c[place]) != ScaledTag {
		return 0, 0, false
	}
	end = place + 1 + 8
	return Scaled(binary.LittleEndian.Uint64(c[place+1 : end])), end, true
}

// Enter reads up to the first value of the row or object at the first place, and of those at the next places that
// have just the same keys. It returns the tag, any keys that follow that, and those places.
func (c Chunk) Enter(places []int) (tag Tag, keys Keys, alike []int) {
	cursor := c.At(places[0])
	tag = cursor.Tag()
	if tag == ObjectTag {
		keys = cursor.Keys()
	}
	text := cursor.text
	header := text[places[0]:cursor.at]
	places[0] = cursor.at
	count := 1
	for ; count < len(places); count++ {
		at := places[count]
		if Tag(text[at]) != tag || tag == ObjectTag && !strings.HasPrefix(text[at:], header) {
			break
		}
		places[count] = at + len(header)
	}
	return tag, keys, places[:count]
}

// Keys is those of an object, each with its length before it. Objects that are alike are so known by one comparison.
type Keys string

// All yields each.
func (k Keys) All(yield func(key string) bool) {
	for cursor := (Cursor{text: string(k)}); cursor.at < len(k); {
		if !yield(cursor.Text()) {
			return
		}
	}
}
