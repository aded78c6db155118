package native_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/mapping"
)

// convert loads a mapping, and runs it on an input if it has no fault.
func convert(text, input string, out io.Writer) (faults mapping.Diagnostics, err error) {
	m, err := native.Parse(&mapping.Source{Name: "m.yaml", Text: text}, "testdata")
	faults.Add(mapping.Pos{}, err)
	program, err := engine.Compile([]*mapping.Mapping{m}, engine.Options{Jobs: 1})
	faults.Add(mapping.Pos{}, err)
	if len(faults) > 0 {
		return faults, nil
	}
	inputs := []engine.Input{engine.Reader("in", strings.NewReader(input))}
	_, err = program.Run(context.Background(), inputs, out, engine.Reporter{Warn: func(string) {}})
	return nil, err
}

func TestConstantsStayAsWritten(t *testing.T) {
	const text = `
tables: {t: {1: {k: "{{ x }}"}}}
map:
  base: &base
    zip: 00742
    price: 1.10
    big: 123456789012345678901234567890
    day: 2024-01-31
    ok: True
    no: no
    none: ~
    text: '5'
  again: {<<: *base, zip: "{{ a | lookup('t') }} ${other} {{ '{{' }}"}
`
	const rest = `"price":1.10,"big":123456789012345678901234567890,"day":"2024-01-31",` +
		`"ok":true,"no":"no","none":null,"text":"5"}`
	var out strings.Builder
	faults, err := convert(text, `{"a":1}`, &out)
	base := `{"zip":"00742",` + rest
	again := `{"zip":"{\"k\":\"{{ x }}\"} ${other} {{",` + rest
	if want := `{"base":` + base + `,"again":` + again + "}\n"; out.String() != want {
		t.Errorf("got  %swant %s%v", out.String(), want, errors.Join(faults.Err(), err))
	}
}

func TestAliasesAreBounded(t *testing.T) {
	text := "map:\n  a0: &a0 [x, x]\n"
	for c := 'a'; c < 'z'; c++ {
		text += fmt.Sprintf("  %[1]c0: &%[1]c0 [*%[2]c0, *%[2]c0, *%[2]c0]\n", c+1, c)
	}
	for _, text := range []string{text, "map: &a [*a]"} {
		if faults, _ := convert(text, "", io.Discard); len(faults) != 1 {
			t.Errorf("got the faults %v, want one about the size", faults)
		}
	}
}

// FuzzMapping shows that no mapping crashes the loader, the compiler or a run,
// and that each fault can be shown.
func FuzzMapping(f *testing.F) {
	for _, seed := range []string{
		`
input: {format: xml, namespaces: {p: u}}
each: e.l
keep-empty: true
where: n > 1
map: {a: '{{ $root.a }}', l: {$each: n, i: '{{ $index }}'}}
output: {format: csv}`,
		`
steps:
- {id: s, set: {..n: '{{ $value * 2 }}', 'l[0].k': [1]}, drop: [a]}
- template: '<a b="${s|payload.a}">{{ l[*].n }}</a>'
output: {format: xml, before: <r>, after: </r>}`,
		`
tables: {t: {a: 1}}
each: xpath('//l')
template: |
  {"a": {{ a | lookup('t') }}, "b": "{{ $parent.a }}"}
output: {format: json, array: true, indent: 1}`,
		"each: l[n > 0][0]\nmap: &x {'@a': {{ a }}, '#text': *x}\noutput: {format: kv, style: typed}",
	} {
		f.Add(seed)
	}
	inputs := []string{
		`{"a":"x","l":[{"n":1},{"n":2.5},[]]} {"l":[]}`,
		`<e><a>x</a><l><n>2</n></l><l/></e>`,
		"a,l.n\nx,1\n",
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return // refused when the file is read
		}
		for _, input := range inputs {
			faults, _ := convert(text, input, io.Discard)
			if len(faults) > 0 && !strings.HasPrefix(faults.Error(), "m.yaml:") && faults[0].Pos.Source != nil {
				t.Fatalf("the fault has no place: %v", faults)
			}
		}
	})
}
