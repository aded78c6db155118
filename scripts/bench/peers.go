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
	"math/big"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// contest is one job, as evmap and as its peers do it.
type contest struct {
	name, dataset string
	mapping       string
	command       string                // evmap's, if it is not the usual one
	want          func(record) []string // the cells of the right output, or nil if there is none
	peers         map[string]string
}

// picked are the fields that most jobs keep.
const picked = "no,code,kilos,east,north,remark"

// mapOf returns the map of a mapping, from fields that are a path or name=expression.
func mapOf(fields ...string) string {
	lines := []string{"map:\n"}
	for _, f := range fields {
		name, expression, named := strings.Cut(f, "=")
		if !named {
			expression = name
		}
		lines = append(lines, fmt.Sprintf("  %q: %q\n", name, "{{ "+expression+" }}"))
	}
	return strings.Join(lines, "")
}

func pickMap() string { return mapOf(strings.Split(picked, ",")...) }

func typedMap() string {
	return mapOf("no=no | int", "code", "kilos=kilos | number", "east=east | number", "north=north | number", "remark")
}

func cellsAt(paths string) func(record) []string {
	return func(r record) []string {
		var cells []string
		for path := range strings.SplitSeq(paths, ",") {
			cells = append(cells, plain(r.get(path)))
		}
		return cells
	}
}

func duckdb(query, format string) string {
	return `duckdb -c "COPY (` + query + `) TO '/dev/stdout' (FORMAT ` + format + `)"`
}

const (
	nestedPaths = "order.code,order.receiver.name,order.receiver.address.town,sender.name"
	logPattern  = `^(?P<at>\S+) \[(?P<code>[^\]]+)\] (?P<kilos>\S+) (?P<remark>.*)$`
	toCSV       = "output: {format: csv}\n"
	eachXML     = "each: shipments.shipment\n"
)

func publisher() string {
	return `<mapping type="xml"><inline><s>` + regexp.MustCompile(`(\w+),?`).ReplaceAllString(picked, "<$1>{{$1}}</$1>") + `</s></inline></mapping>`
}

func contests() []contest {
	const columns = "columns={no:'BIGINT',code:'VARCHAR',kilos:'DOUBLE',east:'DOUBLE',north:'DOUBLE',remark:'VARCHAR'}"
	const lines = "from read_ndjson('$IN', " + columns + ")"
	const elements = "concat('<s><no>',no,'</no><code>',code,'</code><kilos>',kilos,'</kilos><east>',east,'</east><north>',north,'</north><remark>'," +
		"replace(replace(replace(remark,'&','&amp;'),'<','&lt;'),'>','&gt;'),'</remark></s>')"
	want := cellsAt(picked)
	duck := func(query, format string) map[string]string {
		return map[string]string{"DuckDB": duckdb(query, format)}
	}
	return []contest{
		{name: "JSON lines", dataset: "json", mapping: pickMap(), want: want, peers: duck(lines, "json")},
		{
			name: "JSON from a pipe", dataset: "json", mapping: pickMap(), want: want, command: `cat "$IN" | evmap -m mapping`,
			peers: map[string]string{"DuckDB": `cat "$IN" | ` + duckdb("from read_ndjson('/dev/stdin', "+columns+")", "json")},
		},
		{
			name: "Nested JSON", dataset: "json-nested", mapping: mapOf(strings.Split(nestedPaths, ",")...), want: cellsAt(nestedPaths),
			peers: duck(`select o.code, o.receiver.name as receiver, o.receiver.address.town, s.name from read_ndjson('$IN', columns={sender:'STRUCT(name VARCHAR)',`+
				`'order':'STRUCT(code VARCHAR, receiver STRUCT(name VARCHAR, address STRUCT(town VARCHAR)))'}) t(s, o)`, "json"),
		},
		{name: "JSON array", dataset: "json-array", mapping: pickMap(), want: want, peers: duck("from read_json('$IN', format='array', "+columns+")", "json")},
		{name: "JSON to CSV", dataset: "json", mapping: pickMap() + toCSV, want: want, peers: duck(lines, "csv")},
		{name: "JSON to XML (WSO2)", dataset: "json", mapping: publisher(), want: want, peers: duck("select "+elements+" "+lines, "csv, HEADER false, QUOTE ''")},
		{
			name: "Filter and compute", dataset: "json", mapping: "where: kilos > 40\n" + mapOf("no", "code=code | upper", "fee=kilos * 1.25 + 7"), want: computed,
			peers: duck("select no, upper(code), kilos * 1.25 + 7 from read_ndjson('$IN', columns={no:'BIGINT',code:'VARCHAR',kilos:'DOUBLE'}) where kilos > 40", "json"),
		},
		{name: "CSV to JSON", dataset: "csv", mapping: typedMap(), want: want, peers: duck("select "+picked+" from read_csv('$IN')", "json")},
		{name: "CSV to CSV", dataset: "csv", mapping: pickMap() + toCSV, want: want, peers: map[string]string{
			"qsv": "qsv select " + picked + ` < "$IN"`, "DuckDB": duckdb("select "+picked+" from read_csv('$IN', all_varchar=true)", "csv"),
		}},
		{
			name: "Regular expression", dataset: "log", mapping: "input: {pattern: '" + logPattern + "'}\n", want: cellsAt("at,code,kilos,remark"),
			peers: duck("select unnest(regexp_extract(l, '"+logPattern+"', ['at','code','kilos','remark'])) from read_csv('$IN', "+
				"columns={l:'VARCHAR'}, delim='|', quote='', header=false, auto_detect=false)", "json"),
		},
		{name: "Key-value to JSON", dataset: "kv", mapping: typedMap(), want: want, peers: map[string]string{"Miller": "mlr --idkvp --ifs ' ' --ojsonl cut -o -f " + picked + ` "$IN"`}},
		{name: "XML to CSV", dataset: "xml", mapping: eachXML + pickMap() + toCSV, want: want, peers: map[string]string{
			"xmlstarlet": "xmlstarlet sel -T -t -m /shipments/shipment -v " + strings.ReplaceAll(picked, ",", " -o , -v ") + ` -n "$IN"`,
		}},
	}
}

