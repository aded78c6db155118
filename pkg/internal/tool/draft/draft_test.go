package draft_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/tool/draft"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

type file struct{ name, text string }

func check(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f file) input() []engine.Input {
	return []engine.Input{engine.Reader(f.name, strings.NewReader(f.text))}
}

func (f file) sample(t *testing.T) (*sample.Sample, error) {
	program, err := engine.Compile(nil, engine.Options{})
	check(t, err)
	return sample.Take(t.Context(), program, f.input())
}

func (f file) survey(t *testing.T, tb rapid.TB) *draft.Survey {
	from, err := f.sample(t)
	check(tb, err)
	survey, err := draft.Read(t.Context(), from, draft.Options{})
	check(tb, err)
	return survey
}

func copyOf(t *testing.T, tb rapid.TB, input file, output ...mapping.Setting) draft.Draft {
	d, err := input.survey(t, tb).Copy(t.Context(), output)
	check(tb, err)
	return d
}

func like(t *testing.T, tb rapid.TB, input, want file) draft.Draft {
	survey := input.survey(t, tb)
	wanted, err := want.sample(t)
	check(tb, err)
	example, err := survey.ReadExample(t.Context(), wanted, nil)
	check(tb, err)
	d, err := survey.Like(t.Context(), example, nil)
	check(tb, err)
	return d
}

// run converts an input by a draft, which must reject nothing.
func run(t *testing.T, tb rapid.TB, d draft.Draft, input file) string {
	m, err := native.Parse(&mapping.Source{Name: "draft.yaml", Text: d.Text}, "")
	check(tb, err)
	program, err := engine.Compile([]*mapping.Mapping{m}, engine.Options{})
	check(tb, err)
	var out bytes.Buffer
	if _, err := program.Convert(t.Context(), strings.NewReader(input.text), &out); err != nil {
		tb.Fatalf("%v\n%s", err, d.Text)
	}
	return out.String()
}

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

