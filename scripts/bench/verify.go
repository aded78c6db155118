package main

import (
	"bufio"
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
	if _, err := b.run(c.command, in, out); err != nil {
		return err
	}
	if _, err := out.Seek(0, io.SeekStart); err != nil {
		return err
	}
	var rows [][]string
	for _, r := range in.records {
		if cells := c.want(r); cells != nil {
			rows = append(rows, cells)
		}
	}
	next := rowReader(bufio.NewReader(out))
	for n := range len(rows) * in.repeats {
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

// rowReader returns a function that reads the values of one flat JSON, XML or CSV event after another.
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

func readJSONRow(decoder *json.Decoder) ([]string, error) {
	var cells []string
	for n := 0; ; n++ {
		token, err := decoder.Token()
		if err != nil || token == json.Delim('}') {
			return cells, err
		}
		if isValue := n > 0 && n%2 == 0; isValue { // after the brace, keys and values take turns
			cells = append(cells, plain(token))
		}
	}
}

func readXMLRow(decoder *xml.Decoder) ([]string, error) {
	var event struct {
		Cells []string `xml:",any"`
	}
	err := decoder.Decode(&event)
	return event.Cells, err
}
