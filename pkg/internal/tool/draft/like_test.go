package draft_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/tool/draft"
	"github.com/evmap/evmap/pkg/mapping"
)

func TestLikeRebuildsTheExamples(t *testing.T) {
	read := func(t *testing.T, pattern string) file {
		names, _ := filepath.Glob(pattern)
		if len(names) != 1 {
			t.Fatalf("%s matches %v", pattern, names)
		}
		text, err := fileio.ReadText(names[0])
		check(t, err)
		return file{names[0], text}
	}
	dirs, _ := filepath.Glob("../../../../testdata/examples/like-*")
	if len(dirs) == 0 {
		t.Fatal("there are no examples")
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			input, want := read(t, dir+"/input.*"), read(t, dir+"/expected.*")
			d := like(t, t, input, want)
			if diff := cmp.Diff(want.text, run(t, t, d, input)); diff != "" {
				t.Errorf("%s\n%s", d.Text, diff)
			}
		})
	}
}

const people = `
{"id":"7","first":"Bo","last":"Ek","born":"1990-01-31T00:00:00Z","tags":["a","b"],"at":{"x":11,"y":12}}
{"id":"8","first":"Al","last":"Ng","born":"1985-02-01T00:00:00Z","tags":["c"],"at":{"x":21,"y":22}}
{"id":"9","first":"Cy","last":"Wu","born":"2001-12-24T00:00:00Z","tags":[],"at":{"x":31,"y":32}}
`

