// Package ui is the visual mapper: a server on the loopback address, and the page that it serves.
//
// The mapping's text is the only truth, and the [Session] holds it. The page sends a command, and is answered
// with a view: the text, its picture, and what the engine makes of the sample. It computes none of that itself.
package ui

import (
	"context"

	"github.com/evmap/evmap/pkg/dialect"
	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/tool/draft"
	"github.com/evmap/evmap/pkg/internal/tool/fixture"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
)

// Config is what the command line has named, and so all that a session can reach.
type Config struct {
	// Mapping is the name of a file, which need not exist. Without one, files are saved in the current folder.
	Mapping string
	// Source and Example are nil if none was named.
	Source, Example *Origin

	Dialect dialect.Options
	Options engine.Options
	// Flags are those that say the Options, and DialectFlags those that only a file of another dialect needs.
	Flags, DialectFlags []string

	RunFixture fixture.Runner
}

// Origin is where a sample comes from.
type Origin struct {
	// Name is its argument on a command line, without any password. It is empty for text that has no file.
	Name string
	// Take reads its beginning, by a program's input options.
	Take func(context.Context, *engine.Program) (*sample.Sample, error)
	// Database is nil unless it is one.
	Database Database
}

// Database describes the tables of an origin.
type Database interface {
	Tables(context.Context) ([]string, error)
	Columns(ctx context.Context, table string) ([]draft.Column, error)
}
