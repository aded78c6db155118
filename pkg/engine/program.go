// Package engine runs mappings over inputs. With package dialect, which loads
// mappings, it is evmap's API for Go programs.
package engine

import (
	"cmp"
	"runtime"
	"sync"
	"time"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/flow"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
	"github.com/evmap/evmap/pkg/mapping"
)

// DefaultMaxEventSize is the length in bytes of the largest event, unless Options say otherwise.
const DefaultMaxEventSize = 64 << 20

// defaultBlockSize lets a block, its bitmap and its output stay in a core's own cache.
const defaultBlockSize = 256 << 10

// defaultGroupMemory leaves room for the garbage collector within 256 MiB.
const defaultGroupMemory = 76 << 20

// Options adjust a chain of mappings. The zero Options change nothing.
type Options struct {
	// Input and Output override the first mapping's input section and the last one's output section.
	Input, Output mapping.Settings
	// DefaultFormat is the output format if no setting or template names one. It is JSON otherwise.
	DefaultFormat string
	// For, if set, are the destinations that Compile checks the output against, so
	// that their faults come with the mapping's. Otherwise that is any io.Writer.
	// One that has a format of its own, or placeholders, has to be named here, and
	// so has a table that takes a JSON template's result.
	For []Destination
	// Tables gives or replaces the files of lookup tables, by their names. They can be anywhere.
	Tables map[string]string

	// Env looks up the variables of env(). The default is the process's environment.
	Env func(name string) (string, bool)
	// Now, unless it is zero, is what now() gives, and makes uuid() give the same in every run.
	Now time.Time

	// Limit, unless it is 0, ends a run with success once it has written that many events.
	Limit int64
	// GroupMemory is how many bytes a group holds before it takes a temporary file. It never changes the output.
	GroupMemory int

	// StopOnError ends a run at its first bad event.
	StopOnError  bool
	MaxEventSize int
	// Jobs is the most workers to use. The default is one for each processor.
	Jobs int
	// BlockSize is how much input a worker takes at a time. It never changes the output.
	BlockSize int
}

// Program is a compiled chain of mappings. It can be run many times, also concurrently.
type Program struct {
	options  Options
	limits   limits
	mappings []*mapping.Mapping
	formats  formats.Table

	input     format.Options
	decoding  *fileio.Encoding
	detector  formats.Detector
	planInput plan.Input
	anyPlan   *plan.Plan // for what does not depend on the input's format

	output   *writing
	writings map[string]*writing // by the format that InFormat names; that of "" is output
	encoding *fileio.Encoding

	mu       sync.Mutex
	readings map[string]*reading // by the format's name
	workers  sync.Pool
	jobs     sync.Pool
	buffers  flow.Buffers // for reading ahead
}

// Compile checks a chain of mappings, of which there may be none. Its error is
// [mapping.Diagnostics], with every fault that it found.
func Compile(mappings []*mapping.Mapping, options Options) (*Program, error) {
	return compile(mappings, options, formats.All())
}

func compile(mappings []*mapping.Mapping, options Options, table formats.Table) (*Program, error) {
	if len(mappings) == 0 {
		mappings = []*mapping.Mapping{{}}
	}
	var faults mapping.Diagnostics
	p := &Program{
		options:  options.completed(table, &faults),
		mappings: mappings,
		formats:  table,
		readings: map[string]*reading{},
	}
	p.limits = limitsFor(p.options.MaxEventSize)
	p.buffers.Size = p.options.BlockSize
	p.loadTables(&faults)
	p.settleSections(&faults)
	p.planInput.Extras = p.extras()
	p.loadSchemas(&faults)

	named, _ := table.Named(cmp.Or(p.input.Choice("format"), formats.Default().Name))
	var err error
	p.anyPlan, err = p.newPlan(named)
	faults.Add(mapping.Pos{}, err)
	p.applyLimit()
	p.detector = formats.Detector{Formats: table.Readable(), Options: p.input, Wanted: p.anyPlan.Demand.Fields}
	p.checkReaders(&faults)
	p.checkGivenTables(mappings, &faults)

	p.checkDestinations(&faults)
	if err := faults.Err(); err != nil {
		return nil, err
	}
	return p, nil
}

// applyLimit leaves one worker if events have to be evaluated in order. A block
// that has passed an ordered step cannot be converted again to end at the limit.
func (p *Program) applyLimit() {
	hasLimit := p.options.Limit > 0
	isOrdered := len(p.anyPlan.Ordered) > 0 || p.anyPlan.Numbering != plan.Unnumbered
	if p.anyPlan.Serial || hasLimit && isOrdered {
		p.options.Jobs = 1
	}
	p.anyPlan.Layout.Cut = p.anyPlan.Layout.Cut || hasLimit
}

// completed returns the options with their defaults, and reports those that are wrong.
func (o Options) completed(table formats.Table, faults *mapping.Diagnostics) Options {
	if o.MaxEventSize < 0 {
		faults.Addf(mapping.Pos{}, "MaxEventSize cannot be negative")
	}
	if o.BlockSize < 0 {
		faults.Addf(mapping.Pos{}, "BlockSize cannot be negative")
	}
	if o.DefaultFormat != "" && !checkWritable(table, o.DefaultFormat, faults) {
		o.DefaultFormat = ""
	}
	if len(o.For) == 0 {
		o.For = []Destination{ToWriter(nil)}
	}
	o.DefaultFormat = cmp.Or(o.DefaultFormat, formats.Default().Name)
	o.MaxEventSize = cmp.Or(o.MaxEventSize, DefaultMaxEventSize)
	o.GroupMemory = cmp.Or(o.GroupMemory, defaultGroupMemory)
	o.BlockSize = cmp.Or(o.BlockSize, defaultBlockSize)
	o.Jobs = max(1, cmp.Or(o.Jobs, runtime.GOMAXPROCS(0)))
	return o
}

// Layout is what all output events of a program have in common.
type Layout = format.Layout

// Shape is the keys that a mapping gives its output, in a Layout.
type Shape = format.Shape

// OutputFormat returns the name of the format that the program writes.
func (p *Program) OutputFormat() string { return p.output.format.Name }

// InputOptions returns the input section with the overrides applied.
func (p *Program) InputOptions() Section { return Section{p.input} }

// OutputOptions returns the output section with the overrides applied.
func (p *Program) OutputOptions() Section { return Section{p.output.options} }

// Layout returns what all output events have in common.
func (p *Program) Layout() Layout { return p.anyPlan.Layout }
