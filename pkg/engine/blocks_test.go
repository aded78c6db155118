package engine_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
)

// scenario is a mapping with the pieces that inputs for it are made of, good and bad.
type scenario struct {
	mapping string
	head    string
	pieces  []string
}

// inputs draws inputs for the scenario.
func (s scenario) inputs() *rapid.Generator[string] {
	pieces := rapid.SliceOfN(rapid.SampledFrom(s.pieces), 0, 30)
	return rapid.Map(pieces, func(pieces []string) string { return s.head + strings.Join(pieces, "") })
}

func scenarios() []scenario {
	const fields = "map: {a: '{{ a }}', b: '{{ b | int }}', at: '{{ $line }}'}\n"
	const scopes = "map: {a: '{{ a }}', p: '{{ $parent.p }}', r: '{{ $root.r }}', at: '{{ $line }}'}\n"
	jsonLines := []string{
		`{"a":"x","b":1}` + "\n", "{\n \"a\": [1, {\"b\": 2}],\r\n \"b\": \"3\"\n}", `{"b":"z"}`, "\r", "\n",
		`{"a":`, `[`, `]`, `,`, `12`, `"é`, "\xff", ` true`, `{a:'b',}`, "/* c */", "\n--\n",
	}
	jsonDocuments := []string{
		`{"r":1,"o":{"p":2,"l":[{"a":1},{"a":2}]}}` + "\n",
		`{"o":[{"l":[{"a":3}],"p":"\u00e9"},{"l":[]}],"x":[[1]],"r":{"k":1}}`, `{"o":{"l":[`, `{"a":4},`, `{"a":5}`,
		`]}}`, `{"x":1}`, "\n", `[`, `]`, `,`, `{"o":{"l":null}}`,
	}
	xmlPieces := []string{
		`<e><a>x</a><b>1</b></e>`, "<e k='>'>\r\n<a>&amp;<![CDATA[<e>]]></a></e>", `<e/>`, `<e><b>&z;</b></e>`,
		`<p>2</p>`, `<r>3</r>`, `<o>`, `</o>`, `<d>`, `</d>`, `<events>`, `</events>`, `<event><a>1</a></event>`,
		`<n:e><a>5</a></n:e>`, `<!-- <e> -->`, `<?xml version="1.0"?>`, "\n", `<e>`, `</e>`,
		`<o><e><a>é</a></e></o>`, "\n--\n",
	}
	csvPieces := []string{
		"x,1\n", "\"p\r\nq\",2\r\n", "\"\"\"\",3\r", "5\",4\n", "a,b\n", ",\n", "\n", `"`, "y", ",", "z,z\n",
		"\xff,1\n", "title\n", "a;b\n", "--\n",
	}
	oddPieces := slices.Concat(csvPieces, []string{
		"b,a\n", "\ufeffa,b\r\n", "1,2,\n", "# c,\"\n", "#", "\r", `\`, "\\N,\\,\n", "'=1,2\n", "þ", "||", "a|b\n",
	})
	tsvPieces := []string{"1\tx\n", "2\t\"y\n", "3\tz\"\r\n", "\"p\"\t\"q\" r\n", "\t", "\n", `"`, "w"}
	kvPieces := []string{
		"a=x b=1\n", "a=\"p q\" b=z\r\n", "a=1,\n", "b=2\n", "b:3,\n", "\n", "word", " ", "\"", "{}\n", "--\n",
		"é=1\r",
	}
	yamlPieces := []string{
		"---\n", "--- # c\r\n", "...\n", "a: x\n", "b: 1\r", "- a: y\n", "  b: 2\r\n", "- &k {a: 1}\n", "- *k\n",
		"  - z\n", "-", " ", "\n", "# c\n", "%TAG ! t:\n", "--- [{a: 1},\n {b: z}]\n", "\ufeff",
		"\"", "\xff", "- !t |\n",
	}
	return append([]scenario{
		{"input: {format: json}\n" + fields, "", jsonLines},
		{"input: {format: json, lenient: true}\n", "", jsonLines},
		{"input: {format: json, separator: --}\noutput: {format: csv}\n", "", jsonLines},
		{
			"map: {i: '{{ $index }}'}\noutput: {array: true}\n",
			"[",
			[]string{`{"a":1},`, "{\"a\":[{\"a\":2},{\"a\":3}]},\n", `{"a":4}]`, "\n", `"s",`},
		},
		{"input: {format: json}\neach: o.l\n" + scopes, "", jsonDocuments},
		{"input: {format: json, lenient: true}\neach: o.l\nkeep-empty: true\n", "", jsonDocuments},
		{"input: {format: json}\neach: ..l\n" + scopes, "", jsonDocuments},
		{"input: {format: xml}\n" + fields, "", xmlPieces},
		{"input: {separator: --}\noutput: {format: xml}\n", "<e/>", xmlPieces},
		{"each: d.e\n" + scopes, "<d>", xmlPieces},
		{"each: d.o.e\nkeep-empty: true\nmap: {a: '{{ a }}'}\n", "<d>", xmlPieces},
		{"each: ..e\nmap: {a: \"{{ xpath('//e/a') }}\", k: '{{ $parent.@k }}'}\n", "<d k='1'>", xmlPieces},
		{"input: {format: csv}\n" + fields, "a,b\n", csvPieces},
		{"input: {format: csv}\n" + fields, "", csvPieces},
		{"input: {format: csv, separator: --}\noutput: {format: kv}\n", "", csvPieces},
		{"input: {format: csv, skip: 1}\n", "", csvPieces},
		{"", "", csvPieces},
		{"input: {format: csv}\n", "a,b\n", oddPieces},
		{"input: {format: csv, comment: '# ', footer: 2}\n" + fields, "", oddPieces},
		{"input: {format: csv, empty-rows: keep, header: false, escape: backslash}\n", "", oddPieces},
		{"input: {delimiter: '||', quote: þ, ragged: true}\noutput: {format: csv, quote: none}\n", "a||b\n", oddPieces},
		{"input: {format: tsv}\n" + fields, "a\tb\n", tsvPieces},
		{"input: {format: tsv, header: false}\n", "", tsvPieces},
		{"", "", []string{"[", "1", "]", " up", "10:00", "<", "a", ":", ",", "\x00", "PK\x03\x04", "\n"}},
		{"input: {format: yaml}\n" + fields, "", yamlPieces},
		{"input: {format: yaml}\n", "- 1\n", yamlPieces},
		{"input: {format: kv}\n" + fields, "", kvPieces},
		{"input: {format: kv, separator: --}\n", "", kvPieces},
		{"input: {pattern: '(?P<a>\\w)=(?P<b>\\w)'}\n" + fields, "", kvPieces},
		{"input: {format: kv, start: ^a}\n" + fields, "", kvPieces},
	}, logScenarios()...)
}

func logScenarios() []scenario {
	const line = "set: {at: '{{ $line }}'}\n"
	traces := []string{"1 a\n", "2\r\n", " at b\n", "\n", "\r", " ", "3", "é", "\xff", "a line that is long"}
	messages := []string{
		"<34>1 - h a - - [a b=\"c\"] up\n", "Mar  5 01:02:03 h a: up\r\n", "Mar  5 01:02:03 h up\n", "<1>",
		"7 <13>a\nb", "5 <1>a\n", "30 <13>", "5", " ", "\n", "-- Reboot --\n", "CEF:0|a|b|c|d|e|f|", "g=1 h=2\n",
		"\tat b\n",
	}
	requests := []string{"a - - [5/Mar/2025:01] ", `"GET / HTTP/1.1" 200 1`, ` "-" "b"`, `"`, "\n", "\r\n", "--\n"}
	rows := []string{
		"#Fields: a b\r\n", "#Fields: b\n", "#Version: 1\n", "#separator ;\n", "#fields;a;b\n", "#types;x;set[x]\n",
		"1 2\n", "3\n", "4;5,6\n", "#", "\xff", " ", "\n", "--\n",
	}
	return []scenario{
		{"input: {format: text, start: '^\\d'}\nmap: {a: '{{ $ }}', at: '{{ $line }}'}\n", "", traces},
		{"input: {start: '^$|g$', pattern: '%{INT:a:int}(?<b>.*)'}\n" + line, "", traces},
		{"input: {widths: 'a:1,:1,b:3'}\n" + line, "", traces},
		{"input: {format: syslog}\n" + line, "", messages},
		{"input: {format: syslog, start: '^\\S'}\n" + line, "", messages},
		{"input: {format: cef}\n" + line, "", messages},
		{line, "", messages},
		{"input: {format: clf}\n" + line, "", requests},
		{"input: {format: clf, separator: --}\n", "", requests},
		{"input: {format: w3c}\n" + line, "", rows},
		{"input: {format: w3c, separator: --}\n", "", rows},
		{"map: {a: '{{ a }}', b: '{{ b }}'}\n", "", rows},
	}
}

// checkIndependence compares a run in one block with one that is divided as given.
func checkIndependence(t fataler, yaml, input string, options engine.Options, readSize int) {
	t.Helper()
	undivided := engine.Options{Jobs: 1, MaxEventSize: options.MaxEventSize, StopOnError: options.StopOnError}
	want := run(t, compile(t, undivided, yaml), text(input))
	source := text(input)
	if readSize > 0 {
		source = dribble(input, readSize)
	}
	if diff := cmp.Diff(want, run(t, compile(t, options, yaml), source)); diff != "" {
		t.Fatalf("mapping %q\ninput %q\n(-in one block +in blocks of %d):\n%s", yaml, input, options.BlockSize, diff)
	}
}

func TestOutputDoesNotDependOnBlocksOrWorkers(t *testing.T) {
	for i, s := range scenarios() {
		t.Run(strconv.Itoa(i), rapid.MakeCheck(func(t *rapid.T) {
			checkIndependence(t, s.mapping, s.inputs().Draw(t, "input"), engine.Options{
				Jobs:         rapid.IntRange(1, 5).Draw(t, "jobs"),
				BlockSize:    rapid.IntRange(1, 90).Draw(t, "block size"),
				MaxEventSize: rapid.SampledFrom([]int{0, 0, 12, 40}).Draw(t, "limit"),
			}, rapid.IntRange(0, 9).Draw(t, "read size"))
		}))
	}
}

func FuzzBlocks(f *testing.F) {
	all := scenarios()
	for i, s := range all {
		f.Add(uint8(i), s.head+strings.Join(s.pieces, ""), uint8(5), uint8(0))
	}
	// A block ends in what only looks like the start of a character.
	f.Add(uint8(1), "\xf0\x92\xac0", uint8(2), uint8(1))
	// A fault shows only after the limit has been passed.
	f.Add(uint8(1), `{"a":"\0","b":[1,2,3,4,5]}`, uint8(5), uint8(10))
	f.Fuzz(func(t *testing.T, which uint8, input string, blockSize, limit uint8) {
		options := engine.Options{Jobs: 2, BlockSize: 1 + int(blockSize), MaxEventSize: int(limit)}
		checkIndependence(t, all[int(which)%len(all)].mapping, input, options, 0)
	})
}
