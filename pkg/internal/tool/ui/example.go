package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/internal/tool/draft"
	"github.com/evmap/evmap/pkg/internal/tool/ui/picture"
	"github.com/evmap/evmap/pkg/internal/tool/yamledit"
	"github.com/evmap/evmap/pkg/mapping"
)

// wanted is an example, with the mapping that init --like drafts for it.
type wanted struct {
	drafted
	// fields is the draft's map, with the columns of a table that the draft leaves out.
	fields yamledit.Value
	events []value.Value
	// isTyped says that 1 and "1" differ.
	isTyped bool
}

// drafted is a mapping that the draft package has written.
type drafted struct {
	text   string
	doubts int
	yaml   *yamledit.Document
}

func parseDraft(result draft.Draft, err error) (drafted, error) {
	if err != nil {
		return drafted{}, err
	}
	yaml, err := yamledit.Parse(result.Text)
	return drafted{result.Text, result.Doubts, yaml}, err
}

func (d drafted) value(key string) yamledit.Value {
	if v, ok := d.yaml.Value(yamledit.Path{key}); ok {
		return v
	}
	return yamledit.Null()
}

func (s *Session) outputSettings() mapping.Settings {
	return slices.Concat(s.drawn.Model.Output, s.config.Options.Output)
}

// wanted returns what the example asks of the chosen step, or nil if it asks nothing.
func (s *Session) wanted(ctx context.Context) (*wanted, error) {
	if s.example == nil || !s.isAtLastStep() {
		return nil, nil
	}
	table, _ := s.outputSettings().Get(tableOption)
	key := fmt.Sprintf("%q %q %s", table.Value, s.eachText(), s.surveyKey())
	return s.caches.wanted.get(ctx, key, func() (*wanted, error) { return s.readWanted(ctx, table) })
}

func (s *Session) wantedMap(ctx context.Context) yamledit.Value {
	if w, _ := s.wanted(ctx); w != nil {
		return w.fields
	}
	return yamledit.Null()
}

func (s *Session) eachText() string {
	if each := s.drawn.Model.Steps[s.step].Each; each != nil {
		return each.Text
	}
	return ""
}

func (s *Session) readWanted(ctx context.Context, table mapping.Setting) (*wanted, error) {
	w := new(wanted)
	var columns []draft.Column
	var err error
	if s.example.Database != nil {
		if table.Value == "" {
			return nil, errNoTable
		}
		columns, err = s.example.Database.Columns(ctx, table.Value)
		if err != nil {
			return nil, err
		}
	}
	w.drafted, err = s.draft(ctx, func(input *draft.Survey) (draft.Draft, error) {
		example, err := s.readExample(ctx, input, table, columns)
		if err != nil {
			return draft.Draft{}, err
		}
		w.events, w.isTyped = example.Events(input)
		return input.Like(ctx, example, s.config.Options.Output)
	})
	if err != nil {
		return nil, err
	}
	w.fields = w.value("map")
	if columns != nil {
		w.fields = withColumns(w.fields, columns)
	}
	return w, nil
}

func (s *Session) readExample(
	ctx context.Context, input *draft.Survey, table mapping.Setting, columns []draft.Column,
) (*draft.Example, error) {
	if columns != nil {
		var rows *draft.Survey // which an account may not be allowed to read
		if from, err := s.example.sample(ctx, mapping.Settings{table}); err == nil {
			rows, _ = draft.Read(ctx, from, draft.Options{})
		}
		return draft.TableExample(table.Value, columns, rows), nil
	}
	var settings mapping.Settings
	if encoding, ok := s.outputSettings().Get("encoding"); ok {
		settings = append(settings, encoding)
	}
	from, err := s.example.sample(ctx, settings)
	if err != nil {
		return nil, err
	}
	return input.ReadExample(ctx, from, s.config.Options.Output)
}