func TestLike(t *testing.T) {
	const people = `{"id":"7","first":"Bo","last":"Ek","born":"1990-01-31T00:00:00Z","tags":["a","b"],"at":{"x":11,"y":12}}
{"id":"8","first":"Al","last":"Ng","born":"1985-02-01T00:00:00Z","tags":["c"],"at":{"x":21,"y":22}}
{"id":"9","first":"Cy","last":"Wu","born":"2001-12-24T00:00:00Z","tags":[],"at":{"x":31,"y":32}}
`
	for _, c := range []struct {
		name, input string
		example     file
		has         []string // in the draft
		doubts      int
		exact       bool
	}{
		{"types", people, file{"a.json", `{"n":7,"x":"11"}` + "\n" + `{"n":8,"x":"21"}`}, []string{"id | int", "at.x | string"}, 0, true},
		{"case", people, file{"a.csv", "mail\nbo.EK@x.org\nal.NG@x.org\n"}, []string{"{{ first | lower }}.{{ last | upper }}@x.org"}, 0, true},
		{"time", people, file{"a.csv", "day\n31/01/1990\n01/02/1985\n"}, []string{"born | formatTime('%d/%m/%Y')"}, 0, true},
		{"lists", people, file{"a.tsv", "t\tn\na,b\t2\nc\t1\n"}, []string{"tags | join(',')", "tags | length", "format: tsv"}, 0, true},
		{"places in a list", people, file{"a.json", `{"p":[12,11]}` + "\n" + `{"p":[22,21]}`}, []string{`- "{{ at.y }}"`}, 0, true},
		{"whole object", people, file{"a.json", `{"p":{"x":11,"y":12}}`}, []string{`p: "{{ at }}"`}, 0, true},
		{"later event", people, file{"a.json", `{"who":"Cy Wu"}`}, []string{"{{ first }} {{ last }}"}, 0, true},
		{"filtered", people, file{"a.csv", "who\nBo\nCy\n"}, []string{"add a where", "{{ first }}"}, 1, false},
		{"no header", people, file{"a.csv", "Bo|Ek\r\nAl|Ng\r\n"}, []string{"header: false", "crlf: true", `delimiter: "|"`}, 0, true},
		{"no header, and spaces", people, file{"a.csv", "Bo 11\nAl 21\n"}, []string{"header: false", "delimiter: space", `field2: "{{ at.x }}"`}, 0, true},
		{"no header, and padding", people, file{"a.csv", "Bo, Ek\nAl, Ng\n"}, []string{`field2: "{{ last }}"`, "apart from white space"}, 0, false},
		{"no header, and changes", people, file{"a.csv", "p-Bo,EK\np-Al,NG\n"}, []string{"header: false", "p-{{ first }}"}, 0, true},
		{"a header with a space", people, file{"a.csv", "Full name\nBo Ek\nAl Ng\n"}, []string{`Full name: "{{ first }} {{ last }}"`, "On the same events"}, 0, true},
		{"an object or null", `{"s":{"p":"k1","q":{"r":1}}}{"s":null}{"s":{"p":"k2","q":null}}`, file{"a.kv", "s.p=k1 s.q.r=1\ns=null\ns.p=k2 s.q=null\n"}, []string{`s: "{{ s }}"`, "It gives"}, 0, true},
		{"a part of an object or null", `{"s":{"p":"k1","q":2}}{"s":null}`, file{"a.kv", "s.p=k1\ns=null\n"}, []string{`# s: "{{ s }}"`}, 1, false},
		{"the same path decides", `{"id":"k1","a":{"b":{"id":"k1"}}}`, file{"a.kv", "a.b.id=k1\n"}, []string{"{{ a.b.id }}"}, 0, true},
		{"a name with and without a prefix", `<r xmlns:a="u"><o><a:l>p1</a:l><l>q2</l></o><o><a:l>p3</a:l></o></r>`, file{"a.csv", "x,y\np1,q2\np3,\n"}, []string{"xpath('l')"}, 0, true},
		{"only a header", people, file{"a.csv", "FIRST,at_x,age\n"}, []string{"{{ first }}", "{{ at.x }}", "age: null"}, 1, false},
		{"other values", people, file{"a.json", `{"ID":1,"Last":"Doe"}`}, []string{"id | int", "{{ last }}", "matched by name"}, 0, false},
		{"text", people, file{"a.txt", "Dear Bo and ${payload}\nDear Al and ${payload}\n"}, []string{"format: text"}, 0, true},
		{"typed pairs", people, file{"a.kv", "id:7L n:'Bo' x:11.0f\nid:8L n:'Al' x:21.0f\n"}, []string{"style: typed", "at.x | float"}, 0, true},
		{"many documents", people, file{"a.xml", "<p n=\"Bo\"/>\n<p n=\"Al\"/>\n"}, []string{"wrap: false", "item: p"}, 0, true},
		{"repeated elements", people, file{"a.xml", "<root>\n<event><t>a</t><t>b</t></event>\n<event><t>c</t></event>\n</root>"}, []string{`t: "{{ tags }}"`}, 0, true},
		{"envelope", people, file{"a.json", `{"all":[{"n":"Bo"},{"n":"Al"}]}`}, []string{"array: true", "apart from white space"}, 0, false},
		{"omitted nulls", `{"a":1,"b":5}{"a":2}`, file{"a.json", `{"a":1,"c":5}` + "\n" + `{"a":2}`}, []string{"omit-null: true"}, 0, true},
		{"several fit", `{"a":"x","b":"x"}{"a":"y","b":"y"}`, file{"a.csv", "c\nx\ny\n"}, []string{"TODO: b fits as well"}, 1, false},
		{"a name decides", `{"a":"x","b":"x"}{"a":"y","b":"y"}`, file{"a.csv", "B\nx\ny\n"}, []string{"{{ b }}"}, 0, true},
		{"none fits", `{"a":1}{"a":2}`, file{"a.csv", "a,c\n1,p\n2,q\n"}, []string{`TODO: nothing in the input gives "p"`}, 1, false},
		{"only the name", `{"a":1,"b":3}{"a":2,"b":4}`, file{"a.csv", "a,b\n1,p\n2,q\n"}, []string{"TODO: only the name fits"}, 1, false},
		{"day or month", `{"d":"2024-01-01"}{"d":"2024-02-02"}`, file{"a.csv", "x\n01/01/2024\n02/02/2024\n"}, []string{"'%m/%d/%Y') fits as well"}, 1, false},
		{"a later zero", "zip,n\n11122,a\n00742,b\n", file{"a.json", `{"zip":11122}`}, []string{`TODO: the input also has "00742"`}, 1, false},
		{"pairs", `<e><id>1</id><d name="u">bo</d><d name="h">web</d></e>`, file{"a.json", `{"id":"1","host":"web"}`}, []string{"d[@name == 'h'][0]"}, 0, true},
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

func oddText() *rapid.Generator[string] {
	return rapid.OneOf(rapid.StringN(0, 6, -1), rapid.StringOfN(rapid.RuneFrom([]rune("ab1 .`'\"\\{}$@#:-*[]|\n")), 0, 6, -1),
		rapid.SampledFrom([]string{"$each", "<<", "null", "True", "~", "in", "{{ a }}", "${payload}", "007", "1.50", "1e3", "-0", "false", "0x1f", strings.Repeat("k", 1100)}))
}

func TestCopyKeepsAnyJSON(t *testing.T) {
	var values func(depth int) *rapid.Generator[any]
	values = func(depth int) *rapid.Generator[any] {
		choices := []*rapid.Generator[any]{oddText().AsAny(), rapid.Int().AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil)}
		if depth > 0 {
			choices = append(choices, rapid.MapOfN(oddText(), values(depth-1), 0, 3).AsAny(), rapid.SliceOfN(values(depth-1), 0, 1).AsAny())
		}
		return rapid.OneOf(choices...)
	}
	rapid.Check(t, func(rt *rapid.T) {
		event := rapid.MapOfN(oddText(), values(3), 0, 5).Draw(rt, "event")
		event["padding"] = strings.Fields(strings.Repeat("x ", 30)) // so that no list is taken for the events
		text, err := json.Marshal(event)
		check(rt, err)
		input := file{"in.json", string(text)}
		d := copyOf(t, rt, input)
		var got, want any
		check(rt, json.Unmarshal([]byte(run(t, rt, d, input)), &got))
		check(rt, json.Unmarshal(text, &want))
		if diff := cmp.Diff(want, got); diff != "" {
			rt.Fatalf("%s\n%s", d.Text, diff)
		}
	})
}

func TestCopyKeepsAnyCell(t *testing.T) {
	cells := rapid.OneOf(rapid.StringMatching(`[-+ ]?[01]{0,3}(\.[05]{0,2})?`), rapid.SampledFrom([]string{"true", "false", "TRUE", "1e3", "9223372036854775808", "0x1f"}))
	rapid.Check(t, func(rt *rapid.T) {
		rows := [][]string{{"row", "v"}}
		for _, cell := range rapid.SliceOfN(cells, 1, 3).Draw(rt, "cells") {
			rows = append(rows, []string{"r", cell})
		}
		var text strings.Builder
		check(rt, csv.NewWriter(&text).WriteAll(rows))
		input := file{"in.csv", text.String()}
		got, err := csv.NewReader(strings.NewReader(run(t, rt, copyOf(t, rt, input, mapping.Setting{Key: "format", Value: "csv"}), input))).ReadAll()
		check(rt, err)
		if diff := cmp.Diff(rows, got); diff != "" {
			rt.Fatal(diff)
		}
	})
}

func TestLikeTakesAnyKeyAndConstant(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		from, to := oddText().Draw(rt, "from"), oddText().Filter(func(key string) bool { return key != "$each" }).Draw(rt, "to")
		constant := oddText().Filter(func(text string) bool { return text != "" }).Draw(rt, "constant")
		var input, want bytes.Buffer
		for _, word := range []string{"north", "south"} {
			check(rt, json.NewEncoder(&input).Encode(map[string]string{from: word}))
			check(rt, json.NewEncoder(&want).Encode(map[string]string{to: word + "/" + constant, "fixed one": constant}))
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

// TestLikeLearnsAMapping makes an example of the first events by a random mapping, and expects the draft to agree with that on all.
func TestLikeLearnsAMapping(t *testing.T) {
	inputs := map[string]string{
		"in.json": `{"a":"k%[1]d7","b":{"c":%[1]d05,"d":"%[2]s"},"e":"%[3]s"}` + "\n",
		"in.xml":  `<e><a>k%[1]d7</a><b><c>%[1]d05</c><d>%[2]s</d></b><e>%[3]s</e></e>` + "\n",
		"in.kv":   `a=k%[1]d7 b.c=%[1]d05 b.d=%[2]s e="%[3]s"` + "\n",
	}
	outputs := []string{"json", "json, array: true, indent: 4", "xml", "xml, root: r, item: i, indent: 2, crlf: true", "xml, wrap: false, indent: 3, declaration: true",
		"csv", "csv, delimiter: ';'", "tsv", "kv", "kv, delimiter: ','"}
	paths := rapid.SampledFrom([]string{"{{ a }}", "{{ b.c }}", "{{ b.d }}", "{{ e }}"})
	texts := rapid.OneOf(paths, rapid.Just("fixed"), rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(paths, 2, 3).Draw(t, "paths"), rapid.SampledFrom([]string{" ", "-", ", ", " in "}).Draw(t, "between"))
	}))
	rapid.Check(t, func(rt *rapid.T) {
		name := rapid.SampledFrom([]string{"in.json", "in.xml", "in.kv"}).Draw(rt, "input")
		first, all := file{name: name}, file{name: name}
		for i, word := range []string{"oak", "elm", "ash", "fir"} {
			if all.text += fmt.Sprintf(inputs[name], i+1, word, []string{"Old Town", "", "Quay", "Mill Lane"}[i]); i < 3 {
				first.text = all.text
			}
		}
		output, values := rapid.SampledFrom(outputs).Draw(rt, "output"), rapid.SliceOfN(texts, 3, 3).Draw(rt, "values")
		shape := rapid.SampledFrom([]string{`{p: %q, q: %q, r: %q}`, `{p: {q: %q, r: %q}, s: %q}`, `{p: {q: {r: %q, s: %q, t: %q}}}`}).Draw(rt, "shape")
		original := draft.Draft{Text: fmt.Sprintf("map: "+shape+"\noutput: {format: %s}", values[0], values[1], values[2], output)}
		extension, _, _ := strings.Cut(output, ",")
		d := like(t, rt, all, file{"want." + extension, run(t, rt, original, first)})
		if diff := cmp.Diff(run(t, rt, original, all), run(t, rt, d, all)); diff != "" {
			rt.Fatalf("%s\n%s\n%s", original.Text, d.Text, diff)
		}
	})
}

