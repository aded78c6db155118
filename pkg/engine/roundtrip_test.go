package engine_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/mapping"
)

// hardText draws strings of the characters that formats give a meaning to.
func hardText(also ...string) *rapid.Generator[string] {
	pieces := append([]string{
		"a", "é", "🚀", "1", " ", "\t", "\n", "\r", `"`, "'", `\`, ",", ";", "|", "=", ":", "<", "&", "]]>", "{",
		"+", "-", "@", "x(", "null", "sep=", "\ufeff", "\u2028",
	}, also...)
	some := rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5)
	return rapid.Map(some, func(s []string) string { return strings.Join(s, "") })
}

// drawTable draws events that all have the same keys.
func drawTable(t *rapid.T, keys, values *rapid.Generator[string]) []map[string]string {
	names := rapid.SliceOfNDistinct(keys, 1, 4, rapid.ID).Draw(t, "keys")
	events := make([]map[string]string, rapid.IntRange(1, 3).Draw(t, "events"))
	for i := range events {
		events[i] = map[string]string{}
		for _, name := range names {
			events[i][name] = values.Draw(t, "value")
		}
	}
	return events
}

func encode(t *rapid.T, v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func convert(t *rapid.T, yaml, input string) string {
	o := run(t, compile(t, engine.Options{}, yaml), text(input))
	if len(o.Messages) > 0 {
		t.Fatalf("%q with %q: %q", input, yaml, o.Messages)
	}
	return o.Output
}

func TestTextReadsBack(t *testing.T) {
	named := hardText("#").Filter(func(key string) bool {
		return strings.TrimSpace(key) != "" && !strings.HasPrefix(key, "sep=")
	})
	for _, c := range []struct {
		format, options string
		keys, values    *rapid.Generator[string]
	}{
		{"json", "indent: 2", hardText("\x00"), hardText("\x00")},
		{"csv", "", named, hardText("\x00")},
		{"csv", "delimiter: ';', crlf: true", named, hardText()},
		{"csv", "", rapid.StringMatching(`[a-c]`), rapid.StringMatching(`[a-c]?`)},
		{"kv", "", hardText("\x00"), hardText("\x00")},
		{"kv", "delimiter: ','", hardText(), hardText()},
		{"kv", "style: typed", hardText(), hardText()},
		{"xml", "indent: 2", rapid.StringMatching(`@?[a-cé_][a-c.-]{0,2}`), hardText()},
	} {
		t.Run(c.format+" "+c.options, rapid.MakeCheck(func(t *rapid.T) {
			want := drawTable(t, c.keys, c.values)
			written := convert(t, fmt.Sprintf("output: {format: %s, %s}", c.format, c.options), encode(t, want))
			var got []map[string]string
			readBack := convert(t, "input: {format: "+c.format+"}\noutput: {array: true}", written)
			if err := json.Unmarshal([]byte(readBack), &got); err != nil {
				t.Fatalf("written as %q: %v", written, err)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("written as %q:\n%s", written, diff)
			}
		}))
	}
}

func TestTablesReadBackWithTheirOptions(t *testing.T) {
	texts := hardText("N", "n", `\N`, `\.`, "þ", "¶", "~")
	named := rapid.Map(texts, func(text string) string { return "k" + text })
	for _, c := range []struct{ both, writing, reading string }{
		{both: `format: tsv, quote: '"'`},
		{both: `format: csv, delimiter: '||', quote: "'"`},
		{both: `format: csv, delimiter: ', ', quote: þ`},
		{both: `format: csv, delimiter: '¶;', escape: backslash, 'null': 'N'`},
		{both: `format: csv, escape: backslash`},
		{both: `format: csv, delimiter: semicolon`, writing: "quote: all"},
		{both: `format: tsv, escape: backslash`, reading: "empty-rows: keep"},
		{both: `format: csv, delimiter: '~~', escape: backslash, quote: none`, reading: "empty-rows: keep"},
	} {
		t.Run(c.both, rapid.MakeCheck(func(t *rapid.T) {
			want := drawTable(t, named, texts)
			written := convert(t, fmt.Sprintf("output: {%s, %s}", c.both, c.writing), encode(t, want))
			var got []map[string]string
			readBack := convert(t, fmt.Sprintf("input: {%s, %s}\noutput: {array: true}", c.both, c.reading), written)
			if err := json.Unmarshal([]byte(readBack), &got); err != nil {
				t.Fatalf("written as %q: %v", written, err)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("written as %q:\n%s", written, diff)
			}
		}))
	}
}

// anyJSON draws a value of any shape, with the given keys.
func anyJSON(keys *rapid.Generator[string], depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{
		rapid.SampledFrom([]any{nil, true, json.Number("1.50"), json.Number("-12345678901234567890")}),
		hardText("\x00", "\uffff").AsAny(),
	}
	if depth > 0 {
		inner := anyJSON(keys, depth-1)
		kinds = append(kinds, rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(keys, inner, 0, 3).AsAny())
	}
	return rapid.OneOf(kinds...)
}

// The CSV reader marks the cells that a writer may copy without looking at them.
func TestCopiedCellsAreWrittenLikeAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const fields = "map: {a: '{{ a }}', b: '{{ b }}'}\n"
		delimiter := rapid.SampledFrom([]string{",", ";", "|", "(", `\`}).Draw(t, "delimiter")
		output := "output: {format: " + rapid.SampledFrom([]string{"csv", "json"}).Draw(t, "format") + "}\n"
		options := "{format: csv, formulas: keep, delimiter: '" + delimiter + "'}\n"
		event := encode(t, map[string]string{"a": hardText().Draw(t, "a"), "b": hardText().Draw(t, "b")})
		table := convert(t, fields+"output: "+options, event)
		want := convert(t, "map: {a: '{{ concat(a) }}', b: '{{ concat(b) }}'}\ninput: "+options+output, table)
		if got := convert(t, fields+"input: "+options+output, table); got != want {
			t.Fatalf("%q gives %q, want %q", table, got, want)
		}
	})
}

func TestXMLIsAlwaysWellFormed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		event := map[string]any{"v": anyJSON(hardText("#text", "@xmlns:a", "_x"), 3).Draw(t, "event")}
		input := text(strings.ReplaceAll(encode(t, event), "🚀", "b"))
		o := run(t, compile(t, engine.Options{}, "output: {format: xml, indent: 1}"), input)
		decoder := xml.NewDecoder(strings.NewReader(strings.ReplaceAll(o.Output, "\ufeff", "b")))
		var err error
		for err == nil {
			_, err = decoder.Token()
		}
		if !errors.Is(err, io.EOF) {
			t.Fatalf("%q: %v", o.Output, err)
		}
		again := run(t, compile(t, engine.Options{}), text(o.Output))
		if again.Stats.Written != o.Stats.Written || len(again.Messages) > 0 {
			t.Fatalf("%q is read back as %+v", o.Output, again)
		}
	})
}

func TestEveryEventIsAccountedFor(t *testing.T) {
	// Of each format's three events, the mapping writes the first, filters the second and rejects the third.
	formats := map[string][]string{
		"json": {"", "{\"n\":1}\n", "{\"n\":0}\n", "{\"n\":\"x\"}\n", "{\"n\":,}\n"},
		"xml":  {"", "<e><n>1</n></e>", "<e><n>0</n></e>", "<e><n>x</n></e>", "<e>&z;</e>"},
		"csv":  {"n,m\n", "1,\n", "0,\n", "x,\n", "1\n"},
		"kv":   {"", "n=1\n", "n=0\n", "n=x\n", "n=\"\n"},
	}
	for name, pieces := range formats {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			input := pieces[0]
			var counts [5]int64
			separator := rapid.SampledFrom([]string{"", "\n--\n"}).Draw(t, "separator")
			for _, kind := range rapid.SliceOfN(rapid.IntRange(1, 4), 0, 40).Draw(t, "events") {
				input += pieces[kind] + separator
				counts[kind]++
			}
			options := engine.Options{Jobs: 3, BlockSize: rapid.IntRange(1, 60).Draw(t, "block size")}
			if separator != "" {
				options.Input = mapping.Settings{{Key: "separator", Value: "--"}}
			}
			o := run(t, compile(t, options, "input: {format: "+name+"}\nwhere: n > 0"), text(input))
			want := engine.Stats{Written: counts[1], Filtered: counts[2], Rejected: counts[3] + counts[4]}
			o.Stats.Changes[value.EmptyRow] = 0 // the blank lines before separators
			lines := int64(strings.Count(o.Output, "\n"))
			if o.Stats != want || lines != want.Written || int64(len(o.Rejects)) != want.Rejected {
				t.Fatalf("got %+v, want %+v", o, want)
			}
		}))
	}
}

// TestPlainPathsAgreeWithTheLibraries compares each plain path, which the single
// pass follows, with a spelling of it that only the library can.
func TestPlainPathsAgreeWithTheLibraries(t *testing.T) {
	names := rapid.SampledFrom([]string{"a", "b", "0"})
	t.Run("JSON", rapid.MakeCheck(func(t *rapid.T) {
		event := encode(t, rapid.MapOfN(names, anyJSON(names, 3), 0, 3).Draw(t, "event"))
		keys := rapid.SliceOfN(names, 1, 3).Draw(t, "path")
		dotted := strings.Join(keys, ".")
		bracketed := `["` + strings.Join(keys, `"]["`) + `"]`
		result := func(expression string) string {
			return run(t, compile(t, engine.Options{}, "map: "+encode(t, "{{ "+expression+" }}")), text(event)).Output
		}
		if plain, library := result("gjson('"+dotted+"')"), result("gjson('@this."+dotted+"')"); plain != library {
			t.Fatalf("gjson gives %s by the plain path and %s by the library", plain, library)
		}
		own, singular := result("$"+bracketed), result("jsonpath('$"+bracketed+"')")
		filtered := result("[$] | jsonpath('$[?@" + bracketed + "]" + bracketed + "') | first")
		if own != singular || own != filtered {
			t.Fatalf("the own path gives %s, the singular query %s and the filter %s", own, singular, filtered)
		}
	}))
	t.Run("XML", rapid.MakeCheck(func(t *rapid.T) {
		tags := rapid.SampledFrom([]string{"a", "b", "p:a", "q:a"})
		count := 0
		var element func(depth int) string
		element = func(depth int) string {
			count++
			tag := tags.Draw(t, "tag")
			attribute := tags.Draw(t, "attribute")
			content := fmt.Sprint(count)
			for range rapid.IntRange(0, depth).Draw(t, "children") {
				content += element(depth - 1)
			}
			return fmt.Sprintf(`<%s %s="%d">%s</%[1]s>`, tag, attribute, count, content)
		}
		document := `<a xmlns:p="urn:p" xmlns:q="urn:q">` + element(3) + element(3) + `</a>`
		query := rapid.StringMatching(`(/a/|//|)(a|b|n:a|q:a|\*)(//?(a|b|n:a|\*)){0,2}(/@(a|n:a))?`).Draw(t, "path")
		each := rapid.SampledFrom([]string{"", "each: a.*\n"}).Draw(t, "each")
		result := func(query string) string {
			yaml := each + "input: {namespaces: {n: 'urn:p'}}\nmap: \"{{ xpath('" + query + "') }}\""
			return run(t, compile(t, engine.Options{}, yaml), text(document)).Output
		}
		if plain, library := result(query), result(query+"[true()]"); plain != library {
			t.Fatalf("in %s, %s gives\n%s by the plain path and\n%s by the library", document, query, plain, library)
		}
	}))
}
