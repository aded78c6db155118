package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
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
		if f.name != name {
			continue
		}
		if inner, ok := f.value.(record); ok && nested {
			return inner.get(rest)
		}
		return f.value
	}
	return nil
}

// generator makes up shipments. One seed always gives the same ones.
type generator struct{ *rand.Rand }

func (g generator) words(fewest, most int) string {
	vocabulary := strings.Fields("crate pallet fragile returned express dock gate " +
		"north late Göteborg 横浜 cold spare label customs weighed")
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
		{"id", json.Number(id)},
		{"name", g.words(2, 2)},
		{"profile", "https://freight.example/parties/" + id},
		{"verified", true},
		{"address", record{
			{"street", g.words(2, 3)},
			{"town", g.words(1, 1)},
			{"zip", fmt.Sprintf("%05d", g.IntN(1e5))},
		}},
	}
}

func (g generator) nested(i int) record {
	items := make([]record, 1+g.IntN(5))
	for n := range items {
		items[n] = record{
			{"sku", fmt.Sprintf("it-%04d", g.IntN(1e4))},
			{"text", g.words(4, 14)},
			{"count", g.number(9, 0)},
			{"price", g.number(90, 2)},
		}
	}
	return record{
		{"no", json.Number(strconv.Itoa(i))},
		{"sender", g.party()},
		{"order", record{
			{"code", fmt.Sprintf("or-%d", i)},
			{"terms", g.words(20, 80) + "\n" + g.words(2, 5)},
			{"receiver", g.party()},
			{"items", items},
		}},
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
