package database_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestFieldsGoToTheirColumns(t *testing.T) {
	each(t, func(d *db) {
		counter := d.pick("integer primary key", "int primary key auto_increment", "serial")
		city := d.pick(`"buyer.city"`, "`buyer.city`", `"buyer.city"`)
		d.exec("CREATE TABLE t (id " + counter + ", name text, qty int default 5, meta json, " + city + " text);")
		d.ok(lines(
			`{"name":"a","qty":1}`,
			`{"QTY":"2","meta":{"k":[1]}}`,
			`{"buyer":{"city":"Oslo"}}`,
			`{"qty":null,"name":12.50}`,
			`{"qty":"","name":""}`,
		), d.into()...)
		nested := d.file("m.yaml", `map: {meta: {city: "{{ c }}"}, buyer: {city: "{{ c }}"}}`)
		d.ok(`{"c":"Bern"}`, d.into("-m", nested)...)
		d.wantRows(
			`{"id":1,"name":"a","qty":1,"meta":null,"buyer.city":null}`,
			`{"id":2,"name":null,"qty":2,"meta":{"k":[1]},"buyer.city":null}`,
			`{"id":3,"name":null,"qty":5,"meta":null,"buyer.city":"Oslo"}`,
			`{"id":4,"name":"12.50","qty":null,"meta":null,"buyer.city":null}`,
			`{"id":5,"name":"","qty":null,"meta":null,"buyer.city":null}`,
			`{"id":6,"name":null,"qty":5,"meta":{"city":"Bern"},"buyer.city":"Bern"}`,
		)
	})
}

// Each of these values is one that the database would alter without an error.
func TestNoValueIsAltered(t *testing.T) {
	type refusal struct{ declared, json, message string }
	servers := []refusal{
		{"int", "1.5", "not a whole number"},
		{"int", `"12 kg"`, "not a number"},
		{"decimal(8,2)", "1.005", "2 decimal places"},
		{"decimal(8,2)", "1e-3", "2 decimal places"},
		{"float4", "16777217", "more digits"},
		{"varchar(2)", `"ab "`, "longer than the column's 2 characters"},
		{"date", `"2024-01-31T10:00:00Z"`, "time of day"},
		{"date", `"01/02/2024"`, "day or the month"},
		{"timestamp(3)", `"2024-01-31T10:00:00.1234Z"`, "finer"},
		{"time", `"10:00:60"`, "not a time of day"},
		{"time(1)", `"10:00.5"`, "not a time of day"},
		{"time(0)", `"10:00:00.5"`, "finer"},
		{"time", `"10:00:00+02:00"`, "not a time of day"},
	}
	refusals := map[string][]refusal{
		"sqlite": {
			{"integer", "18446744073709551615", "too large"},
			{"real", "9007199254740993", "more digits"},
			{"decimal(30,2)", "1234567890123456789.25", "more digits"},
			{"uuid", `" 12"`, "turn into a number"},
			{"string", `"123e4"`, "turn into a number"},
			{"any", `"007"`, "turn into a number"},
			{"json", "18446744073709551615", "too large"},
			{"blob", `"a b"`, "base64"},
		},
		"mysql": append([]refusal{
			{"enum('a','b')", "2", "not one of"},
			{"enum('a','b')", `"á"`, "not one of"},
			{"enum('a','b')", `"A"`, "not one of"},
			{"enum('😀') collate utf8mb4_general_ci", `"😎"`, "not one of"},
			{"set('a','b')", `"a,B"`, "not one of"},
			{"bit(64)", "-1", "negative"},
			{"binary(2)", `"AA=="`, "shorter"},
			{"text charset cp932", `"😀"`, "would be stored as"},
			{"year", "24", "four digits"},
			{"double(5,1)", "1.25", "1 decimal place"},
		}, servers...),
		"postgres": append([]refusal{
			{"text", `"a\u0000"`, "NUL"},
			{"numeric(5,-2)", "1250", "decimal place"},
			{"numeric(4,1)[]", "[1,2.25]", "has an item that"},
			{"money", "1.005", "decimal places"},
			{"money", `"$1.005"`, "decimal places"},
			{"money", `"1,5"`, `would be stored as "$15.00"`},
			{"cents[]", "[1.005]", "has an item that"},
			{"cents[]", `"{1.005}"`, `would be stored as "{1.01}"`},
			{"int[]", "[[]]", "empty list"},
			{"pair", `"(1.005,a)"`, `would be stored as "(1.01,a)"`},
			{"pair", `"(1,\"ab \")"`, "would be stored as"},
			{"pair", `"oops"`, "is refused by the column: malformed record"},
			{"interval day", `"P1DT5H"`, `would be stored as "P1D"`},
			{"interval(0)", `"PT1.7S"`, `would be stored as "PT2S"`},
			{"interval", `"PT0.0000007S"`, "fraction"},
			{"interval", `"1.01 years"`, "fraction"},
			{"timetz(0)", `"10:00:00.7+02"`, "finer"},
			{"daterange", `"[2024-01-01 10:00,)"`, "has a bound that has a time of day"},
			{"name", quote(strings.Repeat("é", 40)), "63 bytes"},
			{`"char"`, `"é"`, "1 byte"},
			{"oid", "-1", "negative"},
			{"xid", `"4294967297"`, ""},
			{"point", `"(0.1234567890123456789,1)"`, "would be stored as"},
		}, servers...),
	}
	each(t, func(d *db) {
		cases := append([]refusal{
			{"int", `"007"`, "convert it with int"},
			{"double precision", "0.1234567890123456789", "more digits"},
			{"double precision", "1e-999", "more digits"},
		}, refusals[d.dialect]...)
		d.exec(d.pick("", "", "CREATE DOMAIN cents numeric(5,2); CREATE TYPE pair AS (a cents, b varchar(2));"))
		var columns []string
		for i, c := range cases {
			columns = append(columns, fmt.Sprintf("c%d %s null", i, c.declared))
		}
		d.exec(d.pick("", "SET NAMES utf8mb4;", "") + "CREATE TABLE t (" + strings.Join(columns, ",") + ");")
		for i, c := range cases {
			r := d.evmap(lines(`{"c0":1}`, fmt.Sprintf(`{"c%d":%s}`, i, c.json)), d.into()...)
			d.wantFailure(r, 1, fmt.Sprintf("stdin:2: c%d: ", i))
			d.wantFailure(r, 1, c.message)
		}
		d.equal(lines(fmt.Sprintf(`{"n":%d}`, len(cases))), d.query("SELECT count(*) AS n FROM t"))
	})
}

