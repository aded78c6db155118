package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// feature is a use of evmap that no peer is timed on.
type feature struct {
	name, dataset string
	mapping, args string
}

// survey lists the features by input format. The first of each is the plain path, which the others are compared with.
func survey() [][]feature {
	pick, nested := pickMap(), mapOf(strings.Split(nestedPaths, ",")...)
	each := func(format string) string {
		return mapOf(strings.Split(regexp.MustCompile(`\w+`).ReplaceAllString(picked, format), ",")...)
	}
	writers := func(name, dataset, mapping, bare string) (features []feature) {
		features = append(features, feature{name + " to JSON", dataset, mapping, ""})
		for _, to := range []string{"csv", "xml", "kv"} {
			features = append(features, feature{name + " to " + to, dataset, mapping, "-t " + to})
		}
		for _, to := range []string{"json", "csv", "xml", "kv"} {
			features = append(features, feature{name + " to " + to + ", no mapping", dataset, bare, "-t " + to})
		}
		return features
	}
	receiver := func(kind, prefixes, from string) string {
		return `<eventReceiver><mapping type="` + kind + `">` + prefixes +
			regexp.MustCompile(`(\w+),?`).ReplaceAllString(picked, `<property><from `+from+`/><to name="$1" type="string"/></property>`) + `</mapping></eventReceiver>`
	}
	const attributes = "(no long, code string, kilos double, east double, north double, remark string);\n"
	return [][]feature{
		append(writers("JSON", "json", pick, ""), []feature{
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
			{"time", "json", mapOf("no", "at=at | time", "day=at | formatTime('%d.%m.%Y', 'Europe/Oslo')"), ""},
			{"time with a layout", "json", mapOf("no", "at=at | time('%Y-%m-%dT%H:%M:%SZ', 'Europe/Oslo')"), ""},
			{"text functions", "json", mapOf("a=remark | split(' ') | first", "b=code | replace('-', '') | substr(2)", "c=code | match('(\\d+)') | int"), ""},
			{"division and rounding", "json", mapOf("no", "rate=(price / kilos) | round(2)"), ""},
			{"WSO2 receiver", "json", receiver("json", "", `jsonPath="$$.$1"`), ""},
			{"WSO2 default publisher", "json", `<eventPublisher><mapping customMapping="disable" type="json"/></eventPublisher>`, ""},
			{"Siddhi app", "json", "@source(type='http', @map(type='json')) define stream In " + attributes +
				"@sink(type='log') define stream Out " + attributes + "from In[kilos > 40] select * insert into Out;", ""},
			{"mapper processor", "json", `{"type":"mapper","outputEvent":{` + strings.TrimSuffix(regexp.MustCompile(`(\w+),?`).ReplaceAllString(picked, `"$1":"{{ $1 }}",`), ",") + `}}`, ""},
		}...),
		{
			{"nested JSON", "json-nested", nested, ""},
			{"indented", "json-indented", nested, ""},
			{"indented, no mapping", "json-indented", "", ""},
			{"an array on one line", "json-nested-1", nested, ""},
			{"nested, no mapping", "json-nested", "", ""},
			{"nested to csv, no mapping", "json-nested", "", "-t csv"},
			{"nested to xml, no mapping", "json-nested", "", "-t xml"},
			{"each in every event", "json-nested", "each: order.items\n" + mapOf("no=$root.no", "sku", "price"), ""},
			{"$each", "json-nested", "map: {no: '{{ no }}', items: {$each: order.items, sku: '{{ sku }}', sum: '{{ count * price }}'}}", ""},
			{"[*] and a filter", "json-nested", mapOf("skus=order.items[*].sku", "dear=order.items[price > 50].sku"), ""},
			{"set at any depth", "json-nested", "set: {..zip: '***'}", ""},
			{"full JSONPath", "json-nested", mapOf("dear=jsonpath('$.order.items[?@.price > 50].sku')"), ""},
			{"full GJSON", "json-nested", mapOf("dear=gjson('order.items.#(price>50)#.sku')"), ""},
		},
		append(writers("CSV", "csv", pick, ""), []feature{
			{"every cell quoted, CRLF", "csv-quoted", pick, ""},
			{"quotes and line breaks in cells", "csv-escaped", pick, "-t csv"},
			{"500 columns", "csv-wide", pick, ""},
			{"UTF-16", "csv-utf16", pick, ""},
			{"GB18030", "csv-gb18030", pick, "-I encoding=gb18030"},
			{"infer", "csv", "", "-I infer=true"},
			{"where and set", "csv", "where: kilos > 40\nset: {fee: '{{ kilos * price }}'}", ""},
		}...),
		writers("kv", "kv", pick, ""),
		append(writers("XML", "xml", eachXML+pick, eachXML), []feature{
			{"a document for each event", "xml-documents", pick, ""},
			{"attributes", "xml-attributes", eachXML + each("@$0"), ""},
			{"prefixes, indented", "xml-prefixed", eachXML + pick, ""},
			{"nested", "xml-nested", eachXML + nested, ""},
			{"nested, no mapping", "xml-nested", eachXML, ""},
			{"each at any depth", "xml", "each: ..shipment\n" + pick, ""},
			{"WSO2 receiver", "xml-prefixed", receiver("xml", `<xpathDefinition prefix="f" namespace="urn:freight"/>`, `xpath="//f:shipment/f:$1"`), ""},
			{"full XPath", "xml", eachXML + mapOf("a=xpath('self::*[kilos > 40]/code')", "b=xpath('concat(depot, no)')"), ""},
		}...),
		{
			{"text with a pattern", "log", "input: {pattern: '" + logPattern + "'}", ""},
			{"a pattern that is not anchored", "log", `input: {pattern: '\[(?P<code>.+?)\] (?P<kilos>[\d.]+|-)'}`, ""},
			{"lines", "log", "input: {format: text}", ""},
		},
	}
}

func (b *bench) runSurvey(only *regexp.Regexp) error {
	fmt.Println("| feature | MB/s | with one worker | MiB | time over the plain path's |\n|---|--:|--:|--:|--:|")
	var failures []error
	for _, group := range survey() {
		var plainSpeed float64
		for i, f := range group {
			if i > 0 && !only.MatchString(f.name) || i == 0 && !slices.ContainsFunc(group, func(f feature) bool { return only.MatchString(f.name) }) {
				continue
			}
			in, err := b.prepare(f.dataset, f.mapping)
			if err != nil {
				return err
			}
			// The exit status is the check: 0 says that no event was rejected.
			command := `evmap -m mapping "$IN" ` + f.args
			samples, err := b.compare(in, command, command+" -j 1")
			if err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", f.name, err))
				continue
			}
			speed := in.megabytesPerSecond(samples[0])
			if i == 0 {
				plainSpeed, f.name = speed, "**"+f.name+"**"
			}
			fmt.Printf("| %s | %.0f | %.0f | %.0f | %.1f |\n", f.name, speed, in.megabytesPerSecond(samples[1]), samples[0].mebibytes, plainSpeed/speed)
		}
	}
	return errors.Join(failures...)
}