func TestLike(t *testing.T) {
	for _, c := range []struct {
		name, input string
		example     file
		has         []string // in the draft
		doubts      int
		exact       bool
	}{
		{
			name:    "types",
			input:   people,
			example: file{"a.json", `{"n":7,"x":"11"}` + "\n" + `{"n":8,"x":"21"}`},
			has:     []string{"id | int", "at.x | string"},
			exact:   true,
		},
		{
			name:    "case",
			input:   people,
			example: file{"a.csv", "mail\nbo.EK@x.org\nal.NG@x.org\n"},
			has:     []string{"{{ first | lower }}.{{ last | upper }}@x.org"},
			exact:   true,
		},
		{
			name:    "time",
			input:   people,
			example: file{"a.csv", "day\n31/01/1990\n01/02/1985\n"},
			has:     []string{"born | formatTime('%d/%m/%Y')"},
			exact:   true,
		},
		{
			name:    "lists",
			input:   people,
			example: file{"a.tsv", "t\tn\na,b\t2\nc\t1\n"},
			has:     []string{"tags | join(',')", "tags | length", "format: tsv"},
			exact:   true,
		},
		{
			name:    "places in a list",
			input:   people,
			example: file{"a.json", `{"p":[12,11]}` + "\n" + `{"p":[22,21]}`},
			has:     []string{`- "{{ at.y }}"`},
			exact:   true,
		},
		{
			name:    "whole object",
			input:   people,
			example: file{"a.json", `{"p":{"x":11,"y":12}}`},
			has:     []string{`p: "{{ at }}"`},
			exact:   true,
		},
		{
			name:    "later event",
			input:   people,
			example: file{"a.json", `{"who":"Cy Wu"}`},
			has:     []string{"{{ first }} {{ last }}"},
			exact:   true,
		},
		{
			name:    "filtered",
			input:   people,
			example: file{"a.csv", "who\nBo\nCy\n"},
			has:     []string{"add a where", "{{ first }}"},
			doubts:  1,
		},
		{
			name:    "no header",
			input:   people,
			example: file{"a.csv", "Bo|Ek\r\nAl|Ng\r\n"},
			has:     []string{"header: false", "crlf: true", `delimiter: "|"`},
			exact:   true,
		},
		{
			name:    "no header, and spaces",
			input:   people,
			example: file{"a.csv", "Bo 11\nAl 21\n"},
			has:     []string{"header: false", "delimiter: space", `field2: "{{ at.x }}"`},
			exact:   true,
		},
		{
			name:    "no header, and padding",
			input:   people,
			example: file{"a.csv", "Bo, Ek\nAl, Ng\n"},
			has:     []string{`field2: "{{ last }}"`, "apart from white space"},
		},
		{
			name:    "no header, and changes",
			input:   people,
			example: file{"a.csv", "p-Bo,EK\np-Al,NG\n"},
			has:     []string{"header: false", "p-{{ first }}"},
			exact:   true,
		},
		{
			name:    "a header with a space",
			input:   people,
			example: file{"a.csv", "Full name\nBo Ek\nAl Ng\n"},
			has:     []string{`Full name: "{{ first }} {{ last }}"`, "On the same events"},
			exact:   true,
		},
		{
			name:    "an object or null",
			input:   `{"s":{"p":"k1","q":{"r":1}}}{"s":null}{"s":{"p":"k2","q":null}}`,
			example: file{"a.kv", "s.p=k1 s.q.r=1\ns=null\ns.p=k2 s.q=null\n"},
			has:     []string{`s: "{{ s }}"`, "It gives"},
			exact:   true,
		},
		{
			name:    "a part of an object or null",
			input:   `{"s":{"p":"k1","q":2}}{"s":null}`,
			example: file{"a.kv", "s.p=k1\ns=null\n"},
			has:     []string{`# s: "{{ s }}"`},
			doubts:  1,
		},
		{
			name:    "the same path decides",
			input:   `{"id":"k1","a":{"b":{"id":"k1"}}}`,
			example: file{"a.kv", "a.b.id=k1\n"},
			has:     []string{"{{ a.b.id }}"},
			exact:   true,
		},
		{
			name:    "a name with and without a prefix",
			input:   `<r xmlns:a="u"><o><a:l>p1</a:l><l>q2</l></o><o><a:l>p3</a:l></o></r>`,
			example: file{"a.csv", "x,y\np1,q2\np3,\n"},
			has:     []string{"xpath('l')"},
			exact:   true,
		},
		{
			name:    "only a header",
			input:   people,
			example: file{"a.csv", "FIRST,at_x,age\n"},
			has:     []string{"{{ first }}", "{{ at.x }}", "age: null"},
			doubts:  1,
		},
		{
			name:    "other values",
			input:   people,
			example: file{"a.json", `{"ID":1,"Last":"Doe"}`},
			has:     []string{"id | int", "{{ last }}", "matched by name"},
		},
		{
			name:    "text",
			input:   people,
			example: file{"a.txt", "Dear Bo and ${payload}\nDear Al and ${payload}\n"},
			has:     []string{"format: text"},
			exact:   true,
		},
		{
			name:    "typed pairs",
			input:   people,
			example: file{"a.kv", "id:7L n:'Bo' x:11.0f\nid:8L n:'Al' x:21.0f\n"},
			has:     []string{"style: typed", "at.x | float"},
			exact:   true,
		},
		{
			name:    "many documents",
			input:   people,
			example: file{"a.xml", "<p n=\"Bo\"/>\n<p n=\"Al\"/>\n"},
			has:     []string{"wrap: false", "item: p"},
			exact:   true,
		},
		{
			name:    "repeated elements",
			input:   people,
			example: file{"a.xml", "<root>\n<event><t>a</t><t>b</t></event>\n<event><t>c</t></event>\n</root>"},
			has:     []string{`t: "{{ tags }}"`},
			exact:   true,
		},
		{
			name:    "envelope",
			input:   people,
			example: file{"a.json", `{"all":[{"n":"Bo"},{"n":"Al"}]}`},
			has:     []string{"array: true", "apart from white space"},
		},
		{
			name:    "omitted nulls",
			input:   `{"a":1,"b":5}{"a":2}`,
			example: file{"a.json", `{"a":1,"c":5}` + "\n" + `{"a":2}`},
			has:     []string{"omit-null: true"},
			exact:   true,
		},
		{
			name:    "several fit",
			input:   `{"a":"x","b":"x"}{"a":"y","b":"y"}`,
			example: file{"a.csv", "c\nx\ny\n"},
			has:     []string{"TODO: b fits as well"},
			doubts:  1,
		},
		{
			name:    "a name decides",
			input:   `{"a":"x","b":"x"}{"a":"y","b":"y"}`,
			example: file{"a.csv", "B\nx\ny\n"},
			has:     []string{"{{ b }}"},
			exact:   true,
		},
		{
			name:    "none fits",
			input:   `{"a":1}{"a":2}`,
			example: file{"a.csv", "a,c\n1,p\n2,q\n"},
			has:     []string{`TODO: nothing in the input gives "p"`},
			doubts:  1,
		},
		{
			name:    "only the name",
			input:   `{"a":1,"b":3}{"a":2,"b":4}`,
			example: file{"a.csv", "a,b\n1,p\n2,q\n"},
			has:     []string{"TODO: only the name fits"},
			doubts:  1,
		},
		{
			name:    "day or month",
			input:   `{"d":"2024-01-01"}{"d":"2024-02-02"}`,
			example: file{"a.csv", "x\n01/01/2024\n02/02/2024\n"},
			has:     []string{"'%m/%d/%Y') fits as well"},
			doubts:  1,
		},
		{
			name:    "a later zero",
			input:   "zip,n\n11122,a\n00742,b\n",
			example: file{"a.json", `{"zip":11122}`},
			has:     []string{`TODO: the input also has "00742"`},
			doubts:  1,
		},
		{
			name:    "pairs",
			input:   `<e><id>1</id><d name="u">bo</d><d name="h">web</d></e>`,
			example: file{"a.json", `{"id":"1","host":"web"}`},
			has:     []string{"d[@name == 'h'][0]"},
			exact:   true,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			input := file{"in", c.input}
			d := like(t, t, input, c.example)
			run(t, t, d, input)
			for _, part := range c.has {
				if !strings.Contains(d.Text, part) {
					t.Errorf("no %s", part)
				}
			}
			if d.Doubts != c.doubts || strings.Contains(d.Text, "exactly") != c.exact || t.Failed() {
				t.Errorf("want %d doubts, exact %t:\n%s", c.doubts, c.exact, d.Text)
			}
		})
	}
}

