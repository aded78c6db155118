package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// settleSections checks the input and output sections of all mappings, and applies those that count.
func (p *Program) settleSections(faults *mapping.Diagnostics) {
	input := sectionCheck{"input", p.formats.InputOptions(), faults}
	output := sectionCheck{"output", p.formats.OutputOptions(), faults}
	var section format.Options
	for i, m := range p.mappings {
		settings := input.valid(m.Input)
		section.Settings = output.valid(m.Output)
		if i == 0 {
			p.input.Settings = append(settings, input.valid(p.options.Input)...)
		}
	}
	p.chooseOutput(section, format.Options{Settings: output.valid(p.options.Output)}, faults)
	p.decoding = encodingOf(p.input, faults)
	p.encoding = encodingOf(p.output.options, faults)
	p.applyInputOptions(faults)
}

// sectionCheck holds settings to the options that a section declares.
type sectionCheck struct {
	name     string
	declared []format.Option
	faults   *mapping.Diagnostics
}

// valid returns the settings that are right, and reports the others.
func (c sectionCheck) valid(settings mapping.Settings) mapping.Settings {
	var good mapping.Settings
	for _, s := range settings {
		option, ok := format.FindOption(c.declared, s.Key)
		if !ok {
			c.faults.Addf(s.Pos, "%s has no option %s%s", c.name, message.Quote(s.Key), c.hint(s.Key))
			continue
		}
		if err := option.Check(s.Value); err != nil {
			c.faults.Add(s.Pos, err)
			continue
		}
		good = append(good, s)
	}
	return good
}

func (c sectionCheck) hint(key string) string {
	var names []string
	for _, option := range c.declared {
		names = append(names, option.Name)
	}
	return message.Hint(key, names)
}

// chooseOutput settles the format and the options of the output, and of each destination that has its own format.
func (p *Program) chooseOutput(section, overrides format.Options, faults *mapping.Diagnostics) {
	own := section.Choice("format")
	written := func(asked format.Options) string { return cmp.Or(asked.Choice("format"), own) }
	if p.endsInTemplate() {
		f := p.settleTemplate(section, overrides, faults)
		own = f.Name
		written = func(asked format.Options) string { return p.chooseForTemplate(f, asked, faults) }
	}
	writingFor := func(asked format.Options) *writing {
		name := written(asked)
		settings := slices.Clone(section.Settings)
		if own != "" && name != own {
			settings = slices.DeleteFunc(settings, spellsFormat)
		}
		settings = append(settings, asked.Settings...)
		return p.newWriting(cmp.Or(name, p.options.DefaultFormat), format.Options{Settings: settings})
	}
	p.output = writingFor(overrides)
	p.writings = map[string]*writing{"": p.output}
	isPlainTemplate := own == formats.DefaultForTemplates().Name && p.endsInTemplate()
	for _, name := range p.ownFormats(faults) {
		p.writings[name] = p.output
		if f, _ := p.formats.Named(name); !isPlainTemplate || f.Binary {
			asked := append(slices.Clip(overrides.Settings), mapping.Setting{Key: "format", Value: name})
			p.writings[name] = writingFor(format.Options{Settings: asked})
		}
	}
}

func (p *Program) endsInTemplate() bool {
	steps := p.mappings[len(p.mappings)-1].Steps
	return len(steps) > 0 && steps[len(steps)-1].HasTemplate()
}

// spellsFormat reports whether a setting spells out the mapping's own format, and would spoil another.
func spellsFormat(s mapping.Setting) bool {
	return s.Key == "before" || s.Key == "after" || s.Key == "delimiter"
}

// settleTemplate returns the format of the last mapping's template.
func (p *Program) settleTemplate(section, overrides format.Options, faults *mapping.Diagnostics) format.Format {
	last := *p.mappings[len(p.mappings)-1]
	last.Output = section.Settings
	plain := formats.DefaultForTemplates().Name
	if !section.Has("format") && overrides.Choice("format") == plain {
		last.Output = append(slices.Clip(last.Output), mapping.Setting{Key: "format", Value: plain})
	}
	p.mappings = append(slices.Clip(p.mappings[:len(p.mappings)-1]), &last)

	f, _ := p.formats.OfTemplate(&last)
	if !f.TakesTemplates {
		faults.Add(mapping.Pos{}, section.Errorf("format", "a template writes %s, not %s", p.templateFormats(), f.Name))
	}
	return f
}

// chooseForTemplate returns the format that the result of a template is written in.
func (p *Program) chooseForTemplate(own format.Format, overrides format.Options, faults *mapping.Diagnostics) string {
	switch asked := cmp.Or(overrides.Choice("format"), own.Name); {
	case !own.TakesTemplates:
	case own.ReadTemplate != nil:
		if asked != own.Name || slices.ContainsFunc(p.options.For, isTable) {
			p.planInput.Converts = true
		}
		return asked
	case asked != own.Name:
		const fault = "the mapping's template writes %s, so the output cannot be %s"
		faults.Add(mapping.Pos{}, overrides.Errorf("format", fault, own.Name, asked))
	}
	return own.Name
}

// templateFormats lists the formats that take templates, with the default first.
func (p *Program) templateFormats() string {
	first := formats.DefaultForTemplates().Name
	others := p.formats.Where(func(f format.Format) bool { return f.TakesTemplates && f.Name != first }).Names()
	names := append([]string{first}, others...)
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

func encodingOf(section format.Options, faults *mapping.Diagnostics) *fileio.Encoding {
	setting, ok := section.Get("encoding")
	if !ok {
		return nil
	}
	encoding, err := fileio.LookupEncoding(setting.Value)
	faults.Add(setting.Pos, err)
	return encoding
}

// applyInputOptions takes from the input section what plans need of it.
func (p *Program) applyInputOptions(faults *mapping.Diagnostics) {
	report := func(option, reason string) { faults.Add(mapping.Pos{}, p.input.Errorf(option, "%s", reason)) }
	notation, err := number.NewNotation(p.input.Text("decimal"), p.input.Character("thousands"))
	if err != nil {
		report("decimal", err.Error())
	}
	if strings.ContainsAny(p.input.Text("separator"), "\r\n") {
		report("separator", "separator is one line")
	}
	namespaces := map[string]string{}
	for _, pair := range p.input.Names("namespaces") {
		prefix, uri, ok := strings.Cut(pair, "=")
		if !ok {
			report("namespaces", "a namespace is written prefix=URI")
		}
		namespaces[prefix] = uri
	}
	p.planInput.World = expr.World{Env: p.options.Env, Now: p.options.Now, MaxEventSize: p.options.MaxEventSize}
	p.planInput.Notation = notation
	p.planInput.Namespaces = namespaces
	p.planInput.TemplateFormat = p.formats.OfTemplate
}
