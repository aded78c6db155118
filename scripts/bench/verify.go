package main

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// verify reads all of evmap's output with the standard library, and compares it with the generated records.
func (b *bench) verify(c contest, in *input) error {
	out, err := os.Create(filepath.Join(b.dir, "out"))
	if err != nil {
		return err
	}
	defer out.Close()
	if _, err := b.run(c.command()+" | "+cmp.Or(c.readBack, "cat"), in, out); err != nil {
		return err
	}
	if _, err := out.Seek(0, io.SeekStart); err != nil {
		return err
	}
	rows, repeats := c.wantedRows(in)
	next := rowReader(bufio.NewReader(out))
	for n := range len(rows) * repeats {
		want := rows[n%len(rows)]
		if got, err := next(); err != nil || !slices.Equal(got, want) {
			return errors.Join(fmt.Errorf("event %d is %q, want %q", n+1, got, want), err)
		}
	}
	if _, err := next(); !errors.Is(err, io.EOF) {
		return errors.New("there are too many events")
	}
	return nil
}

// wantedRows returns the right output, and how often it comes.
func (c contest) wantedRows(in *input) (rows [][]string, repeats int) {
	for _, r := range in.records {
		cells := c.want(r)
		if c.isGrouped {
			cells = slices.Concat(cells[:1], slices.Repeat(cells[1:], in.repeats))
		}
		if cells != nil {
			rows = append(rows, cells)
		}
	}
	if c.isGrouped {
		return rows, 1
	}
	return rows, in.repeats
}

// rowReader returns a function that reads the values of one JSON, XML or CSV event after another.
func rowReader(r *bufio.Reader) func() ([]string, error) {
	switch first, _ := r.Peek(1); string(first) {
	case "{":
		decoder := json.NewDecoder(r)
		decoder.UseNumber()
		return func() ([]string, error) { return readJSONRow(decoder) }
	case "<":
		decoder := xml.NewDecoder(r)
		return func() ([]string, error) { return readXMLRow(decoder) }
	}
	rows := csv.NewReader(r)
	_, _ = rows.Read() // the header; an error comes again with the first row
	return rows.Read
}

// readJSONRow returns the scalars of the next value, at any depth.
func readJSONRow(decoder *json.Decoder) ([]string, error) {
	token, err := decoder.Token()
	opening, isComposite := token.(json.Delim)
	if err != nil || !isComposite {
		return []string{plain(token)}, err
	}
	var cells []string
	for decoder.More() {
		if opening == '{' {
			_, _ = decoder.Token() // the key; an error comes again with its value
		}
		inner, err := readJSONRow(decoder)
		if err != nil {
			return nil, err
		}
		cells = append(cells, inner...)
	}
	_, err = decoder.Token()
	return cells, err
}

func readXMLRow(decoder *xml.Decoder) ([]string, error) {
	var event struct {
		Cells []string `xml:",any"`
	}
	err := decoder.Decode(&event)
	return event.Cells, err
}
