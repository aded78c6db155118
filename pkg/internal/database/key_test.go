package database_test

import (
	"fmt"
	"strings"
	"testing"
)

// loadFunc passes events to the table t.
type loadFunc func(events string, args ...string) result

func (d *db) load(events string, args ...string) result { return d.evmap(events, d.into(args...)...) }

// loadAsText has the database's client run the SQL text. Its failure has the status 3.
func (d *db) loadAsText(events string, args ...string) result {
	r := d.evmap(events, append(args, "-t", "sql", "-O", "dialect="+d.dialect, "-O", "table=t")...)
	if err := d.try(r.stdout); err != nil {
		return result{status: 3, stderr: err.Error()}
	}
	return r
}

// eachWay is each for a direct load and for SQL text.
func eachWay(t *testing.T, test func(*db, loadFunc)) {
	t.Run("direct", func(t *testing.T) { each(t, func(d *db) { test(d, d.load) }) })
	t.Run("text", func(t *testing.T) { each(t, func(d *db) { test(d, d.loadAsText) }) })
}

func (d *db) must(r result) {
	d.Helper()
	if r.status != 0 {
		d.Errorf("exit status %d: %s", r.status, r.stderr)
	}
}

func TestNewTableHasTheKeyAndKeepsItsSpellingsApart(t *testing.T) {
	eachWay(t, func(d *db, load loadFunc) {
		events := lines(`{"k":"a","n":1,"v":1}`, `{"k":"A","n":1,"v":2}`, `{"k":"a ","n":1,"v":3}`,
			`{"k":"á","n":1,"v":4}`, `{"k":"a","n":2,"v":5}`)
		for range 2 {
			d.must(load(events, "-O", "key=K,n", "-O", "create=true"))
			d.equal(events, d.query("SELECT * FROM t ORDER BY v"))
		}
	})
}

func TestNumberDoesNotFindTextThatLooksLikeIt(t *testing.T) {
	eachWay(t, func(d *db, load loadFunc) {
		d.exec("CREATE TABLE t (k VARCHAR(9) PRIMARY KEY, v INT); INSERT INTO t VALUES ('01', 1), ('1', 2), ('02', 3)")
		d.must(load(lines(`{"k":1,"v":4}`, `{"k":2}`), "-O", "key=k", "-O", "delete=v == null"))
		d.equal(lines(`{"k":"01","v":1}`, `{"k":"02","v":3}`, `{"k":"1","v":4}`), d.query("SELECT * FROM t ORDER BY k"))
	})
}

func TestLongNumbersAreDifferentKeys(t *testing.T) {
	eachWay(t, func(d *db, load loadFunc) {
		events := lines(`{"k":9007199254740992,"v":1}`, `{"k":9007199254740993,"v":2}`)
		d.exec("CREATE TABLE t (k DECIMAL(20,0) PRIMARY KEY, v INT, w INT)")
		d.must(load(events, "-O", "key=k"))
		d.equal(events, d.query("SELECT k, v FROM t ORDER BY k"))
	})
}

func TestEventWithoutItsKeyIsRejected(t *testing.T) {
	eachWay(t, func(d *db, load loadFunc) {
		d.exec("CREATE TABLE t (id INT UNIQUE, v INT)")
		events := lines(`{"id":null,"v":1}`, `{"v":2}`, `{"id":1,"v":3}`, `{"v":0}`)
		r := load(events, "-O", "key=id", "-O", "delete=v == 0")
		d.wantFailure(r, 1, `stdin:1: the key "id" is null`)
		d.wantFailure(r, 1, `stdin:2: the key "id" is missing`)
		d.wantFailure(r, 1, `stdin:4: the key "id" is missing`)
		d.wantRows(`{"id":1,"v":3}`)
	})
}

func TestRejectedChangeLeavesItsRow(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id INT PRIMARY KEY, v BIGINT); INSERT INTO t VALUES (1, 1), (2, 2)")
		events := lines(`{"id":1,"v":"007"}`, `{"id":"","v":5}`, `{"id":2,"v":"007","other":true}`)
		r := d.load(events, "-O", "key=id", "-O", "delete=other")
		d.wantFailure(r, 1, "2 of 3 events rejected")
		d.wantRows(`{"id":1,"v":1}`)
	})
}

