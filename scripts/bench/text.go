package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
)

func plain(v any) string {
	if v == nil {
		return ""
	}
	return fmt.Sprint(v)
}

// jsonText writes a value with the given text after each colon and comma.
func jsonText(v any, blank string) string {
	var parts []string
	switch v := v.(type) {
	case record:
		for _, f := range v {
			parts = append(parts, `"`+f.name+`":`+blank+jsonText(f.value, blank))
		}
		return "{" + strings.Join(parts, ","+blank) + "}"
	case []record:
		for _, item := range v {
			parts = append(parts, jsonText(item, blank))
		}
		return "[" + strings.Join(parts, ","+blank) + "]"
	case string:
		return strconv.Quote(v) // the vocabulary has nothing that JSON spells otherwise
	}
	return plain(v)
}

func jsonLine(r record) string { return jsonText(r, "") + "\n" }

func asciiJSONLine(r record) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(jsonLine(r))) {
		if unit < 0x80 {
			b.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

func indentedJSON(r record) string {
	var b bytes.Buffer
	_ = json.Indent(&b, []byte(jsonLine(r)), "", "  ") // it is valid
	return b.String()
}

func joined(r record, separator string, text func(field) string) string {
	parts := make([]string, len(r))
	for i, f := range r {
		parts[i] = text(f)
	}
	return strings.Join(parts, separator)
}

func csvQuoted(f field) string { return `"` + strings.ReplaceAll(plain(f.value), `"`, `""`) + `"` }

func csvLine(r record) string {
	return joined(r, ",", func(f field) string {
		if strings.ContainsAny(plain(f.value), "\",\n") {
			return csvQuoted(f)
		}
		return plain(f.value)
	}) + "\n"
}

func csvHeader(r record) string { return joined(r, ",", func(f field) string { return f.name }) + "\n" }

func kvLine(r record) string {
	return joined(r, " ", func(f field) string {
		if f.name == "remark" {
			return f.name + "=" + jsonText(f.value, "")
		}
		return f.name + "=" + plain(f.value)
	}) + "\n"
}

func xmlText(v any) string {
	text := strings.ReplaceAll(plain(v), "&", "&amp;")
	return strings.ReplaceAll(strings.ReplaceAll(text, "<", "&lt;"), ">", "&gt;")
}

// xmlElement writes a value, with prefix before each name and margin before each child.
func xmlElement(name string, v any, prefix, margin string) string {
	content := xmlText(v)
	switch v := v.(type) {
	case record:
		content = joined(v, "", func(f field) string { return margin + xmlElement(f.name, f.value, prefix, margin) })
	case []record:
		content = ""
		for _, item := range v {
			content += xmlElement("item", item, prefix, margin)
		}
	}
	return "<" + prefix + name + ">" + content + "</" + prefix + name + ">"
}

func xmlAttributes(r record) string {
	return "<shipment " + joined(r, " ", func(f field) string {
		return f.name + `="` + strings.ReplaceAll(xmlText(f.value), `"`, "&quot;") + `"`
	}) + "/>\n"
}

func logLine(r record) string {
	return fmt.Sprintf("%s [%s] %s %s\n", r.get("at"), r.get("code"), r.get("kilos"), r.get("remark"))
}

// traceLines is a line of a log, every fourth of which has a stack trace.
func traceLines(r record) string {
	if len(plain(r.get("remark")))%4 > 0 {
		return logLine(r)
	}
	return logLine(r) + strings.Repeat("\tat example.freight.Scale.weigh(Scale.java:41)\n", 5)
}

func address(r record) string { return "192.0.2.1" + plain(r.get("no"))[4:] }

func accessLine(r record) string {
	const line = `%s - - [14/Nov/2023:22:13:20 +0100] "GET /track/%s HTTP/1.1" 200 %s "-" "Scanner/2.1 (dock %s)"`
	return fmt.Sprintf(line+"\n", address(r), r.get("code"), r.get("no"), r.get("depot"))
}

func syslogLine(r record) string {
	const line = `<134>1 %s gate7 scale %s - [load@32473 code="%s" kilos="%s"] %s`
	return fmt.Sprintf(line+"\n", r.get("at"), r.get("no"), r.get("code"), r.get("kilos"), r.get("remark"))
}

func cefLine(r record) string {
	const line = "CEF:0|Freight|Scale|2.1|%s|weighed|3|src=%s rt=%s cfp1=%s msg=%s\n"
	return fmt.Sprintf(line, r.get("code"), address(r), r.get("at"), r.get("kilos"), r.get("remark"))
}

func w3cLine(r record) string {
	return fmt.Sprintf("%s /track/%s %s %s\n", r.get("at"), r.get("code"), address(r), r.get("no"))
}
