package database_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/database"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/mapping"
)

// typeCase is a literal that the client stores in a column, and what evmap reads there.
type typeCase struct{ declared, literal, json string }

func typeCases(dialect string) []typeCase {
	common := []typeCase{
		{"bigint", "-9223372036854775808", "-9223372036854775808"},
		{"double precision", "0.1", "0.1"},
		{"double precision", "1.5e300", "1.5e+300"},
		{"boolean", "true", "true"},
		{"text", "'007'", `"007"`},
		{"text", "''", `""`},
		{"text", "NULL", "null"},
		{"date", "'2024-02-29'", `"2024-02-29"`},
		{"json", `'{"a": 1.5, "b": [null, "x"]}'`, `{"a":1.5,"b":[null,"x"]}`},
		{"json", `'"x"'`, `"x"`},
		{"time", "'14:30:00'", `"14:30:00"`},
	}
	return append(common, map[string][]typeCase{
		"sqlite": {
			{"real", "4", "4.0"},
			{"real", "9e999", `"Infinity"`},
			{"integer", "'abc'", `"abc"`},
			{"blob", "X'00ff'", `"AP8="`},
			{"blob", "X''", `""`},
			{"datetime", "'2024-01-31 10:00:00.120'", `"2024-01-31T10:00:00.12Z"`},
			{"datetime", "'2024-01-31T10:00:00+02:00'", `"2024-01-31T10:00:00+02:00"`},
			{"timestamp", "'2024-01-31 10:00:00+00:00'", `"2024-01-31T10:00:00Z"`},
			{"timestamp", "'2024-01-31 10:00:00.120+02:00'", `"2024-01-31T10:00:00.12+02:00"`},
			{"timestamp", "'2024-01-31 10:00:00 -0530'", `"2024-01-31T10:00:00-05:30"`},
			{"timestamp", "'2024-01-31 10:00:00Z'", `"2024-01-31T10:00:00Z"`},
			{"timestamp", "'2024-01-31 10:00'", `"2024-01-31T10:00:00Z"`},
			{"timestamp", "'2024-01-31'", `"2024-01-31T00:00:00Z"`},
			{"timestamp", "'2024-02-30 10:00'", `"2024-02-30 10:00"`},
			{"datetime", "1700000000", "1700000000"},
			{"json", `'{"b": 1.50, "a": 1}'`, `{"b":1.50,"a":1}`},
			{"uuid", "X'00ff'", `"AP8="`},
			{"json", "'{oops'", `"{oops"`},
			{"", "'12'", `"12"`},
			{"", "12", "12"},
		},
		"mysql": {
			{"bigint unsigned", "18446744073709551615", "18446744073709551615"},
			{"decimal(40,10)", "123456789012345678901234567890.01", "123456789012345678901234567890.0100000000"},
			{"decimal(6,2) zerofill", "0.5", "0.50"},
			{"int(5) zerofill", "7", "7"},
			{"float", "1.2345678", "1.2345678"},
			{"boolean", "5", "5"},
			{"bit(64)", "0xffffffffffffffff", "18446744073709551615"},
			{"bit(3)", "5", "5"},
			{"year", "2024", "2024"},
			{"enum('2','1')", "'1'", `"1"`},
			{"blob", "X'00ff'", `"AP8="`},
			{"varchar(5) charset latin1", "_utf8mb4 X'c3a9'", `"é"`},
			{"datetime(6)", "'2024-01-31 10:00:00.12'", `"2024-01-31T10:00:00.12Z"`},
			{"timestamp null", "'2024-01-31 15:30:00'", `"2024-01-31T10:00:00Z"`}, // the server is at +05:30
		},
		"postgres": {
			{"numeric", "123456789012345678901234567890.010", "123456789012345678901234567890.010"},
			{"numeric(5,-2)", "1200", "1200"},
			{"numeric", "'NaN'", `"NaN"`},
			{"real", "1.2345678", "1.2345678"},
			{"real", "'-Infinity'", `"-Infinity"`},
			{"bytea", `'\x00ff'`, `"AP8="`},
			{"json", `'{"b": 1.50, "a": 1}'`, `{"b":1.50,"a":1}`},
			{"bytea[]", `ARRAY[['\x00ff'::bytea, NULL]]`, `[["AP8=",null]]`},
			{"timestamptz[]", `'{"2024-01-31 12:00:00.12+02",infinity}'`, `["2024-01-31T10:00:00.12Z","infinity"]`},
			{"timestamp[]", `'{{"2024-01-31 10:00",NULL}}'`, `[["2024-01-31T10:00:00Z",null]]`},
			{"box[]", "'{(1,1),(0,0);(3,3),(2,2)}'", `["(1,1),(0,0)","(3,3),(2,2)"]`},
			{"money", "1234.5", `"$1,234.50"`},
			{"tstzrange", "'[2024-01-31 12:00+02,)'", `"[\"2024-01-31 10:00:00+00\",)"`},
			{"jsonb", "'[1.50]'", "[1.50]"},
			{"timestamptz", "'2024-01-31 12:00:00.12+02'", `"2024-01-31T10:00:00.12Z"`},
			{"timestamp", "'2024-01-31 10:00:00'", `"2024-01-31T10:00:00Z"`},
			{"timestamp", "'infinity'", `"infinity"`},
			{"interval", "'90 minutes'", `"PT1H30M"`},
			{"int[]", "'{{1,2},{3,NULL}}'", "[[1,2],[3,null]]"},
			{"text[]", `ARRAY['a,"b\', 'NULL', '']`, `["a,\"b\\","NULL",""]`},
			{"uuid", "'00000000-0000-0000-0000-00000000000a'", `"00000000-0000-0000-0000-00000000000a"`},
		},
	}[dialect]...)
}

