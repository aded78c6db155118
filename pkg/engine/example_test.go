package engine_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/dialect"
	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/mapping"
)

// Load a mapping of any dialect, compile it once, and convert as often as needed.
func Example() {
	m, err := dialect.Load("../../testdata/examples/pumps/mapping.xml", dialect.Options{})
	if err != nil {
		log.Fatal(err)
	}
	program, err := engine.Compile([]*mapping.Mapping{m}, engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	events := strings.NewReader(`{"meta_pump":1,"station":"Quay <2>","litres":7.50}`)
	if _, err := program.Convert(context.Background(), events, os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output: <reading pump="1"><station>Quay &lt;2&gt;</station><litres>7.50</litres></reading>
}

// Run takes several inputs, and hands each bad event to the caller.
func ExampleProgram_Run() {
	source := &mapping.Source{Name: "orders.yaml", Text: `map: {qty: "{{ qty | int }}"}`}
	m, err := dialect.Parse(source, ".", dialect.Options{})
	if err != nil {
		log.Fatal(err)
	}
	options := engine.Options{Output: mapping.Settings{{Key: "format", Value: "kv"}}}
	program, err := engine.Compile([]*mapping.Mapping{m}, options)
	if err != nil {
		log.Fatal(err)
	}
	inputs := []engine.Input{
		engine.Reader("monday.csv", strings.NewReader("qty\n3\nmany\n")),
		engine.Reader("tuesday.json", strings.NewReader(`{"qty":4}`)),
	}
	stats, err := program.Run(context.Background(), inputs, os.Stdout, engine.Reporter{
		Rejected: func(e *engine.InputError) error {
			fmt.Println(e)
			return nil
		},
	})
	fmt.Println(stats.Written, "written,", stats.Rejected, "rejected,", err)
	// Output:
	// qty=3
	// monday.csv:3: qty: "many" is not an int (orders.yaml:1)
	// qty=4
	// 2 written, 1 rejected, <nil>
}

// A context ends a run, even one that is waiting for input.
func ExampleProgram_Convert_cancel() {
	program, err := engine.Compile(nil, engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	silent, feed := io.Pipe()
	defer feed.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
	defer cancel()
	_, err = program.Convert(ctx, silent, os.Stdout)
	fmt.Println(err)
	// Output: context deadline exceeded
}
