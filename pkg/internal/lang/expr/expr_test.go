package expr_test

import (
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/xml"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

func newCompiler() *expr.Compiler {
	countries := mapping.Table{Entries: []value.Member{{Key: "se", Value: value.NewString("Sweden")}}}
	return &expr.Compiler{
		Frame:      &expr.Frame{Arena: new(value.Arena), Line: func() int64 { return 1 }},
		Tables:     map[string]expr.Table{"countries": expr.NewTable(countries)},
		World:      expr.World{Env: os.LookupEnv, MaxEventSize: 1 << 20},
		Namespaces: map[string]string{"n": "urn:n"},
	}
}

// evaluate returns an expression's result as JSON, or "error: " and the message.
// It evaluates three times, since nothing may carry over from one event to the next.
func evaluate(t testing.TB, text, event string) string {
	t.Helper()
	c := newCompiler()
	e := c.Expression(mapping.Expr{Text: text})
	if err := c.Faults.Err(); err != nil {
		return "fault: " + err.Error()
	}
	var results [3]string
	for i := range results {
		f := c.Frame
		f.Arena.Reset()
		f.Generation++
		f.Err = nil
		if strings.HasPrefix(event, "<") {
			var err error
			f.Event, err = new(xml.Parser).Parse(f.Arena, event)
			if err != nil {
				t.Fatal(err)
			}
		} else if event != "" {
			f.Event = value.FromJSON(event)
		}
		results[i] = string(f.Arena.AppendJSON(nil, e.Eval()))
		if f.Err != nil {
			results[i] = "error: " + f.Err.Error()
		}
		if results[i] != results[0] && !strings.Contains(text, "now") && !strings.Contains(text, "uuid") {
			t.Errorf("%s gives %s, and later %s", text, results[0], results[i])
		}
	}
	return results[0]
}

// check takes pairs of an expression and its result. Of a fault or an error, a part of the message will do.
func check(t *testing.T, event string, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		got, want := evaluate(t, pairs[i], event), pairs[i+1]
		kind, part, _ := strings.Cut(want, ": ")
		failsSo := (kind == "error" || kind == "fault") && strings.HasPrefix(got, kind) && strings.Contains(got, part)
		if got != want && !failsSo {
			t.Errorf("%s\ngot  %s\nwant %s", pairs[i], got, want)
		}
	}
}

func TestFunctionExamples(t *testing.T) {
	for _, function := range expr.Functions() {
		if len(function.Examples) == 0 || function.Help == "" {
			t.Errorf("%s lacks examples or help", function.Name)
		}
		for _, example := range function.Examples {
			check(t, example.Event, example.Expr, example.Result)
		}
	}
}

func TestOperators(t *testing.T) {
	check(t, `{"a":7,"a-1":1,"s":"2.50","e":"","w":"x","z":null,"t":"true","l":[1,{"k":2}]}`,
		`1 + 2 * 3 - -4`, `11`,
		`a-1`, `1`,
		`a - 1`, `6`,
		`-a % 4`, `-3`,
		`s * 2`, `5`,
		`1e2 + 0`, `100`,
		`2 / 3`, `0.6666666666666667`,
		`1 / 1048576`, `0.00000095367431640625`,
		`100000 / 3`, `33333.3333333333333333`,
		`9223372036854775807 + 1`, `9223372036854775808`,
		`1e9999 * 100`, `error: more than 10000 digits`,
		`a / 0`, `error: division by zero`,
		`e + 1`, `null`,
		`z * 2`, `null`,
		`w + 1`, `error: "x" is not a number`,
		`w + ' '`, `fault: + never joins text`,
		`true + 1`, `error: not a number`,
		`s == 2.5`, `true`,
		`s == '2.5'`, `false`,
		`'10' > '9'`, `true`,
		`'b' > 'a9'`, `true`,
		`'1.9.0' > '1.10.0'`, `true`,
		`try('9,5' > '10,5', 'refused')`, `"refused"`,
		`try('900' > '1,200', 'refused')`, `"refused"`,
		`w == 1`, `error: not a number`,
		`e == 0`, `false`,
		`z == null`, `true`,
		`gone == null`, `true`,
		`z != 0`, `true`,
		`z < 1 or z >= 1`, `false`,
		`t == true`, `true`,
		`l == [1.0, {k: '2'}]`, `true`,
		`w in [1, 'x']`, `true`,
		`w in [1, 2]`, `error: not a number`,
		`a not in [7]`, `false`,
		`'k' in l[1]`, `true`,
		`z in [null]`, `true`,
		`not z`, `null`,
		`z and false`, `false`,
		`z or true`, `true`,
		`z or false`, `null`,
		`!(a > 1) || a == 7 && true`, `true`,
		`a and true`, `error: 7 is not a bool`,
		`z ? 1 : a > 1 ? w:s`, `"x"`,
		`true or fail('x')`, `true`,
		`w.upper().length()`, `1`,
		`a | int * s | number`, `17.5`,
	)
}

