package engine_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/mapping"
)

func TestOnlyAppendingToADatabaseKeepsTheRowsOfAFailedRun(t *testing.T) {
	url := "sqlite:" + filepath.Join(t.TempDir(), "shop.db")
	missing := engine.File(filepath.Join(t.TempDir(), "missing.json"))
	loadTable(t, engine.AppendToDatabase, url, text(`{"id":1}`))
	undone := loadTable(t, engine.ToDatabase, url, text(`{"id":2}`), missing)
	kept := loadTable(t, engine.AppendToDatabase, url, text(`{"id":3}`), missing)
	if undone.Complete() || kept.Complete() || kept.Written != 1 {
		t.Errorf("the runs with a missing input give %+v and %+v", undone, kept)
	}

	program := compile(t, engine.Options{}, "input: {table: orders}\nmap: '{{ id }}'")
	rows, err := program.Database(url)
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Fields(run(t, program, rows).Output); strings.Join(got, " ") != "1 3" {
		t.Errorf("the table has the rows %v", got)
	}
}

type opensTable func(url string, inputs []engine.Input) (engine.Destination, error)

func loadTable(t *testing.T, open opensTable, url string, inputs ...engine.Input) engine.Stats {
	t.Helper()
	table, err := open(url, inputs)
	if err != nil {
		t.Fatal(err)
	}
	options := engine.Options{
		Output: mapping.Settings{{Key: "table", Value: "orders"}, {Key: "create", Value: "true"}},
		For:    []engine.Destination{table},
	}
	stats, err := compile(t, options, "{}").RunTo(t.Context(), inputs, options.For, engine.Reporter{})
	if err != nil {
		t.Fatal(err)
	}
	return stats
}
