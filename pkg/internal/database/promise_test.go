package database_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
)

func TestOtherSpellingsFit(t *testing.T) {
	type spelling struct{ declared, given, stored string }
	spellings := map[string][]spelling{
		"sqlite": {
			{"any", "12", "12"},
			{"any", `"x"`, `"x"`},
			{"json", "19.90", "19.9"},
			{"numeric", "1.2345678901234567e18", "1234567890123456700"},
		},
		"mysql": {
			{"enum('a''b','c\\\\d')", `"c\\d"`, `"c\\d"`},
			{"enum('😀') collate utf8mb4_bin", `"😀"`, `"😀"`},
			{"enum('a')", `""`, "null"},
			{"set('a','b')", `""`, `""`},
			{"text charset cp932", `"中"`, `"中"`},
			{"json", `[0.30000000000000004,"1e999"]`, `[0.30000000000000004,"1e999"]`},
		},
		"postgres": {
			{"money", `""`, "null"},
			{"money", `"$1234.5"`, `"$1,234.50"`},
			{"interval", `""`, "null"},
			{"interval", `"1.5 hours"`, `"PT1H30M"`},
			{"interval day", `"3 days"`, `"P3D"`},
			{"timetz", `""`, "null"},
			{"timetz(0)", `"10:00:00+02:00"`, `"10:00:00+02"`},
			{"uuid", `""`, "null"},
			{"inet", `""`, "null"},
			{"point", `""`, "null"},
			{"point", `"1.0, 2"`, `"(1,2)"`},
			{"tsvector", `""`, `""`},
			{"tsvector", `"b a"`, `"'a' 'b'"`},
			{"varchar(2)[]", `"{a, b}"`, `["a","b"]`},
			{"int4range", `"[1,5]"`, `"[1,6)"`},
			{"tsrange", `"[2024-01-01T10:00+02:00,)"`, `"[\"2024-01-01 08:00:00\",)"`},
			{"tsmultirange", `"{[2024-01-01T10:00+02:00,)}"`, `"{[\"2024-01-01 08:00:00\",)}"`},
		},
	}
	each(t, func(d *db) {
		var columns, given, stored []string
		for i, s := range spellings[d.dialect] {
			name := fmt.Sprint("c", i)
			columns = append(columns, name+" "+s.declared)
			given = append(given, name, s.given)
			stored = append(stored, name, s.stored)
		}
		d.exec(d.pick("", "SET NAMES utf8mb4;", "") + "CREATE TABLE t (" + strings.Join(columns, ",") + ");")
		d.ok(event(given...), d.into()...)
		d.wantRows(strings.TrimSpace(event(stored...)))
	})
}

func TestMySQLsOwnJSONRoundsNoNumber(t *testing.T) {
	on(t, func(d *db) {
		d.exec("CREATE TABLE t (j json);")
		r := d.evmap(lines(`{"j":{"n":12345678901234567.89}}`, `{"j":{"n":18446744073709551615}}`), d.into()...)
		d.wantFailure(r, 1, "has the number 12345678901234567.89, which would be stored as")
		d.wantRows(`{"j":{"n":18446744073709551615}}`)
	}, "mysql")
}

func TestNullDoesNotBecomeNow(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (at timestamp not null);")
		d.wantFailure(d.evmap(`{"at":null}{"at":""}`, d.into()...), 1, "2 of 2 events rejected")
	}, "mysql")
}

func TestFailedTrialFailsTheLoad(t *testing.T) {
	on(t, func(d *db) {
		d.exec("CREATE TABLE t (p point);")
		limited := d.as("CONNECTION LIMIT 1")
		r := d.evmap(`{"p":null}{"p":"(1,2)"}`, "-o", limited, "-O", "table=t")
		d.wantFailure(r, 3, "the second connection")
		d.wantRows()
	}, "postgres")
}

// as makes a role of PostgreSQL that may use the table t, and returns the URL with it.
func (d *db) as(attributes string) string {
	d.exec(fmt.Sprintf("CREATE ROLE %s LOGIN %s; GRANT ALL ON t TO %[1]s;", d.name, attributes))
	u, _ := url.Parse(d.url)
	u.User = url.User(d.name)
	return u.String()
}

