package cli

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/value"
)

// openOutput returns the file of -o, and the writer through which events reach it.
func (c *conversion) openOutput(name string, program *engine.Program) (*fileio.Output, io.Writer, error) {
	if !c.appends {
		file, err := fileio.Create(name)
		return file, file, err
	}
	head, err := readHead(name)
	if err != nil {
		return nil, nil, err
	}
	file, err := fileio.Append(name)
	format := program.OutputFormat().Name
	if hasHeader := (format == "csv" || format == "tsv") && program.OutputOptions().Switch("header", true); hasHeader && len(head) > 0 {
		return file, &headerSkipper{w: file, existing: head}, err
	}
	return file, file, err
}

// readHead returns the first bytes of a regular file, decompressed, or none if there is no such file.
func readHead(name string) ([]byte, error) {
	if info, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, nil
	}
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

// headerSkipper leaves out the header of rows that are added to a table, after
// making sure that the table has the same.
type headerSkipper struct {
	w        io.Writer
	existing []byte // the part of the table's start that is still to be compared
	passed   bool
}

func (h *headerSkipper) Write(p []byte) (int, error) {
	rows := p
	if !h.passed {
		var header []byte
		header, rows, h.passed = bytes.Cut(p, []byte("\n"))
		var same bool
		if h.existing, same = bytes.CutPrefix(h.existing, p[:len(p)-len(rows)]); !same {
			return 0, errors.New("the file has other columns than these: " + value.Quote(string(header)))
		}
	}
	_, err := h.w.Write(rows)
	return len(p), err
}
