package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/database"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/route"
)

// standardOutput is what -o calls it.
const standardOutput = "-"

// output is one place that a conversion writes to.
type output struct {
	engine.Destination
	arg  string // as -o gives it
	name string // for messages

	file      string                // its one file, if it has one
	likeFile  string                // a name with the extension of its files; empty for standard output or a table
	table     *database.Destination // or nil
	ownFormat string                // which it has in place of the program's, if any
}

func (o *output) isRouted() bool { return o.likeFile != "" && o.file == "" }

// settleOutputs leaves no -o if standard output is all that they name.
func (c *conversion) settleOutputs() {
	if len(c.outputs) == 1 && (c.outputs[0] == standardOutput || c.outputs[0] == "") {
		c.outputs = nil
	}
}

// listOutputs gives the work its outputs. One that is standard output has no writer yet.
func (c *conversion) listOutputs(w *work) error {
	args := c.outputs
	if c.writesOnlyStdout() {
		args = []string{standardOutput}
	}
	var routed, others []*output
	for _, arg := range args {
		o, err := c.newOutput(arg, w.allowRouted)
		if err != nil {
			return err
		}
		if len(args) > 1 {
			o.takeOwnFormat()
		}
		if o.isRouted() {
			routed = append(routed, o)
		} else {
			others = append(others, o)
		}
	}
	w.outputs = slices.Concat(routed, others) // which may be in a folder that is made for a pattern
	return nil
}

func (c *conversion) newOutput(arg string, allow func(name string) error) (*output, error) {
	toFile, toFiles := engine.ToFile, engine.ToFiles
	if c.appends {
		toFile, toFiles = engine.AppendToFile, engine.AppendToFiles
	}
	switch {
	case arg == "":
		return nil, errors.New("one -o is empty; standard output is -o -")
	case arg == standardOutput:
		return &output{Destination: engine.ToWriter(nil), arg: arg, name: "stdout"}, nil
	case database.IsURL(arg):
		return c.tableOutput(arg)
	case route.HasPlaceholders(arg):
		pattern, _ := route.Parse(arg) // compiling reports a fault
		return &output{Destination: toFiles(arg, allow), arg: arg, name: arg, likeFile: pattern.Example()}, nil
	}
	return &output{Destination: toFile(arg), arg: arg, name: arg, file: arg, likeFile: arg}, nil
}

// takeOwnFormat makes the output be written as its extension says, if that names a format.
func (o *output) takeOwnFormat() {
	o.ownFormat = formats.All().Writable().OfFile(o.likeFile)
	if o.ownFormat != "" {
		o.Destination = engine.InFormat(o.ownFormat, o.Destination)
	}
}

func (w *work) destinations() []engine.Destination {
	var all []engine.Destination
	for _, o := range w.outputs {
		all = append(all, o.Destination)
	}
	return all
}

// blameOutput names the output that an error of the run is about.
func (w *work) blameOutput(err error) error {
	if failure, ok := errors.AsType[*engine.DestinationError](err); ok {
		return fileio.Blame(w.outputs[failure.Index].name, failure.Err)
	}
	if len(w.outputs) > 1 {
		return err
	}
	_, isOfRejects := errors.AsType[*fileio.Error](err)
	if errors.Is(err, syscall.EPIPE) && !isOfRejects && w.outputs[0].table == nil {
		err = errReaderLeft
	}
	return fileio.Blame(w.outputs[0].name, err)
}

// errReaderLeft stands for a closed pipe at the only output. Any other is a failure, since something is left undone.
var errReaderLeft = errors.New("the reader has all that it wants")

// checkOutputsApart refuses two -o that name one place.
func checkOutputsApart(outputs []*output) error {
	for i, o := range outputs {
		for _, earlier := range outputs[:i] {
			if o.arg == earlier.arg || o.path() != "" && earlier.path() != "" && isSamePath(o.path(), earlier.path()) {
				return fmt.Errorf("-o %s and -o %s name the same file", earlier.name, o.name)
			}
		}
	}
	return nil
}

// path returns the output's one file, which may be a database, or "".
func (o *output) path() string {
	if o.table != nil {
		return o.table.File
	}
	return o.file
}

// idleOutputOptions returns a warning for --to, and for each -O option, if it means nothing to any output.
func (c *conversion) idleOutputOptions(w *work) []string {
	var warnings []string
	takesTo := func(o *output) bool { return o.ownFormat == "" && o.table == nil }
	if len(w.outputs) > 1 && c.to.value != "" && !slices.ContainsFunc(w.outputs, takesTo) {
		warnings = append(warnings, "--to does nothing, since each of several -o has the format of its extension")
	}
	if slices.ContainsFunc(w.outputs, func(o *output) bool { return o.table != nil }) {
		return warnings
	}
	table := formats.All()
	taken := table.CommonOutputOptions()
	names := w.formatNames()
	for _, name := range names {
		f, _ := table.Named(name)
		taken = append(taken, f.WriteOptions...)
	}
	for _, key := range undeclared(c.outOpts, taken) {
		warning := fmt.Sprintf("-O %s does nothing for %s", key, strings.Join(names, " or "))
		if len(w.outputs) <= 1 {
			warning = fmt.Sprintf(idleOption, "-O", key, names[0], "--to")
		}
		warnings = append(warnings, warning)
	}
	return warnings
}

// formatNames returns the formats that are written, each once.
func (w *work) formatNames() []string {
	if len(w.outputs) == 0 {
		return []string{w.program.OutputFormat()}
	}
	var names []string
	for _, o := range w.outputs {
		if name := w.program.FormatOf(o.Destination); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
