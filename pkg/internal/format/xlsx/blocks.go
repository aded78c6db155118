package xlsx

import (
	"cmp"
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// block is whole rows of a sheet's XML.
type block struct {
	parser
	buffer []byte
	text   string
	parsed bool
	after  position // of the block before
}

// position is how far a sheet has been read, by the numbers of rows.
type position struct{ row, filled int32 }

// blockReader cuts a sheet into blocks.
type blockReader struct {
	*stream
	at position
}

func (b *book) readBlocks(s sheet) (*blockReader, error) {
	if s.part == "" {
		return nil, damaged("the sheet "+message.Quote(s.name), errNoPart)
	}
	stream, err := b.stream(s.part, "sheetData")
	if err != nil {
		return nil, err
	}
	return &blockReader{stream: stream}, nil
}

// next reads about size bytes, unless the reader is done. The block has rows even if there is an error after them.
//
// To be cut, a block needs only its last row parsed, so the others are left to whoever uses it.
// One in which that row cannot be trusted, or does not say how far the sheet has come, is parsed here.
func (r *blockReader) next(b *block, size int) error {
	b.after = r.at
	b.text = ""
	b.parsed = false
	buffer, err := r.read(b.buffer, size)
	if err != nil {
		return err
	}
	b.buffer = buffer
	text := value.View(buffer)
	if end := b.endOfFilledRow(text); end > 0 && !r.ended {
		b.text = text[:end]
		r.at = position{b.number, b.number}
		r.keep(buffer[end:])
		return nil
	}
	b.parse(text, r.at.row)
	b.text = text[:b.used]
	b.parsed = true
	r.at.row = b.number
	if len(b.rows) > 0 {
		r.at.filled = b.rows[len(b.rows)-1].number
	}
	if b.fault != nil {
		return damaged(r.part, b.fault)
	}
	return r.settle(&b.walker, buffer, b.used)
}

// endOfFilledRow returns where the last whole row ends, if it has a value and states its number, and otherwise 0.
func (p *parser) endOfFilledRow(text string) int {
	const closer = "</row>"
	end := strings.LastIndex(text, closer)
	start := strings.LastIndex(text[:max(end, 0)], "<row ")
	// In a comment, a CDATA section or an instruction, tags are mere text.
	if start < 0 || followsBracket(text, '!') || followsBracket(text, '?') {
		return 0
	}
	end += len(closer)
	p.parse(text[start:end], unnumbered)
	if len(p.rows) != 1 || p.rows[0].number <= 0 || p.used != end-start {
		return 0
	}
	return end
}

// followsBracket looks for the mark first, since it is far rarer than the bracket.
func followsBracket(text string, mark byte) bool {
	for {
		at := strings.IndexByte(text, mark)
		if at < 0 || at > 0 && text[at-1] == '<' {
			return at > 0
		}
		text = text[at+1:]
	}
}

// parseRest parses the block unless next has, and returns what is wrong after its rows.
func (b *block) parseRest(part string) error {
	if b.parsed {
		return nil
	}
	b.parsed = true
	b.parse(b.text, b.after.row)
	switch {
	case b.fault != nil:
		return damaged(part, b.fault)
	case b.used < len(b.text):
		return damaged(part, cmp.Or(b.walker.Err(), errors.New("there are rows after the end of the sheet")))
	}
	return nil
}

// eachRow calls visit with the rows of a sheet that have a value, until it returns false or an error.
func (b *book) eachRow(s sheet, visit func(*block, row) (more bool, err error)) error {
	const size = 16 << 10
	reader, err := b.readBlocks(s)
	if err != nil {
		return err
	}
	defer reader.close()
	for current := new(block); !reader.done; {
		readErr := reader.next(current, size)
		parseErr := current.parseRest(s.part)
		for _, r := range current.rows {
			if more, err := visit(current, r); !more || err != nil {
				return err
			}
		}
		if err := cmp.Or(parseErr, readErr); err != nil {
			return err
		}
	}
	return nil
}
