package main

import (
	"slices"
	"strings"
)

// feature is a use of evmap that no peer is timed on.
type feature struct {
	name, dataset string
	mapping, args string
}

// survey lists the features by input format. The first of each is the
// plain path, which the others are compared with.
func survey() [][]feature {
	return [][]feature{
		slices.Concat(writers("JSON", "json", ""),
			jsonFeatures(), jobFeatures(), functionFeatures(), dialectFeatures()),
		nestedFeatures(),
		slices.Concat(writers("CSV", "csv", ""), csvFeatures()),
		writers("kv", "kv", ""),
		slices.Concat(writers("XML", "xml", eachXML), xmlFeatures()),
		textFeatures(),
		typedFeatures(),
	}
}

// writers returns the ways from a format to each other one. each locates its events, if they need it.
func writers(name, dataset, each string) []feature {
	mapping := each + pickMap()
	features := []feature{{name + " to JSON", dataset, mapping, ""}}
	for _, to := range []string{"csv", "xml", "kv"} {
		features = append(features, feature{name + " to " + to, dataset, mapping, "-t " + to})
	}
	for _, to := range []string{"json", "csv", "xml", "kv"} {
		features = append(features, feature{name + " to " + to + ", no mapping", dataset, each, "-t " + to})
	}
	return features
}

func jsonFeatures() []feature {
	pick := pickMap()
	return []feature{
		{"to a text template", "json", "template: '{{ no }} {{ code }}: {{ remark }}'", ""},
		{"to SQL", "json", pick, "-t sql -O table=t -O dialect=postgres"},
		{"to indented JSON", "json", pick, "-O indent=2"},
		{"to JSON without nulls", "json-irregular", pick, "-O omit-null=true"},
		{"blanks after colons", "json-blanks", pick, ""},
		{"blanks after colons, no mapping", "json-blanks", "", ""},
		{"shuffled and missing keys", "json-irregular", pick, ""},
		{"shuffled keys to csv, no mapping", "json-irregular", "", "-t csv"},
		{"many escapes, to csv", "json-escaped", pick, "-t csv"},
		{"500 fields", "json-wide", pick, ""},
		{"events of 0.6 MB", "json-long", pick, ""},
		{"gzip", "json-gzip", pick, ""},
		{"zstd", "json-zstd", pick, ""},
		{"files of 4 kB", "json-files", pick, ""},
		{"each and $root", "json-document", "each: shipments\n" + pick + "  batch: '{{ $root.batch }}'", ""},
		{"$index", "json", pick + "  i: '{{ $index }}'", ""},
		{"where", "json", "where: kilos > 40 and paid", ""},
		{"set and drop", "json", "set: {code: '{{ $value | upper }}'}\ndrop: [east, north]", ""},
		{"a chain of two", "json", pick, "-m mapping"},
	}
}

func jobFeatures() []feature {
	pick := pickMap()
	totals := mapOf("no", "count=$group | length", "kilos=$group[*].kilos | sum")
	return []feature{
		{"unique", "json", "unique: no\n" + pick, ""},
		{"group, with totals", "json", "group: no\n" + totals, ""},
		{"batches, with totals", "json", "group: {size: 100}\n" + totals, ""},
		{"lookup", "json", tables + pick + "  depot: \"{{ lookup(no, 'shipments').depot }}\"", ""},
		{"mask", "json", "mask: [code, 'rem*']", ""},
		{"validate", "json", pick + "input: {validate: schema.json}", ""},
		{"to a file", "json", pick, "-o written.json"},
		{"to two files", "json", pick, "-o written.json -o written.csv"},
		{"to files named by a field", "json", pick, "-o written/{{depot}}.json"},
		{"to gzip", "json", pick, "-o written.json.gz"},
		{"to zstd", "json", pick, "-o written.json.zst"},
		{"to YAML", "json", pick, "-t yaml"},
		{"to Parquet, no mapping", "json", "", "-t parquet"},
		{"to Avro, no mapping", "json", "", "-t avro"},
		{"to a workbook", "json", pick + "limit: 1000000", "-t xlsx"},
	}
}

func functionFeatures() []feature {
	texts := mapOf(
		"a=remark | split(' ') | first",
		"b=code | replace('-', '') | substr(2)",
		"c=code | match('(\\d+)') | int")
	return []feature{
		{"time", "json", mapOf("no", "at=at | time", "day=at | formatTime('%d.%m.%Y', 'Europe/Oslo')"), ""},
		{"time with a layout", "json", mapOf("no", "at=at | time('%Y-%m-%dT%H:%M:%SZ', 'Europe/Oslo')"), ""},
		{"text functions", "json", texts, ""},
		{"division and rounding", "json", mapOf("no", "rate=(price / kilos) | round(2)"), ""},
	}
}

func dialectFeatures() []feature {
	const (
		defaultPublisher = `<eventPublisher><mapping customMapping="disable" type="json"/></eventPublisher>`
		attributes       = "(no long, code string, kilos double, east double, north double, remark string);\n"
		siddhiApp        = "@source(type='http', @map(type='json')) define stream In " + attributes +
			"@sink(type='log') define stream Out " + attributes +
			"from In[kilos > 40] select * insert into Out;"
	)
	processor := `{"type":"mapper","outputEvent":{` + strings.Join(forEachPicked(`"NAME":"{{ NAME }}"`), ",") + `}}`
	return []feature{
		{"WSO2 receiver", "json", receiver("json", "", `jsonPath="$.NAME"`), ""},
		{"WSO2 default publisher", "json", defaultPublisher, ""},
		{"Siddhi app", "json", siddhiApp, ""},
		{"mapper processor", "json", processor, ""},
	}
}

