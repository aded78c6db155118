package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/tool/draft"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/internal/tool/ui/picture"
	"github.com/evmap/evmap/pkg/mapping"
)

// The bounds of the sample, which is run several times for each key that is pressed.
const (
	sampleSize   = 4 << 20
	sampleEvents = 10_000
)

var (
	errNoSource = errors.New("there is no sample")
	errNoTable  = errors.New("choose a table")
)

// use takes the content of a file, or text that was pasted, for the source or for the example.
func (s *Session) use(ctx context.Context, role, name, content string) {
	origin := &Origin{Name: name}
	origin.Take = func(ctx context.Context, program *engine.Program) (*sample.Sample, error) {
		input := engine.Reader(origin.label(), strings.NewReader(content))
		return sample.Take(ctx, program, []engine.Input{input})
	}
	if role == "example" {
		s.example = origin
	} else {
		s.source = origin
		s.event = 0
	}
	s.caches = caches{}
	s.adoptLayout(ctx)
}

// label returns what the page calls an origin.
func (o *Origin) label() string {
	switch o.Name {
	case "":
		return "pasted text"
	case "-":
		return "standard input"
	}
	return o.Name
}

// inputSettings returns the input section with the flags, and without what could reject a good event.
func (s *Session) inputSettings() mapping.Settings {
	all := slices.Concat(s.drawn.Model.Input, s.config.Options.Input)
	return slices.DeleteFunc(all, func(setting mapping.Setting) bool { return setting.Key == format.ValidateOption })
}

func keyOf(settings mapping.Settings) string {
	var key strings.Builder
	for _, setting := range settings {
		fmt.Fprintf(&key, "%q=%q\n", setting.Key, setting.Value)
	}
	return key.String()
}

// sample returns the beginning of the source.
func (s *Session) sample(ctx context.Context) (*sample.Sample, error) {
	if s.source == nil {
		return nil, errNoSource
	}
	settings := s.inputSettings()
	if options := (format.Options{Settings: settings}); s.source.Database != nil && !namesRows(options) {
		return nil, errNoTable
	}
	return s.caches.sample.get(ctx, keyOf(settings), func() (*sample.Sample, error) {
		from, err := s.source.sample(ctx, settings)
		if err != nil {
			return nil, err
		}
		return from.Shortened(ctx, settings, sampleSize, sampleEvents)
	})
}

func namesRows(options format.Options) bool { return options.Has(tableOption) || options.Has("query") }

func (o *Origin) sample(ctx context.Context, settings mapping.Settings) (*sample.Sample, error) {
	program, err := engine.Compile(nil, engine.Options{Input: settings})
	if err != nil {
		return nil, err
	}
	return o.Take(ctx, program)
}

// formatName returns what a sample is read as, even if it cannot be read, or "" if nothing tells.
func (s *Session) formatName(from *sample.Sample) string {
	program, err := engine.Compile(nil, engine.Options{Input: s.inputSettings()})
	if err != nil {
		return ""
	}
	name, _ := from.Format(program) // the survey meets the same error
	return name
}

// skippedTitles returns the option that passes over the titles above a table's header, if the compiled
// mapping does so unasked, because it names a column. The probes, which may name none, have to be told.
func (s *Session) skippedTitles(ctx context.Context, from *sample.Sample) mapping.Settings {
	f, _ := formats.All().Named(s.formatName(from))
	demand, err := s.loaded.program.DemandOnRows()
	if err != nil || !f.HasHeaderRow || demand.Fields == nil || len(demand.Fields.Paths) == 0 {
		return nil
	}
	settings := s.inputSettings()
	titles, _ := s.caches.titles.get(ctx, keyOf(settings), func() (mapping.Settings, error) {
		const enough = 64 << 10
		survey, err := draft.Read(ctx, from.Top(enough), draft.Options{Input: settings})
		if err != nil { // which the run reports
			return nil, err
		}
		return survey.InputSettings()[len(settings):], nil
	})
	return titles
}

// surveyKey changes when the input of the chosen step may have.
func (s *Session) surveyKey() string {
	if s.step == 0 {
		return keyOf(s.inputSettings())
	}
	return fmt.Sprint(s.step, keyOf(s.titles), s.drawn.TextAhead(s.step))
}

// survey describes what the chosen step is given. With each, it describes the matches of that.
func (s *Session) survey(ctx context.Context, each *mapping.Expr) (*draft.Survey, error) {
	cache, key := &s.caches.documents, s.surveyKey()
	if each != nil {
		cache, key = &s.caches.events, key+each.Text
	}
	return cache.get(ctx, key, func() (*draft.Survey, error) {
		options := draft.Options{Each: each, MaxEventSize: s.config.Options.MaxEventSize}
		from, err := s.sample(ctx)
		if s.step == 0 {
			options.Input = withNamespaces(s.inputSettings(), s.drawn.Model.Namespaces)
		} else if err == nil {
			from, err = s.inputOfLaterStep(ctx, from)
		}
		if err != nil {
			return nil, err
		}
		return surveyReadable(ctx, from, options)
	})
}

func withNamespaces(settings, namespaces mapping.Settings) mapping.Settings {
	if len(namespaces) == 0 {
		return settings
	}
	var pairs []string
	for _, namespace := range namespaces {
		pairs = append(pairs, namespace.Key+"="+namespace.Value)
	}
	return append(settings, mapping.Setting{Key: "namespaces", Value: strings.Join(pairs, ",")})
}

// inputOfLaterStep returns what the steps ahead of the chosen one make of a sample.
func (s *Session) inputOfLaterStep(ctx context.Context, from *sample.Sample) (*sample.Sample, error) {
	program, err := s.probe(append(slices.Clip(s.drawn.Model.Steps[:s.step]), mapping.Step{}))
	if err != nil {
		return nil, errors.New("an earlier step has a fault")
	}
	events := limitedText{limit: sampleSize}
	if _, err := from.Run(ctx, program, &events); err != nil {
		return nil, err
	}
	return sample.Of(fmt.Sprint("step ", s.step), formats.Default().Name, events.wholeLines()), nil
}

// draw returns the picture of the chosen step, and why it has no source if it has none.
func (s *Session) draw(ctx context.Context) (*picture.Picture, error) {
	wantedMap := s.wantedMap(ctx)
	var drawn *picture.Picture
	documents, err := s.survey(ctx, nil)
	if err == nil {
		input := picture.Sample{Outline: documents.Outline(), DocumentPath: documents.DocumentPath()}
		drawn = picture.Draw(s.drawn, s.step, input, wantedMap)
	}
	// An each that is more than a path of names is left to the engine.
	if each := s.drawn.Model.Steps[s.step].Each; each != nil && (drawn == nil || !drawn.HasEvent()) {
		if events, err := s.survey(ctx, each); err == nil && events.Outcome.Written > 0 {
			input := picture.Sample{Outline: events.Outline(), IsSplit: true}
			return picture.Draw(s.drawn, s.step, input, wantedMap), nil
		}
	}
	if drawn == nil {
		drawn = picture.Draw(s.drawn, s.step, picture.Sample{}, wantedMap)
	}
	return drawn, err
}
