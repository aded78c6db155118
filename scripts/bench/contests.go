package main

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// contest is one job, as evmap and as its peers do it.
type contest struct {
	name, dataset string
	mapping       string
	isPiped       bool
	want          func(record) []string // the cells of the right output, or nil if there is none
	// isGrouped says that an output event has the first of those cells, and then the others of each repeat.
	isGrouped bool
	readBack  string // a filter that makes text of the output, if it is binary
	peers     peers
}

// peers has the command of each.
type peers map[string]string

func (c contest) command() string {
	if c.isPiped {
		return `cat "$IN" | evmap -m mapping`
	}
	return `evmap -m mapping "$IN"`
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

// typedMap declares the types of the picked fields. kind is that of those with a point.
func typedMap(kind string) string {
	return mapOf("no=no | int", "code=code | string",
		"kilos=kilos | "+kind, "east=east | "+kind, "north=north | "+kind, "remark=remark | string")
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

const (
	nestedPaths = "order.code,order.receiver.name,order.receiver.address.town,sender.name"
	logPattern  = `^(?P<at>\S+) \[(?P<code>[^\]]+)\] (?P<kilos>\S+) (?P<remark>.*)$`
	toCSV       = "output: {format: csv}\n"
	tables      = "tables: {shipments: {file: table.csv, key: no}}\n"
	eachXML     = "each: shipments.shipment\n"
)

func publisher() string {
	elements := strings.Join(forEachPicked("<NAME>{{NAME}}</NAME>"), "")
	return `<mapping type="xml"><inline><s>` + elements + `</s></inline></mapping>`
}

func contests() []contest { return slices.Concat(jsonContests(), wholeJobs(), formatContests()) }

func jsonContests() []contest {
	want := cellsAt(picked)
	return []contest{
		{name: "JSON lines", dataset: "json", mapping: pickMap(), want: want, peers: fromJSON("$IN", "json")},
		{
			name: "JSON from a pipe", dataset: "json", mapping: pickMap(), want: want, isPiped: true,
			peers: peers{"DuckDB": `cat "$IN" | ` + duckdb(duckLines("/dev/stdin"), "json")},
		},
		{
			name: "Keys in any order", dataset: "json-irregular", mapping: pickMap(), want: want,
			peers: fromJSON("$IN", "json"),
		},
		{
			name: "Nested JSON", dataset: "json-nested", mapping: nestedMap(), want: cellsAt(nestedPaths),
			peers: peers{"DuckDB": duckdb(duckNested, "json")},
		},
		{
			name: "JSON array", dataset: "json-array", mapping: pickMap(), want: want,
			peers: peers{"DuckDB": duckdb(duckArray, "json")},
		},
		{name: "JSON to CSV", dataset: "json", mapping: pickMap() + toCSV, want: want, peers: fromJSON("$IN", "csv")},
		{
			name: "JSON to CSV, no mapping", dataset: "json", mapping: toCSV, want: allCells,
			peers: peers{
				"DuckDB": duckdb("from read_ndjson('$IN')", "csv"),
				"Polars": polars("pl.scan_ndjson('$IN')", "csv"),
			},
		},
		{
			name: "JSON to XML (WSO2)", dataset: "json", mapping: publisher(), want: want,
			peers: peers{"DuckDB": duckdb(duckToXML+duckLines("$IN"), "csv, HEADER false, QUOTE ''")},
		},
		{name: "gzip", dataset: "json-gzip", mapping: pickMap(), want: want, peers: fromJSON("$IN", "json")},
		{
			name: "A folder of gzip files", dataset: "json-gzip-files", mapping: pickMap(), want: want,
			peers: fromJSON("$IN/*.gz", "json"),
		},
	}
}

func wholeJobs() []contest {
	return []contest{
		{
			name: "Filter and compute", dataset: "json", want: computed,
			mapping: "where: kilos > 40\n" + mapOf("no", "code=code | upper", "fee=kilos * 1.25 + 7"),
			peers:   peers{"DuckDB": duckdb(duckComputed, "json"), "Polars": polars(polarsComputed, "json")},
		},
		{
			name: "Group into nested events", dataset: "json", want: cellsAt("no,code,kilos"), isGrouped: true,
			mapping: "group: no\n" + mapOf("no") + "  lines: {$each: $group, code: '{{ code }}', kilos: '{{ kilos }}'}",
			peers:   peers{"DuckDB": duckdb(duckGrouped, "json"), "Polars": polars(polarsGrouped, "json")},
		},
		{
			name: "Look up in a table", dataset: "json", want: cellsAt("no,depot"),
			mapping: tables + mapOf("no", "depot=lookup(no, 'shipments').depot"),
			peers:   peers{"DuckDB": duckdb(duckJoined, "json"), "Polars": polars(polarsJoined, "json")},
		},
	}
}

func formatContests() []contest {
	want := cellsAt(picked)
	xmlValues := strings.Join(forEachPicked("-v NAME"), " -o , ")
	return []contest{
		{
			name: "CSV to JSON", dataset: "csv", mapping: typedMap("number"), want: want,
			peers: peers{"DuckDB": duckdb(duckCSV, "json"), "Polars": polars(polarsPicks("csv('$IN')"), "json")},
		},
		{
			name: "CSV to CSV", dataset: "csv", mapping: pickMap() + toCSV, want: want,
			peers: peers{
				"qsv":    "qsv select " + picked + ` < "$IN"`,
				"DuckDB": duckdb(duckCSVAsText, "csv"),
				"Polars": polars(polarsPicks("csv('$IN', infer_schema=False)"), "csv"),
			},
		},
		{
			name: "JSON to Parquet", dataset: "json", mapping: typedMap("double") + "output: {format: parquet}\n",
			want: asDoubles(want), readBack: "evmap", peers: fromJSON("$IN", "parquet"),
		},
		{
			name: "JSON to Parquet, no mapping", dataset: "json", mapping: "output: {format: parquet}\n",
			want: allCells, readBack: "evmap",
			peers: peers{
				"DuckDB": duckdb("from read_ndjson('$IN')", "parquet"),
				"Polars": polars("pl.scan_ndjson('$IN')", "parquet"),
			},
		},
		{
			name: "Parquet to JSON", dataset: "parquet", mapping: pickMap(), want: asDoubles(want),
			peers: peers{
				"DuckDB": duckdb("select "+picked+" from '$IN'", "json"),
				"Polars": polars(polarsPicks("parquet('$IN')"), "json"),
			},
		},
		{
			name: "Parquet to Parquet", dataset: "parquet", mapping: "output: {format: parquet}\n",
			want: asDoubles(allCells), readBack: "evmap",
			peers: peers{
				"DuckDB": duckdb("from '$IN'", "parquet"),
				"Polars": polars("pl.scan_parquet('$IN')", "parquet"),
			},
		},
		{
			name: "Workbook to CSV", dataset: "xlsx", mapping: toCSV, want: asDoubles(allCells),
			peers: peers{"qsv": `qsv excel -q "$IN"`},
		},
		{
			name: "Access log", dataset: "clf", mapping: mapOf("ip", "url", "status"), want: requestCells,
			peers: peers{"DuckDB": duckdb(duckMatches(requestPattern, "'ip','url','status'"), "json")},
		},
		{
			name: "Regular expression", dataset: "log", want: cellsAt("at,code,kilos,remark"),
			mapping: "input: {pattern: '" + logPattern + "'}\n",
			peers:   peers{"DuckDB": duckdb(duckMatches(logPattern, "'at','code','kilos','remark'"), "json")},
		},
		{
			name: "Key-value to JSON", dataset: "kv", mapping: typedMap("number"), want: want,
			peers: peers{"Miller": "mlr --idkvp --ifs ' ' --ojsonl cut -o -f " + picked + ` "$IN"`},
		},
		{
			name: "XML to CSV", dataset: "xml", mapping: eachXML + pickMap() + toCSV, want: want,
			peers: peers{"xmlstarlet": "xmlstarlet sel -T -t -m /shipments/shipment " + xmlValues + ` -n "$IN"`},
		},
	}
}

func allCells(r record) []string {
	var cells []string
	for _, f := range r {
		cells = append(cells, plain(f.value))
	}
	return cells
}

// asDoubles gives the cells as a format that holds doubles does, without trailing zeros.
func asDoubles(cellsOf func(record) []string) func(record) []string {
	return func(r record) []string {
		cells := cellsOf(r)
		for i, cell := range cells {
			if number, err := strconv.ParseFloat(cell, 64); err == nil {
				cells[i] = strconv.FormatFloat(number, 'f', -1, 64)
			}
		}
		return cells
	}
}

func requestCells(r record) []string {
	return []string{address(r), "/track/" + plain(r.get("code")), "200"}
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
