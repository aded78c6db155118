package ui

import (
	"context"
	"errors"
	"io"
	"sort"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/tool/draft"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
)

// surveyReadable is [draft.Read], but of an input that breaks off it describes what comes before the
// fault, which is then the Failure of the survey's outcome.
func surveyReadable(ctx context.Context, from *sample.Sample, options draft.Options) (*draft.Survey, error) {
	survey, err := draft.Read(ctx, from, options)
	var fault *engine.InputError
	if !errors.As(err, &fault) {
		return survey, err
	}
	survey = surveyBeforeFault(ctx, from, options)
	if survey == nil {
		return nil, fault
	}
	survey.Outcome.Failure = fault
	return survey, nil
}

// surveyBeforeFault returns nil if there is no event, and no part of a document either.
func surveyBeforeFault(ctx context.Context, from *sample.Sample, options draft.Options) *draft.Survey {
	program, err := engine.Compile(nil, engine.Options{Input: options.Input, MaxEventSize: options.MaxEventSize})
	if err != nil {
		return nil
	}
	// A fault has only a line, and a document may have no more than one, so the place is searched for.
	firstBroken := sort.Search(len(from.Text()), func(size int) bool {
		outcome, _ := from.Top(size).Run(ctx, program, io.Discard) // any other error, the survey meets too
		return outcome.Failure != nil
	})
	top := from.Top(max(0, firstBroken-1))
	survey, err := draft.Read(ctx, top, options)
	if err == nil {
		return survey
	}
	if name, _ := top.Format(program); !top.CloseDocument(name) {
		return nil
	}
	survey, _ = draft.Read(ctx, top, options) // the first fault is the one to tell
	return survey
}
