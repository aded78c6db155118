package engine_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
)

// habitCase is an event that a reader can learn, with a mapping that picks from it.
type habitCase struct{ mapping, event string }

func habitCases() []habitCase {
	const fields = "map: ['{{ a }}', '{{ n }}', '{{ o.b }}', '{{ t }}', '{{ z }}']\n"
	return []habitCase{
		{
			"input: {format: json}\n" + fields,
			`{"a":"x y","n":-10.25,"o":{"b":123456789012,"c":[{"b":null}]}, ` +
				`"t" : true,"a key that is rather long":false,"z":0}`,
		},
		{"input: {format: json}\n", `{"a":"x","b":{"a":1,"c":2},"c": null}`},
		{
			"input: {format: json}\nmap: ['{{ $ | entries }}', '{{ b.a }}']",
			`{"a":"x","b":{"a":1},"\u0063":[[],{}], "l":1.5}`,
		},
		{"input: {format: kv, assign: '=', delimiter: space}\n" + fields, `a="x y" n=-1.5 o.b= t=nul z=p,q`},
		{"input: {format: kv, assign: '=', delimiter: ','}\n" + fields, `a="x,y",n=1 2,t=z`},
		{
			"input: {format: xml}\nmap: ['{{ @k }}', '{{ a }}', '{{ o.b }}', '{{ o.b.@u }}', " +
				"'{{ o.b | entries }}', '{{ n }}', '{{ t.#text }}', '{{ z[0] }}']",
			`<e k='1'><p:a>x y</p:a> <o><b u="m">5</b><c>skip</c></o><n xsi:nil="true"/><t>7</t><z></z></e>`,
		},
		{
			"input: {format: xml}\nmap: ['{{ @a }}', '{{ @b }}', '{{ t }}', '{{ u.@c }}']",
			`<e a="1" b="1"><t>1</t><u c='&lt;'>x</u></e>`,
		},
		{
			"input: {format: xml}\nmap: ['{{ o | markup }}', '{{ $ | markup }}']",
			`<e a=""><t>1</t><o><u c='x'/><v></v></o></e>`,
		},
		{"input: {format: xml, infer: true, lists: t}\n", `<e a="1"><t>2</t> mixed <u c='x'> </u><u>true</u></e>`},
	}
}

// checkHabit compares what a reader makes of an event after others with what it makes of it alone.
func checkHabit(t fataler, c habitCase, event string) {
	t.Helper()
	// The padding lets a reader look ahead, and the small blocks let it learn how the input is written.
	usual := strings.Repeat(c.event+"\n", 20)
	padding := "\n" + strings.Repeat(" ", 100)
	options := engine.Options{Jobs: 1, BlockSize: len(usual) / 2}
	alone := run(t, compile(t, engine.Options{BlockSize: 1}, c.mapping), text(event))
	before := run(t, compile(t, engine.Options{BlockSize: 1}, c.mapping), text(c.event+"\n"))
	after := run(t, compile(t, options, c.mapping), text(usual+event+padding))
	last, beginsAsUsual := strings.CutPrefix(after.Output, strings.Repeat(before.Output, 20))
	sameOutput := beginsAsUsual && last == alone.Output
	sameFailure := after.Stats.Complete() == (alone.Stats.FailedInputs == 0)
	if !sameOutput || !sameFailure || after.Stats.Rejected != alone.Stats.Rejected {
		t.Fatalf("%q alone gives %q, %q\nand after others %q, %q",
			event, alone.Output, alone.Messages, last, after.Messages)
	}
}

func TestHabitsChangeNoResult(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"", "0", "9", "e", ".", "-", "a", "l", "é", " ", "\t", `"`, "'", `\`, `\n`, ",", ":", "=", "}", "<", ">",
		"&lt;", "&x;", "]]>", "\x01", "12345678",
	})
	for _, c := range habitCases() {
		rapid.Check(t, func(t *rapid.T) {
			at := rapid.IntRange(1, len(c.event)-1).Draw(t, "place")
			piece := pieces.Draw(t, "piece")
			removed := rapid.IntRange(0, 1).Draw(t, "removed")
			checkHabit(t, c, c.event[:at]+piece+c.event[at+removed:])
		})
	}
}
