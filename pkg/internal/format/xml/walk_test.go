package xml

import (
	stdxml "encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// walked returns the name, the attribute k and the text of each child of the root.
func walked(text string) (string, error) {
	var w Walker
	w.Reset(new(value.Arena), text)
	var found strings.Builder
	for isIn := w.Child(0); isIn && w.Child(1); {
		found.WriteString(w.Name() + "(" + w.Attribute("k") + ")")
		found.WriteString(w.Text() + ";")
	}
	return found.String(), w.Err()
}

const walkedText = `<?xml version="1.0"?><r><x:a xmlns:k="n" x:k="&lt;">1</x:a><b/> ` +
	`<c k='2'>&amp;<!-- <d> --><![CDATA[<e>]]><f>g</f></c></r>`

func TestWalker(t *testing.T) {
	if got, err := walked(walkedText); got != "a(<)1;b();c(2)&<e>g;" || err != nil {
		t.Errorf("got %s and %v", got, err)
	}
	for end := range len(walkedText) {
		if _, err := walked(walkedText[:end]); !errors.Is(err, ErrCutOff) {
			t.Errorf("%s gives %v", walkedText[:end], err)
		}
	}
}

// FuzzWalker holds the text of an element to the standard library.
func FuzzWalker(f *testing.F) {
	f.Add(`a&#65;<![CDATA[<]]><b c="d">e</b><!--f-->` + "\r\n")
	f.Fuzz(func(t *testing.T, content string) {
		text := "<r>" + content + "</r>"
		var w Walker
		w.Reset(new(value.Arena), text)
		w.Child(0)
		got := w.Text()
		var want strings.Builder
		decoder := stdxml.NewDecoder(strings.NewReader(text[:w.Offset()]))
		token, err := decoder.Token()
		for ; err == nil; token, err = decoder.Token() {
			if data, ok := token.(stdxml.CharData); ok {
				want.Write(data)
			}
		}
		if w.Err() == nil && errors.Is(err, io.EOF) && got != want.String() {
			t.Errorf("got %q, want %q", got, &want)
		}
	})
}
