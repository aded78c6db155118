package dialect_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/evmap/evmap/pkg/dialect"
	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/mapping"
)

// example is a mapping with an input and its output. Each one is also run as the YAML that it migrates to.
type example struct {
	name, mapping string
	files         map[string]string // beside the mapping
	pipeline      string
	input, want   string
	said          []string // a part of each message: warnings at load, then rejections, then later warnings
}

// refusal is a mapping that must not load, with a part of the message.
type refusal struct{ mapping, message string }

func compile(text, dir string, options dialect.Options) (*mapping.Mapping, *engine.Program, error) {
	m, err := dialect.Parse(&mapping.Source{Name: "m", Text: text}, dir, options)
	if err != nil {
		return nil, nil, err
	}
	program, err := engine.Compile([]*mapping.Mapping{m}, engine.Options{})
	return m, program, err
}

// run returns the output, and all that was reported.
func run(t testing.TB, program *engine.Program, input string) (string, []string) {
	t.Helper()
	var out strings.Builder
	var said []string
	inputs := []engine.Input{engine.Reader("in", strings.NewReader(input))}
	_, err := program.Run(t.Context(), inputs, &out, engine.Reporter{
		Rejected: func(e *engine.InputError) error {
			said = append(said, e.Error())
			return nil
		},
		Failed: func(e *engine.InputError) { said = append(said, e.Error()) },
		Warn:   func(text string) { said = append(said, text) },
	})
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), said
}

func migrated(t testing.TB, m *mapping.Mapping) *engine.Program {
	t.Helper()
	text, err := native.Print(m)
	if err != nil {
		t.Fatal(err)
	}
	_, program, err := compile(text, ".", dialect.Options{})
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return program
}

// folderWith returns a new folder for a mapping. The names of files may lead to its parent.
func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "mappings")
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func runExamples(t *testing.T, examples []example) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			m, program, err := compile(e.mapping, folderWith(t, e.files), dialect.Options{Pipeline: e.pipeline})
			if err != nil {
				t.Fatal(err)
			}
			var said []string
			for _, warning := range m.Warnings {
				said = append(said, warning.Message)
			}
			got, reported := run(t, program, e.input)
			if diff := cmp.Diff(e.want, strings.TrimSuffix(got, "\n")); diff != "" {
				t.Errorf("got\n%s(-want +got):\n%s", got, diff)
			}
			said = append(said, reported...)
			if !slices.EqualFunc(said, e.said, strings.Contains) {
				t.Errorf("said %q, want %q", said, e.said)
			}
			if again, _ := run(t, migrated(t, m), e.input); again != got {
				t.Errorf("after migrate:\n%s", again)
			}
		})
	}
}

func runRefusals(t *testing.T, refusals []refusal) {
	for _, r := range refusals {
		_, _, err := compile(r.mapping, t.TempDir(), dialect.Options{})
		if err == nil || !strings.Contains(err.Error(), r.message) || !strings.HasPrefix(err.Error(), "m:") {
			t.Errorf("%s\ngives %v\nwant a place and %q", r.mapping, err, r.message)
		}
	}
}

func lines(all ...string) string { return strings.Join(all, "\n") }

func TestYAML(t *testing.T) {
	runExamples(t, []example{
		{name: "JSON is YAML too", mapping: `{"map": {"type": "{{ a }}"}}`, input: `{"a":1}`, want: `{"type":1}`},
		{
			name:    "a document marker is no comment of Siddhi's",
			mapping: "---\nmap: {b: '{{ a }}'}",
			input:   `{"a":1}`,
			want:    `{"b":1}`,
		},
		{name: "nothing", mapping: "\n", input: `{"a":1}`, want: `{"a":1}`, said: []string{"is empty"}},
		{
			name: "every part",
			mapping: lines(
				`input: {format: csv, delimiter: ";", null: NULL}`,
				`tables: {t: {"1": one, x: [1, {a: "{{"}]}}`,
				`steps:`,
				`  - {id: first, where: "n != '9'", set: {k: "{{ n | lookup('t') }}"}, drop: [z]}`,
				`  - {each: "[$]", keep-empty: true}`,
				`  - map:`,
				`      "<<": ["007", 1.50, "1E400", "true", "", ~, {}, [], " a", "a #b", "a:", "x\ny", "é\u0085"]`,
				`      l: {$each: "[1, 2]", v: "{{ $ }}{{ '{{' }} ${a} {{ $first.k }}"}`,
			),
			input: "n;z\n1;NULL\n9;a\n",
			want: `{"<<":["007",1.50,"1E400","true",` +
				`"",null,{},[]," a","a #b","a:","x\ny","é` + "\u0085" + `"],` +
				`"l":[{"v":"1{{ ${a} one"},{"v":"2{{ ${a} one"}]}`,
		},
	})
}