func TestTypesAreReadAndWrittenBack(t *testing.T) {
	each(t, func(d *db) {
		var columns, literals, fields []string
		for i, c := range typeCases(d.dialect) {
			columns = append(columns, fmt.Sprintf("c%d %s", i, c.declared))
			literals = append(literals, c.literal)
			fields = append(fields, fmt.Sprintf(`"c%d":%s`, i, c.json))
		}
		d.exec(fmt.Sprintf("CREATE TABLE s (%s); CREATE TABLE t (%[1]s);", strings.Join(columns, ",")))
		d.exec(fmt.Sprintf("INSERT INTO s VALUES (%s);", strings.Join(literals, ",")))
		row := "{" + strings.Join(fields, ",") + "}"
		d.equal(lines(row), d.ok("", d.url, "-I", "table=s"))
		d.ok("", d.into(d.url, "-I", "table=s")...)
		d.wantRows(row)
	})
}

func TestQuery(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id int); INSERT INTO t VALUES (1), (2);")
		const repeatsNames = "SELECT a.id, b.id, 'x' AS id_2 FROM t a JOIN t b ON a.id > b.id;"
		d.equal(lines(`{"id":2,"id_3":1,"id_2":"x"}`), d.query(repeatsNames))
		d.equal("", d.query("SELECT id FROM t WHERE id > 5"))
		d.wantFailure(d.evmap("", d.url, "-I", "table=absent"), 3, `there is no table "absent"`)
		d.wantFailure(d.evmap("", d.url, "-I", "query=SELECT nothing_here FROM t"), 3, "nothing_here")
	})
}

func TestSourceIsReadOnly(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id int); INSERT INTO t VALUES (1);")
		for _, query := range []string{
			"DELETE FROM t", "DELETE FROM t RETURNING id", "DROP TABLE t", "SELECT 1; DELETE FROM t", "COMMIT",
			"-- nothing", "/* a */ SET STATEMENT tx_read_only = 0 FOR DROP TABLE t /* b */ -- select",
		} {
			if r := d.evmap("", d.url, "-I", "query="+query); r.status != 3 {
				d.Errorf("%s: %+v", query, r)
			}
			d.wantRows(`{"id":1}`)
		}
		d.equal(lines(`{"id":1}`), d.query("/* a * b */ -- c\n SELECT id FROM t"))
	})
}

func TestFailureAmongRowsFailsTheInput(t *testing.T) {
	each(t, func(d *db) {
		d.ok(numbered(20000), d.into("-O", "create=true")...)
		overflow := d.pick("abs(-9223372036854775807 - id / 20000)",
			"9223372036854775807 + id DIV 20000", "9223372036854775807 + id / 20000")
		out := d.file("out.json", "old")
		r := d.evmap("", d.url, "-I", "query=SELECT "+overflow+" FROM t", "-o", out)
		d.wantFailure(r, 3, d.pick("overflow", "out of range", "out of range"))
		d.equal("old\n", d.ok("", "-f", "text", "-t", "text", out))
	})
}

func TestRowThatCannotBeAnEventIsRejectedAlone(t *testing.T) {
	each(t, func(d *db) {
		deep := strings.Repeat("[", format.MaxDepth+1) + strings.Repeat("]", format.MaxDepth+1)
		d.exec(`CREATE TABLE t (id int, a text, b text, meta json);
			INSERT INTO t VALUES (1, CAST(X'c3' AS text), CAST(X'a9' AS text), NULL), (2, 'é', '', NULL),
				(3, '', '', '` + deep + `');`)
		r := d.evmap("", d.url, "-I", "table=t", "--select", "id,a,meta")
		d.wantFailure(r, 1, ":1: "+format.InvalidText)
		d.wantFailure(r, 1, ":3: meta: ")
		d.equal(lines(`{"id":2,"a":"é","meta":null}`), r.stdout)

		rejects := d.file("rejects.json", "")
		d.wantFailure(d.evmap("", d.url, "-I", "table=t", "--select", "id", "--rejects", rejects), 1, "rejected")
		whole := base64.StdEncoding.EncodeToString([]byte("{\"id\":1,\"a\":\"\xc3\",\"b\":\"\xa9\",\"meta\":null}"))
		d.equal(event("base64", quote(whole)), d.ok("", rejects, "--select", "base64"))
	}, "sqlite")
}

