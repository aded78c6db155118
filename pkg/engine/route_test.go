package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/mapping"
)

// tree returns the text of each file below a folder. A folder with nothing in it is a name that ends in a slash.
func tree(t fataler, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		delete(files, filepath.ToSlash(filepath.Dir(name))+"/")
		switch {
		case err != nil || name == ".":
		case entry.IsDir():
			files[name+"/"] = ""
		default:
			files[name], err = readText(filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return files
}

func readText(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	decoded, err := fileio.DecodeOwned(file, nil)
	if err != nil {
		return "", err
	}
	defer decoded.Close()
	text, err := io.ReadAll(decoded)
	return string(text), err
}

func checkTree(t fataler, dir string, want map[string]string) {
	t.Helper()
	if got := tree(t, dir); !maps.Equal(got, want) {
		t.Fatalf("got  %q\nwant %q", got, want)
	}
}

// runFor runs a chain into the destinations that it is compiled for, and returns the messages of rejected events.
func runFor(t fataler, options engine.Options, chain string, input engine.Input) (rejected string, err error) {
	t.Helper()
	reporter := engine.Reporter{Rejected: func(e *engine.InputError) error {
		rejected += e.Message
		return nil
	}}
	program := compileChain(t, options, chain)
	_, err = program.RunTo(context.Background(), []engine.Input{input}, options.For, reporter)
	return rejected, err
}

func to(destinations ...engine.Destination) engine.Options { return engine.Options{For: destinations} }

func TestWhatPlaceholdersSee(t *testing.T) {
	const event = `{"t":"in","pw":"secret","user":{"id":7,"name":"ann"},"l":[{"k":"x"}]}`
	cases := []struct{ name, chain, pattern, want string }{
		{"a field that is passed on", "where: t != ''", "{{ t }}", "in"},
		{"the output first", `map: {t: out}`, "{{ t }}", "out"},
		{"then the input", `map: {t: out}`, "{{ t }}-{{ user.name }}", "out-ann"},
		{"what was set", `set: {t: new}`, "{{ t }}", "new"},
		{"what was dropped", `drop: [user.name]`, "{{ user.id }}{{ user.name }}", "7ann"},
		{"an output without a shape", `map: "{{ user }}"`, "{{ name }}{{ t }}", "annin"},
		{"a mask", "mask: [pw]\nmap: {n: 1}", "{{ length(pw) }}{{ length($root.pw) }}", "33"},
		{"the last step only", `steps: [{map: {a: b}}, {map: {c: d}}]`, "{{ a }}{{ t | default('no') }}", "bno"},
		{"the last mapping", "map: {a: b}" + chainMark + "map: {c: d}", "{{ a }}{{ c }}{{ $index }}", "bd0"},
		{"each", "each: l\nmap: {n: 1}", "{{ k }}{{ $root.t }}{{ $parent.t }}", "xinin"},
		{"a group", "group: t\nmap: {n: '{{ $group | length }}'}", "{{ user.name }}{{ n }}", "ann1"},
		{"a JSON template", `template: '{"k": "{{ user.id }}"}'`, "{{ k }}{{ t }}", "7in"},
		{"a text template", `template: 'hello'`, "{{ t }}", "in"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			rejected, err := runFor(t, to(engine.ToFiles(dir+"/"+c.pattern, nil)), c.chain, text(event))
			if files := tree(t, dir); err != nil || len(files) != 1 || files[c.want] == "" {
				t.Errorf("got %q, %q, %v; want the file %s", files, rejected, err, c.want)
			}
		})
	}
}

// TestRoutingIsFiltering holds each file to what a run of its own writes, given only that file's events.
func TestRoutingIsFiltering(t *testing.T) {
	outputs := []string{
		"output: {format: json}",
		"output: {format: json, array: true, indent: 2}",
		"output: {format: csv}",
		"output: {format: csv, encoding: utf-16le}",
		"map: {a: '{{ a }}'}\noutput: {format: csv}",
		"output: {format: xml}",
		"output: {format: kv}",
		"output: {format: sql, dialect: sqlite, table: t, create: true}",
		"output: {format: sql, dialect: sqlite, table: t}",
		"template: '<n>{{ a }}</n>'",
		"template: 'a is {{ a }}'\noutput: {separator: '--'}",
	}
	newDir := t.TempDir
	rapid.Check(t, func(t *rapid.T) {
		dir := newDir()
		yaml := rapid.SampledFrom(outputs).Draw(t, "mapping")
		extension := rapid.SampledFrom([]string{"", "", ".gz", ".zst"}).Draw(t, "compression")
		toOne, toMany := engine.ToFile, engine.ToFiles
		if rapid.Bool().Draw(t, "appends") {
			toOne, toMany = engine.AppendToFile, engine.AppendToFiles
		}

		var all string
		byKey := map[int]string{}
		for i := range rapid.IntRange(0, 30).Draw(t, "events") {
			key := rapid.IntRange(0, 3).Draw(t, "key")
			field := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "field")
			event := fmt.Sprintf("{\"k\":%d,%q:%d}\n", key, field, i)
			all += event
			byKey[key] += event
		}
		want := map[string]string{}
		for key, events := range byKey {
			name := filepath.Join(dir, fmt.Sprint(key, extension))
			if _, err := runFor(t, to(toOne(name)), yaml, text(events)); err != nil {
				t.Fatal(err)
			}
			want[filepath.Base(name)], _ = readText(name)
			_ = os.Remove(name)
		}

		options := to(toMany(dir+"/{{ k }}"+extension, nil))
		options.Jobs = rapid.IntRange(1, 4).Draw(t, "jobs")
		options.BlockSize = rapid.IntRange(1, 200).Draw(t, "block size")
		if _, err := runFor(t, options, yaml, text(all)); err != nil {
			t.Fatal(err)
		}
		checkTree(t, dir, want)
	})
}

