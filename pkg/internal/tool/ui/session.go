package ui

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/evmap/evmap/pkg/internal/tool/ui/picture"
	"github.com/evmap/evmap/pkg/mapping"
)

// Session is the work on one mapping. It takes one command at a time.
type Session struct {
	config Config

	mu       sync.Mutex
	document document
	file     *diskFile
	// isForeign says that the file is in another dialect, and isReadOnly that it is that or is not UTF-8.
	isForeign, isReadOnly bool
	namedFiles            []string // those that options named in the file as it was opened

	source, example *Origin
	step, event     int    // those that are chosen
	layout          string // the text that an example gave the empty mapping
	caches          caches

	// What the latest view was made of. While the text has a fault, drawn and preview are the last that were good.
	loaded  loaded
	drawn   *picture.File
	picture *picture.Picture
	preview *Preview
	titles  mapping.Settings // the input option that makes a probe begin where the mapping does
}

// Command is what the page asks for. Each kind uses some of the fields.
type Command struct {
	Do string `json:"do"`
	// Revision is that of the view in which the user acted.
	Revision int `json:"revision"`
	// Burst names the changes that are undone together.
	Burst string `json:"burst"`

	Target  string         `json:"target"`
	Sources []string       `json:"sources"`
	Manner  picture.Manner `json:"manner"`
	Kind    picture.Kind   `json:"kind"`
	Section string         `json:"section"`
	Key     string         `json:"key"`
	Name    string         `json:"name"`
	Text    string         `json:"text"`
	Index   int            `json:"index"`
}

// Outcome is what came of a command.
type Outcome struct {
	// Refusal says why nothing was done, and Notice what was.
	Refusal string `json:"refusal,omitempty"`
	Notice  string `json:"notice,omitempty"`
	// Chosen is the ID of a target to bring into view.
	Chosen string `json:"chosen,omitempty"`
}

// Open begins a session. It fails if the mapping is there and cannot be read, but not for a fault in it.
func Open(ctx context.Context, config Config) (*Session, error) {
	s := &Session{config: config, source: config.Source, example: config.Example}
	unread := &diskFile{dir: "."}
	if config.Mapping != "" {
		unread = &diskFile{dir: filepath.Dir(config.Mapping), name: filepath.Base(config.Mapping)}
	}
	file, err := unread.reread()
	if err != nil {
		return nil, err
	}
	s.document.text = file.text
	s.adopt(file)
	s.adoptLayout(ctx)
	s.view(ctx) // so that there is a picture for the first command
	return s, nil
}

// Do carries out a command, and returns what there is to see afterwards.
func (s *Session) Do(ctx context.Context, c Command) *View {
	s.mu.Lock()
	defer s.mu.Unlock()
	var outcome Outcome
	if err := s.do(ctx, c, &outcome); err != nil {
		outcome = Outcome{Refusal: err.Error()}
	}
	view := s.view(ctx)
	view.Outcome = outcome
	return view
}

// HasUnsavedWork reports whether the user has made changes that are not on disk.
func (s *Session) HasUnsavedWork() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.isUnsaved() && !s.isBlank()
}

// isBlank reports whether the text has nothing of the user's.
func (s *Session) isBlank() bool {
	return strings.TrimSpace(s.document.text) == "" || s.document.text == s.layout
}

func (s *Session) isUnsaved() bool { return s.document.text != s.file.text }

// Paths returns what a target's expression can be completed with. For "each", that is the lists.
func (s *Session) Paths(target string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if target == "each" {
		return s.picture.EachPaths()
	}
	return s.picture.Paths(target)
}

// do carries out the commands that leave the text alone, or take it from the disk.
func (s *Session) do(ctx context.Context, c Command, outcome *Outcome) error {
	switch c.Do {
	case "look":
		s.caches.loaded.forget() // since its tables and schemas may have changed too
		return s.follow()
	case "reload":
		return s.reload()
	case "step":
		s.step = c.Index
		s.event = 0
	case "event":
		s.event = c.Index
	case "rejected":
		return s.chooseRejected(ctx, c.Index, outcome)
	case "use":
		s.use(ctx, c.Key, c.Name, c.Text)
	case "saveAs":
		return s.saveAs(c.Name, outcome)
	case "fixture":
		return s.saveFixture(ctx, c.Name, outcome)
	default:
		return s.write(ctx, c, outcome)
	}
	return nil
}

// write carries out the commands that change the text, or its file.
func (s *Session) write(ctx context.Context, c Command, outcome *Outcome) error {
	switch {
	case s.isReadOnly:
		return errors.New("this file can only be looked at; save it as YAML to change it")
	case c.Do == "type": // which is never refused, since what it replaces can be had back
		s.document.retype(c.Text, c.Burst)
	case c.Revision != s.document.revision:
		return errors.New("the mapping was changed in another window; this is how it is now")
	case c.Do == "undo":
		s.document.undo()
	case c.Do == "redo":
		s.document.redo()
	case c.Do == "save":
		return s.save(outcome)
	default:
		return s.edit(ctx, c, outcome)
	}
	return nil
}

// edit carries out a change to the picture.
func (s *Session) edit(ctx context.Context, c Command, outcome *Outcome) error {
	// One who types into a field of the picture has to be able to mend what that did to the text.
	isTyped := c.Do == "expression" || c.Do == "directive" || c.Do == "clause" || c.Do == "option"
	if s.drawn.Source.Text != s.document.text && !isTyped {
		return errors.New("the picture is that of an earlier text; mend the fault first, or undo it")
	}
	editor, err := s.picture.Edit(s.document.text)
	if err != nil {
		return err
	}
	if c.Do == "draft" {
		outcome.Notice, err = s.connectByDraft(ctx, editor)
	} else {
		err = applyTo(editor, c)
	}
	if err != nil {
		return err
	}
	s.document.change(editor.Text, c.Burst)
	if !isTyped {
		outcome.Chosen = editor.Chosen
	}
	return nil
}

func applyTo(editor *picture.Editor, c Command) error {
	switch c.Do {
	case "connect":
		return editor.Connect(c.Target, c.Sources, c.Manner)
	case "expression":
		return editor.SetExpression(c.Target, c.Text)
	case "directive":
		return editor.SetDirective(c.Target, c.Key, c.Text)
	case "add":
		return editor.Add(c.Target, c.Name, c.Kind)
	case "rename":
		return editor.Rename(c.Target, c.Name)
	case "remove":
		return editor.Remove(c.Target)
	case "move":
		return editor.Move(c.Target, c.Index)
	case "clause":
		return editor.SetClause(c.Key, c.Text)
	case "option":
		return editor.SetOption(c.Section, c.Key, c.Text)
	}
	return fmt.Errorf("there is no command %q", c.Do)
}
