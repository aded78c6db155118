package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/mapping"
)

// Events are loaded into a new SQLite table, and read back as CSV.
func ExampleToDatabase() {
	dir, err := os.MkdirTemp("", "shop")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	url := "sqlite:" + filepath.Join(dir, "shop.db")

	ctx := context.Background()
	if err := loadOrders(ctx, url, `{"id":1,"city":"Oslo"} {"id":2,"city":"Bern"}`); err != nil {
		fmt.Println(err)
	}
	if err := printOrders(ctx, url); err != nil {
		fmt.Println(err)
	}
	// Output:
	// 2 rows loaded
	// city,id
	// Bern,2
	// Oslo,1
}

func loadOrders(ctx context.Context, url, events string) error {
	inputs := []engine.Input{engine.Reader("orders", strings.NewReader(events))}
	table, err := engine.ToDatabase(url, inputs)
	if err != nil {
		return err
	}
	program, err := engine.Compile(nil, engine.Options{
		Output: mapping.Settings{{Key: "table", Value: "orders"}, {Key: "create", Value: "true"}},
		For:    []engine.Destination{table},
	})
	if err != nil {
		return err
	}
	stats, err := program.RunTo(ctx, inputs, []engine.Destination{table}, printProblems())
	if err == nil && stats.Complete() {
		fmt.Println(stats.Written, "rows loaded")
	}
	return err
}

func printOrders(ctx context.Context, url string) error {
	program, err := engine.Compile(nil, engine.Options{
		Input:  mapping.Settings{{Key: "query", Value: "SELECT city, id FROM orders ORDER BY city"}},
		Output: mapping.Settings{{Key: "format", Value: "csv"}},
	})
	if err != nil {
		return err
	}
	rows, err := program.Database(url)
	if err != nil {
		return err
	}
	_, err = program.Run(ctx, []engine.Input{rows}, os.Stdout, printProblems())
	return err
}

func printProblems() engine.Reporter {
	return engine.Reporter{
		Failed: func(e *engine.InputError) { fmt.Println(e) },
		Rejected: func(e *engine.InputError) error {
			fmt.Println(e)
			return nil
		},
	}
}
