package engine

import (
	"cmp"
	"slices"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// InFormat returns a destination that is written in the named format, and not
// in the program's. It has to be among Options.For. A template of plain text
// is written as it is, whatever the format, unless that is binary.
func InFormat(name string, d Destination) Destination { return &inFormat{d, name} }

type inFormat struct {
	Destination
	name string
}

// unwrap returns a destination itself, and the name of its own format or "".
func unwrap(d Destination) (_ Destination, formatName string) {
	if own, ok := d.(*inFormat); ok {
		inner, _ := unwrap(own.Destination)
		return inner, own.name
	}
	return d, ""
}

// FormatOf returns the name of the format that the program writes to a destination, or "" if it cannot.
func (p *Program) FormatOf(d Destination) string {
	_, name := unwrap(d)
	if w := p.writings[name]; w != nil {
		return w.format.Name
	}
	return ""
}

// ownFormats returns the formats that destinations name, each once, and reports those that cannot be written.
func (p *Program) ownFormats(faults *mapping.Diagnostics) []string {
	var names []string
	for _, destination := range p.options.For {
		_, name := unwrap(destination)
		if name != "" && !slices.Contains(names, name) && checkWritable(p.formats, name, faults) {
			names = append(names, name)
		}
	}
	return names
}

// checkWritable reports whether there is an output format of a name, and a fault if not.
func checkWritable(table formats.Table, name string, faults *mapping.Diagnostics) bool {
	f, _ := table.Named(name)
	if !f.CanWrite() {
		hint := message.HintOrList(name, table.Writable().Names())
		faults.Addf(mapping.Pos{}, "there is no output format %s%s", message.Quote(name), hint)
	}
	return f.CanWrite()
}

// served yields the destinations that the program is compiled for, each with how it is written.
func (p *Program) served(yield func(Destination, *writing) bool) {
	for _, destination := range p.options.For {
		destination, name := unwrap(destination)
		if w := p.writings[name]; w != nil && !yield(destination, w) {
			return
		}
	}
}

func (p *Program) checkDestinations(faults *mapping.Diagnostics) {
	for destination, w := range p.served {
		output, err := w.describe()
		if err == nil {
			err = destination.Check(output)
		}
		faults.Add(mapping.Pos{}, err)
		if schema, ok := w.schemaFile(); ok {
			last := p.mappings[len(p.mappings)-1]
			last.Files = append(last.Files, schema.Value)
		}
	}
	p.checkTextOptions(faults)
}

// checkTextOptions refuses the options that are about text, if all outputs are binary.
// Those of a mapping that names another format are left alone, since they are meant for that.
func (p *Program) checkTextOptions(faults *mapping.Diagnostics) {
	var binary *writing
	for destination, w := range p.served {
		if !w.format.Binary || isTable(destination) {
			return
		}
		binary = w
	}
	if binary == nil {
		return
	}
	options := binary.options
	section := format.Options{Settings: p.mappings[len(p.mappings)-1].Output}
	if section.Has("format") && section.Choice("format") != binary.format.Name {
		options = format.Options{Settings: p.options.Output}
	}
	refuse := func(key string, isSet bool) {
		if isSet {
			const fault = "%s is not text, so %s does not apply to it"
			faults.Add(mapping.Pos{}, options.Errorf(key, fault, binary.format.Name, key))
		}
	}
	refuse("encoding", !slices.Contains([]string{"utf-8", "utf8"}, options.Encoding()))
	refuse("crlf", options.Switch("crlf"))
	refuse("before", options.Text("before") != "")
	refuse("after", options.Text("after") != "")
}

func (p *Program) keepsAsides() bool {
	for _, w := range p.writings {
		if w.format.KeepsAsides {
			return true
		}
	}
	return false
}

// extras returns what the destinations and the formats ask of each record, each expression once.
func (p *Program) extras() []format.Extra {
	var extras []format.Extra
	for destination, w := range p.served {
		var asked []format.Extra
		if asker, ok := destination.(format.Asker); ok {
			asked = asker.Extras(w.options)
		}
		for _, f := range p.formats {
			if f.Extras != nil {
				asked = slices.Concat(asked, f.Extras(w.options))
			}
		}
		for _, extra := range asked {
			if extra.Index(extras) < 0 {
				extras = append(extras, extra)
			}
		}
	}
	return extras
}

// DestinationError is the failure of one among several destinations.
type DestinationError struct {
	Index int // in the list that the run was given
	Err   error
}

func (e *DestinationError) Error() string { return e.Err.Error() }
func (e *DestinationError) Unwrap() error { return e.Err }

// attribute says which destination has failed, if there are several.
func attribute(err error, index, count int) error {
	if err == nil || count == 1 {
		return err
	}
	return &DestinationError{index, err}
}

// stager is a destination whose Commit does no more than put files in their places.
type stager interface{ staged() []*fileio.Output }

// commitTogether publishes all files, and then commits the other destinations.
// If anything fails, it takes the files back and discards what is not committed.
func commitTogether(destinations []Destination) error {
	var files []*fileio.Output
	for _, d := range destinations {
		if s, ok := d.(stager); ok {
			files = append(files, s.staged()...)
		}
	}
	open := slices.Clone(destinations)
	err := fileio.Publish(files, func() error {
		for i, d := range destinations {
			if _, isPublished := d.(stager); isPublished {
				continue
			}
			open[i] = nil
			if err := d.Commit(); err != nil {
				return attribute(err, i, len(destinations))
			}
		}
		return nil
	})
	if err != nil {
		_ = discardAll(open) // whose errors follow from the first
	}
	return err
}

// discardAll discards the destinations that are not nil: the last first, since it may be in a folder of another.
func discardAll(destinations []Destination) error {
	var err error
	for i, d := range slices.Backward(destinations) {
		if d != nil {
			err = cmp.Or(err, attribute(d.Discard(), i, len(destinations)))
		}
	}
	return err
}
