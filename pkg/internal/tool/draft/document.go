package draft

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Draft is the text of a mapping.
type Draft struct {
	Text string
	// Doubts is the number of its TODO comments.
	Doubts int
}

// todo begins a comment that says where a draft is unsure.
const todo = "TODO: "

// document is a mapping file in the making.
type document struct {
	head                             []string
	input, each, group, body, output *native.Entry
	// streams says that the events can be read one by one, without the rest of their document in memory.
	streams bool
}

func (s *Survey) newDocument(events route, body *native.Entry, output mapping.Settings) *document {
	body.Key = "map"
	d := &document{
		input:  s.inputSection(),
		each:   &native.Entry{Key: "each"},
		group:  &native.Entry{Key: "group"},
		body:   body,
		output: section("output", output),
	}
	if each := s.eachPath(events); each != "" {
		d.each.Value = native.String(each)
		d.streams = true
	}
	return d
}

func (s *Survey) inputSection() *native.Entry {
	settings := s.options.Input
	if !s.isGiven("format") && !s.sample.HasOwnFormat() {
		settings = slices.Concat(mapping.Settings{{Key: "format", Value: s.format.Name}}, settings)
	}
	input := section("input", settings)
	title := strings.TrimSpace(firstLine(s.sample.Text()))
	for _, e := range input.Members {
		if e.Key == "skip" && s.titles > 0 && title != "" {
			e.Notef("a title: %s", message.Quote(title))
		}
	}
	if !s.isGiven("header") && s.headerIsData() {
		input.Members = append(input.Members, &native.Entry{
			Key:   "header",
			Value: native.Bare("false"),
			Off:   true,
			Above: []string{todo + "the first row looks like data; if so, draft again with -I header=false"},
		})
	}
	return input
}

// section returns settings as an entry, with the last of each key in the place of the first.
func section(key string, settings mapping.Settings) *native.Entry {
	e := &native.Entry{Key: key}
	for i, s := range settings {
		if _, repeated := settings[:i].Get(s.Key); repeated {
			continue
		}
		last, _ := settings.Get(s.Key)
		setting := &native.Entry{Key: s.Key, Value: native.Bare(last.Value)}
		if isOnlyText(last.Value) {
			setting.Value = native.Block(last.Value)
		}
		e.Members = append(e.Members, setting)
	}
	return e
}

func eachEntry(list string) *native.Entry {
	return &native.Entry{Key: native.EachKey, Value: native.String(list)}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// sayf adds a comment to the head.
func (d *document) sayf(format string, args ...any) {
	d.head = append(d.head, fmt.Sprintf(format, args...))
}

// doubtf adds a TODO to the head.
func (d *document) doubtf(format string, args ...any) { d.sayf(todo+format, args...) }

func (d *document) doubts() int {
	return countDoubts(d.head, d.input, d.each, d.group, d.body, d.output)
}

// countDoubts counts the TODOs among some comments and in some entries.
func countDoubts(comments []string, entries ...*native.Entry) int {
	doubts := 0
	for _, comment := range comments {
		if strings.HasPrefix(comment, todo) {
			doubts++
		}
	}
	for _, e := range entries {
		doubts += countDoubts(e.Above, e.Members...)
	}
	return doubts
}

func (d *document) text() (string, error) {
	file := native.File{
		Style:    native.Wary,
		Head:     d.head,
		Sections: [][]*native.Entry{{d.input}, {d.each, d.group}, {d.body}, {d.output}},
	}
	return file.Text()
}

// origin says what the sample is, for the first line of a draft.
func (s *Survey) origin(events int) string {
	name := s.sample.Name()
	if others := s.sample.Inputs() - 1; others > 0 {
		name += " and " + message.Counted(others, "more file")
	}
	switch {
	case s.sample.Partial && events == 1:
		return "the beginning of " + name
	case s.sample.Partial:
		return fmt.Sprintf("the first %d events of %s", events, name)
	case events == 1:
		return "the one event of " + name
	}
	return fmt.Sprintf("the %d events of %s", events, name)
}

func (s *Survey) noEvents() error {
	return &engine.InputError{File: s.sample.Name(), Message: "there is no event to draft from"}
}