func TestPaths(t *testing.T) {
	check(t, `{"l":[{"n":1,"t":["a","b"]},{"n":5},{"t":["c"]}],"o":{"n":9,"in":1},`+
		`"min":2,"a b":{"`+"`"+`":1},"nums":[1,3]}`,
		`l[*].n`, `[1,5]`,
		`l[*].t[*]`, `["a","b","c"]`,
		`l[*].t[0]`, `["a","c"]`,
		`(l[*].n)[-1]`, `5`,
		`l[n > $.min][0].n`, `5`,
		`nums[$ > 1]`, `[3]`,
		`nums[@ < 2]`, `[1]`,
		`..n`, `[1,5,9]`,
		`o.*`, `[9,1]`,
		`o.in`, `1`,
		`o[*].n`, `[9]`,
		`gone[*]`, `[]`,
		`l[7]`, `null`,
		"`a b`.````", `1`,
		`$["a b"]['`+"`"+`']`, `1`,
	)
	check(t, `<e xmlns:p="u"><t k="1">a</t><t>b</t><p:l>x</p:l><l>y</l><p:m p:k="2">z</p:m>`+
		`<n xsi:nil="true"/><g><v>1</v></g><g><v>2</v></g></e>`,
		`t`, `error: t[0] for the first or t[*]`,
		`g.v`, `error: g[0]`,
		`t | exists`, `true`,
		`t[*]`, `["a","b"]`,
		`t[@k == 1] | first | upper`, `"A"`,
		`(t[*] | first).@k`, `"1"`,
		`l`, `"y"`,
		`p:l`, `"x"`,
		`l[*]`, `["y"]`,
		`l[0]`, `"y"`,
		`m.@k`, `"2"`,
		`n`, `null`,
		`n | default(0)`, `0`,
		`g[*].v | sum`, `3`,
		`..v`, `["1","2"]`,
		`..@k`, `["1","2"]`,
		`g[0]`, `{"v":"1"}`,
	)
}

func TestFaults(t *testing.T) {
	check(t, "",
		``, `fault: empty`,
		`a = 1`, `fault: write ==`,
		`.a`, `fault: begin with a dot`,
		`a[]`, `fault: [*]`,
		`first name`, `fault: backticks`,
		`'a`, `fault: not closed`,
		`1 < a < 2`, `fault: chained`,
		`007`, `fault: not a number`,
		`-a | abs`, `fault: parentheses`,
		`a | substr`, `fault: takes (text, start, length?)`,
		`a | lengh`, `fault: did you mean "length"?`,
		`$prent`, `fault: did you mean "parent"?`,
		`$value`, `fault: only exists in set`,
		`a | matches('(')`, `fault: missing closing )`,
		`a | match('(a)', 2)`, `fault: no group`,
		`a | lookup('cuntries')`, `fault: "countries"`,
		`env(a)`, `fault: written out`,
		`a | time('%Q')`, `fault: no strftime directive`,
		`a | time('yyyy-MM-dd')`, `fault: no directive`,
		`a | time('%b %d')`, `fault: no year`,
		`a | time('', 'Mars')`, `fault: not a time zone`,
		`jsonpath('$[?@.id==9007199254740993]')`, `fault: 15 digits`,
		`gjson('#(id==9007199254740993)')`, `fault: 15 digits`,
		`siddhi('json:getLong', '[]', '$[?(@.id==9007199254740993)].id')`, `fault: 15 digits`,
		`siddhi('json:getLong', '[]', concat('$[?(@.id==', 9007199254740993, ')].id'))`, `error: 15 digits`,
		`jsonpath('a')`, `fault: invalid JSONPath`,
		strings.Repeat("(", 300), `fault: nested`,
	)
}

