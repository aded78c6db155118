package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/tool/fixture"
	"github.com/evmap/evmap/pkg/mapping"
)

// adopt takes a file for the one that the text is saved in.
func (s *Session) adopt(file *diskFile) {
	s.file = file
	s.isForeign = s.isOtherDialect(file.text)
	s.isReadOnly = s.isForeign || !file.isPlain()
	s.caches.loaded.forget()
	model, _ := native.Parse(&mapping.Source{Text: file.text}, file.dir)
	for _, setting := range fileOptions(model) {
		s.namedFiles = append(s.namedFiles, setting.Value)
	}
}

// follow takes over a change on disk, unless there is unsaved work.
func (s *Session) follow() error {
	if s.isUnsaved() || !s.file.hasChanged() {
		return nil
	}
	return s.reload()
}

// reload takes the text from the disk. Undo brings back what that replaces.
func (s *Session) reload() error {
	file, err := s.file.reread()
	if err != nil {
		return err
	}
	s.document.change(file.text, "")
	s.adopt(file)
	return nil
}

func (s *Session) save(outcome *Outcome) error {
	if s.file.name == "" {
		return errors.New("the mapping has no name yet")
	}
	outcome.Notice = "Saved " + s.file.name
	return s.file.save(s.document.text)
}

func (s *Session) saveAs(name string, outcome *Outcome) error {
	text, err := s.textAsYAML()
	if err != nil {
		return err
	}
	file, err := s.file.saveAs(name, text)
	if err != nil {
		return err
	}
	if s.isForeign {
		s.document = document{text: text, revision: s.document.revision + 1}
	}
	s.adopt(file)
	outcome.Notice = "Saved " + file.name
	return nil
}

func (s *Session) textAsYAML() (string, error) {
	switch {
	case !s.isForeign:
		return s.document.text, nil
	case s.loaded.program == nil:
		return "", errors.New("a mapping that has faults cannot be translated")
	}
	return native.Print(s.loaded.program.Mappings()[0])
}

// commandLine returns the command that runs the saved mapping on the whole source.
func (s *Session) commandLine() string {
	name := s.file.path()
	if s.file.name == "" {
		name = "MAPPING"
	}
	words := slices.Concat([]string{"evmap", "-m", name}, s.flags())
	if s.source != nil && s.source.Name != "" {
		words = append(words, s.source.Name)
	}
	if s.example != nil && s.example.Database != nil {
		words = append(words, "-o", s.example.Name)
	}
	return fixture.CommandLine(words)
}

func (s *Session) flags() []string {
	if s.isForeign {
		return slices.Concat(s.config.DialectFlags, s.config.Flags)
	}
	return s.config.Flags
}

// saveFixture makes a folder beside the mapping, with the sample and what the mapping gives for it.
func (s *Session) saveFixture(ctx context.Context, name string, outcome *Outcome) error {
	if err := checkName(name); err != nil {
		return err
	}
	seed, err := s.fixtureSeed(ctx)
	if err != nil {
		return err
	}
	made, err := seed.Create(s.file.dir, name)
	if err != nil {
		return explainCreating(name, err)
	}
	if result := made.Run(ctx, s.config.RunFixture, true); result.Verdict == fixture.Failed {
		failure := fmt.Errorf("the fixture does not run: %s\n%s", result.Reason, result.Details)
		return errors.Join(failure, os.RemoveAll(filepath.Join(s.file.dir, name)))
	}
	outcome.Notice = "Saved the fixture. Run it with: evmap test " + fixture.CommandLine([]string{made.Name})
	return nil
}

func (s *Session) fixtureSeed(ctx context.Context) (fixture.Seed, error) {
	switch {
	case !s.file.exists || s.isUnsaved() || s.file.hasChanged():
		return fixture.Seed{}, errors.New("a fixture runs the mapping's file, so save that first")
	case s.loaded.program == nil:
		return fixture.Seed{}, errors.New("the mapping has a fault")
	}
	from, err := s.sample(ctx)
	if err != nil {
		return fixture.Seed{}, err
	}
	name, err := from.Format(s.loaded.program)
	if err != nil {
		return fixture.Seed{}, err
	}
	f, _ := formats.All().Named(name)
	seed := fixture.Seed{Mapping: s.file.name, Inputs: from.Contents(), Extension: f.Extension, Args: s.fixtureFlags()}
	// The sample has been decoded, and is JSON if it stands for typed rows.
	input := s.loaded.program.InputOptions()
	if input.Choice("format", formats.All().OfFile("input"+f.Extension)) != name {
		seed.Args = append(seed.Args, "-f", name)
	}
	if input.Has("encoding") || strings.HasPrefix(from.Text(), "<?xml") {
		seed.Args = append(seed.Args, "-I", "encoding=utf-8")
	}
	return seed, nil
}

// fixtureFlags returns the flags, with the files that they name as they are seen from a fixture's folder.
func (s *Session) fixtureFlags() []string {
	var flags []string
	for pair := range slices.Chunk(s.flags(), 2) {
		flag, text := pair[0], pair[1]
		key, file, _ := strings.Cut(text, "=")
		switch {
		case flag == "--stream" || flag == "--registry":
			text = s.fromFixture(text)
		case flag == "--table" || flag != "--env" && format.NamesFile(key, file):
			text = key + "=" + s.fromFixture(file)
		}
		flags = append(flags, flag, text)
	}
	return flags
}

func (s *Session) fromFixture(file string) string {
	from, _ := filepath.Abs(s.file.dir) // Rel fails if these do
	to, _ := filepath.Abs(file)
	relative, err := filepath.Rel(from, to)
	if _, missing := os.Stat(file); err != nil || missing != nil {
		return file
	}
	return filepath.ToSlash(filepath.Join("..", relative))
}