func TestCopyKeepsPrefixesApart(t *testing.T) {
	for _, c := range []struct{ both, prefixed, want string }{
		{`<a:l>1</a:l><l>2</l>`, `<a:l>3</a:l>`, `{"a:l":1,"l":2} {"a:l":3,"l":null}`},
		{`<p a:k="1" k="2"/>`, `<p a:k="3"/>`, `{"p":{"@a:k":1,"@k":2}} {"p":{"@a:k":3,"@k":null}}`},
		{`<l><m>2</m></l>`, `<a:l><m>3</m></a:l>`, `{"l":{"m":2},"a:l":{"m":null}} {"l":{"m":null},"a:l":{"m":3}}`},
		{`<l>x</l><l>y</l>`, `<a:l>3</a:l>`, `{"l":["x","y"],"a:l":null} {"l":[],"a:l":3}`},
		{`<l k="1"/><l k="2"/>`, `<a:l k="3"/>`, `{"l":[{"@k":1},{"@k":2}],"a:l":{"@k":null}} {"l":[],"a:l":{"@k":3}}`},
	} {
		input := file{"in.xml", `<r xmlns:a="u"><o>` + c.both + "</o><o>" + c.prefixed + "</o></r>"}
		d := copyOf(t, t, input)
		if got := strings.Join(strings.Fields(run(t, t, d, input)), " "); got != c.want {
			t.Errorf("got %s, want %s\n%s", got, c.want, d.Text)
		}
	}
}

