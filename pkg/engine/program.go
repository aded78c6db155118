// Package engine runs mappings over inputs. With package dialect, which loads
// mappings, it is evmap's API for Go programs.
package engine

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// DefaultMaxEventSize is the length in bytes of the largest event, unless Options say otherwise.
const DefaultMaxEventSize = 64 << 20

// defaultBlockSize lets a block, its bitmap and its output stay in a core's own cache.
const defaultBlockSize = 256 << 10

// Options adjust a chain of mappings. The zero Options change nothing.
type Options struct {
	// Input and Output override the first mapping's input section and the last one's output section.
	Input, Output mapping.Settings
	// DefaultFormat is the output format if no setting or template names one. It is JSON otherwise.
	DefaultFormat string
	// NewWriter, if set, takes the place of the output format's.
	NewWriter func(format.Layout, format.Options) (format.Writer, error)

	// Live says that what a run has written stands even if the run fails, so that SQL text ends in COMMIT.
	Live bool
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
	options       Options
	mappings      []*mapping.Mapping
	formats       []format.Format
	input, output format.Options
	planInput     plan.Input
	decoding      *fileio.Encoding
	encoding      *fileio.Encoding

	anyPlan      *plan.Plan // for what does not depend on the input's format
	outputFormat format.Format
	writer       format.Writer

	mu       sync.Mutex
	readings map[string]*reading
	workers  sync.Pool
	jobs     sync.Pool
}

// reading is a program for one input format.
type reading struct {
	plan   *plan.Plan
	reader format.Reader
	format format.Format
}

// Compile checks a chain of mappings, of which there may be none. Its error is
// [mapping.Diagnostics], with every fault that it found.
func Compile(mappings []*mapping.Mapping, options Options) (*Program, error) {
	if len(mappings) == 0 {
		mappings = []*mapping.Mapping{{}}
	}
	options.MaxEventSize = cmp.Or(options.MaxEventSize, DefaultMaxEventSize)
	options.BlockSize = cmp.Or(options.BlockSize, defaultBlockSize)
	options.Jobs = max(1, cmp.Or(options.Jobs, runtime.GOMAXPROCS(0)))
	p := &Program{options: options, mappings: mappings, formats: InputFormats(), readings: map[string]*reading{}}

	var faults mapping.Diagnostics
	inputs, outputs := InputOptions(), OutputOptions()
	for i, m := range mappings {
		in, out := checked(m.Input, "input", inputs, &faults), checked(m.Output, "output", outputs, &faults)
		if i == 0 {
			p.input.Settings = append(in, checked(options.Input, "input", inputs, &faults)...)
		}
		p.output.Settings = out
	}
	p.chooseOutput(checked(options.Output, "output", outputs, &faults), &faults)
	p.applyCommonOptions(&faults)

	var err error
	first := p.planInput
	first.Streams = formatNamed(p.input.Choice("format", ""), p.formats).Streams
	p.anyPlan, err = plan.New(mappings, first)
	faults.Add(mapping.Pos{}, err)
	p.checkReaders(&faults)
	newWriter := p.outputFormat.NewWriter
	if options.NewWriter != nil {
		newWriter = options.NewWriter
	}
	if layout := p.anyPlan.Layout; layout.Shape != nil || takesTemplates(p.outputFormat.Name) {
		p.writer, err = newWriter(layout, p.output)
		faults.Add(mapping.Pos{}, err)
	}
	p.checkEncodable(&faults)
	if err := faults.Err(); err != nil {
		return nil, err
	}
	return p, nil
}

// checkEncodable reports the text of a mapping that the output's encoding cannot hold.
func (p *Program) checkEncodable(faults *mapping.Diagnostics) {
	if p.encoding == nil {
		return
	}
	check := p.encoding.NewChecker()
	for _, s := range p.output.Settings {
		faults.Add(s.Pos, check(s.Value))
	}
	layout := p.anyPlan.Layout
	for _, template := range layout.Templates {
		faults.Add(template.Pos, check(strings.Join(template.Literals, "")))
	}
	if layout.Shape != nil {
		for _, leaf := range layout.Shape.Leaves() {
			faults.Add(leaf.Shape.Pos, check(strings.Join(leaf.Keys, "")))
		}
	}
}

// checked returns the settings that are right, and reports the others.
func checked(settings mapping.Settings, section string, declared []format.Option, faults *mapping.Diagnostics) mapping.Settings {
	var good mapping.Settings
	for _, s := range settings {
		at := slices.IndexFunc(declared, func(o format.Option) bool { return o.Name == s.Key })
		if at < 0 {
			var names []string
			for _, option := range declared {
				names = append(names, option.Name)
			}
			faults.Addf(s.Pos, "%s has no option %s%s", section, message.Quote(s.Key), message.Hint(s.Key, names))
		} else if err := declared[at].Check(s.Value); err != nil {
			faults.Add(s.Pos, err)
		} else {
			good = append(good, s)
		}
	}
	return good
}

func takesTemplates(name string) bool { return name == "text" || name == "json" || name == "xml" }

