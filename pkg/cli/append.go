package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// hasContent reports whether name is a regular file with something in it.
func hasContent(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// checkAppend refuses to add to a file whose output has an end that events cannot follow.
func (c *conversion) checkAppend(program *engine.Program) error {
	if !c.appends || !hasContent(c.output) {
		return nil
	}
	var obstacle string
	switch name, options := program.OutputFormat().Name, program.OutputOptions(); {
	case options.Has("before") || options.Has("after"):
		obstacle = "the text of before and after; leave those out"
	case name == "xml" && options.Switch("wrap", true) && (program.Layout().Shape != nil || options.Has("root")):
		obstacle = "a root element; write it with -O wrap=false"
	case name == "json" && options.Switch("array", false):
		obstacle = "an array; leave out array=true"
	case strings.HasPrefix(options.Choice("encoding", ""), "utf-16"):
		obstacle = "UTF-16, which begins with a byte-order mark; write it in UTF-8"
	default:
		return nil
	}
	return fmt.Errorf("%s is not empty, and --append cannot add to %s", c.output, obstacle)
}

// openOutput returns the file of -o, and the writer through which events reach it.
func (c *conversion) openOutput(name string, program *engine.Program) (*fileio.Output, io.Writer, error) {
	if !c.appends {
		file, err := fileio.Create(name)
		return file, file, err
	}
	if !hasContent(name) {
		file, err := fileio.Append(name)
		return file, file, err
	}
	head, err := readHead(name)
	if err != nil {
		return nil, nil, err
	}
	file, err := fileio.Append(name)
	w := &continuation{w: file}
	options := program.OutputOptions()
	if !fileio.EndsLine(name) {
		w.lead = options.Newline()
	}
	switch program.OutputFormat().Name {
	case "csv", "tsv":
		w.inHeader, w.existing = options.Switch("header", true) && len(head) > 0, append(withoutCR(head), '\n')
	case "text":
		if options.Has("separator") {
			w.lead += options.Text("separator", "") + options.Newline()
		}
	}
	return file, w, err
}

// readHead returns the first bytes of a file, decompressed.
func readHead(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := fileio.Decode(file, nil)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	const longestHeader = 1 << 20
	return io.ReadAll(io.LimitReader(text, longestHeader))
}

func withoutCR(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r"), nil) }

// continuation joins new output to what a file has. It leaves out the header of
// rows that are added to a table, after making sure that the table has the same.
type continuation struct {
	w        io.Writer
	lead     string // goes before the first new event
	existing []byte // the part of the table's start that is still to be compared
	inHeader bool
	inQuotes bool
}

func (c *continuation) Write(p []byte) (int, error) {
	end := 0
	for ; c.inHeader && end < len(p); end++ {
		c.inQuotes = c.inQuotes != (p[end] == '"')
		c.inHeader = c.inQuotes || p[end] != '\n'
	}
	var same bool
	if c.existing, same = bytes.CutPrefix(c.existing, withoutCR(p[:end])); !same {
		return 0, errors.New("the file has other columns than these: " + message.Quote(strings.TrimSpace(string(p[:end]))))
	}
	events := p[end:]
	if c.lead != "" && len(events) > 0 {
		events, c.lead = append([]byte(c.lead), events...), ""
	}
	_, err := c.w.Write(events)
	return len(p), err
}
