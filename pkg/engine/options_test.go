package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/evmap/evmap/pkg/engine"
)

func TestCompileRefusesBadOptions(t *testing.T) {
	cases := map[string]engine.Options{
		`there is no output format "cvs"; did you mean "csv"?`: {DefaultFormat: "cvs"},
		"BlockSize cannot be negative":                         {BlockSize: -1},
		"MaxEventSize cannot be negative":                      {MaxEventSize: -1},
	}
	for want, options := range cases {
		if _, err := engine.Compile(nil, options); fmt.Sprint(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnInputInAnUnknownFormatFails(t *testing.T) {
	input := text(`{"a":1}`)
	input.Format = "jsno"
	o := run(t, compile(t, engine.Options{}), input)
	const want = `[failed: in: there is no input format "jsno"; did you mean "json"?]`
	if o.Output != "" || fmt.Sprint(o.Messages) != want {
		t.Errorf("got %+v", o)
	}
}

func TestAnInputWithoutASizeCanBeCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silent, feed := io.Pipe()
		defer feed.Close()
		input := engine.Input{Name: "in", Open: func() (io.ReadCloser, error) { return silent, nil }}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err := compile(t, engine.Options{}).Run(ctx, []engine.Input{input}, io.Discard, engine.Reporter{})
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the run ends with %v", err)
		}
	})
}
