package sample

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/xml"
)

func TestTakeGivesUpOnAStreamThatStaysOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		defer w.Close()
		go io.WriteString(w, "a,b\n1,2\n3,4") //nolint:errcheck // the test fails if it is not read
		program, err := engine.Compile(nil, engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		s, err := Take(t.Context(), program, []engine.Input{engine.Reader("stdin", r)})
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		outcome, err := s.Run(t.Context(), program, &out)
		// The last row may not be whole.
		if err != nil || outcome.Problem() != nil || !s.Partial || out.String() != `{"a":"1","b":"2"}`+"\n" {
			t.Errorf("got %q, partial %t, %v, %v", out.String(), s.Partial, outcome.Problem(), err)
		}
	})
}

func sampleOf(text string) *Sample { return &Sample{heads: []head{{text: text}}} }

func TestCloseDocumentLeavesNoHalfEvent(t *testing.T) {
	for _, c := range []struct{ format, text, want string }{
		{"json", `{"v":1,"l":[{"a":1,"b":2},{"a":3,"b":4},{"a":5,"b`, `{"v":1,"l":[{"a":1,"b":2},{"a":3,"b":4}]}`},
		{"json", `{"k1":123,"k2":45`, `{"k1":123}`},
		{"xml", `<p:a><l><e><n>1</n></e><e/><e><n>3</n><m`, `<p:a><l><e><n>1</n></e><e/></l></p:a>`},
	} {
		s := sampleOf(c.text + " ").Top(len(c.text))
		if !s.CloseDocument(c.format) || s.Text() != c.want {
			t.Errorf("%s gives %s, want %s", c.text, s.Text(), c.want)
		}
	}
}

func FuzzCloseDocument(f *testing.F) {
	f.Add(`{"a":[1,{"b":"]"},[]],"c":{"d":null}}`, 20)
	f.Add(`<?xml version="1.0"?><a x=">"><b/><!-- <c> --><p:c>t<![CDATA[<]]></p:c></a>`, 50)
	f.Fuzz(func(t *testing.T, text string, size int) {
		isWhole := map[string]func(string) bool{
			"json": func(text string) bool { return json.Valid([]byte(text)) },
			"xml": func(text string) bool {
				_, err := new(xml.Parser).Parse(new(value.Arena), text)
				return err == nil
			},
		}
		for name, whole := range isWhole {
			if s := sampleOf(text).Top(max(size, 0)); whole(text) && s.CloseDocument(name) && !whole(s.Text()) {
				t.Errorf("%q is not %s", s.Text(), name)
			}
		}
	})
}
