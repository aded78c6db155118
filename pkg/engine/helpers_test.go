package engine_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/mapping"
)

// fataler is what *testing.T and *rapid.T have in common.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func parse(t fataler, yamls ...string) []*mapping.Mapping {
	t.Helper()
	var mappings []*mapping.Mapping
	for _, yaml := range yamls {
		m, err := native.Parse(&mapping.Source{Name: "m.yaml", Text: yaml}, ".")
		if err != nil {
			t.Fatalf("%v", err)
		}
		mappings = append(mappings, m)
	}
	return mappings
}

func compile(t fataler, options engine.Options, yamls ...string) *engine.Program {
	t.Helper()
	program, err := engine.Compile(parse(t, yamls...), options)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return program
}

// chainMark stands between the mappings of a chain that is written as one text.
const chainMark = "\n---\n"

func compileChain(t fataler, options engine.Options, chain string) *engine.Program {
	t.Helper()
	return compile(t, options, strings.Split(chain, chainMark)...)
}

// outcome is all that a user can see of a run.
type outcome struct {
	Output   string
	Messages []string
	Rejects  []string
	Stats    engine.Stats
}

// oneLine returns the output with a space for each line end but the last.
func (o outcome) oneLine() string {
	return strings.ReplaceAll(strings.TrimSuffix(o.Output, "\n"), "\n", " ")
}

func run(t fataler, program *engine.Program, inputs ...engine.Input) outcome {
	t.Helper()
	var o outcome
	var out strings.Builder
	var warnings []string // when they come depends on the blocks, but not what they say
	stats, err := program.Run(context.Background(), inputs, &out, engine.Reporter{
		Rejected: func(e *engine.InputError) error {
			o.Messages = append(o.Messages, e.Error())
			o.Rejects = append(o.Rejects, e.Event)
			return nil
		},
		Failed: func(e *engine.InputError) { o.Messages = append(o.Messages, "failed: "+e.Error()) },
		Warn:   func(message string) { warnings = append(warnings, "warning: "+message) },
	})
	if err != nil {
		o.Messages = append(o.Messages, fmt.Sprint("error: ", err))
	}
	stats.Bytes = 0 // a run that fails reads ahead by a block
	o.Output = out.String()
	o.Stats = stats
	o.Messages = append(o.Messages, warnings...)
	return o
}

func text(input string) engine.Input { return engine.Reader("in", strings.NewReader(input)) }

// dribble is a stream that gives its text a few bytes at a time.
func dribble(input string, size int) engine.Input {
	r := strings.NewReader(input)
	return engine.Reader("in", readerFunc(func(p []byte) (int, error) { return r.Read(p[:min(len(p), size)]) }))
}

func gzipped(t *testing.T, text string) []byte {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, text)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// example is a mapping, an input, and what comes of them.
type example struct {
	name, mapping, input string
	want                 string // the output, with a space for each line end
	message              string // a part of the messages, if there are any
}

// checkExamples runs each example whole, and again in blocks of a few bytes.
func checkExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			for _, blockSize := range []int{0, 1, 7} {
				o := run(t, compileChain(t, engine.Options{BlockSize: blockSize}, e.mapping), text(e.input))
				if got := o.oneLine(); got != e.want {
					t.Errorf("block size %d:\ngot  %s\nwant %s", blockSize, got, e.want)
				}
				messages := strings.Join(o.Messages, "\n")
				if (messages == "") != (e.message == "") || !strings.Contains(messages, e.message) {
					t.Errorf("block size %d: messages %q, want %q", blockSize, messages, e.message)
				}
				if t.Failed() {
					return
				}
			}
		})
	}
}