func TestSkippedRowFailsTheLoad(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id int); CREATE VIEW v AS SELECT * FROM t;" + d.pick(
			`CREATE TRIGGER g BEFORE INSERT ON t WHEN new.id = 2 BEGIN SELECT RAISE(IGNORE); END;
			CREATE TRIGGER h INSTEAD OF INSERT ON v BEGIN INSERT INTO t VALUES (new.id); END;`, "",
			`CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
			CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW WHEN (new.id = 2) EXECUTE FUNCTION skip();`))
		for _, table := range []string{"table=t", "table=v"} {
			r := d.evmap(numbered(3), "-o", d.url, "-O", table)
			d.wantFailure(r, 3, "skipped "+d.pick("the row with id=2", "", "1 row"))
			d.ok(numbered(3), "-o", d.url, "-O", table, "--where", "id != 2")
		}
		d.wantRows(`{"id":1}`, `{"id":3}`, `{"id":1}`, `{"id":3}`)
	}, "sqlite", "postgres")
}

func TestRowPassedToAnHeirIsNotSkipped(t *testing.T) {
	each(t, func(d *db) {
		d.exec(`CREATE TABLE t (id int); CREATE TABLE heir () INHERITS (t);
			CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql
				AS 'BEGIN INSERT INTO heir SELECT new.id WHERE new.id < 3; RETURN NULL; END';
			CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION pass();`)
		d.ok(numbered(2), d.into()...)
		d.wantFailure(d.evmap(numbered(3), d.into()...), 3, "skipped 1 row")
		d.wantRows(`{"id":1}`, `{"id":2}`)
	}, "postgres")
}

func TestQueryOfMySQLWritesNothing(t *testing.T) {
	each(t, func(d *db) {
		d.exec(`CREATE TABLE t (id int);
			DELIMITER //
			CREATE PROCEDURE p() BEGIN
				COMMIT; SET SESSION TRANSACTION READ WRITE; INSERT INTO t VALUES (1); SELECT 1; END //`)
		file := filepath.Join(d.TempDir(), "written")
		for _, query := range []string{
			"CALL p()",
			"SELECT 1 INTO OUTFILE '" + file + "'",
			"select 1 /*!50000into*/ dumpfile '" + file + "';",
		} {
			d.wantFailure(d.evmap("", d.url, "-I", "query="+query), 3, "read-only")
		}
		if _, err := os.Stat(file); err == nil {
			d.Error("the server has written a file")
		}
		d.wantRows()
		d.equal(lines(`{"a":"into outfile"}`), d.query("SELECT 'into outfile' AS a;"))
	}, "mysql")
}

func TestMySQLCutsNoResult(t *testing.T) {
	each(t, func(d *db) {
		d.exec(`CREATE TABLE t (id int, a int, hidden int invisible default 7);
			INSERT INTO t VALUES (1, 1), (2, 2), (3, 3); SET GLOBAL sql_select_limit = 2;`)
		defer d.exec("SET GLOBAL sql_select_limit = DEFAULT;")
		d.wantRows(`{"id":1,"a":1,"hidden":7}`, `{"id":2,"a":2,"hidden":7}`, `{"id":3,"a":3,"hidden":7}`)
		d.equal(lines(`{"n":3002}`), d.query("SELECT length(group_concat(repeat('x', 1000))) AS n FROM t"))
		tooLong := d.evmap("", d.url, "-I", "query=SELECT repeat('x', id * 1e9) FROM t")
		d.wantFailure(tooLong, 3, "max_allowed_packet")
	}, "mysql")
}

func TestViewOverATableWithoutTransactions(t *testing.T) {
	each(t, func(d *db) {
		d.exec(`CREATE TABLE base (id int) ENGINE=MyISAM;
			CREATE VIEW middle AS SELECT id FROM base b; CREATE VIEW t AS SELECT id FROM middle;`)
		d.wantFailure(d.evmap(numbered(1), d.into()...), 3, `"base" uses MyISAM`)
		d.exec("ALTER TABLE base ENGINE=InnoDB;")
		d.ok(numbered(1), d.into()...)
		d.wantRows(`{"id":1}`)
	}, "mysql")
}