// withColumns returns an object with a field for each column that the database does not fill itself.
func withColumns(fields yamledit.Value, columns []draft.Column) yamledit.Value {
	all := yamledit.Object()
	for _, column := range columns {
		at := slices.IndexFunc(fields.Members, func(m yamledit.Member) bool { return m.Key == column.Name })
		switch {
		case at >= 0:
			all.Members = append(all.Members, fields.Members[at])
		case !column.Automatic:
			all.Members = append(all.Members, yamledit.Member{Key: column.Name, Value: yamledit.Null()})
		}
	}
	return all
}

// draft has a mapping written for the chosen step. It begins from the whole documents, since only they
// have the fields around an event, and holds the draft to the step's each if it chooses another.
func (s *Session) draft(ctx context.Context, write func(*draft.Survey) (draft.Draft, error)) (drafted, error) {
	input, err := s.survey(ctx, nil)
	if err != nil {
		return drafted{}, err
	}
	free, err := parseDraft(write(input))
	if err != nil || s.eachText() == "" || free.value("each").Text == s.eachText() {
		return free, err
	}
	input, err = s.survey(ctx, s.drawn.Model.Steps[s.step].Each)
	if err != nil {
		return drafted{}, err
	}
	return parseDraft(write(input))
}

// adoptLayout gives a mapping that is still empty the each and the output section of the example.
func (s *Session) adoptLayout(ctx context.Context) {
	if s.example == nil || s.document.text != "" {
		return
	}
	s.view(ctx)
	w, _ := s.wanted(ctx)
	editor, err := s.picture.Edit("")
	if w != nil && err == nil && s.takeLayout(editor, w.drafted) == nil {
		s.document.change(editor.Text, "")
		s.layout = editor.Text
	}
}

// takeLayout gives the mapping the each and the options of a draft, where it has none of its own.
func (s *Session) takeLayout(editor *picture.Editor, d drafted) error {
	var err error
	if each := d.value("each"); !each.IsNull() && s.eachText() == "" {
		err = editor.SetClause("each", each.Text)
	}
	for _, option := range d.value("output").Members {
		if _, given := s.outputSettings().Get(option.Key); !given && err == nil {
			err = editor.SetOption("output", option.Key, option.Value.Text)
		}
	}
	return err
}

// connectByDraft connects what init would, and leaves alone what is connected already. It says what it did.
func (s *Session) connectByDraft(ctx context.Context, editor *picture.Editor) (string, error) {
	d, err := s.draftForPicture(ctx)
	if err != nil {
		return "", err
	}
	if s.isBlank() {
		editor.Text = d.text // with its comments, which say where it is unsure
		if d.doubts > 0 {
			return "The draft has " + message.Counted(d.doubts, "TODO") + " to look at.", nil
		}
		return "Drafted the mapping.", nil
	}
	count, err := editor.Complete(d.value("map"))
	if err == nil && (count > 0 || s.example != nil) {
		err = s.takeLayout(editor, d)
	}
	if count == 0 {
		return "No more fields could be matched.", err
	}
	return "Connected " + message.Counted(count, "field") + ".", err
}

// draftForPicture drafts for the example. Without one, it matches open fields by name, or else copies the source.
func (s *Session) draftForPicture(ctx context.Context) (drafted, error) {
	w, err := s.wanted(ctx)
	switch {
	case err != nil:
		return drafted{}, err
	case w != nil:
		return w.drafted, nil
	case s.picture.Passes:
		return s.draft(ctx, func(input *draft.Survey) (draft.Draft, error) { return input.Copy(ctx, nil) })
	}
	var columns []draft.Column
	for _, name := range s.picture.Open() {
		columns = append(columns, draft.Column{Name: name})
	}
	if columns == nil {
		return drafted{}, errors.New("every field is connected; add more, or give an example of the output")
	}
	return s.draft(ctx, func(input *draft.Survey) (draft.Draft, error) {
		return input.Like(ctx, draft.TableExample("", columns, nil), nil)
	})
}