func computed(r record) []string {
	kilos, _ := new(big.Rat).SetString(plain(r.get("kilos")))
	if kilos.Cmp(big.NewRat(40, 1)) <= 0 {
		return nil
	}
	fee := kilos.Add(kilos.Mul(kilos, big.NewRat(5, 4)), big.NewRat(7, 1))
	places, _ := fee.FloatPrec()
	return []string{plain(r.get("no")), strings.ToUpper(plain(r.get("code"))), fee.FloatString(places)}
}

// standing is the result of a contest.
type standing struct {
	name, peer string
	ratio      float64 // the fastest peer's time over evmap's
}

func (b *bench) racePeers(only *regexp.Regexp) ([]standing, error) {
	fmt.Println("| job | fastest peer | its MB/s | its MiB | evmap MB/s | evmap MiB | times as fast | with one worker |\n|---|---|--:|--:|--:|--:|--:|--:|")
	var standings []standing
	for _, c := range contests() {
		if !only.MatchString(c.name) {
			continue
		}
		in, err := b.prepare(c.dataset, c.mapping)
		if c.command == "" {
			c.command = `evmap -m mapping "$IN"`
		}
		if err == nil {
			err = b.verify(c, in)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		names, commands := []string{"", ""}, []string{c.command, c.command + " -j 1"}
		for name, command := range c.peers {
			names, commands = append(names, name), append(commands, command)
		}
		samples, err := b.compare(in, commands...)
		if err != nil {
			return nil, err
		}
		peer := slices.MinFunc(samples[2:], func(a, b sample) int { return cmp.Compare(a.seconds, b.seconds) })
		s := standing{c.name, names[slices.Index(samples, peer)], peer.seconds / samples[0].seconds}
		fmt.Printf("| %s | %s | %.0f | %.0f | %.0f | %.0f | %.1f | %.1f |\n", s.name, s.peer,
			in.megabytesPerSecond(peer), peer.mebibytes, in.megabytesPerSecond(samples[0]), samples[0].mebibytes, s.ratio, peer.seconds/samples[1].seconds)
		standings = append(standings, s)
	}
	return standings, nil
}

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
		if got, err := next(); err != nil || !slices.Equal(got, rows[n%len(rows)]) {
			return errors.Join(fmt.Errorf("event %d is %q, want %q", n+1, got, rows[n%len(rows)]), err)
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
		return func() (cells []string, err error) {
			for n := 0; ; n++ {
				token, err := decoder.Token()
				if err != nil || token == json.Delim('}') {
					return cells, err
				} else if n > 0 && n%2 == 0 {
					cells = append(cells, plain(token))
				}
			}
		}
	case "<":
		decoder := xml.NewDecoder(r)
		return func() ([]string, error) {
			var event struct {
				Cells []string `xml:",any"`
			}
			err := decoder.Decode(&event)
			return event.Cells, err
		}
	}
	rows := csv.NewReader(r)
	_, _ = rows.Read() // the header; an error comes again with the first row
	return rows.Read
}
