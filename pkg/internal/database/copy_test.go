package database_test

import (
	"fmt"
	"strings"
	"testing"
)

// copyTable makes the table t from the table s of another database, both directly and as SQL text, and checks each.
func (d *db) copyTable(from *db, check func(), args ...string) {
	d.Helper()
	args = append(args, from.url, "-I", "table=s", "-O", "table=t", "-O", "create=true")
	d.ok("", append(args, "-o", d.url)...)
	check()
	d.exec("DROP TABLE t;")
	d.exec(d.ok("", append(args, "-t", "sql", "-O", "dialect="+d.dialect)...))
	check()
	d.exec("DROP TABLE t;")
}

// wantTypes checks the columns of the table t, as the database's own catalogue has them.
func (d *db) wantTypes(sqlite, mysql, postgres string) {
	d.Helper()
	query := d.pick(
		"SELECT group_concat(lower(type), ' ') AS types FROM pragma_table_info('t')",
		`SELECT group_concat(column_type ORDER BY ordinal_position SEPARATOR ' ') AS types
			FROM information_schema.columns WHERE table_schema = database() AND table_name = 't'`,
		`SELECT string_agg(format_type(atttypid, atttypmod), ' ' ORDER BY attnum) AS types
			FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0`)
	got := strings.ReplaceAll(d.query(query), "bigint(20)", "bigint") // MariaDB adds the width
	d.equal(event("types", quote(d.pick(sqlite, mysql, postgres))), got)
}

// createSource makes a table s with a column of each type, and no rows.
func (d *db) createSource() {
	d.Helper()
	at := d.pick("datetime", "datetime(3)", "timestamptz")
	d.exec(fmt.Sprintf(`CREATE TABLE s (id int, price decimal(8,2), f double precision, ok boolean,
		at %s, day date, clock time, data %s, meta json, name text);`, at, d.pick("blob", "blob", "bytea")))
}

func (d *db) wantSourceTypes() {
	d.Helper()
	d.wantTypes(
		"integer decimal(8,2) real boolean datetime date time blob json text",
		"bigint decimal(8,2) double tinyint(1) datetime(6) date time longblob longtext longtext",
		"bigint numeric(8,2) double precision boolean timestamp with time zone date time without time zone "+
			"bytea json text")
}

func TestCopyKeepsTypes(t *testing.T) {
	const row = `{"id":1,"price":19.95,"f":1.5e+300,"ok":true,"at":"2024-01-31T10:00:00.12Z","day":"2024-02-29",` +
		`"clock":"14:30:00","data":"AP8nXA==","meta":{"a":{"b":1.50}},"name":"007"}`
	const sparse = `{"id":2,"price":null,"f":null,"ok":false,"at":null,"day":null,` +
		`"clock":null,"data":"","meta":null,"name":null}`
	each(t, func(from *db) {
		from.createSource()
		from.ok(lines(row, sparse), "-o", from.url, "-O", "table=s")
		stored := row
		if from.server == "mysql" { // whose JSON keeps the value of a number, and not its spelling
			stored = strings.Replace(row, "1.50", "1.5", 1)
		}
		each(from.T, func(to *db) {
			to.copyTable(from, func() {
				to.wantSourceTypes()
				to.wantRows(stored, sparse)
			})
			to.copyTable(from, func() {
				to.wantTypes("decimal(8,2) blob text", "decimal(8,2) longblob longtext", "numeric(8,2) bytea text")
				to.wantRows(`{"cost":19.95,"raw":"AP8nXA==","id":"1"}`, `{"cost":null,"raw":"","id":"2"}`)
			}, "--select", "cost=price,raw=data,id=id|string")
		})
	})
}

func TestCopyOfAnEmptyTableKeepsTypes(t *testing.T) {
	each(t, func(from *db) {
		from.createSource()
		each(from.T, func(to *db) { to.copyTable(from, to.wantSourceTypes) })
	})
}

// A column's type is only copied if it can hold all that the column does.
func TestCopyKeepsValuesThatAreNotOfTheirType(t *testing.T) {
	from := open(t, "sqlite")
	from.exec(`CREATE TABLE s (id int, price decimal(4,1), ok boolean, at datetime, day date, data blob);
		INSERT INTO s VALUES (1, 0.125, 1, '2024-01-31 10:00:00', '2024-01-31', X'00'),
			('x', 12345.125, 5, '2024-01-31T10:00:00+02:00', '2024-02-30', 'a b');`)
	each(t, func(to *db) {
		to.copyTable(from, func() {
			to.wantTypes("text numeric text datetime text text",
				"longtext decimal(65,3) longtext longtext longtext longtext", "text numeric text text text text")
			to.wantRows(
				`{"id":"1","price":0.125,"ok":"true","at":"2024-01-31T10:00:00Z","day":"2024-01-31","data":"AA=="}`,
				`{"id":"x","price":12345.125,"ok":"5","at":"2024-01-31T10:00:00+02:00",`+
					`"day":"2024-02-30","data":"a b"}`)
		})
	})
}

func TestCopyKeepsValuesThatOnlyPostgreSQLHas(t *testing.T) {
	from := open(t, "postgres")
	from.exec(`CREATE TABLE s (n numeric(8,2), f float8, at timestamp, wide numeric(30,2), coarse numeric(3,-2));
		INSERT INTO s VALUES ('NaN', 'Infinity', 'infinity', 1234567890123456789.25, 12300);`)
	each(t, func(to *db) {
		to.copyTable(from, func() {
			to.wantTypes("text text text text decimal(5,0)", "longtext longtext longtext decimal(30,2) decimal(5,0)",
				"numeric(8,2) double precision timestamp with time zone numeric(30,2) numeric(5,0)")
			wide := "1234567890123456789.25"
			wide = to.pick(quote(wide), wide, wide)
			to.wantRows(`{"n":"NaN","f":"Infinity","at":"infinity","wide":` + wide + `,"coarse":12300}`)
		})
	})
}

func TestBytesStayBytesWhereAnyValueFits(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE s (v); CREATE TABLE t (v); INSERT INTO s VALUES (X'00ff'), ('AP8=');")
		d.ok("", d.into(d.url, "-I", "table=s")...)
		d.equal(lines(`{"type":"blob"}`, `{"type":"text"}`), d.query("SELECT typeof(v) AS type FROM t"))
	}, "sqlite")
}
