package csv

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

func appending(_ format.Layout, options format.Options) format.Appending {
	if !options.Switch("header", true) {
		return format.Appending{}
	}
	return format.Appending{Join: func(w io.Writer, head []byte) io.Writer {
		return &continuation{w: w, existing: append(withoutCR(head), '\n'), inHeader: len(head) > 0}
	}}
}

// continuation leaves out the header of rows that are added to a table, after
// making sure that the table has the same.
type continuation struct {
	w        io.Writer
	existing []byte // the part of the table's start that is still to be compared
	inHeader bool
	inQuotes bool
}

func (c *continuation) Write(p []byte) (int, error) {
	end := 0
	for ; c.inHeader && end < len(p); end++ {
		if p[end] == '"' {
			c.inQuotes = !c.inQuotes
		}
		c.inHeader = c.inQuotes || p[end] != '\n'
	}
	header, rows := p[:end], p[end:]
	rest, same := bytes.CutPrefix(c.existing, withoutCR(header))
	if !same {
		columns := message.Quote(strings.TrimSpace(string(header)))
		return 0, errors.New("the file has other columns than these: " + columns)
	}
	c.existing = rest
	_, err := c.w.Write(rows)
	return len(p), err
}

func withoutCR(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r"), nil) }
