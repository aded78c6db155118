package main

import "strings"

// The same jobs, as DuckDB and Polars are told them.

func duckdb(query, format string) string {
	return `duckdb -c "COPY (` + query + `) TO '/dev/stdout' (FORMAT ` + format + `)"`
}

func polars(frame, format string) string {
	sink := map[string]string{
		"json":    "sink_ndjson('/dev/stdout')",
		"csv":     "sink_csv('/dev/stdout')",
		"parquet": "sink_parquet('/dev/stdout', compression='snappy')",
	}
	const imports = "import polars as pl; from polars import col, Int64 as I, Float64 as F, String as S; "
	return `python3 -c "` + imports + frame + "." + sink[format] + `"`
}

// fromJSON returns the peers that write the picked fields of JSON lines in a format.
func fromJSON(files, format string) peers {
	frame := "pl.scan_ndjson('" + files + "', schema=dict(no=I, code=S, kilos=F, east=F, north=F, remark=S))"
	return peers{"DuckDB": duckdb(duckLines(files), format), "Polars": polars(frame, format)}
}

func duckLines(files string) string { return "from read_ndjson('" + files + "', " + duckColumns + ")" }

func duckMatches(pattern, groups string) string {
	return "select unnest(regexp_extract(l, '" + strings.ReplaceAll(pattern, `"`, `\"`) + "', [" + groups + "])) " +
		"from read_csv('$IN', columns={l:'VARCHAR'}, delim='|', quote='', header=false, auto_detect=false)"
}

func polarsPicks(scan string) string {
	return "pl.scan_" + scan + ".select(" + strings.Join(forEachPicked("'NAME'"), ", ") + ")"
}

const (
	requestPattern = `^(\S+) \S+ \S+ \[[^\]]+\] "\S+ (\S+) [^"]*" (\d+)`

	duckColumns = "columns={no:'BIGINT',code:'VARCHAR',kilos:'DOUBLE',east:'DOUBLE',north:'DOUBLE',remark:'VARCHAR'}"
	duckThree   = "from read_ndjson('$IN', columns={no:'BIGINT',code:'VARCHAR',kilos:'DOUBLE'})"
	duckArray   = "from read_json('$IN', format='array', " + duckColumns + ")"
	duckNested  = "select o.code, o.receiver.name as receiver, o.receiver.address.town, s.name " +
		"from read_ndjson('$IN', columns={sender:'STRUCT(name VARCHAR)'," +
		"'order':'STRUCT(code VARCHAR, receiver STRUCT(name VARCHAR, address STRUCT(town VARCHAR)))'}) t(s, o)"
	duckToXML = "select concat('<s><no>',no,'</no><code>',code,'</code><kilos>',kilos,'</kilos>" +
		"<east>',east,'</east><north>',north,'</north><remark>'," +
		"replace(replace(replace(remark,'&','&amp;'),'<','&lt;'),'>','&gt;'),'</remark></s>') "
	duckComputed  = "select no, upper(code), kilos * 1.25 + 7 " + duckThree + " where kilos > 40"
	duckGrouped   = "select no, list({code: code, kilos: kilos}) " + duckThree + " group by no"
	duckJoined    = "select no, depot from read_ndjson('$IN', columns={no:'BIGINT'}) left join 'table.csv' using (no)"
	duckCSV       = "select " + picked + " from read_csv('$IN')"
	duckCSVAsText = "select " + picked + " from read_csv('$IN', all_varchar=true)"

	polarsThree    = "pl.scan_ndjson('$IN', schema=dict(no=I, code=S, kilos=F))"
	polarsComputed = polarsThree +
		".filter(col('kilos') > 40).select('no', col('code').str.to_uppercase(), col('kilos') * 1.25 + 7)"
	polarsGrouped = polarsThree + ".group_by('no').agg(lines=pl.struct('code', 'kilos'))"
	polarsJoined  = "pl.scan_ndjson('$IN', schema=dict(no=I))" +
		".join(pl.scan_csv('table.csv').select('no', 'depot'), on='no', how='left')"
)
