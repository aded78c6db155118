package database_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// roundTrip makes a table of events, both directly and by passing SQL text to the
// client after each of the preludes, and checks that it reads back as want.
func (d *db) roundTrip(events, want string, preludes []string, args ...string) {
	d.Helper()
	const table = "table=order"
	check := func() {
		d.Helper()
		d.equal(d.ok(want), d.ok("", d.url, "-I", table))
		d.exec(d.pick(`DROP TABLE "order";`, "DROP TABLE `order`;", `DROP TABLE "order";`))
	}
	args = append(args, "-O", table, "-O", "create=true")
	d.ok(events, append(args, "-o", d.url)...)
	check()
	script := d.ok(events, append(args, "-t", "sql", "-O", "dialect="+d.dialect)...)
	for _, prelude := range preludes {
		d.exec(prelude + "\n" + script)
		check()
	}
}

// event returns an object of names and values, in the spelling that evmap gives it.
func event(pairs ...string) string {
	var fields []string
	for i := 0; i < len(pairs); i += 2 {
		fields = append(fields, quote(pairs[i])+":"+pairs[i+1])
	}
	return "{" + strings.Join(fields, ",") + "}\n"
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSpace(quoted.String())
}

// Settings of a session under which literals could mean something else.
const (
	oddMySQL    = "SET sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES,EMPTY_STRING_IS_NULL'; SET NAMES latin1;"
	oddPostgres = "SET standard_conforming_strings = off; SET backslash_quote = off; SET client_encoding = 'LATIN1';"
)

func TestHardTextStaysText(t *testing.T) {
	texts := []string{
		"", " ", "'", "''", `"`, "`", `\`, `\\`, `\'`, `C:\new\0\134`, "x'); DROP TABLE t; -- ", "/* ; */",
		"a\r\nb\rc\n", "\n.quit\n", "\n\\.\n", "\ngo\n/\n", `\q`, `\N`, "NULL", "\t", "\x1a\x7f", "😀 é 中",
		":name $1 $$ ? %s", "\nDELIMITER x\n", `\r` + "\r", "007", "a\x00b", "\x00", "\x00\\0\r1",
	}
	hardNames := []string{"a \"b\" `c` 'd'", "1", `back\slash\`, "2", "é; -- :x ?", "3"}
	pieces := rapid.SliceOfN(rapid.SampledFrom(texts), 2, 5)
	for seed := range 200 {
		texts = append(texts, strings.Join(pieces.Example(seed), ""))
	}
	each(t, func(d *db) {
		var events strings.Builder
		for _, text := range texts {
			if d.dialect != "postgres" || !strings.Contains(text, "\x00") {
				events.WriteString(event(append([]string{"select", quote(text)}, hardNames...)...))
			}
		}
		d.roundTrip(events.String(), events.String(), map[string][]string{
			"sqlite":   {""},
			"mysql":    {"", oddMySQL},
			"postgres": {"", oddPostgres},
		}[d.dialect])
	})
}

func TestNewTableKeepsEveryValue(t *testing.T) {
	const text = "text"
	// Each column has two values, and is text in the databases that are marked so.
	columns := []struct{ a, b, sqlite, mysql, postgres string }{
		{a: "1", b: "-9223372036854775808"},
		{a: "1", b: "2.5"},
		{a: "4.0", b: "2.5"},
		{a: "0.1", b: "0.30000000000000004"},
		{a: "true", b: "false"},
		{a: "[1.50]", b: `[{"b":1,"a":"\\"}]`},
		{a: `"007"`, b: "null"},
		{a: "null", b: "null"},
		{a: "19.90", b: "5.00", sqlite: text},
		{a: "18446744073709551615", b: "1", sqlite: text},
		{a: "1", b: "4.0", sqlite: text, mysql: text},
		{a: "9007199254740993", b: "0.5", mysql: text},
		{"1e5", "1", text, text, text},
		{"-0", "1", text, text, text},
		{"1.50", "true", text, text, text},
	}
	each(t, func(d *db) {
		var given, wanted [2][]string
		for i, c := range columns {
			for row, v := range []string{c.a, c.b} {
				given[row] = append(given[row], fmt.Sprint("c", i), v)
				if d.pick(c.sqlite, c.mysql, c.postgres) == text {
					v = quote(v)
				}
				wanted[row] = append(wanted[row], fmt.Sprint("c", i), v)
			}
		}
		d.roundTrip(event(given[0]...)+event(given[1]...), event(wanted[0]...)+event(wanted[1]...), []string{""})
		flattened := lines(`{"a":1,"b.c":null}`, `{"a":null,"b.c":"x"}`)
		d.roundTrip(lines(`{"a":1}`, `{"b":{"c":"x"}}`), flattened, []string{""})
	})
}

func TestNewTableTakesTheMappingsTypes(t *testing.T) {
	each(t, func(d *db) {
		d.roundTrip(lines("n,f,ok,at,fine", "007,2.5,yes,2024-01-31T12:00:00.25+02:00,2024-01-31T10:00:00.123456789Z"),
			lines(`{"n":7,"f":2.5,"ok":true,"at":"2024-01-31T10:00:00.25Z","fine":"2024-01-31T10:00:00.123456789Z"}`),
			[]string{""}, "--select", "n=n|int,f=f|double,ok=ok|bool,at=at|time,fine=fine|time")
		d.roundTrip("", "", []string{""}, "--select", "n=n|int")
	})
}

func TestManyAndLargeRows(t *testing.T) {
	each(t, func(d *db) {
		events := numbered(70000)
		d.roundTrip(events, events, []string{""})
		events = strings.Repeat(event("text", quote(strings.Repeat(`long\`, 300000))), 3)
		d.roundTrip(events, events, []string{""})
	})
}

func TestIncompleteScriptChangesNothing(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id int);")
		r := d.evmap(numbered(2500), "-t", "sql", "-O", "table=t", "-O", "dialect="+d.dialect, "-", "absent.json")
		d.wantFailure(r, 3, "absent.json")
		d.exec(r.stdout)
		d.wantRows()
	})
}