func TestKeyNeedsItsOwnUniqueIndex(t *testing.T) {
	eachWay(t, func(d *db, load loadFunc) {
		d.exec("CREATE TABLE t (a INT, b INT, c INT PRIMARY KEY, s VARCHAR(9), UNIQUE (a, b))")
		d.exec("CREATE INDEX i ON t (b)")
		d.exec("CREATE UNIQUE INDEX part ON t " + d.pick("(s) WHERE a > 0", "(s(2))", "(s) WHERE a > 0"))
		for _, key := range []string{"a", "b", "a,c", "a,b,c", "s"} {
			r := load(`{"a":1,"b":2,"c":3,"s":"x"}`, "-O", "key="+key)
			r.stderr = strings.ToLower(r.stderr)
			d.wantFailure(r, 3, " unique ")
		}
		d.wantRows()
	})
}

func TestOtherUniqueIndexUpdatesNoRow(t *testing.T) {
	eachWay(t, func(d *db, load loadFunc) {
		d.exec("CREATE TABLE t (id INT PRIMARY KEY, mail VARCHAR(9) UNIQUE, v INT); INSERT INTO t VALUES (1, 'p', 1)")
		for _, existing := range []string{"update", "keep"} {
			events := lines(`{"id":3,"mail":"q","v":3}`, `{"id":2,"mail":"p","v":2}`)
			r := load(events, "-O", "key=id", "-O", "existing="+existing)
			d.wantFailure(r, 3, "mail")
			d.wantRows(`{"id":1,"mail":"p","v":1}`)
		}
	})
}

func TestPartialRowMeetsConstraintsWithItsStoredValues(t *testing.T) {
	eachWay(t, func(d *db, load loadFunc) {
		d.exec("CREATE TABLE t (id INT PRIMARY KEY, low INT, high INT DEFAULT 0, CHECK (low < high));" +
			"INSERT INTO t VALUES (1, 1, 9)")
		d.must(load(`{"id":1,"low":5}`, "-O", "key=id"))
		d.wantFailure(load(`{"id":2,"low":5}`, "-O", "key=id"), 3, "")
		d.wantRows(`{"id":1,"low":5,"high":9}`)
	})
}

func TestUpdatesUseUpNoNumbers(t *testing.T) {
	eachWay(t, func(d *db, load loadFunc) {
		serial := d.pick("INTEGER", "INT AUTO_INCREMENT", "int GENERATED ALWAYS AS IDENTITY")
		d.exec("CREATE TABLE t (id " + serial + " PRIMARY KEY, k INT UNIQUE, v INT)")
		for range 3 {
			d.must(load(`{"k":9,"v":1}`, "-O", "key=k"))
		}
		d.must(load(lines(`{"k":8,"v":2}`, `{"k":7,"v":3}`), "-O", "key=k"))
		d.equal(lines(`{"id":1,"k":9}`, `{"id":2,"k":8}`, `{"id":3,"k":7}`), d.query("SELECT id, k FROM t ORDER BY id"))
	})
}

func TestIdentityCanBeGivenAgainButNotChanged(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, k int UNIQUE, v int)")
		d.must(d.load(`{"id":5,"k":1,"v":1}`, "-O", "key=id"))
		d.must(d.load(`{"id":5,"k":1,"v":2}`, "-O", "key=id"))
		d.must(d.load(`{"id":5,"k":1,"v":3}`, "-O", "key=k"))
		d.wantFailure(d.load(`{"id":6,"k":1,"v":4}`, "-O", "key=k"), 3, `would change the identity column "id"`)
		d.wantRows(`{"id":5,"k":1,"v":3}`)
	}, "postgres")
}

func TestUnchangedRowIsNotWrittenAgain(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id int PRIMARY KEY, j json, n numeric)")
		d.must(d.load(lines(`{"id":1,"j":[1],"n":1}`, `{"id":2,"j":[1],"n":1}`), "-O", "key=id"))
		d.must(d.load(lines(`{"id":1,"j":[1],"n":1}`, `{"id":2,"j":[1],"n":1.0}`), "-O", "key=id"))
		places := d.query("SELECT n, ctid FROM t ORDER BY id")
		d.equal(lines(`{"n":1,"ctid":"(0,1)"}`, `{"n":1.0,"ctid":"(0,3)"}`), places)
	}, "postgres")
}

func TestUnchangedAndNewRowsFollowChangedOnes(t *testing.T) {
	const changed, stored, all = 40_000, 41_000, 41_500
	var first, second strings.Builder
	for id := range all {
		if id < stored {
			fmt.Fprintf(&first, `{"id":%d,"v":1}`+"\n", id)
		}
		fmt.Fprintf(&second, `{"id":%d,"v":%d}`+"\n", id, id/changed)
	}
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id int PRIMARY KEY, v int)")
		d.must(d.load(first.String()))
		d.must(d.load(second.String(), "-O", "key=id"))
		rewritten := "SELECT count(*) AS n FROM t WHERE NOT xmin = (SELECT xmin FROM t WHERE id = 40000)"
		d.equal(lines(`{"n":40500}`), d.query(rewritten))
		d.equal(lines(`{"v":0,"n":40000}`, `{"v":1,"n":1500}`),
			d.query("SELECT v, count(*) AS n FROM t GROUP BY v ORDER BY v"))
	}, "postgres")
}