// receiver returns a WSO2 receiver of the picked fields. from says where the field NAME is.
func receiver(kind, prefixes, from string) string {
	property := `<property><from ` + from + `/><to name="NAME" type="string"/></property>`
	properties := strings.Join(forEachPicked(property), "")
	return `<eventReceiver><mapping type="` + kind + `">` + prefixes + properties + `</mapping></eventReceiver>`
}

func nestedFeatures() []feature {
	const items = "{$each: order.items, sku: '{{ sku }}', sum: '{{ count * price }}'}"
	nested := nestedMap()
	lists := mapOf("skus=order.items[*].sku", "dear=order.items[price > 50].sku")
	return []feature{
		{"nested JSON", "json-nested", nested, ""},
		{"indented", "json-indented", nested, ""},
		{"indented, no mapping", "json-indented", "", ""},
		{"an array on one line", "json-nested-1", nested, ""},
		{"nested, no mapping", "json-nested", "", ""},
		{"nested to csv, no mapping", "json-nested", "", "-t csv"},
		{"nested to xml, no mapping", "json-nested", "", "-t xml"},
		{"each in every event", "json-nested", "each: order.items\n" + mapOf("no=$root.no", "sku", "price"), ""},
		{"$each", "json-nested", "map: {no: '{{ no }}', items: " + items + "}", ""},
		{"[*] and a filter", "json-nested", lists, ""},
		{"set at any depth", "json-nested", "set: {..zip: '***'}", ""},
		{"full JSONPath", "json-nested", mapOf("dear=jsonpath('$.order.items[?@.price > 50].sku')"), ""},
		{"full GJSON", "json-nested", mapOf("dear=gjson('order.items.#(price>50)#.sku')"), ""},
	}
}

func csvFeatures() []feature {
	pick := pickMap()
	return []feature{
		{"every cell quoted, CRLF", "csv-quoted", pick, ""},
		{"quotes and line breaks in cells", "csv-escaped", pick, "-t csv"},
		{"500 columns", "csv-wide", pick, ""},
		{"UTF-16", "csv-utf16", pick, ""},
		{"GB18030", "csv-gb18030", pick, "-I encoding=gb18030"},
		{"infer", "csv", "", "-I infer=true"},
		{"where and set", "csv", "where: kilos > 40\nset: {fee: '{{ kilos * price }}'}", ""},
	}
}

func xmlFeatures() []feature {
	const prefix = `<xpathDefinition prefix="f" namespace="urn:freight"/>`
	pick := pickMap()
	nested := nestedMap()
	xpaths := mapOf("a=xpath('self::*[kilos > 40]/code')", "b=xpath('concat(depot, no)')")
	return []feature{
		{"a document for each event", "xml-documents", pick, ""},
		{"attributes", "xml-attributes", eachXML + mapOf(forEachPicked("@NAME")...), ""},
		{"prefixes, indented", "xml-prefixed", eachXML + pick, ""},
		{"nested", "xml-nested", eachXML + nested, ""},
		{"nested, no mapping", "xml-nested", eachXML, ""},
		{"each at any depth", "xml", "each: ..shipment\n" + pick, ""},
		{"WSO2 receiver", "xml-prefixed", receiver("xml", prefix, `xpath="//f:shipment/f:NAME"`), ""},
		{"full XPath", "xml", eachXML + xpaths, ""},
	}
}

func textFeatures() []feature {
	const grok = `%{TIMESTAMP_ISO8601:at} \[%{DATA:code}\] %{NUMBER:kilos} %{GREEDYDATA:remark}`
	return []feature{
		{"text with a pattern", "log", "input: {pattern: '" + logPattern + "'}", ""},
		{"a pattern that is not anchored", "log", `input: {pattern: '\[(?P<code>.+?)\] (?P<kilos>[\d.]+|-)'}`, ""},
		{"lines", "log", "input: {format: text}", ""},
		{"grok", "log", "input: {pattern: '" + grok + "'}", ""},
		{"start", "log-traces", `input: {start: '^\d{4}-', pattern: '` + logPattern + "'}", ""},
		{"widths", "log", "input: {widths: 'at:20,:2,code:9,:2,rest:80'}", ""},
		{"access log", "clf", "", ""},
		{"syslog", "syslog", "", ""},
		{"CEF", "cef", "", ""},
		{"W3C", "w3c", "", ""},
	}
}

func typedFeatures() []feature {
	pick := pickMap()
	return []feature{
		{"Parquet to JSON", "parquet", pick, ""},
		{"Parquet to Parquet", "parquet", "", "-t parquet"},
		{"nested Parquet, no mapping", "parquet-nested", "", ""},
		{"Avro to JSON", "avro", pick, ""},
		{"workbook to JSON", "xlsx", pick, ""},
		{"YAML to JSON", "yaml", pick, ""},
	}
}
