package ui

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/internal/tool/ui/picture"
)

const orders = `{"shop": "north", "orders": [
{"id": 1, "buyer": {"first": "Ines", "last": "Berg"}, "lines": [{"sku": "tea", "qty": 3}, {"sku": "pot", "qty": "x"}]},
{"id": 2, "buyer": {"first": "Olu", "last": "Eze"}, "lines": [{"sku": "cup", "qty": 2}]}]}`

func originOf(text string) *Origin {
	return &Origin{Name: "in", Take: func(ctx context.Context, program *engine.Program) (*sample.Sample, error) {
		return sample.Take(ctx, program, []engine.Input{engine.Reader("in", strings.NewReader(text))})
	}}
}

func openOn(t *testing.T, text, input string) *Session {
	t.Helper()
	name := filepath.Join(t.TempDir(), "m.yaml")
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	s, err := Open(t.Context(), Config{Mapping: name, Source: originOf(input)})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// act carries out a command as a page that is up to date would ask for it.
func act(t *testing.T, s *Session, c Command) *View {
	c.Revision = s.document.revision
	return s.Do(t.Context(), c)
}

func connect(source, target string) Command {
	return Command{Do: "connect", Sources: []string{"$" + source}, Target: "$" + target, Manner: picture.Join}
}

func idsOf(t *picture.Target) []string {
	all := []string{t.ID}
	for _, m := range t.Members {
		all = append(all, idsOf(m)...)
	}
	return all
}

func TestConnecting(t *testing.T) {
	const each = "each: orders\n"
	const items = each + "map: {l: {$each: lines, a: null}}"
	const loop = each + "group: id\nmap: {l: {$each: $group, a: null}}"
	for name, c := range map[string]struct {
		text    string
		command Command
		want    string
	}{
		"a list makes events": {"", connect("/orders", ""), each},
		"into a list":         {each + "map: {a: 1}", connect("/orders/lines/sku", "/a"), `{a: "{{ lines[*].sku }}"}`},
		"joined":              {each + "map: {a: '#{{ id }}'}", connect("/shop", "/a"), `id }} {{ $parent.shop }}'`},
		"from the document":   {items, connect("/shop", "/l/a"), `a: "{{ $root.shop }}"`},
		"from the event":      {items, connect("/orders/id", "/l/a"), `a: "{{ $parent.id }}"`},
		"written-out list":    {each + "map: {l: [{a: 1}]}", connect("/orders/lines", "/l"), "{$each: lines, a: 1}"},
		"beside a set":        {each + "set: {a: 1}", connect("/shop", ""), `set: {a: 1, shop: "{{ $parent.shop }}"}`},
		"the group":           {each + "group: id\nmap: {a: 1}", connect("group/id", "/a"), `a: "{{ $group[*].id }}"`},
		"into the group":      {loop, connect("/orders/buyer/last", "/l/a"), `a: "{{ buyer.last }}"`},
		"onto the group":      {loop, connect("/orders/id", "/l"), `id: "{{ id }}"`},
		"by name":             {each + "map: {ID: null, b: 1}", Command{Do: "draft"}, `{ID: "{{ id }}", b: 1}`},
		"a constant":          {"map: {a: 1}", Command{Do: "expression", Target: "$/a", Text: "'007'"}, `{a: "007"}`},
	} {
		t.Run(name, func(t *testing.T) {
			view := act(t, openOn(t, c.text, orders), c.command)
			if !strings.Contains(view.Text, c.want) || view.Refusal != "" || view.IsStale {
				t.Errorf("got %q, refusal %q, problems %v", view.Text, view.Refusal, view.Problems)
			}
		})
	}
}

func TestLinesFollowWhatIsRead(t *testing.T) {
	for expression, want := range map[string][]string{
		"buyer.first | upper":        {"$/orders/buyer/first"},
		"$root.shop":                 {"$/shop"},
		"lines[sku != $.id][0].qty":  {"$/orders/lines/qty", "$/orders/lines/sku", "$/orders/id"},
		"lines.map(sku) | join(',')": {"$/orders/lines", "$/orders/lines/sku"},
		"..last":                     {"$/orders/buyer/last"},
		"jsonpath('$.buyer.last')":   {"$/orders/buyer/last"},
		"nothing":                    nil,
	} {
		s := openOn(t, fmt.Sprintf("each: orders\nmap: {a: %q}", "{{ "+expression+" }}"), orders)
		if diff := cmp.Diff(want, s.picture.Target.Members[0].Reads); diff != "" {
			t.Errorf("%s: %s", expression, diff)
		}
	}
}

func TestValuesAreThoseOfTheChosenEvent(t *testing.T) {
	const later = "steps:\n- each: orders\n- each: lines\n  map: {a: '{{ qty | int }}', b: '{{ sku }}'}"
	for name, c := range map[string]struct {
		text        string
		step, event int
		want        string
	}{
		"after a filter": {"each: orders.lines\nwhere: sku != 'tea'\nmap: {a: '{{ $parent.id }}'}", 0, 1, "2"},
		"a group":        {"each: orders.lines\ngroup: $parent.id\nmap: {a: '{{ $group | length }}'}", 0, 0, "2"},
		"a template":     {"each: orders\ntemplate: '<a>{{ buyer.last }}</a>'", 0, 1, `"Eze"`},
		"a set":          {"each: orders\nset: {id: '{{ $value * 10 }}'}", 0, 1, "20"},
		"a later step":   {later, 1, 2, `2 "cup"`},
		"that fails":     {later, 1, 1, `"x" is not an int "pot"`},
	} {
		t.Run(name, func(t *testing.T) {
			s := openOn(t, c.text, orders)
			act(t, s, Command{Do: "step", Index: c.step})
			view := act(t, s, Command{Do: "event", Index: c.event})
			var got []string
			for _, m := range view.Picture.Target.Members {
				got = append(got, m.Value+m.Failure)
			}
			if strings.Join(got, " ") != c.want || view.Preview.Failure != "" {
				t.Errorf("got %q, failure %q", got, view.Preview.Failure)
			}
		})
	}
}

func TestALargeInputIsASampleOfWholeEvents(t *testing.T) {
	many := func(event string) string { return strings.Repeat(event, 2*sampleEvents) }
	for name, input := range map[string]string{
		"JSON lines":    many("{\"a\": {\n\"b\": 1}}\n"),
		"a JSON array":  "[\n" + many("{\"a\": 1},\n") + "{}]",
		"one long line": "[" + many(`{"a": "`+strings.Repeat("x", 300)+`"},`) + "{}]",
		"CSV":           "a,b\n" + many("1,\"two\nlines\"\n"),
	} {
		view := act(t, openOn(t, "output: {array: true}", input), Command{Do: "look"})
		p := view.Preview
		isShortened := view.Source.IsPartial && sampleEvents <= p.Written && p.Written < 2*sampleEvents
		if !isShortened || p.Rejected > 0 || p.Failure != "" {
			t.Errorf("%s: %+v, %d written, %d rejected, %q", name, view.Source, p.Written, p.Rejected, p.Failure)
		}
	}
}

func TestAnInputThatBreaksOffShowsWhatWasRead(t *testing.T) {
	for _, input := range []string{
		`[{"a": 1}, {"b": 2}, {"c": `,
		`[{"a": 1}, {"b": 2} oops {"c": 3}]`,
		`{"a": 1, "b": 2, "c": "x`,
		"<r><a>1</a><b>2</b></r>\noops",
		"<r><a>1</a><b>2</b><c",
	} {
		view := act(t, openOn(t, "", input), Command{Do: "look"})
		if view.Picture.Source == nil || !strings.HasPrefix(view.Source.Problem, "in:") {
			t.Errorf("%s: %+v", input, view.Source)
			continue
		}
		var names []string
		for _, m := range view.Picture.Source.Members {
			names = append(names, m.Name)
		}
		if !slices.Equal(names, []string{"a", "b"}) {
			t.Errorf("%s has the fields %v", input, names)
		}
	}
}

func TestASampleThatCannotBeReadStillHasItsFormat(t *testing.T) {
	view := act(t, openOn(t, "", "<r"), Command{Do: "look"})
	if view.Source.Format != "xml" || view.Source.Problem == "" || view.Picture.Source != nil {
		t.Errorf("%+v", view.Source)
	}
}

func TestTheChosenEventIsBelowTheTitlesOfATable(t *testing.T) {
	s := openOn(t, "input: {format: csv}\nmap: {a: '{{ qty }}'}", "Stock in May\n\nsku,qty\ntea,4\npot,5\n")
	view := act(t, s, Command{Do: "event", Index: 1})
	if got := view.Picture.Target.Members[0].Value; got != `"5"` || view.Preview.Event.Count != 2 {
		t.Errorf("got %q in %+v", got, view.Preview.Event)
	}
}

func TestDifferencesFromAnExample(t *testing.T) {
	s := openOn(t, "each: orders\nmap: {n: '{{ id }}', who: '{{ buyer.last }}', more: 1}", orders)
	view := act(t, s, Command{Do: "use", Key: "example", Name: "e.csv", Text: "n,who,shop\n2,EZE,north\n"})
	var got []string
	for _, d := range view.Preview.Differences {
		got = append(got, d.Field+" "+d.Want+" "+d.Got)
	}
	want := []string{"shop  ", `who "EZE" "Eze"`, "more  1", "output.format csv json"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNothingIsReadOrWrittenOutsideTheFolder(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(outside, []byte("{}"), 0o666); err != nil {
		t.Fatal(err)
	}
	s := openOn(t, "", orders)
	if err := os.Symlink(outside, filepath.Join(s.file.dir, "link.yaml")); err != nil {
		t.Skip(err)
	}
	for _, text := range []string{
		"input: {validate: '" + outside + "'}",
		"output: {validate: link.yaml}",
		"tables: {t: {file: link.yaml}}",
		"tables: {t: {file: m.yaml, input: {validate: link.yaml}}}",
	} {
		if view := act(t, s, Command{Do: "type", Text: text}); !view.IsStale {
			t.Errorf("this was run: %s", text)
		}
	}
	for _, name := range []string{"../x", outside, "link.yaml", "m.yaml", ".hidden", ""} {
		if view := act(t, s, Command{Do: "saveAs", Name: name}); view.Refusal == "" {
			t.Errorf("saved as %q", name)
		}
	}
}

func TestAnotherWindowCannotSaveWhatItHasNotSeen(t *testing.T) {
	s := openOn(t, "", orders)
	act(t, s, Command{Do: "type", Text: "each: orders"})
	if view := s.Do(t.Context(), Command{Do: "save"}); view.Refusal == "" || !view.File.IsUnsaved {
		t.Errorf("%+v", view.File)
	}
}

func TestUndoRestoresTheBytesAfterAnyEdits(t *testing.T) {
	const text = "# head\r\neach: orders # c\n\r\nmap:\r\n  a: '{{ id }}' # c\r\n  o: {b: 1, l: []}\r\n# foot"
	sources := []string{"$/shop", "$/orders", "$/orders/buyer", "$/orders/lines", "$/orders/lines/sku"}
	kinds := []string{"connect", "expression", "directive", "add", "rename", "remove", "move", "clause", "type"}
	s := openOn(t, text, orders)
	rapid.Check(t, func(r *rapid.T) {
		texts := []string{text}
		for range rapid.IntRange(1, 4).Draw(r, "edits") {
			c := Command{
				Do:      rapid.SampledFrom(kinds).Draw(r, "kind"),
				Target:  rapid.SampledFrom(idsOf(s.picture.Target)).Draw(r, "target"),
				Sources: []string{rapid.SampledFrom(sources).Draw(r, "source")},
				Key:     rapid.SampledFrom([]string{"$if", "where"}).Draw(r, "key"),
				Name:    rapid.SampledFrom([]string{"a", "new", "a: b"}).Draw(r, "name"),
				Text:    rapid.SampledFrom([]string{"", "id > 1", "{{ id }}\n'", "{{"}).Draw(r, "text"),
				Index:   1,
			}
			if c.Do == "type" {
				c.Text = strings.Replace(s.document.shown(), "# c", "# typed\n", 1)
			}
			act(t, s, c)
			texts = slices.Compact(append(texts, s.document.text))
			keepsHead := regexp.MustCompile(`^# head\r\neach: \S+ #`).MatchString(s.document.text)
			if !keepsHead || !strings.HasSuffix(s.document.text, "# foot") {
				r.Fatalf("%+v gives %q", c, s.document.text)
			}
		}
		for _, want := range slices.Backward(texts) {
			if s.document.text != want {
				r.Fatalf("undo gives %q, want %q", s.document.text, want)
			}
			act(t, s, Command{Do: "undo"})
		}
	})
}

func TestAFileThatIsOpenedWithAFaultShowsTheRest(t *testing.T) {
	for text, fields := range map[string]int{
		"wehre: 1\nmap: {a: '{{ shop }}', b: '{{ x', c: {$each: [1]}}": 3,
		"map: {a: [":         0,
		"steps: [1, {x: 2}]": 0,
	} {
		view := act(t, openOn(t, text, orders), Command{Do: "look"})
		if len(view.Picture.Target.Members) != fields || !view.Problems[0].IsFault || view.Text != text {
			t.Errorf("%q gives %d fields, and %v", text, len(view.Picture.Target.Members), view.Problems)
		}
	}
}

func TestChangesOnDiskAreFollowed(t *testing.T) {
	s := openOn(t, "", orders)
	for _, c := range []struct{ name, content, want string }{
		{"t.csv", "k,v\nnorth,one\n", `"shop"`},
		{"m.yaml", "\ufefftables: {t: t.csv}\nmap: \"{{ lookup(shop, 't') }}\"\n", "one"},
		{"t.csv", "k,v\nnorth,three\n", "three"},
	} {
		if err := os.WriteFile(filepath.Join(s.file.dir, c.name), []byte(c.content), 0o666); err != nil {
			t.Fatal(err)
		}
		if view := act(t, s, Command{Do: "look"}); !strings.Contains(view.Preview.Output, c.want) {
			t.Errorf("with %q, the output is %q", c.content, view.Preview.Output)
		}
	}
	act(t, s, Command{Do: "type", Text: "limit: 1"})
	act(t, s, Command{Do: "save"})
	if saved, _ := os.ReadFile(s.file.path()); string(saved) != "\ufefflimit: 1" {
		t.Errorf("saved %q", saved)
	}
}
