// Package grid has what the formats of rows under a header share: how the header
// is found and its columns are named, and how columns are collected from events.
package grid

import (
	"fmt"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// HeaderRule says whether the first row names the columns.
type HeaderRule uint8

// The rules.
const (
	AssumedHeader HeaderRule = iota
	StatedHeader             // whatever it looks like
	NoHeader
	HeaderIfNamed // if it is mostly the names that the columns option gives
)

// HeaderOption returns the read option that says whether there is a header.
func HeaderOption() format.Option {
	return format.Option{
		Name: "header", Type: format.Switch, Default: "true",
		Help: "The first row names the columns. Otherwise they are field1, field2 and so on.",
	}
}

// ColumnsOption returns the read option that names the columns.
func ColumnsOption() format.Option {
	return format.Option{
		Name: "columns", Type: format.Names,
		Help: "Names for the columns. The first row is then data, " +
			"unless it has most of these names. With header=true, they replace its own.",
	}
}

// RuleOf returns the rule that those two options give.
func RuleOf(options format.Options) HeaderRule {
	switch {
	case !options.Switch("header"):
		return NoHeader
	case options.Has("header"):
		return StatedHeader
	case len(options.Names("columns")) > 0:
		return HeaderIfNamed
	}
	return AssumedHeader
}

// HasHeader reports whether an input with this first row names its columns. given are those of the option.
func (r HeaderRule) HasHeader(first []value.Member, given []string) bool {
	if r != HeaderIfNamed {
		return r != NoHeader
	}
	index := path.NewIndex(first)
	named := 0
	for _, name := range given {
		if index.Find(name) >= 0 {
			named++
		}
	}
	return 2*named > min(len(first), len(given))
}

// Matches returns how many of the wanted paths are among the names.
func Matches(names []value.Member, wanted *path.Set) int {
	index := path.NewIndex(names)
	matches := 0
	for _, node := range wanted.Paths {
		if index.Find(node.Dotted()) >= 0 {
			matches++
		}
	}
	return matches
}

// NeedsColumns reports whether some of the wanted paths are not optional.
func NeedsColumns(wanted *path.Set) bool { return slices.ContainsFunc(wanted.Paths, isRequired) }

func isRequired(node *path.Node) bool { return node.Use&path.Required != 0 }

// CheckColumns returns an error if a path that is not optional is none of the names.
func CheckColumns(names []value.Member, wanted *path.Set) error {
	index := path.NewIndex(names)
	var missing []string
	for _, node := range wanted.Paths {
		if isRequired(node) && index.Find(node.Dotted()) < 0 {
			missing = append(missing, node.Dotted())
		}
	}
	if missing == nil {
		return nil
	}
	actual := Keys(names)
	return fmt.Errorf("there is no column %s; the columns are %s%s",
		message.List(missing), message.List(actual), message.Hint(missing[0], actual))
}