func TestLikeTakesAnyKeyAndConstant(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		from := oddText().Draw(rt, "from")
		to := oddText().Filter(func(key string) bool { return key != "$each" }).Draw(rt, "to")
		constant := oddText().Filter(func(text string) bool { return text != "" }).Draw(rt, "constant")
		var input, want bytes.Buffer
		for _, word := range []string{"north", "south"} {
			check(rt, json.NewEncoder(&input).Encode(map[string]string{from: word}))
			wanted := map[string]string{to: word + "/" + constant, "fixed one": constant}
			check(rt, json.NewEncoder(&want).Encode(wanted))
		}
		in := file{"in.json", input.String()}
		d := like(t, rt, in, file{"want.json", want.String()})
		decode := func(lines string) (events []any) {
			check(rt, json.Unmarshal([]byte("["+strings.Replace(lines, "\n", ",", 1)+"]"), &events))
			return events
		}
		if diff := cmp.Diff(decode(want.String()), decode(run(t, rt, d, in))); diff != "" {
			rt.Fatalf("%s\n%s", d.Text, diff)
		}
	})
}

// randomMapping returns a mapping of the fields a, b.c, b.d and e, and the extension of its output.
func randomMapping(t *rapid.T) (m draft.Draft, extension string) {
	outputs := rapid.SampledFrom([]string{
		"json", "json, array: true, indent: 4",
		"xml", "xml, root: r, item: i, indent: 2, crlf: true", "xml, wrap: false, indent: 3, declaration: true",
		"csv", "csv, delimiter: ';'", "tsv",
		"kv", "kv, delimiter: ','",
	})
	shapes := rapid.SampledFrom([]string{
		`{p: %q, q: %q, r: %q}`,
		`{p: {q: %q, r: %q}, s: %q}`,
		`{p: {q: {r: %q, s: %q, t: %q}}}`,
	})
	paths := rapid.SampledFrom([]string{"{{ a }}", "{{ b.c }}", "{{ b.d }}", "{{ e }}"})
	joined := rapid.Custom(func(t *rapid.T) string {
		between := rapid.SampledFrom([]string{" ", "-", ", ", " in "}).Draw(t, "between")
		return strings.Join(rapid.SliceOfN(paths, 2, 3).Draw(t, "paths"), between)
	})
	texts := rapid.OneOf(paths, rapid.Just("fixed"), joined)

	output := outputs.Draw(t, "output")
	values := rapid.SliceOfN(texts, 3, 3).Draw(t, "values")
	body := fmt.Sprintf(shapes.Draw(t, "shape"), values[0], values[1], values[2])
	extension, _, _ = strings.Cut(output, ",")
	return draft.Draft{Text: fmt.Sprintf("map: %s\noutput: {format: %s}", body, output)}, extension
}