func TestFixturesMigrate(t *testing.T) {
	for _, system := range []string{"wso2", "siddhi", "mapper"} {
		names, _ := filepath.Glob("../../testdata/examples/" + system + "-*/mapping.*")
		if len(names) == 0 {
			t.Errorf("%s has no fixtures", system)
		}
		for _, name := range names {
			read := func(pattern string) string {
				found, _ := filepath.Glob(filepath.Join(filepath.Dir(name), pattern))
				text, err := os.ReadFile(strings.Join(found, " and "))
				if err != nil {
					t.Fatal(err)
				}
				return string(text)
			}
			m, program, err := compile(read("mapping.*"), filepath.Dir(name), dialect.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for _, p := range []*engine.Program{program, migrated(t, m)} {
				got, said := run(t, p, read("input.*"))
				if diff := cmp.Diff(read("expected.*"), got); diff != "" || said != nil {
					t.Errorf("%s said %q (-want +got):\n%s", name, said, diff)
				}
			}
		}
	}
}

// fuzz checks that no file makes a loader panic, and that whatever loads also migrates.
func fuzz(f *testing.F, examples []example, refusals []refusal) {
	for _, e := range examples {
		f.Add(e.mapping, e.input)
	}
	for _, r := range refusals {
		f.Add(r.mapping, "")
	}
	dir := filepath.Join(f.TempDir(), "mappings")
	f.Fuzz(func(t *testing.T, text, input string) {
		m, program, err := compile(strings.ToValidUTF8(text, "?"), dir, dialect.Options{})
		if err != nil {
			if err.Error() == "" {
				t.Error("the error has no message")
			}
			return
		}
		yaml, err := native.Print(m)
		if err != nil || strings.Contains(yaml, "now") || strings.Contains(yaml, "uuid") {
			return
		}
		want, _ := run(t, program, input)
		if got, _ := run(t, migrated(t, m), input); got != want {
			t.Errorf("got %q, but %q after migrate to\n%s", want, got, yaml)
		}
	})
}

// BenchmarkTwins runs each dialect against the YAML that a person would write for the same job.
func BenchmarkTwins(b *testing.B) {
	input := strings.Repeat(
		`{"id":4711,"site":"North & East","flow":12.5,"state":"open","note":"nothing to report today"}`+"\n",
		50_000,
	)
	for _, twin := range []struct{ name, foreign, yaml string }{
		{
			"wso2",
			`<mapping type="xml"><inline><p id="{{id}}"><s>{{site}}</s><f>{{flow}}</f></p></inline></mapping>`,
			lines(`template: <p id="{{ id }}"><s>{{ site }}</s><f>{{ flow }}</f></p>`, `output: {format: xml}`),
		},
		{
			"siddhi",
			`@source(@map(type='json', @attributes('id', 'site', 'flow')))
			 define stream In (id long, site string, flow double);
			 from In[flow > 10] insert into Out;`,
			lines(
				`steps:`,
				`- map: {id: "{{ id | int }}", site: "{{ site | string }}", flow: "{{ flow | double }}"}`,
				`- where: flow > 10`,
			),
		},
		{
			"mapper",
			`{"type":"mapper","outputEvent":{"id":"{{ id }}","at":{"site":"{{ site }}"},"flow":"{{ flow }}"}}`,
			`map: {id: "{{ id }}", at: {site: "{{ site }}"}, flow: "{{ flow }}"}`,
		},
	} {
		var outputs []string
		for i, text := range []string{twin.foreign, twin.yaml} {
			_, program, err := compile(text, ".", dialect.Options{})
			if err != nil {
				b.Fatal(err)
			}
			output, _ := run(b, program, input)
			outputs = append(outputs, output)
			b.Run(twin.name+[]string{"/original", "/yaml"}[i], func(b *testing.B) {
				b.SetBytes(int64(len(input)))
				for b.Loop() {
					if _, err := program.Convert(b.Context(), strings.NewReader(input), io.Discard); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		if outputs[0] != outputs[1] {
			b.Errorf("the twins of %s differ", twin.name)
		}
	}
}
