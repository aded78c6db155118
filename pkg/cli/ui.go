package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/database"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/tool/draft"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/internal/tool/ui"
	"github.com/evmap/evmap/pkg/mapping"
)

// visualMapper is the ui command.
type visualMapper struct {
	mappingFlags
	streams Streams

	mapping, like string
	port          int
	noOpen        bool
}

func newUICommand(streams Streams, table formats.Table) *cobra.Command {
	v := &visualMapper{streams: streams}
	cmd := &cobra.Command{
		Use:   "ui [-m MAPPING] [INPUT] [--like EXAMPLE]",
		Short: "See a mapping in the browser, and draw it",
		Long: `Serve a page with the input's fields on one side, the output's on the other and
lines between them, beside the YAML and what it gives. The page's address is
printed, and only it gives access. Ctrl-C ends the server.`,
		Example: `evmap ui orders.xml --like wanted.csv
evmap ui -m orders.yaml orders.xml
evmap ui sqlite:shop.db`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return v.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&v.mapping, "mapping", "m", "", "the mapping `FILE`, of any dialect; it need not exist yet")
	flags.StringVar(&v.like, "like", "", "an `EXAMPLE` of the wanted output: a file or a database")
	flags.IntVar(&v.port, "port", 0, "listen on port `N`; the default is any that is free")
	flags.BoolVar(&v.noOpen, "no-open", false, "do not open the browser")
	v.addInputFlags(flags, table)
	v.addOutputFlags(flags, table)
	v.addTableFlag(flags)
	v.addDialectFlags(flags)
	flags.Var(&v.now, "now", "the `TIME` that now() gives; it also makes uuid() repeatable")
	return cmd
}

func (v *visualMapper) run(ctx context.Context, args []string) error {
	config, err := v.config(ctx, args)
	if err != nil {
		return failedInput(v.streams, err)
	}
	session, err := ui.Open(ctx, config)
	if err != nil {
		return err
	}
	server, err := ui.Listen(ctx, session, v.port)
	if err != nil {
		return err
	}
	serving, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		defer stop()
		v.awaitInterrupt(serving, session)
	}()
	fmt.Fprintln(v.streams.Out, server.URL())
	if !v.noOpen && openBrowser(server.URL()) != nil {
		printf(v.streams.Err, "note: no browser could be started; open the address yourself")
	}
	return server.Serve(serving)
}

// awaitInterrupt returns at a signal. If that is Ctrl-C and would lose work, it waits for another.
func (v *visualMapper) awaitInterrupt(ctx context.Context, session *ui.Session) {
	first, release := catchSignals(ctx)
	defer release()
	<-first.Done()
	if !errors.Is(context.Cause(first), interruption(syscall.SIGINT)) || !session.HasUnsavedWork() {
		return
	}
	second, release := catchSignals(ctx)
	defer release()
	printf(v.streams.Err, "the mapping is not saved; save it on the page, or press Ctrl-C again to lose the changes")
	<-second.Done()
}

func (v *visualMapper) config(ctx context.Context, args []string) (ui.Config, error) {
	v.env.alone = true
	v.dialect.Env = v.env.lookUp
	var faults mapping.Diagnostics
	config := ui.Config{Mapping: v.mapping, Dialect: v.dialect, RunFixture: runFixture}
	config.Options = engine.Options{
		Input:        settings("--from", v.from.value, "-I", v.inOpts, &faults),
		Output:       settings("--to", v.to.value, "-O", v.outOpts, &faults),
		Env:          v.env.lookUp,
		Now:          v.now.Time,
		MaxEventSize: int(v.maxEventSize),
	}
	program, err := engine.Compile(nil, engine.Options{
		Input: config.Options.Input, Output: config.Options.Output, For: []engine.Destination{noOutput{}},
	})
	faults.Add(mapping.Pos{}, err)
	if err := faults.Err(); err != nil {
		return config, err
	}
	config.Options.Tables = v.tables
	config.Flags = v.runFlags()
	config.DialectFlags = slices.Concat(
		flagWords("--stream", v.dialect.Stream),
		flagWords("--registry", v.dialect.Registry),
		flagWords("--pipeline", v.dialect.Pipeline))

	config.Source, err = v.source(ctx, args, program)
	if err != nil || v.like == "" {
		return config, err
	}
	program, _ = engine.Compile(nil, engine.Options{}) // which has nothing to find fault with
	config.Example, err = v.origin(ctx, v.like, program)
	return config, err
}

