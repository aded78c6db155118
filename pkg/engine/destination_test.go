package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/json"
)

// recorder is a destination with an encoding of its own, which notes all that is done to it.
type recorder struct {
	calls   []string
	refuses string // an event's text, or the name of a call
	abort   func(error)
}

func (r *recorder) note(call string) error {
	r.calls = append(r.calls, call)
	if call == r.refuses {
		return errors.New("refused")
	}
	return nil
}

func (r *recorder) Check(format.Output) error { return nil }
func (r *recorder) Commit() error             { return r.note("commit") }
func (r *recorder) Discard() error            { return r.note("discard") }
func (r *recorder) Write(block []byte) error  { return r.note(string(block)) }
func (r *recorder) Close(complete bool) error { return r.note(fmt.Sprint("close:", complete)) }
func (r *recorder) HoldsBack() string         { return "" }

func (r *recorder) Open(_ context.Context, output format.Output) (format.Encoders, format.Sink, error) {
	r.abort = output.Abort
	return r, r, r.note("open")
}

func (r *recorder) NewEncoder(*value.Arena) format.Encoder { return r }

func (r *recorder) Append(dst []byte, record *format.Record) ([]byte, error) {
	if record.Holes[0].Raw() == r.refuses {
		return dst, errors.New("refused")
	}
	return append(dst, record.Holes[0].Raw()...), nil
}

func runTo(t *testing.T, yaml, input string, to ...engine.Destination) error {
	t.Helper()
	_, err := compile(t, engine.Options{}, yaml).RunTo(t.Context(), []engine.Input{text(input)}, to, engine.Reporter{})
	return err
}

func TestDestinationsAreCommittedOrDiscardedTogether(t *testing.T) {
	cases := []struct {
		name, input, refuses string
		first, second        string
		fails                bool
	}{
		{"all goes well", "[1,2,3]", "", "open 123 close:true commit", "open 123 close:true commit", false},
		{"one rejects an event", "[1,2,3]", "2", "open 13 close:true commit", "open 13 close:true commit", false},
		{"the input fails", "[1,2,", "", "open 12 close:false discard", "open 12 close:false discard", false},
		{"one cannot be opened", "[1]", "open", "open close:false discard", "open", true},
		{"one cannot be written", "[1,2]", "12", "open 12 close:false discard", "open 12 close:false discard", true},
		{"one cannot be ended", "[1]", "close:true", "open 1 close:true discard", "open 1 close:true discard", true},
	}
	for _, c := range cases {
		first, second := new(recorder), &recorder{refuses: c.refuses}
		err := runTo(t, "", c.input, first, second)
		if strings.Join(first.calls, " ") != c.first || strings.Join(second.calls, " ") != c.second {
			t.Errorf("%s: got %q and %q", c.name, first.calls, second.calls)
		}
		if (err != nil) != c.fails {
			t.Errorf("%s: the error is %v", c.name, err)
		}
	}
}

func TestADestinationCanEndARunThatWaits(t *testing.T) {
	lost := errors.New("the connection was lost")
	destination := new(recorder)
	silent, feed := io.Pipe()
	defer feed.Close()
	input := engine.Input{Name: "in", Open: func() (io.ReadCloser, error) {
		destination.abort(lost)
		return silent, nil
	}}
	to := []engine.Destination{destination}
	_, err := compile(t, engine.Options{}).RunTo(t.Context(), []engine.Input{input}, to, engine.Reporter{})
	if !errors.Is(err, lost) {
		t.Errorf("the run ends with %v", err)
	}
}

func TestFiles(t *testing.T) {
	const csv = "output: {format: csv}"
	const array = "output: {array: true}"
	cases := []struct {
		name               string
		to                 func(string) engine.Destination
		mapping, old, want string
		input, failure     string
	}{
		{name: "replaced", to: engine.ToFile, old: "old", input: "[1]", want: "1\n"},
		{name: "kept", to: engine.ToFile, old: "old", input: "[1,", want: "old"},
		{name: "added to", to: engine.AppendToFile, old: "0", input: "[1,", want: "0\n1\n"},
		{name: "one header", to: engine.AppendToFile, mapping: csv, old: "a\n0\n", input: "a=1", want: "a\n0\n1\n"},
		{name: "other columns", to: engine.AppendToFile, mapping: csv, old: "b\n", input: "a=1", want: "b\n"},
		{
			name: "the file's columns", to: engine.AppendToFile, mapping: "output: {format: csv}", old: "b;a;c\n",
			input: "c=1,5 a=2\nd=3\n", want: "b;a;c\n;2;1,5\n",
		},
		{
			name: "no header to go by", to: engine.AppendToFile, mapping: csv, old: "\"a\n", input: "a=1",
			want: "\"a\n", failure: "a quote is not closed",
		},
		{
			name: "an end that nothing can follow", to: engine.AppendToFile, mapping: array, old: "[]", input: "[1]",
			want: "[]", failure: "cannot add to an array",
		},
	}
	for _, c := range cases {
		name := filepath.Join(t.TempDir(), "out")
		if err := os.WriteFile(name, []byte(c.old), 0o666); err != nil {
			t.Fatal(err)
		}
		err := runTo(t, c.mapping, c.input, c.to(name))
		got, _ := os.ReadFile(name)
		if string(got) != c.want || (err == nil) != (c.failure == "") || !strings.Contains(fmt.Sprint(err), c.failure) {
			t.Errorf("%s: got %q and %v", c.name, got, err)
		}
	}
}

// noting is JSON whose sink says what it knows of its target.
type noting struct{ format.Writer }

func (w *noting) Open(target format.Target) format.Sink {
	target.Note(fmt.Sprint(target.WholeFile))
	return w.Writer.Open(target)
}

func TestASinkKnowsWhetherItWritesAWholeFile(t *testing.T) {
	f := format.Format{Name: "noting", Appending: format.AppendsAsItIs}
	f.NewWriter = func(layout format.Layout, options format.Options) (format.Writer, error) {
		writer, err := json.Format().NewWriter(layout, options)
		return &noting{writer}, err
	}
	program, err := engine.CompileWith(nil, engine.Options{DefaultFormat: f.Name}, f)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	to := []engine.Destination{
		engine.ToFile(filepath.Join(dir, "a")),
		engine.AppendToFile(filepath.Join(dir, "b")),
		engine.ToFile(os.DevNull),
		engine.ToWriter(io.Discard),
	}
	var notes []string
	reporter := engine.Reporter{Note: func(note string) { notes = append(notes, note) }}
	_, err = program.RunTo(t.Context(), nil, to, reporter)
	if err != nil || fmt.Sprint(notes) != "[true false false false]" {
		t.Errorf("got %q and %v", notes, err)
	}
}
