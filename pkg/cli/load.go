package cli

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/evmap/evmap/pkg/dialect"
	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// mappingFlags are the flags that say what to do to events. Each command adds the groups that it takes.
type mappingFlags struct {
	files   []string
	dialect dialect.Options

	from, to        choice
	inOpts, outOpts []string
	maxEventSize    size

	each                            string
	wheres, masks, sets, drops, sel []string

	grouping groupFlags
	env      variables
	now      instant
	tables   assignments
}

func (f *mappingFlags) addFileFlags(flags *pflag.FlagSet) {
	f.addMappingFlag(flags)
	f.addDialectFlags(flags)
}

func (f *mappingFlags) addMappingFlag(flags *pflag.FlagSet) {
	flags.StringArrayVarP(&f.files, "mapping", "m", nil, "a mapping `FILE` of any dialect; repeat it to chain")
	f.addTableFlag(flags)
}

func (f *mappingFlags) addTableFlag(flags *pflag.FlagSet) {
	flags.Var(&f.tables, "table", "give or replace the file of a lookup table, as `NAME=FILE`")
}

func (f *mappingFlags) addDialectFlags(flags *pflag.FlagSet) {
	flags.StringVar(&f.dialect.Stream, "stream", "", "a `FILE` or folder of WSO2 stream definitions")
	flags.StringVar(&f.dialect.Registry, "registry", "", "the `DIR` of WSO2 registry templates")
	flags.StringVar(&f.dialect.Pipeline, "pipeline", "", "the `NAME` of a Siddhi stream, or a mapper pipeline's number")
	flags.Var(&f.env, "env", "set a variable for the mappings, as `NAME=VALUE`")
}

func (f *mappingFlags) addInputFlags(flags *pflag.FlagSet, table formats.Table) {
	f.from.allowed = table.Readable().Names()
	f.maxEventSize = engine.DefaultMaxEventSize
	flags.VarP(&f.from, "from", "f", "the input's `FORMAT`: "+strings.Join(f.from.allowed, " "))
	flags.StringArrayVarP(&f.inOpts, "in-opt", "I", nil, "an input option, as `K=V`")
	flags.Var(&f.maxEventSize, "max-event-size", "the `SIZE` of the largest event")
}

func (f *mappingFlags) addOutputFlags(flags *pflag.FlagSet, table formats.Table) {
	f.to.allowed = table.Writable().Names()
	flags.VarP(&f.to, "to", "t", "the output's `FORMAT`: "+strings.Join(f.to.allowed, " "))
	flags.StringArrayVarP(&f.outOpts, "out-opt", "O", nil, "an output option, as `K=V`")
}

func (f *mappingFlags) addStepFlags(flags *pflag.FlagSet) {
	flags.StringVar(&f.each, "each", "", "make an event of each match of `PATH`")
	flags.StringArrayVar(&f.wheres, "where", nil, "keep the events for which `EXPR` is true")
	f.grouping.add(flags)
	flags.StringArrayVar(&f.masks, "mask", nil, "replace every field of these `NAME,...` with ***")
	flags.StringArrayVar(&f.sets, "set", nil, "replace or add a field, as `PATH=EXPR`")
	flags.StringArrayVar(&f.drops, "drop", nil, "remove the field at `PATH`")
	flags.StringArrayVar(&f.sel, "select", nil, "keep only these fields, as `[NAME=]PATH,...`")
	flags.Var(&f.now, "now", "the `TIME` that now() gives; it also makes uuid() repeatable")
}

// compile loads the mappings and compiles them with the flags' settings added
// to options. Its error has the faults of all of them.
func (f *mappingFlags) compile(options engine.Options) (*engine.Program, []*mapping.Mapping, error) {
	var faults mapping.Diagnostics
	mappings := f.load(&faults)
	f.grouping.checkPart(mappings, &faults)
	options.Input = append(options.Input, settings("--from", f.from.value, "-I", f.inOpts, &faults)...)
	options.Output = append(options.Output, settings("--to", f.to.value, "-O", f.outOpts, &faults)...)
	options.Tables = f.tables
	options.Env = f.env.lookUp
	options.Limit = int64(f.grouping.limit)
	options.Now = f.now.Time
	options.MaxEventSize = int(f.maxEventSize)
	program, err := engine.Compile(mappings, options)
	faults.Add(mapping.Pos{}, err)
	if err == nil {
		mappings = program.Mappings()
	}
	return program, mappings, faults.Err()
}

