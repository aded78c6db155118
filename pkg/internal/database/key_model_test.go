package database_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// modelRow is an event, or a row of the model.
type modelRow map[string]any

// key ignores case and the spelling of a number, as the table does.
func (r modelRow) key() string {
	number := strings.TrimSuffix(fmt.Sprint(r["n"]), ".0")
	return strings.ToLower(fmt.Sprint(r["name"])) + number
}

// modelTable is what a table holds after events that are applied one by one.
type modelTable struct {
	rows          map[string]modelRow
	hasUniqueMail bool
}

// apply reports whether an event meets the table's constraints, and applies it if so.
func (m modelTable) apply(event modelRow, keepsExisting bool) bool {
	key := event.key()
	row, exists := m.rows[key]
	switch {
	case event["gone"] == true:
		delete(m.rows, key)
		return true
	case exists && keepsExisting:
		return true
	case exists:
		row = maps.Clone(row)
	default:
		row = modelRow{"name": event["name"], "needed": nil, "preset": 7, "mail": nil}
	}
	for _, column := range []string{"needed", "preset", "mail"} {
		if v, given := event[column]; given {
			row[column] = v
		}
	}
	if row["needed"] == nil || m.isMailTaken(key, row["mail"]) {
		return false
	}
	m.rows[key] = row
	return true
}

func (m modelTable) isMailTaken(key string, mail any) bool {
	for other, row := range m.rows {
		if m.hasUniqueMail && mail != nil && other != key && row["mail"] == mail {
			return true
		}
	}
	return false
}

func (m modelTable) text() string {
	var rows []string
	for _, key := range slices.Sorted(maps.Keys(m.rows)) {
		row, _ := json.Marshal(m.rows[key])
		rows = append(rows, string(row))
	}
	return lines(rows...)
}

// modelLoad is one run.
type modelLoad struct {
	events                  []modelRow
	keepsExisting, replaces bool
}

func drawLoad(t *rapid.T) modelLoad {
	names := []any{"a", "b", "c"}
	numbers := []any{1, 2}
	if rapid.Bool().Draw(t, "respelt") {
		names = append(names, "A", "B")
		numbers = append(numbers, json.Number("1.0"))
	}
	values := map[string][]any{"needed": {"x", "y", "z"}, "preset": {1, 2, nil}, "mail": {"p", "q", "r", nil}}
	columns := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"needed", "preset", "mail"}), rapid.ID)
	isUniform := rapid.IntRange(0, 2).Draw(t, "mixed") == 0
	given := rapid.OneOf(rapid.Just([]string{"needed", "preset", "mail"}), columns).Draw(t, "columns")

	load := modelLoad{
		keepsExisting: rapid.IntRange(0, 3).Draw(t, "keep") == 3,
		replaces:      rapid.IntRange(0, 5).Draw(t, "replace") == 5,
	}
	for range 40 {
		name := rapid.SampledFrom(names).Draw(t, "name")
		event := modelRow{"name": name, "n": rapid.SampledFrom(numbers).Draw(t, "n")}
		if !isUniform {
			given = columns.Draw(t, "columns")
			event["gone"] = rapid.IntRange(0, 3).Draw(t, "gone") == 3
		}
		for _, column := range given {
			event[column] = rapid.SampledFrom(values[column]).Draw(t, column)
		}
		load.events = append(load.events, event)
	}
	return load
}

// run applies a load to the model. It returns those events that a database would take, and the arguments.
func (m modelTable) run(load modelLoad) (events string, args []string) {
	args = []string{"--drop", "gone", "-O", "key=n,name", "-O", "delete=gone"}
	if load.keepsExisting {
		args = append(args, "-O", "existing=keep")
	}
	if load.replaces {
		args = append(args, "-O", "replace=true")
		clear(m.rows)
	}
	var taken []string
	for _, event := range load.events {
		if m.apply(event, load.keepsExisting) {
			text, _ := json.Marshal(event)
			taken = append(taken, string(text))
		}
	}
	return lines(taken...), args
}

func (d *db) createModelTable(hasUniqueMail bool) {
	if d.dialect == "postgres" {
		d.exec(`CREATE COLLATION folded (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
			CREATE DOMAIN word AS text NOT NULL`)
	}
	name := d.pick("TEXT COLLATE NOCASE", "VARCHAR(9) COLLATE utf8mb4_general_ci", "text COLLATE folded")
	needed := d.pick("TEXT NOT NULL", "TEXT NOT NULL", "word")
	rest := ""
	if hasUniqueMail {
		serial := d.pick("INTEGER", "INT AUTO_INCREMENT", "int GENERATED ALWAYS AS IDENTITY")
		rest = ", id " + serial + " PRIMARY KEY, UNIQUE (mail)"
	}
	d.exec(fmt.Sprintf(`CREATE TABLE t (name %s, n NUMERIC, needed %s, preset INT DEFAULT 7, mail VARCHAR(9),
		twice INT GENERATED ALWAYS AS (preset * 2) STORED %s, UNIQUE (name, n))`, name, needed, rest))
}

func TestChangesGiveTheModelTable(t *testing.T) {
	for _, hasUniqueMail := range []bool{false, true} {
		t.Run(fmt.Sprint("unique mail ", hasUniqueMail), func(t *testing.T) {
			eachWay(t, func(d *db, load loadFunc) {
				d.createModelTable(hasUniqueMail)
				model := modelTable{map[string]modelRow{}, hasUniqueMail}
				for seed := range 25 {
					events, args := model.run(rapid.Custom(drawLoad).Example(seed))
					d.must(load(events, args...))
					d.equal(model.text(), d.query("SELECT mail, name, needed, preset FROM t ORDER BY name, n"))
					if d.Failed() {
						d.Fatalf("after %q with\n%s", args, events)
					}
				}
			})
		})
	}
}
