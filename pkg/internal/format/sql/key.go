package sql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Key names the columns by which an event finds its row.
type Key []string

// placesIn returns the index of each of the key's columns among names. A name
// may differ by case, as it may from its column. It is -1 for one that is not there.
func (k Key) placesIn(names []string) []int {
	places := make([]int, len(k))
	for i, column := range k {
		places[i] = slices.Index(names, column)
		if places[i] < 0 {
			places[i] = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, column) })
		}
	}
	return places
}

// Pick returns those of some fields that may be the key's. It overwrites the slice.
func (k Key) Pick(fields []value.Member) []value.Member {
	return slices.DeleteFunc(fields, func(field value.Member) bool {
		return !slices.ContainsFunc(k, func(column string) bool { return strings.EqualFold(field.Key, column) })
	})
}

// check refuses fields that name no row. places are those of the key among them.
func (k Key) check(fields []value.Member, places []int) error {
	for i, place := range places {
		if place < 0 {
			return fmt.Errorf("the key %s is missing", message.Quote(k[i]))
		}
		switch fields[place].Value.Kind() {
		case value.Missing, value.Null:
			return fmt.Errorf("the key %s is null", message.Quote(k[i]))
		case value.List, value.Object:
			return fmt.Errorf("the key %s is a list or an object", message.Quote(k[i]))
		}
	}
	return nil
}

// extras returns what has to be evaluated for each row besides its fields: the condition of the option delete.
func extras(options format.Options) []format.Extra {
	setting, ok := options.Get("delete")
	if !ok {
		return nil
	}
	return []format.Extra{{Expr: mapping.Expr{Text: setting.Value, Pos: setting.Pos}, Condition: true}}
}

// readKey reads the options key, existing and delete.
func (t *Target) readKey(layout format.Layout, options format.Options) error {
	t.Key = options.Names("key")
	t.KeepsExisting = options.Choice("existing") == "keep"
	if len(t.Key) == 0 {
		return checkWithoutKey(options)
	}
	if err := t.Dialect.checkColumns(t.Key); err != nil {
		return options.Errorf("key", "key: %v", err)
	}
	if lacking := slices.Index(t.Key.placesIn(t.Names), -1); lacking >= 0 && t.Names != nil {
		name := t.Key[lacking]
		hint := message.HintOrList(name, t.Names)
		return options.Errorf("key", "the key %s is not a field of the output%s", message.Quote(name), hint)
	}
	for _, condition := range extras(options) {
		place, err := layout.PlaceOf(condition)
		if err != nil {
			return err
		}
		t.deletes = func(record *format.Record) bool { return record.Extras[place].Raw() == "true" }
	}
	return nil
}

func checkWithoutKey(options format.Options) error {
	if options.Has("key") {
		return options.Errorf("key", "key names one or more columns, as in -O key=id")
	}
	for _, name := range []string{"existing", "delete"} {
		if options.Has(name) {
			return options.Errorf(name, "%s needs a key to find rows by, as in -O key=id", name)
		}
	}
	return nil
}

// ActionOf returns what a record does to the table.
func (t *Target) ActionOf(record *format.Record) Action {
	if t.deletes != nil && t.deletes(record) {
		return Delete
	}
	return Store
}
