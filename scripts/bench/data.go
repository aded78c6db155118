package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

// field is a name with a string, a json.Number, a bool, a record or a list of records.
type field struct {
	name  string
	value any
}

type record []field

func (r record) get(path string) any {
	name, rest, nested := strings.Cut(path, ".")
	for _, f := range r {
		if inner, ok := f.value.(record); f.name == name && nested && ok {
			return inner.get(rest)
		} else if f.name == name {
			return f.value
		}
	}
	return nil
}

// generator makes up shipments. One seed always gives the same ones.
type generator struct{ *rand.Rand }

func (g generator) words(fewest, most int) string {
	vocabulary := strings.Fields("crate pallet fragile returned express dock gate north late Göteborg 横浜 cold spare label customs weighed")
	words := make([]string, fewest+g.IntN(most-fewest+1))
	for i := range words {
		words[i] = vocabulary[g.IntN(len(vocabulary))]
	}
	return strings.Join(words, " ")
}

func (g generator) number(limit float64, places int) json.Number {
	return json.Number(strconv.FormatFloat(1+g.Float64()*limit, 'f', places, 64))
}

func (g generator) flat(i int) record {
	remark := g.words(1, 5)
	if g.IntN(20) == 0 {
		remark += `, "top" & <side>`
	}
	return record{
		{"no", json.Number(strconv.Itoa(100000 + i))},
		{"at", time.Unix(1.7e9+int64(i)*37, 0).UTC().Format(time.RFC3339)},
		{"code", fmt.Sprintf("pk-%06d", g.IntN(1e6))},
		{"depot", g.words(1, 1)},
		{"kilos", g.number(90, 2)},
		{"price", g.number(400, 2)},
		{"east", g.number(170, 5)},
		{"north", g.number(80, 5)},
		{"paid", g.IntN(4) > 0},
		{"remark", remark},
	}
}

func (g generator) party() record {
	id := strconv.Itoa(g.IntN(1e6))
	return record{
		{"id", json.Number(id)}, {"name", g.words(2, 2)}, {"profile", "https://freight.example/parties/" + id}, {"verified", true},
		{"address", record{{"street", g.words(2, 3)}, {"town", g.words(1, 1)}, {"zip", fmt.Sprintf("%05d", g.IntN(1e5))}}},
	}
}

func (g generator) nested(i int) record {
	items := make([]record, 1+g.IntN(5))
	for n := range items {
		items[n] = record{{"sku", fmt.Sprintf("it-%04d", g.IntN(1e4))}, {"text", g.words(4, 14)}, {"count", g.number(9, 0)}, {"price", g.number(90, 2)}}
	}
	return record{
		{"no", json.Number(strconv.Itoa(i))}, {"sender", g.party()},
		{"order", record{{"code", fmt.Sprintf("or-%d", i)}, {"terms", g.words(20, 80) + "\n" + g.words(2, 5)}, {"receiver", g.party()}, {"items", items}}},
		{"carrier", g.party()},
	}
}

// irregular is flat with its fields in any order, and some of them left out.
func (g generator) irregular(i int) record {
	r := g.flat(i)
	g.Shuffle(len(r), func(a, b int) { r[a], r[b] = r[b], r[a] })
	return r[:len(r)-g.IntN(3)]
}

func (g generator) wide(i int) record {
	r := g.flat(i)
	for n := range 500 {
		r = append(r, field{fmt.Sprintf("probe%03d", n), g.number(999, 1)})
	}
	return r
}

func (g generator) long(i int) record {
	return append(g.flat(i), field{"manifest", g.words(60_000, 120_000)})
}

func (g generator) escaped(i int) record {
	r := g.flat(i)
	r[len(r)-1].value = strings.ReplaceAll(g.words(4, 9), " ", "\\\"\n")
	return r
}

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