func TestRowsKeepTheirOrderAndNumbers(t *testing.T) {
	each(t, func(d *db) {
		events := numbered(100000)
		d.ok(events, d.into("-O", "create=true")...)
		d.equal(events, d.ok("", d.url, "-I", "table=t", "--select", "id=$line", "--where", "id == $index + 1"))
	})
}

func TestColumns(t *testing.T) {
	each(t, func(d *db) {
		counter := d.pick("integer primary key", "int primary key auto_increment", "int generated always as identity")
		at := d.pick("datetime", "datetime", "timestamptz")
		d.exec("CREATE TABLE t (id " + counter + ", name text, note varchar(9) default '', price decimal(8,2), " +
			"ok boolean, at " + at + ", meta json, twice int generated always as (price * 2) stored);")
		describe := func(key, text string) string {
			options := format.Options{Settings: mapping.Settings{{Key: key, Value: text}}}
			source, err := database.NewSource(d.url, options)
			if err != nil {
				d.Fatal(err)
			}
			columns, err := source.Columns(d.Context())
			if err != nil {
				d.Fatal(err)
			}
			var all []string
			for _, c := range columns {
				all = append(all, fmt.Sprint(c.Name, " ", c.Type, " ", c.Automatic))
			}
			return lines(all...)
		}
		d.equal(lines(
			"id int true", "name string false", "note string true", "price number false",
			"ok bool false", "at time false", "meta object false", "twice int true",
		), describe("table", "t"))
		d.equal(lines("cost number false", "name string false"), describe("query", "SELECT price AS cost, name FROM t"))
	})
}

func TestPasswords(t *testing.T) {
	const password = "s3cr@t/x"
	for _, server := range []string{"mariadb", "mysql", "postgres"} {
		t.Run(server, func(t *testing.T) {
			d := open(t, server)
			d.exec(fmt.Sprintf(d.pick("",
				`DROP USER IF EXISTS guest@localhost; CREATE USER guest@localhost IDENTIFIED BY '%s';
				GRANT SELECT ON *.* TO guest@localhost;`,
				"DROP USER IF EXISTS guest; CREATE USER guest PASSWORD '%s';"), password))
			as := func(user *url.Userinfo) string {
				u, _ := url.Parse(d.url)
				u.User = user
				return u.String()
			}
			d.equal(lines(`{"from":"`+d.dialect+"://"+d.pick("", "localhost", "")+"/"+d.name+`"}`),
				d.ok("", as(url.UserPassword("guest", password)), "-I", "query=SELECT 1", "--select", "from=$file"))

			wrong := as(url.UserPassword("guest", password+"!"))
			read := d.evmap("", wrong, "-I", "table=t")
			load := d.evmap("{}", "-o", wrong, "-O", "table=t")
			for _, r := range []result{read, load} {
				d.wantFailure(r, 3, "guest")
				if strings.Contains(r.stderr, "s3cr") {
					t.Errorf("the password is in %q", r.stderr)
				}
			}

			t.Setenv(d.pick("", "MYSQL_PWD", "PGPASSWORD"), password)
			d.equal(lines(`{"n":1}`), d.ok("", as(url.User("guest")), "-I", "query=SELECT 1 AS n"))
		})
	}
}

func TestBadURLsAreNotQuoted(t *testing.T) {
	for _, text := range []string{
		"mysql://me:secret/1@db.invalid/shop",
		"postgres://me:12/secret@db.invalid/shop",
		"postgres://me:12#secret@db.invalid/shop",
		"postgres://me:12?secret@db.invalid/shop",
		"mysql://me:secret%zz@db.invalid/shop",
		"mysql://me:secret/shop",
		"mysql://db.invalid/shop?password=secret",
		"postgres://me:1@secret@db.invalid/shop",
		"oracle://me:secret@db.invalid/shop",
		"mysql://me:secret@tcp(db.invalid:3306)/shop",
		"postgres://me:secret@db.invalid/shop?sslmode=odd",
		"postgres://db.invalid/shop?password=secret&port=x",
	} {
		_, err := database.ParseURL(text)
		if !database.IsURL(text) || err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", text, err)
		}
	}
}