func TestTimes(t *testing.T) {
	const noon = `"2024-01-31T12:00:00Z"`
	for _, spelling := range []string{
		"2024-01-31 12:00",
		"2024-W05-3T12:00",
		"2024-031T12:00",
		"2024-01-30T24:00-12:00",
		"20240131T120000Z",
		"2024-01-31T13:00:00,000+01",
		"2024/1/31 12:00:00",
		"31.1.2024 12:00",
		"31 Jan 2024 12:00 PM",
		"January 31, 2024 12:00",
		"Wed, 31 Jan 2024 07:00:00 EST",
		"31/Jan/2024:12:00:00 +0000",
		"2024-01-31 12:00:00 +0000 UTC",
	} {
		check(t, "", syntax.Literal(spelling)+" | time", noon)
	}
	check(t, "",
		`'2024-02-30' | time`, `error: not a time that exists`,
		`'2024-01-31T12:00:00 CEST' | time`, `error: a zone that uses it`,
		`1706702400 | time`, `error: give its unit`,
		`'' | time`, `null`,
		`'2024-03-31 02:30' | time('', 'Europe/Berlin')`, `error: does not exist`,
		`'2024-10-27 02:30' | time('', 'Europe/Berlin')`, `"2024-10-27T00:30:00Z"`,
		`'03.11.2024 01:30' | time('%d.%m.%Y %H:%M', 'America/New_York')`, `"2024-11-03T05:30:00Z"`,
		`'31/2/2024' | time('%d/%m/%Y')`, `error: not a time that exists`,
		`'1/3/2024' | time('%-d/%-m/%Y')`, `"2024-03-01T00:00:00Z"`,
		`'2024 12:00:00.123456789' | time('%Y %T.%f')`, `"2024-01-01T12:00:00.123456789Z"`,
		`'2024-01-31 04:00 PST' | time('%F %R %Z')`, noon,
		`'2024-01-31 13:00 CET' | time('%F %R %Z')`, `error: could be several`,
		`'2024-01-31 13:00 CET' | time('%F %R %Z', 'Europe/Berlin')`, noon,
		`-1.5 | time('s')`, `"1969-12-31T23:59:58.5Z"`,
		`1706702400000 | time('s')`, `error: between the years`,
		`'2024-01-31T12:00:00Z' | formatTime('%R', '+05:30')`, `"17:30"`,
	)
}

// TestLibraryTraps pins what the libraries get wrong when they are used directly.
func TestLibraryTraps(t *testing.T) {
	check(t, `<a xmlns:x="urn:n" xmlns:y="urn:y" k="v"><b>1</b><c><![CDATA[x<y]]></c>`+
		`<?pi?><x:d>2</x:d><y:d>3</y:d></a>`,
		`xpath("(/a/b)[1]='1'")`, `true`,
		`xpath('(/a/b)[1]+1')`, `2`,
		`xpath('c/text()')`, `"x<y"`,
		`xpath('string(/)')`, `"1x<y23"`,
		`xpath('contains(/a/b,/a/b)')`, `true`,
		`xpath('substring(c, b)')`, `"x<y"`,
		`xpath('c | b')`, `"1"`,
		`xpath('count(*)')`, `4`,
		`xpath('count(@*)')`, `1`,
		`xpath('n:*')`, `"2"`,
		`xpath('n:d + y:d')`, `5`,
		`xpath('/a/b junk')`, `fault: invalid XPath`,
		`xpath('/a/b]')`, `fault: invalid XPath`,
		`xpath('b) or (c')`, `fault: invalid XPath`,
		`xpath('number(c)')`, `error: NaN`,
		`xpath('b/ancestor::*/@k')`, `"v"`,
	)
	check(t, `{"o":{"z":1.10,"y":1e400,"x":{"z":3}},"d":[{"k":1,"k":2}],"l":[0,1,2,3],"@t":1}`,
		`jsonpath('$.o.*')`, `[1.10,1e400,{"z":3}]`,
		`jsonpath('$..z')`, `[1.10,3]`,
		`jsonpath('$.l[::-2]')`, `[3,1]`,
		`jsonpath('$.l[?@ > $.o.z]')`, `[2,3]`,
		`jsonpath('$.no[*]')`, `[]`,
		`gjson('o|z')`, `1.10`,
		`gjson('d.#.k')`, `[2]`,
		`gjson('@t')`, `1`,
		`gjson('{"a":l.0}')`, `{"a":0}`,
		`gjson('l.-1')`, `null`,
		`xpath('a')`, `error: not XML`,
	)
}