// chooseOutput settles the output's format and options.
func (p *Program) chooseOutput(overrides mapping.Settings, faults *mapping.Diagnostics) {
	own := p.output.Choice("format", "")
	asked := format.Options{Settings: overrides}
	name := asked.Choice("format", own)
	if steps := p.mappings[len(p.mappings)-1].Steps; len(steps) > 0 && (steps[len(steps)-1].Template != nil || steps[len(steps)-1].Choice != nil) {
		own = cmp.Or(own, "text")
		if !takesTemplates(own) {
			faults.Add(mapping.Pos{}, p.output.Errorf("format", "a template writes text, json or xml, not %s", own))
		} else if name != "" && name != own {
			faults.Add(mapping.Pos{}, asked.Errorf("format", "the mapping's template writes %s, so the output cannot be %s", own, name))
		}
		name = own
	}
	if own != "" && name != own {
		// These spell out the mapping's own format, and would spoil another.
		p.output.Settings = slices.DeleteFunc(p.output.Settings, func(s mapping.Setting) bool {
			return s.Key == "before" || s.Key == "after" || s.Key == "delimiter"
		})
	}
	p.output.Settings = append(p.output.Settings, overrides...)
	p.outputFormat = formatNamed(cmp.Or(name, p.options.DefaultFormat), OutputFormats())
}

func (p *Program) applyCommonOptions(faults *mapping.Diagnostics) {
	report := func(options format.Options, name string, err error) {
		if err != nil {
			faults.Add(mapping.Pos{}, options.Errorf(name, "%v", err))
		}
	}
	var err error
	if p.input.Has("encoding") {
		p.decoding, err = fileio.LookupEncoding(p.input.Text("encoding", ""))
		report(p.input, "encoding", err)
	}
	if p.output.Has("encoding") {
		p.encoding, err = fileio.LookupEncoding(p.output.Text("encoding", ""))
		report(p.output, "encoding", err)
	}
	p.planInput.Notation, err = number.NewNotation(p.input.Text("decimal", ""), p.input.Character("thousands", ""))
	report(p.input, "decimal", err)
	if p.input.Has("separator") && strings.ContainsAny(p.input.Text("separator", ""), "\r\n") {
		report(p.input, "separator", errors.New("separator is one line"))
	}
	p.planInput.Namespaces = map[string]string{}
	for _, pair := range p.input.Names("namespaces") {
		prefix, uri, ok := strings.Cut(pair, "=")
		if p.planInput.Namespaces[prefix] = uri; !ok {
			report(p.input, "namespaces", errors.New("a namespace is written prefix=URI"))
		}
	}
}

// checkReaders reports options that are wrong for the input's format or, if
// that is not known yet, for the first format that has them.
func (p *Program) checkReaders(faults *mapping.Diagnostics) {
	names := map[string]bool{p.input.Choice("format", ""): true}
	if !p.input.Has("format") {
		for _, s := range p.input.Settings {
			if at := slices.IndexFunc(p.formats, func(f format.Format) bool { return declares(f, s.Key) }); at >= 0 {
				names[p.formats[at].Name] = true
			}
		}
	}
	for _, f := range p.formats {
		if names[f.Name] {
			_, err := p.newReader(f, p.anyPlan.Demand)
			faults.Add(mapping.Pos{}, err)
		}
	}
}

func declares(f format.Format, key string) bool {
	return slices.ContainsFunc(f.ReadOptions, func(o format.Option) bool { return o.Name == key })
}

func (p *Program) newReader(f format.Format, demand format.Demand) (format.Reader, error) {
	demand.MaxEventSize = p.options.MaxEventSize
	reader, err := f.NewReader(demand, p.input)
	if err == nil && p.input.Has("separator") {
		reader = format.Separated(reader, p.input.Text("separator", ""), demand.MaxEventSize)
	}
	return reader, err
}

// readingFor returns the program for an input format.
func (p *Program) readingFor(name string) (*reading, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if r := p.readings[name]; r != nil {
		return r, nil
	}
	r := &reading{plan: p.anyPlan, format: formatNamed(name, p.formats)}
	var err error
	// Only what each can leave to the reader differs from one format to another.
	if steps := p.mappings[0].Steps; len(steps) > 0 && steps[0].Each != nil {
		input := p.planInput
		input.Streams = r.format.Streams
		if r.plan, err = plan.New(p.mappings, input); err != nil {
			return nil, err
		}
	}
	if r.reader, err = p.newReader(r.format, r.plan.Demand); err != nil {
		return nil, err
	}
	p.readings[name] = r
	return r, nil
}

// OutputFormat returns the format that the program writes.
func (p *Program) OutputFormat() format.Format { return p.outputFormat }

// InputOptions returns the input section with the overrides applied.
func (p *Program) InputOptions() format.Options { return p.input }

// OutputOptions returns the output section with the overrides applied.
func (p *Program) OutputOptions() format.Options { return p.output }

// Layout returns what all output events have in common.
func (p *Program) Layout() format.Layout { return p.anyPlan.Layout }
