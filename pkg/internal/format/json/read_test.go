package json_test

import (
	stdjson "encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/json"
)

func TestRead(t *testing.T) {
	lenient := []string{"lenient=true"}
	formattest.Check(t, json.Format(), []formattest.Case{
		{
			Name:  "concatenated and indented",
			Input: "{\"a\": [1,\n 2]}{\"b\":\"x y\"} 7 \"s\"",
			Want:  `{"a":[1,2]} {"b":"x y"} 7 "s"`,
		},
		{Name: "batches", Input: `[{"a":1},[2]] [] [3]`, Want: `{"a":1} [2] 3`},
		{
			Name:  "text is copied",
			Input: `{"n":1.10E+400,"s":"\u00e9\ud83d"}`,
			Want:  `{"n":1.10E+400,"s":"\u00e9\ud83d"}`,
		},
		{Name: "last repeated key wins", Input: `{"a":1,"b":{"c":1,"\u0063":2},"a":3}`, Want: `{"a":3,"b":{"c":2}}`},
		{Name: "byte-order mark between files", Input: "{}\n\ufeff{}", Want: `{} {}`},
		{
			Name:    "broken line",
			Input:   "{\"a\":\n{\"a\":2}\n{\"a\":3}",
			Want:    `{"a":2} {"a":3}`,
			Problem: `expected "," or "}"`,
		},
		{Name: "log line in brackets", Input: "[2024-01-31] up\n[INFO] up\n{}", Want: `{}`, Problem: "invalid JSON"},
		{Name: "time is no number", Input: "12:30 up\n{}", Want: `{}`, Problem: `found ":"`},
		{Name: "broken item", Input: "[{},{,},1]\n{}", Want: `{} 1 {}`, Problem: "a key in quotes"},
		{Name: "sequence", Input: "\x1e{}\n\x1e1\n\x1e[2]\n", Want: `{} 1 2`},
		{Name: "leading zero", Input: `{"a":01}`, Problem: `found "1"`},
		{Name: "control character", Input: "{\"a\":\"\t\"}", Problem: "closing quote"},
		{Name: "too deep", Input: strings.Repeat(`{"a":`, 1001), Problem: "1000 levels"},
		{
			Name:    "lenient",
			Options: lenient,
			Input:   "// c\n{a: two words, 'b': 'it\\'s \"x\"', c: [007, 1.5,], /* c */ \"d\"=null,}}]",
			Want:    `{"a":"two words","b":"it's \"x\"","c":["007",1.5],"d":null}`,
		},
		{
			Name:    "lenient batch",
			Options: lenient,
			Input:   "[ /* c */ {a:1}, {a:http://x/y}, ]",
			Want:    `{"a":1} {"a":"http://x/y"}`,
		},
		{Name: "lenient wants its commas", Options: lenient, Input: `{"a": 1 "b": 2}`, Problem: `expected ","`},
		{Name: "lenient takes no stray line", Options: lenient, Input: "oops\n{}", Want: `{}`, Problem: "a value"},
	})
}

func TestLenient(t *testing.T) {
	lenient := []string{"lenient=true"}
	cases := []formattest.Case{
		{Input: "{'a': True, 'b': [False, None], 'c': 'None'}", Want: `{"a":true,"b":[false,null],"c":"None"}`},
		{Input: "['a', None]\n[True]", Want: `"a" null true`},
		{Input: `{"a":"\x22\xC3\xA9\x5C\x0A"}`, Want: `{"a":"\"é\\\n"}`},
		{Input: "{\n a: 1 # c\n , b: true// c\n , c: issue #1\n}", Want: `{"a":1,"b":true,"c":"issue #1"}`},
		{Input: "{},\n{},\n", Want: `{} {}`},
		{Input: "[{},// c\n{},]", Want: `{} {}`},
		{Input: `{"a":"\xE9"}`, Problem: "UTF-8"},
		{Input: `{u'a': [u'x, y', u"it's", b'p]\xc3\xa9']}`, Want: `{"a":["x, y","it's","p]é"]}`},
		{Input: `{'a': u'caf\xe9', 'b': 'caf\xc3\xa9'}`, Want: `{"a":"café","b":"café"}`},
		{Input: `{'a': '1\xa0kg \U0001f600'}`, Want: "{\"a\":\"1\u00a0kg 😀\"}"},
		{Input: `{'a': b'\xa0'}`, Problem: "UTF-8"},
		{Input: `{'a': '\Uffffffff'}`, Problem: "a character"},
		{Input: "{'a': 1 'b': 2}", Problem: "one value"},
		{Input: "{'a': [(1, 2)]}", Problem: "one value"},
		{Input: "[INFO]", Problem: "a value"},
	}
	for i, c := range cases {
		cases[i].Options = lenient
		_, problems := formattest.Read(t, json.Format(), c.Input)
		if hinted := strings.Contains(problems[0], "lenient=true"); hinted != (c.Problem == "") {
			t.Errorf("without the option, %q gives %q", c.Input, problems)
		}
	}
	formattest.Check(t, json.Format(), cases)
}

func decode(t *testing.T, text string) any {
	t.Helper()
	decoder := stdjson.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var v any
	if err := decoder.Decode(&v); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return v
}

// rebuilt returns v with every string and key decoded, so that writing it copies nothing.
func rebuilt(a *value.Arena, v value.Value) value.Value {
	if v.Kind() == value.String {
		return value.NewString(a.Text(v))
	}
	if v.Kind() < value.List {
		return v
	}
	mark := a.Mark()
	for _, m := range a.Members(v) {
		a.Push(m.Key, rebuilt(a, m.Value))
	}
	if v.Kind() == value.List {
		return a.List(mark)
	}
	return a.Object(mark)
}

func FuzzAgainstEncodingJSON(f *testing.F) {
	f.Add(`{"a":[1,-0.5e+3,true,null],"b":{"a":"\u00e9\ud83d\ude80\ud83d\n"},"a":{}}`)
	for _, seed := range []string{` [ 1 , "x" ] `, `{a:'b',}`, `1e`, `"\x"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.Count(text, "[")+strings.Count(text, "{") > 1000 {
			return // the engine checks the encoding, and encoding/json has another limit on depth
		}
		v, err := new(json.Parser).Parse(text)
		if valid := stdjson.Valid([]byte(text)); valid != (err == nil) {
			t.Fatalf("encoding/json says valid = %v, and the parser says %v", valid, err)
		}
		repaired, repairErr := json.Repair(text)
		if err != nil {
			return
		}
		var arena value.Arena
		want := decode(t, text)
		for _, read := range []value.Value{v, rebuilt(&arena, v)} {
			got := string(arena.AppendJSON(nil, read))
			if !reflect.DeepEqual(decode(t, got), want) {
				t.Fatalf("read as %s", got)
			}
		}
		if v.Kind() >= value.String && (repairErr != nil || !reflect.DeepEqual(decode(t, repaired), want)) {
			t.Fatalf("valid JSON is repaired to %s, %v", repaired, repairErr)
		}
	})
}