// TestLikeLearnsAMapping makes an example of the first events by a random
// mapping, and expects the draft to agree with that on all.
func TestLikeLearnsAMapping(t *testing.T) {
	inputs := map[string]string{
		"in.json": `{"a":"k%[1]d7","b":{"c":%[1]d05,"d":"%[2]s"},"e":"%[3]s"}` + "\n",
		"in.xml":  `<e><a>k%[1]d7</a><b><c>%[1]d05</c><d>%[2]s</d></b><e>%[3]s</e></e>` + "\n",
		"in.kv":   `a=k%[1]d7 b.c=%[1]d05 b.d=%[2]s e="%[3]s"` + "\n",
	}
	trees := []string{"oak", "elm", "ash", "fir"}
	places := []string{"Old Town", "", "Quay", "Mill Lane"}
	rapid.Check(t, func(rt *rapid.T) {
		name := rapid.SampledFrom([]string{"in.json", "in.xml", "in.kv"}).Draw(rt, "input")
		var events []string
		for i := range trees {
			events = append(events, fmt.Sprintf(inputs[name], i+1, trees[i], places[i]))
		}
		first := file{name, strings.Join(events[:3], "")}
		all := file{name, strings.Join(events, "")}
		original, extension := randomMapping(rt)
		d := like(t, rt, all, file{"want." + extension, run(t, rt, original, first)})
		if diff := cmp.Diff(run(t, rt, original, all), run(t, rt, d, all)); diff != "" {
			rt.Fatalf("%s\n%s\n%s", original.Text, d.Text, diff)
		}
	})
}

// FuzzLike checks that whatever can be read gives drafts that load.
func FuzzLike(f *testing.F) {
	f.Add(`<a><b c="1">x</b><b c="2"><d/></b></a>`, `<r><e k="1"><t>x</t><t>y</t></e><e k="2"/></r>`)
	f.Add(`{"a":[{"b":1},{"b":[2]}],"c":null}`, `{"l":[{"x":1,"y":[1,{"z":2}]},{"x":null}]}`)
	f.Add("title\na;b\n1;x y\n", "k,l\n1,x y!\n")
	f.Add("a=1 b=x", "a:1L,b:'x'")
	f.Fuzz(func(t *testing.T, input, want string) {
		from, inputErr := file{"in", input}.sample(t)
		wanted, wantErr := file{"want", want}.sample(t)
		if inputErr != nil || wantErr != nil {
			return
		}
		survey, err := draft.Read(t.Context(), from, draft.Options{})
		if err != nil || survey.Outcome.Written == 0 {
			return
		}
		survey.Fields()
		_, err = survey.Copy(t.Context(), nil)
		check(t, err)
		example, err := survey.ReadExample(t.Context(), wanted, nil)
		if err != nil {
			return
		}
		if d, err := survey.Like(t.Context(), example, nil); err == nil {
			_, err = native.Parse(&mapping.Source{Text: d.Text}, "")
			check(t, err)
		}
	})
}

func TestLikeDoubtsControlFigures(t *testing.T) {
	input := file{"in.csv", "name,amount\nAnn,10.50\nBob,1200.00\n"}
	const (
		elements = "<Tx><Amt>10.50</Amt><Nm>Ann</Nm></Tx>\n<Tx><Amt>1200.00</Amt><Nm>Bob</Nm></Tx>\n</B>\n"
		objects  = `[{"a":"10.50","n":"Ann"},{"a":"1200.00","n":"Bob"}]`
		count    = `" is the number of events`
	)
	for _, c := range []struct {
		example file
		doubts  []string
	}{
		{
			file{"a.xml", "<B><H><N>0002</N><S>1210.5</S></H>\n" + elements},
			[]string{`"0002` + count, `"1210.5" is the total of Amt`},
		},
		{file{"a.xml", `<B sum="1.210,50">` + elements}, []string{`"1.210,50" is the total of Amt`}},
		{file{"a.xml", `<B day="2024-01-2" at="10:2" id="v2" n="3">` + elements}, nil},
		{file{"a.json", `{"rows":` + objects + `,"count":2}`}, []string{`"2` + count}},
		{file{"a.csv", "n,of\nAnn,2\nBob,2\n"}, []string{`"2` + count}},
		{file{"a.csv", "n,version\nAnn,3\nBob,3\n"}, nil},
	} {
		d := like(t, t, input, c.example)
		for _, doubt := range c.doubts {
			if !strings.Contains(d.Text, doubt) {
				t.Errorf("no %s in\n%s", doubt, d.Text)
			}
		}
		if d.Doubts != len(c.doubts) {
			t.Errorf("want %d doubts in\n%s", len(c.doubts), d.Text)
		}
	}
}

func TestLikePassesOverADocumentType(t *testing.T) {
	input := file{"in.json", `{"to":"Ann Ek"}`}
	want := "<!DOCTYPE note [\n<!ELEMENT note ANY>\n<!-- it's ]> -->\n<!ENTITY e \"]><x>\">\n]>\n" +
		"<note><to>Ann Ek</to></note>\n"
	d := like(t, t, input, file{"want.xml", want})
	if got := run(t, t, d, input); got != want {
		t.Errorf("got %s by\n%s", got, d.Text)
	}
}