func TestSQLiteColumnsThatTakeOnlyNumbers(t *testing.T) {
	for _, definition := range []string{"(id integer primary key)", "(id int) STRICT"} {
		each(t, func(d *db) {
			d.exec("CREATE TABLE t " + definition + ";")
			r := d.evmap(lines(`{"id":1}`, `{"id":"abc"}`, `{"id":1.5}`, `{"id":2.0}`), d.into()...)
			d.wantFailure(r, 1, `stdin:2: id: "abc" is not a number`)
			d.wantFailure(r, 1, "stdin:3: id: 1.5 is not a whole number")
			d.wantRows(`{"id":1}`, `{"id":2}`)
		}, "sqlite")
	}
}

func TestConflictClauseDropsNoRow(t *testing.T) {
	for _, action := range []string{"ignore", "REPLACE"} {
		each(t, func(d *db) {
			d.exec("CREATE TABLE T (id int unique on conflict " + action + ", b text);")
			r := d.evmap(`{"id":1,"b":"x"}{"id":1,"b":"y"}`, d.into()...)
			d.wantFailure(r, 3, `UNIQUE constraint failed: T.id, in the row with id=1 b="y"`)
			d.wantRows()
		}, "sqlite")
	}
}

func TestTriggerKeepsItsOwnConflictClause(t *testing.T) {
	each(t, func(d *db) {
		d.exec(`CREATE TABLE t (id int); CREATE TABLE seen (id int unique);
			CREATE TRIGGER g AFTER INSERT ON t BEGIN INSERT OR IGNORE INTO seen VALUES (new.id); END;`)
		d.ok(`{"id":1}{"id":1}`, d.into()...)
		d.wantRows(`{"id":1}`, `{"id":1}`)
	}, "sqlite")
}