func TestZeroWithASignIsTheSameKey(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id INT PRIMARY KEY, v INT, mail INT UNIQUE); INSERT INTO t (id, v) VALUES (0, 2)")
		d.must(d.load(lines(`{"id":0,"v":1}`, `{"id":-0,"v":2}`), "-O", "key=id"))
		d.wantRows(`{"id":0,"v":2,"mail":null}`)
	})
}

func TestFailureOfAnEarlyBatchUndoesTheLoad(t *testing.T) {
	var events strings.Builder
	for id := range 60_000 {
		fmt.Fprintf(&events, `{"id":%d,"v":%d}`+"\n", id, id)
	}
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id INT PRIMARY KEY, v INT, CONSTRAINT odd CHECK (v <> 30000))")
		d.wantFailure(d.load(events.String(), "-O", "key=id"), 3, "odd")
		d.wantRows()
	})
}

func TestKeyIsAColumnThatEventsCanGive(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (a INT, twice INT GENERATED ALWAYS AS (a * 2) STORED, UNIQUE (twice))")
		d.wantFailure(d.load(`{"a":1}`, "-O", "key=twice"), 3, `the table computes "twice"`)
		d.wantFailure(d.load(`{"a":1}`, "-O", "key=b"), 3, `has no column "b"`)
	})
}

func TestKeysAreComparedAsTheirIndexDoes(t *testing.T) {
	each(t, func(d *db) {
		if d.dialect == "postgres" {
			d.exec("CREATE COLLATION nocase (provider = icu, locale = 'und-u-ks-level2', deterministic = false)")
		}
		d.exec("CREATE TABLE t (k text, v int, w int); CREATE UNIQUE INDEX i ON t (k COLLATE nocase)")
		events := lines(`{"k":"a","v":1}`, `{"k":"b","v":2}`, `{"k":"A","v":3}`, `{"k":"B","v":0}`)
		d.must(d.load(events, "-O", "key=k", "-O", "delete=v == 0"))
		d.wantRows(`{"k":"a","v":3,"w":null}`)
	}, "sqlite", "postgres")
}

func TestDeleteCascadesInItsTurn(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id INT PRIMARY KEY, boss INT, FOREIGN KEY (boss) REFERENCES t (id) ON DELETE CASCADE)")
		d.exec("INSERT INTO t VALUES (1, NULL), (2, 1), (3, 1)")
		events := lines(`{"id":4,"boss":null}`, `{"id":2,"boss":4}`, `{"id":1,"gone":true}`)
		d.must(d.load(events, "-O", "key=id", "-O", "delete=gone"))
		d.equal(lines(`{"id":2,"boss":4}`, `{"id":4,"boss":null}`), d.query("SELECT * FROM t ORDER BY id"))
	})
}

func TestUpdateFiresNoInsertTrigger(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id INT PRIMARY KEY, v INT); CREATE TABLE log (id INT);" +
			"CREATE TRIGGER logs BEFORE INSERT ON t FOR EACH ROW " +
			d.pick("BEGIN INSERT INTO log VALUES (NEW.id); END", "INSERT INTO log VALUES (NEW.id)", ""))
		d.must(d.load(`{"id":1,"v":1}`, "-O", "key=id"))
		d.must(d.load(`{"id":1,"v":2}`, "-O", "key=id"))
		d.equal(lines(`{"id":1}`), d.query("SELECT * FROM log"))
	}, "sqlite", "mysql")
}

func TestSkippedChangeFailsTheLoad(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 1);" + d.pick(
			"CREATE TRIGGER skips BEFORE UPDATE ON t BEGIN SELECT RAISE(IGNORE); END", "",
			`CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
			CREATE TRIGGER skips BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION skip()`))
		d.wantFailure(d.load(`{"id":1,"v":2}`, "-O", "key=id"), 3, "skipped")
	}, "sqlite", "postgres")
}

