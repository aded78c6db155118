package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
)

// dataset is a kind of input file.
type dataset struct {
	make       func(generator, int) record // flat if nil
	text       func(record) string
	header     bool // of CSV
	head, tail string
	between    string
	suffix     string // .gz or .zst
	encoding   string
	perFile    int // records in each file of a folder; 0 for one file
	// becomes is the extension of the format that evmap turns the text into, by the mapping through.
	becomes, through string
	share            float64 // of the usual size; 0 for all of it
}

func datasets() map[string]dataset {
	element := func(prefix, margin string) func(record) string {
		return func(r record) string { return xmlElement("shipment", r, prefix, margin) + "\n" }
	}
	inline := func(r record) string { return jsonText(r, "") }
	const open, end = "<shipments>\n", "</shipments>\n"
	const prefixedOpen, prefixedEnd = `<f:shipments xmlns:f="urn:freight">`, "</f:shipments>"
	const toDoubles = "set: {kilos: '{{ $value | double }}', price: '{{ $value | double }}', " +
		"east: '{{ $value | double }}', north: '{{ $value | double }}'}"
	return map[string]dataset{
		"json":            {text: jsonLine},
		"json-nested":     {make: generator.nested, text: jsonLine},
		"json-array":      {text: inline, head: "[", between: ",\n", tail: "]\n"},
		"json-document":   {text: inline, head: `{"batch":7,"shipments":[`, between: ",", tail: "]}\n"},
		"json-nested-1":   {make: generator.nested, text: inline, head: "[", between: ",", tail: "]"},
		"json-blanks":     {text: func(r record) string { return jsonText(r, " ") + "\n" }},
		"json-indented":   {make: generator.nested, text: indentedJSON},
		"json-irregular":  {make: generator.irregular, text: jsonLine},
		"json-escaped":    {make: generator.escaped, text: asciiJSONLine},
		"json-wide":       {make: generator.wide, text: jsonLine},
		"json-long":       {make: generator.long, text: jsonLine},
		"json-gzip":       {text: jsonLine, suffix: ".gz"},
		"json-zstd":       {text: jsonLine, suffix: ".zst"},
		"json-files":      {text: jsonLine, perFile: 20},
		"json-gzip-files": {text: jsonLine, perFile: 20_000, suffix: ".gz"},
		"parquet":         {text: jsonLine, becomes: ".parquet", through: toDoubles},
		"parquet-nested":  {make: generator.nested, text: jsonLine, becomes: ".parquet"},
		"avro":            {text: jsonLine, becomes: ".avro", through: toDoubles},
		"xlsx":            {text: jsonLine, becomes: ".xlsx", share: 0.25},
		"yaml":            {text: jsonLine, becomes: ".yaml", share: 0.25},
		"csv":             {text: csvLine, header: true},
		"csv-quoted":      {text: func(r record) string { return joined(r, ",", csvQuoted) + "\r\n" }, header: true},
		"csv-escaped":     {make: generator.escaped, text: csvLine, header: true},
		"csv-wide":        {make: generator.wide, text: csvLine, header: true},
		"csv-utf16":       {text: csvLine, header: true, encoding: "utf-16"},
		"csv-gb18030":     {text: csvLine, header: true, encoding: "gb18030"},
		"kv":              {text: kvLine},
		"xml":             {text: element("", ""), head: open, tail: end},
		"xml-documents":   {text: element("", "")},
		"xml-nested":      {make: generator.nested, text: element("", "\n    "), head: open, tail: end},
		"xml-attributes":  {text: xmlAttributes, head: open, tail: end},
		"xml-prefixed":    {text: element("f:", "\n  "), head: prefixedOpen, tail: prefixedEnd},
		"log":             {text: logLine},
		"log-traces":      {text: traceLines},
		"clf":             {text: accessLine},
		"syslog":          {text: syslogLine},
		"cef":             {text: cefLine},
		"w3c":             {text: w3cLine, head: "#Fields: time cs-uri-stem c-ip sc-bytes\n"},
	}
}

// distinctBytes is more than a processor's branch predictor can learn.
const distinctBytes = 4 << 20

// input is a dataset that has been written. It holds its records over and over.
type input struct {
	path    string
	bytes   int64 // of text, before it is compressed or becomes another format
	records []record
	repeats int
}

// write makes a file, or a folder of them, with about size bytes of text.
func (d dataset) write(path string, size int64, seed uint64) (*input, error) {
	in := &input{path: path}
	texts := d.generate(in, int64(float64(size)*cmp.Or(d.share, 1)), seed)
	if d.header {
		d.head = csvHeader(in.records[0])
	}
	if d.perFile > 0 {
		return in, d.writeFolder(in.path, texts, in.repeats)
	}
	in.path += d.suffix
	err := d.writeFile(in.path, strings.Join(texts, d.between), in.repeats)
	if err != nil || d.becomes == "" {
		return in, err
	}
	return in, d.convert(in)
}

// convert replaces an input's text by the format that it becomes.
func (d dataset) convert(in *input) error {
	text, mapping := in.path, in.path+"-mapping"
	in.path += d.becomes
	if err := os.WriteFile(mapping, []byte(d.through), 0o666); err != nil {
		return err
	}
	return errors.Join(runInProcess("-m", mapping, text, "-o", in.path), os.Remove(text))
}

// generate gives an input its records and the repeats that bring it to size, and returns the text of each record.
func (d dataset) generate(in *input, size int64, seed uint64) []string {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	if d.make == nil {
		d.make = generator.flat
	}
	var texts []string
	for len(texts) == 0 || in.bytes < min(size, distinctBytes) {
		r := d.make(g, len(texts))
		text := d.text(r)
		in.records = append(in.records, r)
		texts = append(texts, text)
		in.bytes += int64(len(text) + len(d.between))
	}
	in.repeats = int(max(1, size/in.bytes))
	in.bytes *= int64(in.repeats)
	return texts
}

func (d dataset) writeFolder(dir string, texts []string, repeats int) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	files := 0
	for range repeats {
		for chunk := range slices.Chunk(texts, d.perFile) {
			name := filepath.Join(dir, fmt.Sprintf("%07d.json%s", files, d.suffix))
			if err := d.writeFile(name, strings.Join(chunk, ""), 1); err != nil {
				return err
			}
			files++
		}
	}
	return nil
}

func (d dataset) writeFile(name, body string, repeats int) error {
	file, err := fileio.Create(name)
	if err != nil {
		return err
	}
	encoding, err := fileio.LookupEncoding(cmp.Or(d.encoding, "utf-8"))
	if err != nil {
		return errors.Join(err, file.Discard())
	}
	var out io.Writer = file
	if encoding != nil {
		out = encoding.Encode(file) // holds nothing back after whole characters
	}
	w := bufio.NewWriter(out)
	fmt.Fprint(w, d.head, body)
	for range repeats - 1 {
		fmt.Fprint(w, d.between, body)
	}
	fmt.Fprint(w, d.tail)
	return errors.Join(w.Flush(), file.Commit())
}