func TestRowsThatStayAreReported(t *testing.T) {
	each(t, func(d *db) {
		d.exec(`CREATE TABLE t (id int); CREATE TABLE log (id int) ENGINE=MyISAM;
			CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW INSERT INTO log VALUES (new.id);`)
		d.wantFailure(d.evmap(numbered(1), d.into("-", "absent.json")...), 3, "could not be undone")
	}, "mysql")
}

func TestSettingsReachNoOtherClient(t *testing.T) {
	on(t, func(d *db) {
		const wantOwnSettings = `DO $$ BEGIN
			ASSERT current_setting('IntervalStyle') = 'postgres' AND current_setting('extra_float_digits') = '1'
				AND current_setting('synchronize_seqscans') = 'on' AND current_setting('TimeZone') <> 'UTC';
			END $$;`
		d.exec("CREATE TABLE t (p point);")
		d.ok(`{"p":"(1,2)"}`, d.into()...)
		d.exec(wantOwnSettings)
		d.wantRows(`{"p":"(1,2)"}`)
		d.exec(wantOwnSettings)
		d.exec(d.ok(`{"p":"(1,2)"}`, "-t", "sql", "-O", "dialect=postgres", "-O", "table=t") + wantOwnSettings)
	}, "pgbouncer")
}

func TestViewTakesRowsAndDefaults(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE base (id int, note varchar(9) default 'none', data " + d.pick("", "blob", "bytea") +
			"); CREATE VIEW t AS SELECT * FROM base;")
		d.ok(lines(`{"id":1,"note":"it's\\\n","data":"AP8="}`, `{"id":2}`), d.into()...)
		d.wantRows(`{"id":1,"note":"it's\\\n","data":"AP8="}`, `{"id":2,"note":"none","data":null}`)
		d.ok(numbered(2500), d.into()...)
		d.equal(lines(`{"n":2502}`), d.query("SELECT count(*) AS n FROM base"))
	}, "mysql", "postgres")
}

func TestRowLevelSecurity(t *testing.T) {
	on(t, func(d *db) {
		d.exec("CREATE TABLE t (id int); ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON t USING (id < 3);")
		user := d.as("")
		d.ok(numbered(2), "-o", user, "-O", "table=t")
		d.wantFailure(d.evmap(numbered(3), "-o", user, "-O", "table=t"), 3, "row-level security policy")
		d.wantRows(`{"id":1}`, `{"id":2}`)
	}, "postgres")
}

func TestScriptFillsAnExistingTable(t *testing.T) {
	each(t, func(d *db) {
		columns := d.pick("id int, data blob", "id int, data blob", "id int generated always as identity, data bytea")
		d.exec(fmt.Sprintf("CREATE TABLE s (%s); CREATE TABLE t (%[1]s);", columns))
		const row = `{"id":7,"data":"AP8="}`
		d.ok(row, "-o", d.url, "-O", "table=s")
		d.exec(d.ok("", d.url, "-I", "table=s", "-t", "sql", "-O", "dialect="+d.dialect, "-O", "table=t"))
		d.equal(lines(`{"id":7,"n":2}`), d.query("SELECT id, length(data) AS n FROM t"))
		d.wantRows(row)
	})
}

func TestTwinComputesItsOwnColumn(t *testing.T) {
	each(t, func(d *db) {
		const columns = "(id int, twice int generated always as (id * 2) stored, n int);"
		d.exec("CREATE TABLE s " + columns + "CREATE TABLE t " + columns + "INSERT INTO s (id, n) VALUES (1, 5);")
		d.ok("", d.into(d.url, "-I", "table=s")...)
		d.ok("", d.into(d.url, "-I", "table=s", "--select", "id,twice")...)
		d.wantFailure(d.evmap(`{"id":3,"twice":7}`, d.into()...), 1, "twice: the table computes this column")
		d.wantFailure(d.evmap("", d.into(d.url, "-I", "table=s", "--select", "id,twice=n")...), 1, "computes")
		d.ok(`{"id":3,"twice":7}`, d.into("--drop", "twice")...)
		d.wantRows(`{"id":1,"twice":2,"n":5}`, `{"id":1,"twice":2,"n":null}`, `{"id":3,"twice":6,"n":null}`)
	})
}

