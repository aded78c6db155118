package ui

import (
	"context"

	"github.com/evmap/evmap/pkg/internal/tool/draft"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

// caches spare an edit all work that it cannot have changed.
type caches struct {
	loaded                    latest[loaded]
	tables                    latest[[]mapping.Table]
	sample                    latest[*sample.Sample]
	documents, events         latest[*draft.Survey]
	titles                    latest[mapping.Settings]
	choice                    latest[choice]
	wanted                    latest[*wanted]
	sourceParts, exampleParts latest[[]string]
}

// latest holds the result of a computation, for as long as it is asked for by the same key.
type latest[T any] struct {
	isKnown bool
	key     string
	result  T
	err     error
}

func (l *latest[T]) get(ctx context.Context, key string, compute func() (T, error)) (T, error) {
	if !l.isKnown || l.key != key {
		l.result, l.err = compute()
		l.key = key
		l.isKnown = ctx.Err() == nil // what was interrupted is no result
	}
	return l.result, l.err
}

func (l *latest[T]) forget() { l.isKnown = false }
