package main

import (
	"fmt"
	"math/big"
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

func nestedMap() string { return mapOf(strings.Split(nestedPaths, ",")...) }

// forEachPicked returns a text for each of the picked fields, with its name in place of NAME.
func forEachPicked(text string) []string {
	var texts []string
	for name := range strings.SplitSeq(picked, ",") {
		texts = append(texts, strings.ReplaceAll(text, "NAME", name))
	}
	return texts
}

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
	elements := strings.Join(forEachPicked("<NAME>{{NAME}}</NAME>"), "")
	return `<mapping type="xml"><inline><s>` + elements + `</s></inline></mapping>`
}

// The queries that do the jobs in DuckDB.
const (
	duckColumns = "columns={no:'BIGINT',code:'VARCHAR',kilos:'DOUBLE',east:'DOUBLE',north:'DOUBLE',remark:'VARCHAR'}"
	duckLines   = "from read_ndjson('$IN', " + duckColumns + ")"
	duckPipe    = "from read_ndjson('/dev/stdin', " + duckColumns + ")"
	duckArray   = "from read_json('$IN', format='array', " + duckColumns + ")"
	duckNested  = "select o.code, o.receiver.name as receiver, o.receiver.address.town, s.name " +
		"from read_ndjson('$IN', columns={sender:'STRUCT(name VARCHAR)'," +
		"'order':'STRUCT(code VARCHAR, receiver STRUCT(name VARCHAR, address STRUCT(town VARCHAR)))'}) t(s, o)"
	duckToXML = "select concat('<s><no>',no,'</no><code>',code,'</code><kilos>',kilos,'</kilos>" +
		"<east>',east,'</east><north>',north,'</north><remark>'," +
		"replace(replace(replace(remark,'&','&amp;'),'<','&lt;'),'>','&gt;'),'</remark></s>') " + duckLines
	duckComputed = "select no, upper(code), kilos * 1.25 + 7 " +
		"from read_ndjson('$IN', columns={no:'BIGINT',code:'VARCHAR',kilos:'DOUBLE'}) where kilos > 40"
	duckCSV       = "select " + picked + " from read_csv('$IN')"
	duckCSVAsText = "select " + picked + " from read_csv('$IN', all_varchar=true)"
	duckLog       = "select unnest(regexp_extract(l, '" + logPattern + "', ['at','code','kilos','remark'])) " +
		"from read_csv('$IN', columns={l:'VARCHAR'}, delim='|', quote='', header=false, auto_detect=false)"
)

func contests() []contest {
	want := cellsAt(picked)
	duck := func(query, format string) map[string]string {
		return map[string]string{"DuckDB": duckdb(query, format)}
	}
	xmlValues := strings.Join(forEachPicked("-v NAME"), " -o , ")
	return []contest{
		{
			name: "JSON lines", dataset: "json", mapping: pickMap(), want: want,
			peers: duck(duckLines, "json"),
		},
		{
			name: "JSON from a pipe", dataset: "json", mapping: pickMap(), want: want,
			command: `cat "$IN" | evmap -m mapping`,
			peers:   map[string]string{"DuckDB": `cat "$IN" | ` + duckdb(duckPipe, "json")},
		},
		{
			name: "Nested JSON", dataset: "json-nested", mapping: nestedMap(), want: cellsAt(nestedPaths),
			peers: duck(duckNested, "json"),
		},
		{
			name: "JSON array", dataset: "json-array", mapping: pickMap(), want: want,
			peers: duck(duckArray, "json"),
		},
		{
			name: "JSON to CSV", dataset: "json", mapping: pickMap() + toCSV, want: want,
			peers: duck(duckLines, "csv"),
		},
		{
			name: "JSON to XML (WSO2)", dataset: "json", mapping: publisher(), want: want,
			peers: duck(duckToXML, "csv, HEADER false, QUOTE ''"),
		},
		{
			name: "Filter and compute", dataset: "json", want: computed,
			mapping: "where: kilos > 40\n" + mapOf("no", "code=code | upper", "fee=kilos * 1.25 + 7"),
			peers:   duck(duckComputed, "json"),
		},
		{
			name: "CSV to JSON", dataset: "csv", mapping: typedMap(), want: want,
			peers: duck(duckCSV, "json"),
		},
		{
			name: "CSV to CSV", dataset: "csv", mapping: pickMap() + toCSV, want: want,
			peers: map[string]string{
				"qsv":    "qsv select " + picked + ` < "$IN"`,
				"DuckDB": duckdb(duckCSVAsText, "csv"),
			},
		},
		{
			name: "Regular expression", dataset: "log", want: cellsAt("at,code,kilos,remark"),
			mapping: "input: {pattern: '" + logPattern + "'}\n",
			peers:   duck(duckLog, "json"),
		},
		{
			name: "Key-value to JSON", dataset: "kv", mapping: typedMap(), want: want,
			peers: map[string]string{"Miller": "mlr --idkvp --ifs ' ' --ojsonl cut -o -f " + picked + ` "$IN"`},
		},
		{
			name: "XML to CSV", dataset: "xml", mapping: eachXML + pickMap() + toCSV, want: want,
			peers: map[string]string{
				"xmlstarlet": "xmlstarlet sel -T -t -m /shipments/shipment " + xmlValues + ` -n "$IN"`,
			},
		},
	}
}

func computed(r record) []string {
	kilos, _ := new(big.Rat).SetString(plain(r.get("kilos")))
	if kilos.Cmp(big.NewRat(40, 1)) <= 0 {
		return nil
	}
	fee := new(big.Rat).Mul(kilos, big.NewRat(5, 4))
	fee.Add(fee, big.NewRat(7, 1))
	places, _ := fee.FloatPrec()
	return []string{plain(r.get("no")), strings.ToUpper(plain(r.get("code"))), fee.FloatString(places)}
}
