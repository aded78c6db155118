// Package picture draws one step of a mapping as two trees of fields with lines between them, and
// turns what is done to that picture into changes of the mapping's text.
package picture

import (
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/tool/yamledit"
	"github.com/evmap/evmap/pkg/mapping"
)

// File is a mapping as it has been loaded.
type File struct {
	Source *mapping.Source
	Model  *mapping.Mapping
	// YAML is nil for a file that can only be looked at.
	YAML *yamledit.Document

	lineStarts []int
}

// NewFile returns a file whose model has at least one step.
func NewFile(source *mapping.Source, model *mapping.Mapping, yaml *yamledit.Document) *File {
	f := &File{Source: source, Model: new(*model), YAML: yaml, lineStarts: []int{0}}
	if len(model.Steps) == 0 {
		f.Model.Steps = make([]mapping.Step, 1)
	}
	text := source.Text
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			f.lineStarts = append(f.lineStarts, i+1)
		}
	}
	return f
}

// Lines are the first and the last of some lines of a file, counting from 1. Zero is no line.
type Lines [2]int

// LineOf returns the line of a position, or 0 if that is not in the file.
func (f *File) LineOf(pos mapping.Pos) int {
	if pos.Source != f.Source {
		return 0
	}
	line, _ := slices.BinarySearch(f.lineStarts, pos.Offset+1)
	return line
}

func (f *File) linesOf(span yamledit.Span) Lines {
	return Lines{f.LineOf(f.Source.At(span.Start)), f.LineOf(f.Source.At(span.End))}
}

func (f *File) find(address yamledit.Path) (yamledit.Span, bool) {
	if f.YAML == nil {
		return yamledit.Span{}, false
	}
	return f.YAML.Find(address)
}

func (f *File) value(address yamledit.Path) (yamledit.Value, bool) {
	if f.YAML == nil {
		return yamledit.Value{}, false
	}
	return f.YAML.Value(address)
}

// StepAddress returns where the keys of a step stand.
func (f *File) StepAddress(step int) yamledit.Path {
	steps, ok := f.value(yamledit.Path{"steps"})
	switch {
	case !ok:
		return nil
	case steps.Kind == yamledit.ListKind:
		return yamledit.Path{"steps", strconv.Itoa(step)}
	}
	return yamledit.Path{"steps"}
}

// TextAhead returns the file's text without a step's map. While it stays the same, so do the events that reach that.
func (f *File) TextAhead(step int) string {
	span, _ := f.find(f.StepAddress(step).To("map"))
	return f.Source.Text[:span.Start] + f.Source.Text[span.End:]
}

// Picture is one step of a mapping.
type Picture struct {
	Source  *Source  `json:"source"` // nil without a sample
	Target  *Target  `json:"target"`
	Clauses []Clause `json:"clauses"`
	// Passes says that the step has no map or template, so that the fields which it does not name pass through.
	Passes bool `json:"passes"`

	file    *File
	step    *mapping.Step
	address yamledit.Path // of the step
	isFirst bool
	sample  Sample
	wanted  yamledit.Value
	event   *Source // what paths start at, or nil if that is not known
	group   *Source

	sources map[string]*Source
	targets map[string]*Target
	rows    []*Target // each ahead of those below it
}

// Draw returns the picture of a step. wanted is the map that an example asks for, or null.
func Draw(file *File, step int, sample Sample, wanted yamledit.Value) *Picture {
	p := &Picture{
		file:    file,
		step:    &file.Model.Steps[step],
		address: file.StepAddress(step),
		isFirst: step == 0,
		sample:  sample,
		wanted:  wanted,
		sources: map[string]*Source{},
		targets: map[string]*Target{},
	}
	p.drawSource()
	p.drawTarget()
	p.drawClauses()
	return p
}

// HasEvent reports whether the step's each could be followed in the sample.
func (p *Picture) HasEvent() bool { return p.event != nil }

// TargetAt returns the innermost target that a position of the file is in, or nil.
func (p *Picture) TargetAt(pos mapping.Pos) *Target {
	for _, t := range slices.Backward(p.rows) {
		if pos.Source == p.file.Source && t.span.Start <= pos.Offset && pos.Offset < t.span.End {
			return t
		}
	}
	return nil
}

// Blamed returns the target that the message of a rejected event names, or nil.
func (p *Picture) Blamed(message string) *Target {
	for _, t := range slices.Backward(p.rows) {
		if t.label != "" && strings.HasPrefix(message, t.label+": ") {
			return t
		}
	}
	return nil
}

// TargetOn returns the innermost target that has a line of the file to itself, or nil.
func (p *Picture) TargetOn(line int) *Target {
	var found []*Target
	for _, t := range p.rows {
		if t.Kind == ValueKind && line > 0 && t.Lines[0] <= line && line <= t.Lines[1] {
			found = append(found, t)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}
