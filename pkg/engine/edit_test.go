package engine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

func TestMask(t *testing.T) {
	checkExamples(t, []example{
		{
			name: "JSON", mapping: "mask: [password, '*tok*n']",
			input: `{"PASSWORD":null,"u":[[{"pass\u0077ord":{"old":"s"}}]],"a.password":1,"my_token":2,"tokens":3}`,
			want:  `{"PASSWORD":"***","u":[[{"password":"***"}]],"a.password":"***","my_token":"***","tokens":3}`,
		},
		{
			name: "CSV", mapping: "mask: pin", input: "Pin ,pin_3,user.pin.old\n1,2,3\n",
			want: `{"Pin ":"***","pin_3":"2","user.pin.old":"***"}`,
		},
		{
			name: "brackets", mapping: "mask: pin", input: `{"u[pin]":1,"pin[0]":2,"u[pins]":3}`,
			want: `{"u[pin]":"***","pin[0]":"***","u[pins]":3}`,
		},
		{
			name: "a table", mapping: "tables: {t: {k: {pin: 1, n: 2}}}\nmask: pin\nmap: \"{{ lookup('k', 't') }}\"",
			input: `{"pin":1}`, want: `{"pin":"***","n":2}`,
		},
		{name: "parentheses", mapping: "mask: pin", input: `{"cs(Pin)":1}`, want: `{"cs(Pin)":"***"}`},
		{
			name: "a message before the mask", mapping: "where: (pin | upper) > 3\nmask: pin",
			input: `{"pin":"a\"b"}`, message: "where: fails on a value that is masked",
		},
		{
			name: "in an earlier mapping", mapping: "map: '{{ user | int }}'\n---\nmask: pin",
			input: `{"user":{"pin":"s"}}`, message: "fails on a value that is masked",
		},
		{
			name: "of another field", mapping: "where: n > 3\nmask: pin",
			input: `{"pin":"secret","n":"x"}`, message: `"x" is not a number`,
		},
		{name: "a repeated column", mapping: "mask: pin", input: "pin,pin\n1,2\n", want: `{"pin":"***","pin_2":"***"}`},
		{
			name: "and in drop", mapping: "drop: ..pin", input: "pin,pin,a,pin_3\n1,2,3,4\n",
			want: `{"a":"3","pin_3":"4"}`,
		},
		{
			name: "XML", mapping: toXML + "mask: pin",
			input: `<r xmlns:pin="u"><pin:Pin k="s">s<!--s--><a/></pin:Pin><u pin:pin="s" k="1"/></r>`,
			want:  `<r xmlns:pin="u"><pin:Pin>***</pin:Pin><u pin:pin="***" k="1"/></r>`,
		},
		{
			name: "all that is outside the event",
			mapping: "steps: [{id: d, each: o}, {each: l, mask: pin}, " +
				"{map: '{{ [$parent.pin, $root.o.pin, $d.pin] }}'}]",
			input: `{"o":{"pin":1,"l":[{"pin":2}]}}`, want: `["***","***","***"]`,
		},
		{
			name: "what XPath sees above it", input: `<r pin="s"><e pin="s"/></r>`, want: `["***","***"]`,
			mapping: "each: r.e\nmask: pin\nmap: \"{{ [xpath('../@pin'), $parent.@pin] }}\"",
		},
		{
			name: "a slip", mapping: "mask: pasword", input: `{"password":1}`, want: `{"password":1}`,
			message: `"pasword" matches nothing (m.yaml:1); did you mean "password"?`,
		},
	})
}

func TestAMaskLeavesNothingInClear(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawDocument(t)
		element, _, _ := drawPath(t, d.root)
		element.parts = append(element.parts, &part{markup: oneOf(t, "secret", "SECRET", "<!--SECRET-->",
			"<s k='SECRET'/>")})
		_, name := value.SplitName(element.name)
		look := oneOf(t, "look", "", "map: '{{ [$, $root, text($), $ | markup] }}'",
			"map: \"{{ xpath('string(/)') }}\"")
		output := oneOf(t, "output", toXML, "")
		if got := convertXML(t, output+"mask: "+name+"\n"+look, d.String()); strings.Contains(got, "SECRET") {
			t.Fatal(got)
		}
	})
}

