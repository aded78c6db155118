// Package format holds the contracts between the engine and the formats in the
// folders below it. A format knows paths, slots and values, and nothing of
// expressions, files or other formats.
package format

import "github.com/evmap/evmap/pkg/internal/data/path"

// MaxDepth is how deeply an input may nest.
const MaxDepth = 1000

// Format is one row of the engine's table of formats.
type Format struct {
	Name       string
	Extensions []string // those that tell the format, with the dot
	Extension  string   // the one that output files get

	ReadOptions  []Option // besides the CommonReadOptions
	WriteOptions []Option // besides the CommonWriteOptions

	// NewReader is nil for a format that is only written.
	NewReader func(Demand, Options) (Reader, error)
	NewWriter func(Layout, Options) (Writer, error)

	// Streams reports whether the reader can find the events that a pattern
	// locates. It is nil for a format without nesting.
	Streams func(each path.Pattern) bool

	// KeepsAsides says that the encoder is an [AsideEncoder], for input of the same format.
	KeepsAsides bool
}