// load returns the chain of mappings, with the steps of the flags ahead of the first.
func (f *mappingFlags) load(faults *mapping.Diagnostics) []*mapping.Mapping {
	f.dialect.Env = f.env.lookUp
	var mappings []*mapping.Mapping
	add := func(m *mapping.Mapping, err error) {
		faults.Add(mapping.Pos{}, err)
		if m != nil {
			mappings = append(mappings, m)
		}
	}
	for _, name := range f.files {
		add(dialect.Load(name, f.dialect))
	}
	if len(f.files) == 0 && f.dialect.Stream != "" {
		add(dialect.LoadStream(f.dialect))
	}
	if len(mappings) == 0 {
		mappings = append(mappings, new(mapping.Mapping))
	}
	mappings[0].Steps = append(f.steps(faults), mappings[0].Steps...)
	return mappings
}

// flagText returns the text of a flag as an expression, so that a fault in it is shown with a caret.
func flagText(flag, text string) mapping.Expr {
	return mapping.Expr{Text: text, Pos: (&mapping.Source{Name: flag, Text: text}).At(0)}
}

func settings(formatFlag, formatName, flag string, pairs []string, faults *mapping.Diagnostics) mapping.Settings {
	var all mapping.Settings
	for _, pair := range pairs {
		pos := flagText(flag, pair).Pos
		if key, text, ok := strings.Cut(pair, "="); ok {
			all = append(all, mapping.Setting{Key: key, Value: text, Pos: pos})
		} else {
			faults.Addf(pos, "an option is written KEY=VALUE, as in %s=true", pair)
		}
	}
	if formatName != "" {
		all = append(all, mapping.Setting{Key: "format", Value: formatName, Pos: flagText(formatFlag, formatName).Pos})
	}
	return all
}

// steps returns what --each, --where, --mask, --set, --drop and --select say.
// Each --where after the first needs a step of its own.
func (f *mappingFlags) steps(faults *mapping.Diagnostics) []mapping.Step {
	if f.each == "" && !f.grouping.needStep() && len(f.wheres)+len(f.masks)+len(f.sets)+len(f.drops)+len(f.sel) == 0 {
		return nil
	}
	steps := make([]mapping.Step, max(1, len(f.wheres)))
	if f.each != "" {
		steps[0].Each = new(flagText("--each", f.each))
	}
	for i, text := range f.wheres {
		steps[i].Where = new(flagText("--where", text))
	}
	step := &steps[len(steps)-1]
	f.grouping.applyTo(step, faults)
	for _, text := range f.masks {
		for name := range strings.SplitSeq(text, ",") {
			step.Mask = append(step.Mask, flagText("--mask", name))
		}
	}
	for _, text := range f.sets {
		path, source, ok := syntax.CutAssignment(flagText("--set", text))
		if !ok {
			faults.Addf(source.Pos, "--set takes PATH=EXPR, as in total=qty*price")
			continue
		}
		step.Set = append(step.Set, mapping.Assignment{Path: path, Value: mapping.Placeholder(source.Text, source.Pos)})
	}
	for _, text := range f.drops {
		step.Drop = append(step.Drop, syntax.SplitList(flagText("--drop", text))...)
	}
	if len(f.sel) > 0 {
		step.Map = selection(f.sel, faults)
	}
	return steps
}

func selection(lists []string, faults *mapping.Diagnostics) *mapping.Node {
	object := &mapping.Node{Kind: mapping.Object}
	for _, list := range lists {
		for _, item := range syntax.SplitList(flagText("--select", list)) {
			name, source, named := syntax.CutAssignment(item)
			if !named {
				name, source = item, syntax.AsName(item)
			}
			key := syntax.Unquote(name.Text)
			if slices.ContainsFunc(object.Fields, func(f mapping.Field) bool { return f.Key == key }) {
				faults.Addf(item.Pos, "%s is selected twice", message.Quote(key))
			}
			field := mapping.Field{Key: key, Value: mapping.Placeholder(source.Text, source.Pos), Pos: item.Pos}
			object.Fields = append(object.Fields, field)
			object.Pos = item.Pos
		}
	}
	return object
}
