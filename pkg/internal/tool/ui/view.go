package ui

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/tool/ui/picture"
	"github.com/evmap/evmap/pkg/mapping"
)

// View is all that the page shows.
type View struct {
	Outcome
	Revision int    `json:"revision"`
	Text     string `json:"text"`
	CanUndo  bool   `json:"canUndo"`
	CanRedo  bool   `json:"canRedo"`
	File     File   `json:"file"`
	Command  string `json:"command"`

	// Source and Example are nil if there is none.
	Source  *Side `json:"source"`
	Example *Side `json:"example"`
	// Options has the input and the output section.
	Options map[string]Section `json:"options"`

	Steps   []string         `json:"steps"`
	Step    int              `json:"step"`
	Picture *picture.Picture `json:"picture"`
	// Problems are the faults, and then the warnings.
	Problems []Problem `json:"problems"`
	// Preview is nil if there is nothing to run on.
	Preview *Preview `json:"preview"`
	// IsStale says that the text has a fault, so the preview is that of an earlier one. So may the picture be.
	IsStale        bool `json:"stale"`
	IsPictureStale bool `json:"pictureStale"`
}

// File describes the mapping's file.
type File struct {
	Name          string `json:"name"`
	Exists        bool   `json:"exists"`
	IsUnsaved     bool   `json:"unsaved"`
	IsReadOnly    bool   `json:"readOnly"`
	IsForeign     bool   `json:"foreign"`
	ChangedOnDisk bool   `json:"changedOnDisk"`
}

// Side describes the source or the example.
type Side struct {
	Name   string `json:"name"`
	Format string `json:"format,omitempty"`
	// IsPartial says that the sample is only the beginning.
	IsPartial bool `json:"partial"`
	// Parts are the tables of a database or the sheets of a workbook, and PartOption is the option that chooses one.
	Parts      []string `json:"parts"`
	PartOption string   `json:"partOption,omitempty"`
	// Problem is why it cannot be read, or not to its end.
	Problem string `json:"problem,omitempty"`
}

// Section is the options that are given, by the file and by flags, which override it.
type Section struct {
	Written map[string]string `json:"written"`
	Flags   map[string]string `json:"flags"`
}

// Problem is a fault in the mapping, or a warning.
type Problem struct {
	Message string `json:"message"`
	IsFault bool   `json:"fault"`
	// Line counts from 1, and is 0 for no place. Before is the text of that line ahead of the place.
	Line   int    `json:"line"`
	Before string `json:"before"`
	Target string `json:"target,omitempty"`
}

// view brings the session up to date with its text.
func (s *Session) view(ctx context.Context) *View {
	s.loaded, _ = s.caches.loaded.get(ctx, s.document.text, func() (loaded, error) { return s.load(ctx), nil })
	if s.loaded.isWhole || s.drawn == nil { // a file that is opened with a fault shows the parts that have none
		s.drawn = s.loaded.file
	}
	s.step = max(0, min(s.step, len(s.drawn.Model.Steps)-1))
	from, err := s.sample(ctx)
	if err == nil && s.loaded.program != nil {
		s.titles = s.skippedTitles(ctx, from)
	}
	earlier := s.picture
	var sourceErr error
	s.picture, sourceErr = s.draw(ctx)
	switch {
	case s.loaded.program == nil:
		s.picture.KeepValues(earlier)
	case err != nil:
		s.preview = nil
	default:
		s.preview = s.run(ctx, from)
	}
	return &View{
		Revision: s.document.revision,
		Text:     s.document.shown(),
		CanUndo:  len(s.document.done) > 0,
		CanRedo:  len(s.document.undone) > 0,
		File:     s.describeFile(),
		Command:  s.commandLine(),
		Source:   s.describeSource(ctx, sourceErr),
		Example:  s.describeExample(ctx),
		Options: map[string]Section{
			"input":  {byKey(s.drawn.Model.Input), byKey(s.config.Options.Input)},
			"output": {byKey(s.drawn.Model.Output), byKey(s.config.Options.Output)},
		},
		Steps:          s.stepNames(),
		Step:           s.step,
		Picture:        s.picture,
		Problems:       s.problems(),
		Preview:        s.preview,
		IsStale:        s.loaded.program == nil,
		IsPictureStale: !s.loaded.isWhole,
	}
}

