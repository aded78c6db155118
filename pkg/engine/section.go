package engine

import (
	"strconv"

	"github.com/evmap/evmap/pkg/internal/format"
)

// Section is the settings of an input or output section, with methods that read them by type.
// It has only those that were given, since the defaults depend on the format.
type Section struct{ format.Options }

func (s Section) or(name, fallback string) format.Options {
	return s.WithDefaults([]format.Option{{Name: name, Default: fallback}})
}

// Text returns an option's value, or fallback if it was not given.
func (s Section) Text(name, fallback string) string { return s.or(name, fallback).Text(name) }

// Choice is Text in lower case.
func (s Section) Choice(name, fallback string) string { return s.or(name, fallback).Choice(name) }

// Character is Text with a name such as "tab" replaced by what it stands for.
func (s Section) Character(name, fallback string) string { return s.or(name, fallback).Character(name) }

// Switch is Text for an option that is true or false.
func (s Section) Switch(name string, fallback bool) bool {
	return s.or(name, strconv.FormatBool(fallback)).Switch(name)
}

// Count is Text for an option that is a whole number.
func (s Section) Count(name string, fallback int) int {
	return s.or(name, strconv.Itoa(fallback)).Count(name)
}