func TestSpellingsReadBack(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringMatching("[a-c@#:`'\\\\nu0 .-]{0,5}|in|null")).Draw(rt, "text")
		quoted := `"` + string(value.AppendJSONEscaped(nil, text)) + `"`
		expression := "[" + syntax.Literal(text) + ", " + syntax.Path(text, text) + "]"
		if got := evaluate(t, expression, "{"+quoted+":{"+quoted+":1}}"); got != "["+quoted+",1]" {
			rt.Fatalf("got %s", got)
		}
	})
}

func TestArithmeticAllocatesNothing(t *testing.T) {
	c := newCompiler()
	e := c.Expression(mapping.Expr{Text: "t > 10 ? (t * 1.8 + 32) | round(1) : 0"})
	event := value.FromJSON(`{"t":"21.37"}`)
	var got string
	allocations := testing.AllocsPerRun(10, func() {
		c.Frame.Arena.Reset()
		c.Frame.Event = event
		got = e.Eval().Raw()
	})
	if got != "70.5" || allocations != 0 {
		t.Errorf("got %s with %v allocations, want 70.5 with none", got, allocations)
	}
}

func FuzzExpression(f *testing.F) {
	for _, function := range expr.Functions() {
		for _, example := range function.Examples {
			f.Add(example.Expr)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		evaluate(t, text, `{"a":"1","b":null,"l":[{"n":1.5,"s":"x"},[],"é"],"o":{"k":true}}`)
		evaluate(t, text, `<e k="1"><a>1</a><l><n>2</n></l><l>x</l></e>`)
	})
}

func TestJSONPathOrder(t *testing.T) {
	check(t, `{"a":{"id":1,"l":[{"id":3}]},"id":2}`,
		`jsonpath('$..id')`, `[2,1,3]`,
		`jsonpath("$..['id','l']")`, `[2,1,[{"id":3}],3]`,
	)
}

func TestText(t *testing.T) {
	check(t, `<e><p>Take <b>two</b> pills</p><q>12<u>kg</u></q><c>a<!-- - -->b</c><n xsi:nil="true"/></e>`,
		`p.#text`, `"Take two pills"`,
		`q.#text`, `"12"`,
		`text(q)`, `"12kg"`,
		`text($)`, `"Take two pills12kgab"`,
		`c`, `"ab"`,
		`text(n)`, `null`,
		`text(1.50)`, `"1.50"`,
		`text([1])`, `error: is not text`,
		`p.*`, `["two"]`,
		"$.`!`", `null`,
	)
}