func TestCopyConvertsNothingThatItHasNotSeen(t *testing.T) {
	row := "1," + strings.Repeat("x", 1000) + "\n"
	input := file{"in.csv", "zip,note\n" + strings.Repeat(row, sample.Size/len(row)+10) + "007,x\n"}
	d := copyOf(t, t, input)
	if out := run(t, t, d, input); !strings.HasSuffix(out, `{"zip":"007","note":"x"}`+"\n") || d.Doubts != 1 {
		t.Errorf("the output ends in %s\n%s", out[len(out)-30:], d.Text)
	}
}

func TestCopyFindsTheEventsOfALargeDocument(t *testing.T) {
	const events = 3000
	note := strings.Repeat("x", 1000)
	for _, input := range []file{
		{"in.xml", "<a><b>" + strings.Repeat("<c><n>1</n><t>"+note+"</t></c>", events) + "<c><n>1</n><late>2</late></c></b></a>"},
		{"in.json", `{"b":{"c":[` + strings.Repeat(`{"n":1,"t":"`+note+`"},`, events) + `{"n":1,"late":2}]}}`},
	} {
		out := run(t, t, copyOf(t, t, input), input)
		if strings.Count(out, "\n") != events+1 || !strings.HasSuffix(out, `{"n":1,"t":null,"late":2}`+"\n") {
			t.Errorf("%s: the output ends in %s", input.name, out[len(out)-40:])
		}
	}
}

func TestKeysThatAreDataAreOnePath(t *testing.T) {
	var text strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&text, `{"by":{"u%c%c%c":{"n":1}}}`+"\n", 'a'+i%26, 'a'+i/26%26, 'a'+i/676)
	}
	var got []string
	for _, f := range (file{"in.json", text.String()}).survey(t, t).Fields() {
		got = append(got, fmt.Sprint(f.Path, " ", f.Count))
	}
	if diff := cmp.Diff([]string{"by 5000", "by.* 5000", "by.*.n 5000"}, got); diff != "" {
		t.Error(diff)
	}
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
		if example, err := survey.ReadExample(t.Context(), wanted, nil); err == nil {
			if d, err := survey.Like(t.Context(), example, nil); err == nil {
				_, err = native.Parse(&mapping.Source{Text: d.Text}, "")
				check(t, err)
			}
		}
	})
}
