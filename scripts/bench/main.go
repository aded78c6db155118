// Command bench times evmap on generated data, and prints Markdown tables.
//
//	bench [flags] [peers] [survey] [serial] [pgo]
//
// peers, the default, races evmap against DuckDB, Polars, qsv, Miller and xmlstarlet,
// which must be on the PATH, Polars as part of python3. survey times evmap's other features against its
// plain path. serial finds the share of the work that more cores cannot speed up.
// These need bash and GNU time. pgo writes the profile that the compiler optimises by.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	b := &bench{inputs: map[string]*input{}}
	binary := flag.String("evmap", "bin/evmap", "the program to time, which must be called evmap")
	megabytes := flag.Int64("mb", 200, "the size of each input")
	pattern := flag.String("only", "", "a regular expression for the names of the jobs to run")
	chartFile := flag.String("chart", "", "a file to draw the race in, as SVG")
	flag.StringVar(&b.dir, "keep", "", "a folder to leave the inputs in")
	flag.Uint64Var(&b.seed, "seed", 1, "which data to generate")
	flag.IntVar(&b.rounds, "rounds", 5, "how often to run each command")
	flag.Parse()
	b.size = *megabytes * 1e6
	b.rounds = max(b.rounds, 1)
	only, err := regexp.Compile(*pattern)
	if err != nil {
		return err
	}
	folder, err := filepath.Abs(filepath.Dir(*binary))
	if err != nil {
		return err
	}
	if err := os.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH")); err != nil {
		return err
	}
	if b.dir == "" {
		b.dir, err = os.MkdirTemp("", "evmap-bench-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(b.dir) //nolint:errcheck // a leftover in the temporary folder spoils no figure
	}
	if err := b.writeCompanions(); err != nil {
		return err
	}
	parts := flag.Args()
	if len(parts) == 0 {
		parts = []string{"peers"}
	}
	for _, part := range parts {
		if err := b.runPart(part, only, *chartFile); err != nil {
			return err
		}
		fmt.Println()
	}
	return nil
}

func (b *bench) runPart(part string, only *regexp.Regexp, chartFile string) error {
	switch part {
	case "peers":
		standings, err := b.racePeers(only)
		if err != nil || chartFile == "" {
			return err
		}
		return os.WriteFile(chartFile, []byte(chart(standings)), 0o666)
	case "survey":
		return b.runSurvey(only)
	case "serial":
		return b.runSerial()
	case "pgo":
		return b.train("cmd/evmap/default.pgo")
	}
	return fmt.Errorf("there is no part %q; there are peers, survey, serial and pgo", part)
}