func TestCalendar(t *testing.T) {
	check(t, "",
		`addTime('2024-02-29', 1, 'year')`, `"2025-02-28T00:00:00Z"`,
		`addTime('2024-03-31', -1, 'months')`, `"2024-02-29T00:00:00Z"`,
		`addTime('2024-03-30 02:30', 1, 'day', 'Europe/Berlin')`, `"2024-03-31T01:30:00Z"`,
		`addTime('2024-10-26 02:30', 1, 'day', 'Europe/Berlin')`, `"2024-10-27T00:30:00Z"`,
		`addTime('2024-01-01', 8766000, 'hour')`, `"3024-01-09T00:00:00Z"`,
		`addTime('2024-01-01', -1, 'ns')`, `"2023-12-31T23:59:59.999999999Z"`,
		`addTime('2024-01-01', 1.5, 'month')`, `error: not a whole number of months`,
		`addTime('2024-01-01', 1e30, 'second')`, `error: between the years`,
		`addTime('2024-01-01', null, 'day')`, `null`,
		`addTime('2024-01-01', 1, 'dya')`, `fault: did you mean "day"?`,
		`diffTime('2024-02-29', '2024-01-31', 'month')`, `1`,
		`diffTime('2024-01-01', '2024-02-29', 'month')`, `-1`,
		`diffTime('9999-01-01', '0001-01-01', 'day')`, `3651694`,
		`diffTime('', '2024-01-01', 'day')`, `null`,
		`truncTime('2024-03-31T12:00:00Z', 'week')`, `"2024-03-25T00:00:00Z"`,
		`truncTime('2024-06-30', 'quarter')`, `"2024-04-01T00:00:00Z"`,
		`truncTime('2024-10-05T15:45:00Z', 'hour', 'Australia/Lord_Howe')`, `"2024-10-05T15:30:00Z"`,
		`truncTime('2024-01-01T10:15:00Z', 'hour', 'Asia/Kolkata')`, `"2024-01-01T09:30:00Z"`,
		`truncTime('2018-11-04T12:00:00Z', 'day', 'America/Sao_Paulo')`, `"2018-11-04T03:00:00Z"`,
	)
}

func TestBytes(t *testing.T) {
	check(t, "",
		`'/w==' | unbase64 | md5`, `"00594fd4f42ba43fc1ca0427a0576295"`,
		`'/w==' | unbase64 | base64`, `"/w=="`,
		`'/w==' | unbase64 | string | hex`, `"2f773d3d"`,
		`'H4sIAAAAAAAAA8vIBACsKpPY' | unbase64 | gunzip`, `error: unexpected EOF`,
		`'H4sI' | gunzip`, `error: add unbase64`,
		`'f' | unhex`, `error: is not hexadecimal`,
	)
}

func TestExactNumbers(t *testing.T) {
	check(t, "",
		`'-12' | exactInt`, `-12`,
		`'' | exactInt`, `null`,
		`'12.0' | exactInt`, `error: would lose`,
		`'0x1f' | exactInt`, `error: would lose`,
		`' 5' | exactInt`, `error: would lose`,
		`'1E3' | exactNumber`, `1E3`,
		`'.5' | exactNumber`, `error: would lose`,
	)
}

func TestReplacementsNameOnlyGroupsThatExist(t *testing.T) {
	check(t, `{"price":"$5","first":"<$1>"}`,
		`replaceRe('ab', '(a)', '$1x')`, `fault: has no group "1x"`,
		`replaceRe('ab', '(a)', '${2}')`, `fault: has no group "2"`,
		`replaceRe('ab', '(a)', '$01')`, `fault: has no group "01"`,
		`replaceRe('ab', '(a)', price)`, `error: has no group "5"`,
		`replaceRe('ab', '(a)', first)`, `"<a>b"`,
		`replaceRe('ab', '(?<n>a)', '${1}x $n $0 $$5 $ ${x')`, `"ax a a $5 $ ${xb"`,
		`replaceRe('ab', 'a', null)`, `null`,
	)
}

func TestOrder(t *testing.T) {
	check(t, `{"half":"2024-01-01T10:00:00.5Z","whole":"2024-01-01T10:00:00Z","padded":"2024-01-01T10:00:00.000Z"}`,
		`half > whole`, `true`,
		`addTime(half, 1, 'ms') > half`, `true`,
		`padded < whole or padded > whole`, `false`,
		`'2024-01-01T10:00:00+05:00' < '2024-01-01T06:00:00Z'`, `true`,
		`'2024-01-01 23:00:00-0200' > '2024-01-02 00:30:00+00'`, `true`,
		`max(whole, '2024-01-01T09:00:00.25-01:00')`, `"2024-01-01T09:00:00.25-01:00"`,
		`max(half, whole)`, `"2024-01-01T10:00:00.5Z"`,
		`[half, whole] | sort | first`, `"2024-01-01T10:00:00Z"`,
		`['10', '9', 'a', '1a', '', '2'] | sort`, `["","2","9","10","1a","a"]`,
		`['1a', '2', '10', '9', 'a', ''] | sort`, `["","2","9","10","1a","a"]`,
	)
}