func TestEqualValuesFit(t *testing.T) {
	each(t, func(d *db) {
		at := d.pick("", "datetime", "timestamp")
		d.exec("CREATE TABLE t (n int, d decimal(8,2), f double precision, at " + at + ", day date, name varchar(2));")
		d.ok(`{"n":1.20e1,"d":"1.500","f":0.10000000000000001,
			"at":"2024-01-31T01:00:00+02:00","day":"31 Jan 2024","name":"é😀"}`, d.into()...)
		d.wantRows(`{"n":12,"d":1.50,"f":0.1,"at":"2024-01-30T23:00:00Z","day":"2024-01-31","name":"é😀"}`)
	}, "mysql", "postgres")
}

func TestLaxServerRefusesToo(t *testing.T) {
	each(t, func(d *db) {
		d.exec(`CREATE TABLE t (id int primary key auto_increment,
			small tinyint, old varchar(5) charset latin1, note tinytext, must int not null);`)
		unconvertible := map[string]string{"mariadb": "Incorrect string", "mysql": "Conversion from collation"}
		for event, message := range map[string]string{
			`{"must":1,"small":300}`:  "Out of range",
			`{"must":1,"old":"😀"}`:    unconvertible[d.server],
			`{"must":1}{"must":null}`: "cannot be null",
			`{"small":1}`:             "default value",
			`{"must":1,"note":"x` + strings.Repeat(" ", 300) + `"}`: "truncated",
		} {
			d.wantFailure(d.evmap(event, d.into()...), 3, message)
		}
		d.ok(`{"id":0,"must":1}`, d.into()...)
		d.wantRows(`{"id":0,"small":null,"old":null,"note":null,"must":1}`)
	}, "mysql")
}

func TestFailureLeavesTheTable(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id int primary key); INSERT INTO t VALUES (0);")
		many := numbered(30000)
		d.wantFailure(d.evmap(many+`{"id":7}`, d.into()...), 3, d.pick("UNIQUE", "Duplicate entry '7'", "(id)=(7)"))
		d.wantFailure(d.evmap(`{"id":0}`+many, d.into()...), 3, d.pick("UNIQUE", "Duplicate entry '0'", "(id)=(0)"))
		misspelt := d.evmap(many+`{"idd":7}`, d.into()...)
		d.wantFailure(misspelt, 3, `the table "t" has no column "idd"; did you mean "id"?`)
		d.wantFailure(d.evmap(many+`{"id":`, d.into("--on-error", "stop")...), 1, "stopped")
		d.wantFailure(d.evmap(many, d.into("-", "absent.json")...), 3, "absent.json")

		s := d.start(d.into()...)
		s.send(numbered(300000))
		s.interrupt()
		d.wantFailure(<-s.done, 130, "interrupted")
		d.wantRows(`{"id":0}`)
	})
}

func TestFailureLeavesNoNewTable(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE other (id int);")
		d.wantFailure(d.evmap(numbered(1), d.into()...), 3, "create=true")
		for _, selection := range []string{"id", "id=id|int"} {
			args := d.into("-O", "create=true", "--select", selection, "-", "absent.json")
			d.wantFailure(d.evmap(numbered(3000), args...), 3, "absent.json")
			d.wantFailure(d.evmap("", d.url, "-I", "table=t"), 3, "there is no table")
		}
	})
}

func TestTableWithoutTransactions(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id int) ENGINE=MyISAM;")
		d.wantFailure(d.evmap(numbered(1), d.into()...), 3, "MyISAM")
		d.ok(numbered(1), d.into("--append")...)
		d.wantRows(`{"id":1}`)
	}, "mysql")
}

func TestLostConnection(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id int);")
		s := d.start(d.into()...)
		s.send(numbered(300000))
		sessions := d.pick("", "information_schema.processlist WHERE db = database() AND id <> connection_id()",
			"pg_stat_activity WHERE datname = current_database() AND query LIKE 'COPY%'")
		d.await("SELECT count(*) AS n FROM "+sessions, `{"n":1}`)
		d.exec(d.pick("", "SELECT id INTO @loading FROM "+sessions+" ORDER BY id LIMIT 1; KILL @loading;",
			"SELECT pg_terminate_backend(pid, 10000) FROM "+sessions))
		s.send(numbered(1))
		d.wantFailure(s.end(), 3, "onnection")
		d.wantRows()
	}, "mysql", "postgres")
}