func TestRoutedXMLKeepsWhatStandsAroundIt(t *testing.T) {
	const (
		first  = "<?xml version=\"1.0\"?>\n<!-- one -->\n<doc><t>a</t></doc>\n<!-- after one -->\n"
		second = "<?xml version=\"1.0\"?>\n<!-- two -->\n<doc><t>b</t></doc>\n"
		head   = "<?xml version=\"1.0\"?>\n<!-- batch -->\n<events v=\"1\">\n"
		c      = "<event><t>c</t></event><!-- of c -->\n"
		d      = "<event><t>d</t></event>\n"
		tail   = "</events>\n<!-- end -->\n"
	)
	for _, blockSize := range []int{0, 1, 7} {
		dir := t.TempDir()
		options := to(engine.InFormat("xml", engine.ToFiles(dir+"/{{ t }}", nil)))
		options.BlockSize = blockSize
		if _, err := runFor(t, options, "where: t != 'no'", text(first+head+c+d+c+tail+second)); err != nil {
			t.Fatal(err)
		}
		checkTree(t, dir, map[string]string{"a": first, "b": second, "c": head + c + c + tail, "d": head + d + tail})
	}
}

func TestEachDestinationHasItsFormat(t *testing.T) {
	var json, csv, xml strings.Builder
	options := to(
		engine.ToWriter(&json),
		engine.InFormat("csv", engine.ToWriter(&csv)),
		engine.InFormat("xml", engine.ToWriter(&xml)),
	)
	options.Output = mapping.Settings{{Key: "delimiter", Value: ";"}, {Key: "wrap", Value: "false"}}
	if _, err := runFor(t, options, `template: '{"a":{{ n }},"b":2}'`, text(`{"n":1}`)); err != nil {
		t.Fatal(err)
	}
	got := json.String() + csv.String() + xml.String()
	if want := "{\"a\":1,\"b\":2}\na;b\n1;2\n<event><a>1</a><b>2</b></event>\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAProgramRefusesWhatItWasNotCompiledFor(t *testing.T) {
	program := compile(t, engine.Options{})
	routed := engine.ToFiles(t.TempDir()+"/{{ a }}", nil)
	for _, d := range []engine.Destination{routed, engine.InFormat("csv", engine.ToWriter(io.Discard))} {
		_, err := program.RunTo(context.Background(), nil, []engine.Destination{d}, engine.Reporter{})
		if err == nil || !strings.Contains(err.Error(), "Options.For") {
			t.Errorf("got %v", err)
		}
	}
}

// unwilling is a destination that fails at the last moment, as a database can.
type unwilling struct{ engine.Destination }

func (unwilling) Commit() error { return errors.New("refused") }

func TestFilesAreTakenBackIfACommitFails(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/old", []byte("as it was"), 0o600); err != nil {
		t.Fatal(err)
	}
	options := to(
		engine.ToFile(dir+"/old"),
		unwilling{engine.ToWriter(io.Discard)},
		engine.ToFiles(dir+"/new/{{ t }}/x", nil),
	)
	_, err := runFor(t, options, "where: t != ''", text(`{"t":"a"}{"t":"b"}`))
	if failure, ok := errors.AsType[*engine.DestinationError](err); !ok || failure.Index != 1 {
		t.Errorf("got %v", err)
	}
	checkTree(t, dir, map[string]string{"old": "as it was"})
}

func TestTwoNamesForOneFileEndTheRun(t *testing.T) {
	dir := t.TempDir()
	options := to(engine.ToFiles(dir+"/{{ t }}", nil), engine.ToFiles(dir+"/./{{ u }}", nil))
	_, err := runFor(t, options, "where: t != ''", text(`{"t":"a","u":"b"}{"t":"b","u":"c"}`))
	if err == nil || !strings.Contains(err.Error(), "leads to the same file") {
		t.Errorf("got %v", err)
	}
	checkTree(t, dir, map[string]string{})
}

func TestRoutedEventsAreAppendedWhileThePipeIsOpen(t *testing.T) {
	dir := t.TempDir()
	r, w := io.Pipe()
	go func() {
		defer w.Close()
		for _, n := range []string{"1", "2"} {
			fmt.Fprintf(w, "{\"t\":\"a\",\"n\":%s}\n", n)
			for text := ""; !strings.Contains(text, n); text, _ = readText(dir + "/a.csv.gz") {
				time.Sleep(time.Millisecond)
			}
		}
	}()
	options := to(engine.InFormat("csv", engine.AppendToFiles(dir+"/{{ t }}.csv.gz", nil)))
	if _, err := runFor(t, options, "map: {n: '{{ n }}'}", engine.Reader("in", r)); err != nil {
		t.Fatal(err)
	}
	checkTree(t, dir, map[string]string{"a.csv.gz": "n\n1\n2\n"})
}

func TestNothingIsRoutedBehindAnOpenQuote(t *testing.T) {
	dir := t.TempDir()
	const cutOff = "t\n\"open"
	if err := os.WriteFile(dir+"/a", []byte(cutOff), 0o600); err != nil {
		t.Fatal(err)
	}
	options := to(engine.AppendToFiles(dir+"/{{ t }}", nil))
	_, err := runFor(t, options, "output: {format: csv}", text(`{"t":"a"}{"t":"b"}`))
	if err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
	checkTree(t, dir, map[string]string{"a": cutOff, "b": "t\nb\n"})
}
