package engine_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

func TestEventsComeOutWhileThePipeIsOpen(t *testing.T) {
	for _, c := range []struct{ mapping, first, second string }{
		{"", `{"a":"1"}`, `{"a":"2"}`},
		{"", `[{"a":"1"}`, `,{"a":"2"}`},
		{"each: l", `{"l":[{"a":"1"}`, `,{"a":"2"}`},
		{"", `<e><a>1</a></e>`, `<e><a>2</a></e>`},
		{"each: d.e\nwhere: $root.@k == 1", `<d k="1"><e><a>1</a></e>`, `<e><a>2</a></e>`},
		{"", "a\n1\n", "2\n"},
		{"", "a=1\n", "a=2\n"},
		{"input: {separator: --}", "a:1\n--\n", "a:2\n--\n"},
	} {
		// In a bubble, a read that would wait for ever fails the test at once.
		synctest.Test(t, func(t *testing.T) {
			in, feed := io.Pipe()
			results, out := io.Pipe()
			ctx, cancel := context.WithCancel(t.Context())
			ended := make(chan error)
			go func() {
				_, err := compile(t, engine.Options{}, c.mapping).Convert(ctx, in, out)
				ended <- err
			}()
			lines := bufio.NewReader(results)
			for i, piece := range []string{c.first, c.second} {
				fmt.Fprint(feed, piece)
				if got, _ := lines.ReadString('\n'); got != fmt.Sprintf("{\"a\":\"%d\"}\n", i+1) {
					t.Errorf("after %q comes %q", piece, got)
				}
			}
			cancel()
			if err := errors.Join(<-ended, feed.Close()); !errors.Is(err, context.Canceled) {
				t.Errorf("a cancelled run ends with %v", err)
			}
		})
	}
}

func TestBrokenLineIsReportedWhileThePipeIsOpen(t *testing.T) {
	for _, line := range []string{`{"a":x}`, `{"a":"cut`, `{"a":x`, "starting up"} {
		synctest.Test(t, func(t *testing.T) {
			in, feed := io.Pipe()
			go fmt.Fprintf(feed, "{}\n%s\n", line)
			var rejected string
			reporter := engine.Reporter{Rejected: func(e *engine.InputError) error {
				rejected = e.Event
				return feed.Close()
			}}
			inputs := []engine.Input{engine.Reader("in", in)}
			_, err := compile(t, engine.Options{}).Run(t.Context(), inputs, io.Discard, reporter)
			if err != nil || rejected != line {
				t.Errorf("%q is rejected as %q, with %v", line, rejected, err)
			}
		})
	}
}

func TestIdleStreamExplainsHeldOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in, feed := io.Pipe()
		go fmt.Fprint(feed, `{"a":1}`)
		var out strings.Builder
		var note string
		reporter := engine.Reporter{Idle: func(held string) {
			note = held
			feed.Close()
		}}
		program := compile(t, engine.Options{}, "output: {format: csv}")
		_, err := program.Run(t.Context(), []engine.Input{engine.Reader("in", in)}, &out, reporter)
		if err != nil || out.String() != "a\n1\n" || !strings.Contains(note, "--select") {
			t.Errorf("got %q and %v, with the note %q", out.String(), err, note)
		}
	})
}

func TestFailedReadIsNoEndOfInput(t *testing.T) {
	broken := io.MultiReader(strings.NewReader("a=1\na=12"), iotest.ErrReader(errors.New("cable pulled")))
	o := run(t, compile(t, engine.Options{}), engine.Reader("in", broken), text("a=3"))
	reported := !o.Stats.Complete() && fmt.Sprint(o.Messages) == "[failed: in: cable pulled]"
	if o.Output != "{\"a\":\"1\"}\n{\"a\":\"3\"}\n" || !reported {
		t.Errorf("got %+v", o)
	}
}

func TestManyInputsStayInOrder(t *testing.T) {
	var inputs []engine.Input
	var want strings.Builder
	for i := range 500 {
		line := fmt.Sprintf("{\"n\":%d}\n", i)
		data := []byte(line)
		if i%100 == 1 { // looks small, but fills many blocks
			line = strings.Repeat(line, 500)
			data = gzipped(t, line)
		}
		inputs = append(inputs, engine.Reader("in", bytes.NewReader(data)))
		want.WriteString(line)
	}
	if o := run(t, compile(t, engine.Options{Jobs: 4, BlockSize: 1024}), inputs...); o.Output != want.String() {
		t.Errorf("the events are out of order, or lost; messages: %q", o.Messages)
	}
}

func TestLinesAreRightInAParallelRun(t *testing.T) {
	threeLinesEach := strings.Repeat("1,\"a\r\nb\"\r\n\r\n", 1000)
	input := "n,t\r\n" + threeLinesEach + "x,\r\n" + strings.Repeat("2,\r\n", 1000) + "y,"
	o := run(t, compile(t, engine.Options{Jobs: 4, BlockSize: 100, StopOnError: true}, "where: n > 1"), text(input))
	want := engine.Stats{Filtered: 1000, Rejected: 1, Stopped: true}
	want.Changes[value.EmptyRow] = 1000
	if len(o.Messages) != 1 || !strings.HasPrefix(o.Messages[0], "in:3002: ") || o.Stats != want {
		t.Errorf("got %q and %+v", o.Messages, o.Stats)
	}
}