func TestAppend(t *testing.T) {
	each(t, func(d *db) {
		s := d.start(d.into("--append", "-O", "create=true")...)
		s.send(lines(`{"id":1}`))
		d.await("SELECT id FROM t", `{"id":1}`)
		s.send(lines(`{"id":"007"}`, `{"id":2}`))
		d.await("SELECT id FROM t", `{"id":1}`, `{"id":2}`)

		// The pipe takes more than the engine's buffers hold only after the event before it has been converted.
		s.send(lines(`{"id":3}`) + strings.Repeat("\n", 32<<20))
		s.interrupt()
		d.wantFailure(<-s.done, 130, `stdin:2: id: "007"`)
		d.wantRows(`{"id":1}`, `{"id":2}`, `{"id":3}`)
	})
}

func TestAppendEndsAtAFailedCommit(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id int primary key);")
		s := d.start(d.into("--append", "--stats")...)
		s.send(numbered(1))
		d.await("SELECT id FROM t", `{"id":1}`)
		s.send(numbered(3))
		r := <-s.done // with the pipe still open
		d.wantFailure(r, 3, d.pick("UNIQUE", "Duplicate", "duplicate"))
		d.wantFailure(r, 3, "4 events read, 1 written, 0 filtered, 0 rejected, 3 undone")
		d.wantRows(`{"id":1}`)
	})
}

func TestInterruptDoesNotHideAFailedCommit(t *testing.T) {
	each(t, func(d *db) {
		d.exec(`CREATE TABLE parent (id int primary key);
			CREATE TABLE t (id int references parent deferrable initially deferred);`)
		s := d.start(d.into("--append")...)
		s.send(numbered(1) + strings.Repeat("\n", 32<<20)) // see TestAppend
		s.interrupt()
		d.wantFailure(<-s.done, 3, d.pick("FOREIGN KEY", "", "foreign key"))
		d.wantRows()
	}, "sqlite", "postgres")
}

func TestSchemaInTableName(t *testing.T) {
	each(t, func(d *db) {
		table := "table=" + d.pick("", d.name, "public") + ".t"
		d.ok(numbered(1), "-o", d.url, "-O", table, "-O", "create=true")
		d.ok(numbered(1), "-o", d.url, "-O", table)
		d.wantRows(`{"id":1}`, `{"id":1}`)
	}, "mysql", "postgres")
}

func TestDataMapperScenarios(t *testing.T) {
	each(t, func(d *db) {
		d.exec(`SET NAMES utf8mb4;
			CREATE TABLE statistics (id varchar(36), city varchar(50));
			INSERT INTO statistics VALUES ('u1', 'Tromsø'), ('u2', 'Bern');
			CREATE TABLE t (id int primary key auto_increment, bucket_name varchar(63), object_name varchar(200));`)

		nested := d.file("xml.yaml", `
input: {table: statistics}
map: {key1: "${payload.id}", key2: {level2: "${payload.city}"}}
output: {format: xml, item: custom}`)
		d.equal(lines("<root>",
			"<custom><key1>u1</key1><key2><level2>Tromsø</level2></key2></custom>",
			"<custom><key1>u2</key1><key2><level2>Bern</level2></key2></custom>",
			"</root>"), d.ok("", "-m", nested, d.url))

		csv := []string{d.url, "-I", "table=statistics", "--select", "ManufacturerId=id,ProductName=city", "-t", "csv"}
		d.equal(lines("ManufacturerId,ProductName", "u1,Tromsø", "u2,Bern"), d.ok("", csv...))
		d.equal(lines("u1;Tromsø", "u2;Bern"), d.ok("", append(csv, "-O", "header=false", "-O", "delimiter=;")...))

		listing := d.file("listing.yaml", `
input: {encoding: gb2312}
each: objects
map: {bucket_name: "{{ $root.bucketName }}", object_name: "{{ objectKey }}"}
output: {table: t}`)
		const inGB2312 = "\xd6\xd0"
		objects := `[{"objectKey":"a.txt","owner":{"id":"7"}},{"objectKey":"` + inGB2312 + `.txt"}]`
		d.ok(`{"statusCode":200,"objects":`+objects+`,"bucketName":"logs"}`, "-m", listing, "-o", d.url)
		d.wantRows(
			`{"id":1,"bucket_name":"logs","object_name":"a.txt"}`,
			`{"id":2,"bucket_name":"logs","object_name":"中.txt"}`,
		)
	}, "mysql")
}