func TestEveryKindOfValuePassesTheStage(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (k " + d.pick("BLOB", "VARBINARY(9)", "bytea") + " PRIMARY KEY, j JSON, b BOOLEAN, " +
			"at " + d.pick("DATETIME", "TIMESTAMP(3) NULL", "timestamptz") + ", f FLOAT, n DECIMAL(8,2), s TEXT)")
		row := `{"k":"AP8=","j":[1],"b":true,"at":"2024-01-31T10:00:00.12Z","f":0.1,"n":1.25,"s":"\\\t😀"}`
		d.must(d.load(lines(row, `{"k":"AQ=="}`), "-O", "key=k"))
		d.must(d.load(lines(`{"k":"AP8=","b":true}`, strings.Replace(row, "AP8=", "AQ==", 1)), "-O", "key=k"))
		d.wantRows(row, strings.Replace(row, "AP8=", "AQ==", 1))
	})
}

func TestChangesKeepTheirOrderAcrossBatches(t *testing.T) {
	const keys = 25_000
	var events strings.Builder
	for _, change := range []string{`"a":1,"b":1`, `"a":2`, `"b":3`} {
		for id := range keys {
			fmt.Fprintf(&events, `{"id":%d,%s}`+"\n", id, change)
		}
	}
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id INT PRIMARY KEY, a INT NOT NULL, b INT NOT NULL)")
		d.must(d.load(events.String(), "-O", "key=id", "-O", "delete=a != 1 and id % 2 == 0"))
		d.equal(lines(`{"a":2,"b":3,"n":12500}`), d.query("SELECT a, b, count(*) AS n FROM t GROUP BY a, b"))
	})
}

func TestStoredRowIsFoundAfterManyNewOnes(t *testing.T) {
	var events strings.Builder
	for id := range 30_000 {
		fmt.Fprintf(&events, `{"id":%d,"v":1}`+"\n", id)
	}
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id INT PRIMARY KEY, v INT, mail INT UNIQUE, a INT, b INT, c INT, d INT, e INT)")
		d.exec("INSERT INTO t (id, v) VALUES (20000, 0)")
		d.must(d.load(events.String(), "-O", "key=id"))
		d.equal(lines(`{"v":1,"n":30000}`), d.query("SELECT v, count(*) AS n FROM t GROUP BY v"))
	})
}

func TestReplaceIsPartOfTheTransaction(t *testing.T) {
	eachWay(t, func(d *db, load loadFunc) {
		d.exec("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)")
		d.wantFailure(load(lines(`{"id":3}`, `{"id":3}`), "-O", "replace=true"), 3, "")
		d.wantFailure(load(`{"id":3}`, "-", "absent.json", "-O", "replace=true"), 3, "absent.json")
		d.wantRows(`{"id":1}`, `{"id":2}`)
		d.must(load(`{"id":2}`, "-O", "replace=true"))
		d.wantRows(`{"id":2}`)
		d.must(load("", "-O", "replace=true"))
		d.wantRows()
	})
}

func TestLiveChanges(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (9, 9)")
		args := d.into("--append", "-O", "key=id", "-O", "delete=v == 0", "-O", "replace=true")
		d.wantFailure(d.evmap("", append(args, "absent.json")...), 3, "absent.json")
		d.wantRows(`{"id":9,"v":9}`)

		s := d.start(args...)
		s.send(lines(`{"id":1,"v":1}`, `{"id":2,"v":2}`))
		d.await("SELECT * FROM t ORDER BY id", `{"id":1,"v":1}`, `{"id":2,"v":2}`)
		s.send(lines(`{"id":1,"v":0}`, `{"id":3}`))
		d.must(s.end())
		d.wantRows(`{"id":2,"v":2}`, `{"id":3,"v":null}`)
	})
}

func TestDeletesAloneMakeNoTable(t *testing.T) {
	each(t, func(d *db) {
		args := []string{"-O", "key=id", "-O", "create=true", "-O", "delete=v == 0"}
		d.wantFailure(d.load(`{"id":1,"v":0}`, args...), 0, "no table was made")
		d.must(d.load(lines(`{"id":1,"v":0}`, `{"id":1,"v":1}`), args...))
		d.wantRows(`{"id":1,"v":1}`)
	})
}

func TestKeyedTableInASchema(t *testing.T) {
	each(t, func(d *db) {
		schema := d.name + "_other"
		d.exec("CREATE SCHEMA " + schema + "; CREATE TABLE " + schema + ".t (id INT PRIMARY KEY, turn INT)")
		events := lines(`{"id":1,"turn":1}`, `{"id":2,"turn":2}`, `{"id":1,"turn":0}`)
		for range 2 {
			d.must(d.load(events, "-O", "table="+schema+".t", "-O", "key=id", "-O", "delete=turn == 0"))
		}
		d.equal(lines(`{"id":2,"turn":2}`), d.query("SELECT * FROM "+schema+".t"))
	}, "mysql", "postgres")
}
