package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
)

// A file is replaced only by a run that is complete.
func ExampleToFile() {
	dir, err := os.MkdirTemp("", "orders")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	name := filepath.Join(dir, "orders.csv")

	for _, events := range []string{`[{"id":1},{"id":2}]`, `[{"id":3},`} {
		published, err := publish(context.Background(), engine.Reader("orders", strings.NewReader(events)), name)
		content, _ := os.ReadFile(name)
		fmt.Printf("%t %v %q\n", published, err, content)
	}
	// Output:
	// true <nil> "id\n1\n2\n"
	// false <nil> "id\n1\n2\n"
}

func publish(ctx context.Context, input engine.Input, name string) (bool, error) {
	program, err := engine.Compile(nil, engine.Options{DefaultFormat: "csv"})
	if err != nil {
		return false, err
	}
	to := []engine.Destination{engine.ToFile(name)}
	stats, err := program.RunTo(ctx, []engine.Input{input}, to, engine.Reporter{})
	return err == nil && stats.Complete(), err
}
