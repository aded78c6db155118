package database_test

import (
	"strings"
	"testing"
)

func TestEachListedTableCanBeRead(t *testing.T) {
	each(t, func(d *db) {
		d.exec("CREATE TABLE t (a int); CREATE VIEW b AS SELECT a FROM t")
		want := []string{"b,view", "t,table"}
		if d.dialect == "postgres" {
			d.exec("CREATE SCHEMA z; CREATE TABLE z.t (a int)")
			want = append(want, "z.t,table")
		}
		d.equal(lines(want...), d.ok("", "fields", d.url, "-t", "csv", "-O", "header=false"))
		for _, row := range want {
			table, _, _ := strings.Cut(row, ",")
			d.ok("", d.url, "-I", "table="+table)
		}
	})
}
