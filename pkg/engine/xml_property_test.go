package engine_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
)

// convertXML runs a mapping in blocks of a drawn size, and fails at any message but a warning.
func convertXML(t *rapid.T, yaml, input string) string {
	t.Helper()
	options := engine.Options{Jobs: 2, BlockSize: rapid.SampledFrom([]int{0, 1, 23}).Draw(t, "block size")}
	var out strings.Builder
	if _, err := compile(t, options, yaml).Convert(context.Background(), strings.NewReader(input), &out); err != nil {
		t.Fatalf("%v\nwith %s\non %q", err, yaml, input)
	}
	return out.String()
}

const toXML = "output: {format: xml}\n"

func TestAnyDocumentComesOutAsItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		input := drawDocument(t).String()
		yaml := toXML + oneOf(t, "mapping", "", "where: 'true'", "drop: [gone, ..gone]", "set: {..gone: 1}")
		if diff := cmp.Diff(input, convertXML(t, yaml, input)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestAnyElementIsCopiedCanonicallyEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		input := drawDocument(t).String()
		each := oneOf(t, "each", "each: r.*", "each: r.*[1 > 0]", "steps: [{set: {'@z': 1}}, {each: $.*}]")
		want := childrenIn(canonical(t, input))
		if len(want) == 0 {
			t.Skip("the root has no children")
		}
		if diff := cmp.Diff(want, childrenIn(canonical(t, convertXML(t, toXML+each, input)))); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestARenamedCopyKeepsItsContent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawDocument(t)
		yaml := oneOf(t, "mapping", `map: {body: "{{ $ }}"}`, `map: {body: "{{ $ | omit('gone') }}"}`)
		output := convertXML(t, "output: {format: xml, wrap: false}\n"+yaml, d.String())
		want := canonical(t, "<event>"+d.prolog[strings.Index(d.prolog+modelDTD, modelDTD):]+d.root.String()+"</event>")
		if diff := cmp.Diff(childrenIn(want)[0][1:], childrenIn(canonical(t, output))[0][1:]); diff != "" {
			t.Fatal(diff)
		}
	})
}

// drawEdit changes a document, and returns the mapping that does the same.
func drawEdit(t *rapid.T, d document) string {
	element, parent, path := drawPath(t, d.root)
	at := slices.IndexFunc(element.attrs, func(a attribute) bool { return a.name == "k" })
	switch edit := oneOf(t, "edit", "drop", "add", "set attribute", "drop attribute", "set text"); {
	case edit == "drop":
		parent.parts = slices.DeleteFunc(parent.parts, func(p *part) bool { return p == element })
		parent.closes = false
		return fmt.Sprintf("drop: [%q]", path)
	case edit == "set attribute" && at >= 0:
		element.attrs[at].text = "a&amp;b"
		return fmt.Sprintf("set: {%q: a&b}", path+".@k")
	case edit == "set attribute":
		element.attrs = append(element.attrs, attribute{"k", " ", "=", `"`, "1"})
		return fmt.Sprintf("set: {%q: 1}", path+".@k")
	case edit == "drop attribute" && at >= 0:
		element.attrs = slices.Delete(element.attrs, at, at+1)
		return fmt.Sprintf("drop: [%q]", path+".@k")
	case edit == "set text" && !strings.ContainsAny(element.content(), "<"):
		element.parts = []*part{{markup: "&lt;2"}}
		return fmt.Sprintf("set: {%q: <2}", path)
	}
	element.parts = append(element.parts, &part{markup: "<z>1</z>"})
	return fmt.Sprintf("set: {%q: 1}", path+".z")
}

func TestAnEditChangesNothingOutsideItsPath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawDocument(t)
		input := d.String()
		yaml := drawEdit(t, d)
		if diff := cmp.Diff(d.String(), convertXML(t, toXML+yaml, input)); diff != "" {
			t.Fatalf("%s\n%s", yaml, diff)
		}
	})
}

// probes are expressions that look at all there is to an event.
const probes = `[$ | omit('z', '@z'), ..a, ..c, ..@k, a[*].map(text($)), a[*].map(markup($)), a[*].map(keys($)),
  xpath('string(*[not(self::z)][last()])'), xpath('count(//comment())'), xpath('count(//namespace::*[../@k])')]`

func TestALaterStepSeesWhatWouldBeReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawDocument(t)
		input := d.String()
		edit := strings.ReplaceAll(drawEdit(t, d), ": 1}", ": '1'}")
		look := fmt.Sprintf("\nmap: %q",
			"{{ [..@k, ..z, text($), xpath('count(//node())'), xpath('string(*[1])')] }}")
		if diff := cmp.Diff(convertXML(t, look, d.String()), convertXML(t, edit+look, input)); diff != "" {
			t.Fatalf("%s\n%s", edit, diff)
		}
	})
}

func TestNoValueDependsOnTheOutputFormatOrAnUnrelatedEdit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		input := drawDocument(t).String()
		look := fmt.Sprintf("map: {v: %q}\n", "{{ "+probes+" | toJSON | sha256 }}")
		want := convertXML(t, look, input)
		name := oneOf(t, "format", "json", "xml", "csv", "kv")
		edit := oneOf(t, "edit", "", "set: {'@z': 1}", "drop: [..gone]")
		output := convertXML(t, look+"output: {format: "+name+"}\n"+edit, input)
		if got := convertXML(t, "input: {format: "+name+"}", output); got != want {
			t.Fatalf("%s after %q gives %s, not %s", name, edit, got, want)
		}
	})
}