func TestSetMakesItsWay(t *testing.T) {
	checkExamples(t, []example{
		{
			name: "objects", mapping: "set: {m.s.k: 1}", input: `{"a":0} {"m":[{},{"s":{"j":2}}]}`,
			want: `{"a":0,"m":{"s":{"k":1}}} {"m":[{"s":{"k":1}},{"s":{"j":2,"k":1}}]}`,
		},
		{name: "no list", mapping: "set: {'m[0].k': 1}", input: `{}`, want: `{}`, message: "matches nothing"},
		{
			name: "a slip", mapping: "set: {user.pasword: x}", input: `{"user":{"password":1}}`,
			want: `{"user":{"password":1,"pasword":"x"}}`, message: `did you mean "password"?`,
		},
		{name: "no slip", mapping: "set: {qty2: '{{ qty * 2 }}'}", input: `{"qty":1}`, want: `{"qty":1,"qty2":2}`},
	})
}

func TestNullInTheWayIsCounted(t *testing.T) {
	for _, c := range []struct {
		mapping, want string
		change        value.Change
	}{
		{"set: {m.k: 1}", `{"m":null} {"m":[{"k":1}]} `, value.NullSet},
		{"each: m", `{} `, value.NullEach},
		{"steps: [{}, {each: m}]", `{} `, value.NullEach},
	} {
		o := run(t, compile(t, engine.Options{}, c.mapping), text(`{"m":null} {"m":[{}]}`))
		if got := strings.ReplaceAll(o.Output, "\n", " "); got != c.want || o.Stats.Changes[c.change] != 1 {
			t.Errorf("%s gives %s with %v, want %s with one change", c.mapping, got, o.Stats.Changes, c.want)
		}
	}
}

func TestALongListIsSearchedLikeAShortOne(t *testing.T) {
	scalars := rapid.SampledFrom([]string{
		`1`, `1.0`, `"1"`, `" 1.00"`, `"a"`, `"A"`, `true`, `"yes"`, `0`, `null`, `""`, `2e1`, `"20"`, `[1]`, `{}`,
		`-0`,
	})
	rapid.Check(t, func(t *rapid.T) {
		few := strings.Join(rapid.SliceOfN(scalars, 1, 3).Draw(t, "items"), ",")
		sought := strings.Join(rapid.SliceOfN(scalars, 3, 6).Draw(t, "sought"), ",")
		program := compile(t, engine.Options{}, "map: \"{{ s.map(try($ in $.l, 'fails')) }}\"")
		short := run(t, program, text(`{"s":[`+sought+`],"l":[`+few+`]}`))
		long := run(t, program, text(`{"s":[`+sought+`],"l":[`+strings.Repeat(few+",", 40)+few+`]}`))
		if long.Output != short.Output {
			t.Fatalf("got %s, want %s", long.Output, short.Output)
		}
	})
}

func TestAFixedClockGivesTheSameBytes(t *testing.T) {
	now := time.Date(2024, 1, 31, 10, 0, 0, 0, time.UTC)
	env := func(name string) (string, bool) { return "north", name == "SITE" }
	chain := []string{
		"steps: [{set: {a: '{{ uuid() }}'}}, {each: l, map: '{{ [{a: $root.a, b: uuid()}, {b: uuid()}] }}'}]",
		"map: \"{{ b }} {{ uuid() }} {{ now() }} {{ env('SITE') }}{{ env('HOME') }}\"",
	}
	input := strings.Repeat(`{"a":0,"l":[1,1]}`, 200)
	want := run(t, compile(t, engine.Options{Now: now, Env: env, Jobs: 1}, chain...), text(input))
	got := run(t, compile(t, engine.Options{Now: now, Env: env, Jobs: 3, BlockSize: 100}, chain...), text(input))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
	words := map[string]bool{}
	for word := range strings.FieldsSeq(want.Output) {
		words[word] = true
	}
	if len(words) != 2*800+2 || !words["2024-01-31T10:00:00Z"] || !words[`north"`] {
		t.Errorf("%d different words, as in %.150s", len(words), want.Output)
	}
}