func TestAppendRejectsAnUnknownFieldAlone(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id int);")
		r := d.evmap(lines(`{"id":1}`, `{"idd":2}`, `{"id":3}`), d.into("--append")...)
		d.wantFailure(r, 1, `stdin:2: the table "t" has no column "idd"; did you mean "id"?`)
		d.wantRows(`{"id":1}`, `{"id":3}`)
	})
}

func TestURLsThatPsqlTakes(t *testing.T) {
	on(t, func(d *db) {
		u, _ := url.Parse(d.url)
		host := url.QueryEscape(u.Query().Get("host")) + ":" + u.Query().Get("port")
		absent := url.QueryEscape(d.TempDir()) + ":5432"
		for _, address := range []string{
			"postgres://evmap@" + host + "/" + d.name,
			"postgres://evmap@" + absent + "," + host + "/" + d.name,
			d.url + "&keepalives=1&keepalives_idle=30&gssencmode=disable&fallback_application_name=x",
		} {
			d.equal(lines(`{"n":1}`), d.ok("", address, "-I", "query=SELECT 1 AS n"))
		}
		d.wantFailure(d.evmap("", d.url+"&gssencmode=require", "-I", "table=t"), 2, "GSSAPI")
	}, "postgres")
}

func TestTriggerFillsVirtualTables(t *testing.T) {
	on(t, func(d *db) {
		if d.client == nil {
			d.Skip("needs the sqlite3 shell")
		}
		d.exec(`CREATE TABLE t (id int, body text);
			CREATE VIRTUAL TABLE words USING fts5(body); CREATE VIRTUAL TABLE boxes USING rtree(id, low, high);
			CREATE TRIGGER g AFTER INSERT ON t BEGIN
				INSERT INTO words VALUES (new.body); INSERT INTO boxes VALUES (new.id, 0, 1); END;`)
		d.ok(`{"id":1,"body":"red fox"}`, d.into()...)
		d.ok(`{"body":"007"}`, "-o", d.url, "-O", "table=words")
		d.equal(lines(`{"body":"red fox","id":1}`), d.query("SELECT body, id FROM words('fox'), boxes"))
		d.equal(lines(`{"body":"red fox"}`, `{"body":"007"}`), d.ok("", d.url, "-I", "table=words"))
		d.wantFailure(d.evmap(`{"id":2,"low":0.1,"high":0.2}`, "-o", d.url, "-O", "table=boxes"), 3, "R-tree")
	}, "sqlite")
}

func TestStringInDoubleQuotes(t *testing.T) {
	on(t, func(d *db) {
		d.exec(`CREATE TABLE s (id int); INSERT INTO s VALUES (1); CREATE VIEW t AS SELECT id, "old" AS kind FROM s;`)
		d.wantRows(`{"id":1,"kind":"old"}`)
		d.equal(lines(`{"kind":"old","q":"\"x\""}`), d.query(`SELECT "kind", '"x"' AS q FROM "t" -- "`))
		d.wantFailure(d.evmap("", d.url, "-I", `query=SELECT "kinf" FROM t`), 3, "no such column: kinf")
	}, "sqlite")
}

func TestReadingAfterAKilledLoad(t *testing.T) {
	on(t, func(d *db) {
		d.exec("CREATE TABLE t (id); INSERT INTO t VALUES (1);")
		writer, err := sqlite3.Open(d.name)
		if err != nil {
			d.Fatal(err)
		}
		defer writer.Close() //nolint:errcheck // only the copy of its files matters
		if err := writer.Exec("PRAGMA cache_size = 1; BEGIN; INSERT INTO t VALUES (zeroblob(1e6))"); err != nil {
			d.Fatal(err)
		}
		killed := open(d.T, "sqlite") // gets the files as they are in mid-transaction, without the locks
		for _, suffix := range []string{"", "-journal"} {
			data, _ := os.ReadFile(d.name + suffix)
			if err := os.WriteFile(killed.name+suffix, data, 0o666); err != nil || len(data) == 0 {
				d.Fatal(suffix, len(data), err)
			}
		}
		killed.wantRows(`{"id":1}`)
	}, "sqlite")
}
