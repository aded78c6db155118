// Command evmap reads events, applies a mapping, and writes events.
package main

import (
	"context"
	"os"

	"github.com/evmap/evmap/pkg/cli"
)

func main() {
	cli.FitMemory()
	os.Exit(cli.Main(context.Background(), os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
