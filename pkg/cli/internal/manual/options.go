package manual

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
)

// section is the input or the output section of a mapping.
type section struct {
	verb   string
	common []format.Option
	groups []group
}

// group is the options of a format, or of several that have the same.
type group struct {
	formats []string
	options []format.Option
}

func inputSection() section {
	s := section{verb: "Reading", common: formats.All().CommonInputOptions()}
	for _, f := range formats.All().Readable() {
		s.add(f.Name, f.ReadOptions)
	}
	return s
}

func outputSection() section {
	s := section{verb: "Writing", common: formats.All().CommonOutputOptions()}
	for _, f := range formats.All().Writable() {
		s.add(f.Name, f.WriteOptions)
	}
	return s
}

// add puts a format in the last group if that has the same options, or else in a new one.
func (s *section) add(formatName string, options []format.Option) {
	same := func(a, b format.Option) bool {
		return a.Name == b.Name && a.Help == b.Help && defaultOf(a) == defaultOf(b)
	}
	last := len(s.groups) - 1
	if last >= 0 && slices.EqualFunc(s.groups[last].options, options, same) {
		s.groups[last].formats = append(s.groups[last].formats, formatName)
	} else {
		s.groups = append(s.groups, group{formats: []string{formatName}, options: options})
	}
}

// InputOptions returns the keys of the input section for one format, or for
// any if the name is empty. Each comes once, with all the values to offer for it.
func InputOptions(formatName string) []format.Option { return inputSection().merged(formatName) }

// OutputOptions is InputOptions for the output section.
func OutputOptions(formatName string) []format.Option { return outputSection().merged(formatName) }

func (g group) serves(formatName string) bool {
	return formatName == "" || slices.Contains(g.formats, formatName)
}

func (s section) merged(formatName string) []format.Option {
	var merged []format.Option
	add := func(option format.Option) {
		if option.Type == format.Switch {
			option.Values = []string{"true", "false"}
		}
		at := slices.IndexFunc(merged, func(o format.Option) bool { return o.Name == option.Name })
		if at < 0 {
			merged = append(merged, option)
			return
		}
		for _, text := range option.Values {
			if !slices.Contains(merged[at].Values, text) {
				merged[at].Values = append(slices.Clip(merged[at].Values), text)
			}
		}
	}
	for _, option := range s.common {
		add(option)
	}
	for _, g := range s.groups {
		if g.serves(formatName) {
			for _, option := range g.options {
				add(option)
			}
		}
	}
	return merged
}

// Options describes the options of one format, or of all if the name is empty, for a terminal.
func Options(formatName string) string {
	l := new(terminal)
	writeOptions(l, formatName)
	return l.String()
}

func writeOptions(l layout, formatName string) {
	l.paragraph("An option is a key of a mapping's input or output section. On the command line it is " +
		"-I KEY=VALUE for reading and -O KEY=VALUE for writing, and overrides the mapping's.")
	for _, s := range []section{inputSection(), outputSection()} {
		if !slices.ContainsFunc(s.groups, func(g group) bool { return g.serves(formatName) }) {
			continue
		}
		l.heading(s.verb + " any format")
		l.table(optionTable(s.common))
		for _, g := range s.groups {
			if g.serves(formatName) && len(g.options) > 0 {
				l.heading(s.verb + " " + g.title())
				l.table(optionTable(g.options))
			}
		}
	}
}

func (g group) title() string { return strings.Join(g.formats, " and ") }

func optionTable(options []format.Option) table {
	t := table{of: "option"}
	for _, option := range options {
		takes := "TEXT"
		switch option.Type {
		case format.Switch:
			takes = "true|false"
		case format.Count:
			takes = "N"
		case format.Choice:
			takes = strings.Join(option.Values, "|")
		case format.Names:
			takes = "A,B,..."
		}
		meaning := option.Help
		if shown := defaultOf(option); shown != "" {
			meaning += " (default: " + shown + ")"
		}
		t.rows = append(t.rows, row{option.Name + "=" + takes, meaning})
	}
	return t
}

func defaultOf(option format.Option) string { return cmp.Or(option.Default, option.Otherwise) }
