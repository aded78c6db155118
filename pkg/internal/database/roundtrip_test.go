package database_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/number"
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
	oddMySQL    = "SET sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES'; SET NAMES latin1;"
	oddMariaDB  = "/*M! SET sql_mode = 'EMPTY_STRING_IS_NULL' */;"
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
			"mysql":    {"", oddMySQL, oddMariaDB},
			"postgres": {"", oddPostgres},
		}[d.dialect])
	})
}

func TestNewTableKeepsEveryValue(t *testing.T) {
	// Each column has two values. A database that reads them back in another spelling has that.
	columns := []struct{ given, sqlite, mysql, postgres string }{
		{given: "1 -9223372036854775808"},
		{given: "1 2.5"},
		{given: "4.0 2.5"},
		{given: "0.1 0.30000000000000004"},
		{given: "true false"},
		{given: `[1.50] [{"b":1,"a":"\\"}]`},
		{given: `"007" null`},
		{given: "null null"},
		{given: "19.90 5.00", sqlite: "19.9 5.0"},
		{given: "19.90 1.5", sqlite: "19.9 1.5", mysql: "19.90 1.50"},
		{given: "18446744073709551615 1", sqlite: `"18446744073709551615" "1"`},
		{given: "100000000000000000000 1", sqlite: "100000000000000000000.0 1"},
		{given: "0.1234567890123456789 1", sqlite: `"0.1234567890123456789" "1"`,
			mysql: "0.1234567890123456789 1.0000000000000000000"},
		{given: "1 4.0", sqlite: "1 4", mysql: "1.0 4.0"},
		{given: "9007199254740993 0.5", mysql: "9007199254740993.0 0.5"},
		{"1e5 1", "100000 1", "100000 1", "100000 1"},
		{given: "-0 1", sqlite: "0 1", postgres: "0 1"},
		{"1e99999 1", `"1e99999" "1"`, `"1e99999" "1"`, `"1e99999" "1"`},
		{"1.50 true", `"1.50" "true"`, `"1.50" "true"`, `"1.50" "true"`},
	}
	each(t, func(d *db) {
		var given, wanted [2][]string
		for i, c := range columns {
			stored := strings.Fields(cmp.Or(d.pick(c.sqlite, c.mysql, c.postgres), c.given))
			if stored[0] == "-0" && d.server == "mariadb" {
				stored[0] = "0"
			}
			for row, v := range strings.Fields(c.given) {
				given[row] = append(given[row], fmt.Sprint("c", i), v)
				wanted[row] = append(wanted[row], fmt.Sprint("c", i), stored[row])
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

func TestEveryDoubleSurvives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var events strings.Builder
	for range 10000 {
		anySize := math.Float64frombits(random.Uint64N(math.Float64bits(math.MaxFloat64)))
		short := float64(random.Int64N(1e14)) / math.Pow10(1+random.IntN(14))
		for _, f := range []float64{anySize, short, -random.Float64()} {
			digits := string(new(number.Spelling).Float(f, 64))
			if !strings.ContainsAny(digits, ".e") {
				continue
			}
			events.WriteString(event("f", digits))
		}
	}
	on(t, func(d *db) { d.roundTrip(events.String(), events.String(), []string{""}) }, "sqlite", "mariadb", "mysql")
}

func TestManyTextColumns(t *testing.T) {
	var fields []string
	for i := range 500 {
		fields = append(fields, fmt.Sprint("c", i), `"text"`)
	}
	each(t, func(d *db) { d.roundTrip(event(fields...), event(fields...), []string{""}) })
}
