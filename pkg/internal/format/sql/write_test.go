package sql_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/mapping"
)

// What the statements mean is tested in package database, against the real clients.
func TestBlocksDoNotChangeTheText(t *testing.T) {
	var events strings.Builder
	for i := range 3500 {
		switch {
		case i%1500 == 7:
			events.WriteString(`{"other":1}` + "\n")
		case i%400 == 9:
			events.WriteString(`{"rejected":"\u0000"}` + "\n")
		default:
			fmt.Fprintf(&events, `{"id":%d,"text":"%s"}`+"\n", i, strings.Repeat("x", i%50))
		}
	}
	for _, create := range []string{"false", "true"} {
		want := convert(t, events.String(), create, engine.Options{BlockSize: 1 << 20, Jobs: 1})
		if statements := strings.Count(want, "INSERT INTO"); statements != 9 {
			t.Errorf("%d statements, want one for each change of columns or thousand rows, which makes 9", statements)
		}
		for _, blockSize := range []int{16, 100, 4096} {
			if convert(t, events.String(), create, engine.Options{BlockSize: blockSize, Jobs: 4}) != want {
				t.Errorf("create=%s: blocks of %d bytes give other text", create, blockSize)
			}
		}
	}
}

func convert(t *testing.T, events, create string, options engine.Options) string {
	t.Helper()
	options.Output = mapping.Settings{
		{Key: "format", Value: "sql"},
		{Key: "dialect", Value: "postgres"},
		{Key: "table", Value: "t"},
		{Key: "create", Value: create},
	}
	program, err := engine.Compile(nil, options)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	stats, _ := program.Convert(t.Context(), strings.NewReader(events), &out)
	if stats.Rejected != 9 || stats.Written != 3491 {
		t.Fatalf("%+v", stats)
	}
	return out.String()
}