func (s *Session) describeFile() File {
	return File{
		Name:          s.file.name,
		Exists:        s.file.exists,
		IsUnsaved:     s.isUnsaved(),
		IsReadOnly:    s.isReadOnly,
		IsForeign:     s.isForeign,
		ChangedOnDisk: s.file.hasChanged(),
	}
}

func (s *Session) describeSource(ctx context.Context, problem error) *Side {
	if survey, _ := s.survey(ctx, nil); survey != nil && survey.Outcome.Failure != nil {
		problem = survey.Outcome.Failure
	}
	side := s.source.describe(ctx, &s.caches.sourceParts, problem)
	from, err := s.sample(ctx)
	if err != nil {
		return side
	}
	side.IsPartial = from.Partial
	if !from.HasOwnFormat() {
		side.Format = s.formatName(from)
	}
	if hasSheets(side.Format) {
		side.Parts, _ = s.caches.sourceParts.get(ctx, "", func() ([]string, error) { return sheetsOf(ctx, from) })
	}
	if side.PartOption == "" && len(side.Parts) > 1 {
		side.PartOption = sheetOption
	}
	return side
}

func (s *Session) describeExample(ctx context.Context) *Side {
	_, problem := s.wanted(ctx)
	if errors.Is(problem, errNoSource) {
		problem = errors.New("the example is matched with the source, so give that too")
	}
	return s.example.describe(ctx, &s.caches.exampleParts, problem)
}

// describe returns nil for no origin.
func (o *Origin) describe(ctx context.Context, tables *latest[[]string], problem error) *Side {
	if o == nil {
		return nil
	}
	side := &Side{Name: o.label()}
	if o.Database != nil {
		side.PartOption = tableOption
		var err error
		side.Parts, err = tables.get(ctx, "", func() ([]string, error) { return o.Database.Tables(ctx) })
		if errors.Is(problem, errNoTable) {
			problem = err
		}
	}
	if problem != nil && !errors.Is(problem, errNoTable) {
		side.Problem = problem.Error()
	}
	return side
}

func byKey(settings mapping.Settings) map[string]string {
	values := map[string]string{}
	for _, setting := range settings {
		values[setting.Key] = setting.Value
	}
	return values
}

func (s *Session) stepNames() []string {
	var names []string
	for i, step := range s.drawn.Model.Steps {
		names = append(names, strings.TrimSpace(fmt.Sprintf("Step %d %s", i+1, step.ID)))
	}
	return names
}

func (s *Session) problems() []Problem {
	var all []Problem
	var faults mapping.Diagnostics
	faults.Add(mapping.Pos{}, s.loaded.faults.Err()) // which sorts them
	for _, fault := range faults {
		all = append(all, s.problemAt(fault, true))
	}
	if s.loaded.program == nil {
		return all
	}
	for _, warning := range s.loaded.program.Mappings()[0].Warnings {
		all = append(all, s.problemAt(warning, false))
	}
	if s.preview == nil {
		return all
	}
	for _, warning := range s.preview.warnings {
		var p Problem
		p.Message, p.Line = s.cutLine(warning)
		if target := s.picture.TargetOn(p.Line); target != nil {
			p.Target = target.ID
		}
		all = append(all, p)
	}
	return all
}

func (s *Session) problemAt(d *mapping.Diagnostic, isFault bool) Problem {
	p := Problem{Message: d.Message, IsFault: isFault, Line: s.loaded.file.LineOf(d.Pos)}
	if p.Line == 0 {
		if d.Pos.Source != nil {
			p.Message = d.Pos.String() + ": " + d.Message
		}
		return p
	}
	text := d.Pos.Source.Text
	ahead := text[:min(d.Pos.Offset, len(text))]
	p.Before = ahead[strings.LastIndexAny(ahead, "\r\n")+1:]
	if target := s.picture.TargetAt(d.Pos); target != nil {
		p.Target = target.ID
	}
	return p
}