// source returns the input, or nil if none is named and standard input has nothing to say.
func (v *visualMapper) source(ctx context.Context, args []string, program *engine.Program) (*ui.Origin, error) {
	switch {
	case v.like == "-" && slices.Contains(args, "-"):
		return nil, errors.New("standard input cannot be both the input and the example")
	case len(args) > 0:
		return v.origin(ctx, args[0], program)
	case v.like == "-":
		return nil, nil
	}
	from, err := optionalSample(ctx, program, nil, v.streams)
	if err != nil || cmp.Or(from.Contents()...) == "" {
		return nil, err
	}
	return takenOrigin("-", from), nil
}

// origin returns what an argument names. A stream can be read only once, which is now.
func (v *visualMapper) origin(ctx context.Context, arg string, program *engine.Program) (*ui.Origin, error) {
	origin := &ui.Origin{Name: withoutPassword(arg)}
	origin.Take = func(ctx context.Context, program *engine.Program) (*sample.Sample, error) {
		return takeSample(ctx, program, []string{arg}, v.streams)
	}
	if database.IsURL(arg) {
		origin.Database = catalogue(arg)
		_, err := database.ParseURL(arg)
		return origin, err
	}
	switch info, err := os.Stat(arg); {
	case arg == "-":
	case err != nil:
		return nil, &engine.InputError{File: arg, Message: fileio.Cause(err).Error()}
	case info.IsDir() || !fileio.IsDirect(arg):
		return origin, nil
	}
	from, err := origin.Take(ctx, program)
	return takenOrigin(arg, from), err
}

func takenOrigin(name string, from *sample.Sample) *ui.Origin {
	take := func(context.Context, *engine.Program) (*sample.Sample, error) { return from, nil }
	return &ui.Origin{Name: name, Take: take}
}

func withoutPassword(arg string) string {
	if address, err := database.ParseURL(arg); err == nil && database.IsURL(arg) {
		return address.Name
	}
	return arg
}

// runFlags returns the flags by which a conversion does what the page shows.
func (v *visualMapper) runFlags() []string {
	words := slices.Concat(flagWords("-f", v.from.value), flagWords("-I", v.inOpts...),
		flagWords("-t", v.to.value), flagWords("-O", v.outOpts...))
	for _, name := range slices.Sorted(maps.Keys(v.tables)) {
		words = append(words, "--table", name+"="+withoutPassword(v.tables[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(v.env.given)) {
		words = append(words, "--env", name+"="+v.env.given[name])
	}
	if v.maxEventSize != engine.DefaultMaxEventSize {
		words = append(words, "--max-event-size", strconv.Itoa(int(v.maxEventSize)))
	}
	if !v.now.IsZero() {
		words = append(words, "--now", v.now.Format(time.RFC3339Nano))
	}
	return words
}

// flagWords returns a flag with each value that is not empty.
func flagWords(flag string, values ...string) []string {
	var words []string
	for _, text := range values {
		if text != "" {
			words = append(words, flag, text)
		}
	}
	return words
}

// catalogue describes the database at a URL.
type catalogue string

func (url catalogue) Tables(ctx context.Context) ([]string, error) {
	events, err := readTables(ctx, string(url))
	var names []string
	for line := range strings.Lines(events) {
		names = append(names, gjson.Get(line, "table").Str)
	}
	return names, err
}

func (url catalogue) Columns(ctx context.Context, table string) ([]draft.Column, error) {
	var messages strings.Builder
	named := mapping.Settings{{Key: "table", Value: table}}
	columns, err := tableColumns(ctx, string(url), named, Streams{Err: &messages})
	if errors.Is(err, exitFailed) {
		err = errors.New(strings.TrimSpace(strings.TrimPrefix(messages.String(), "evmap: ")))
	}
	return columns, err
}

func openBrowser(url string) error {
	opener := exec.Command("xdg-open", url)
	switch runtime.GOOS {
	case "darwin":
		opener = exec.Command("open", url)
	case "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	if err := opener.Start(); err != nil {
		return err
	}
	go opener.Wait() //nolint:errcheck // the address has been printed
	return nil
}
