package formats_test

import (
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
)

func TestAGuessNeedsGoodEvidence(t *testing.T) {
	linesByFormat := map[string][]string{
		"json": {`[1, 2]`, `["a"] ["b"]`, `[]`, `[2024, 1]`, `[`, `[a] [b]`, "\x1e{}"},
		"xml":  {`<?xml?>`, `<!-- -->`, `<é/>`},
		"kv": {
			`a=1 b`, `ns:key=1`, `"a b"=1`, `@t=1`, `a:1`, `symbol: 'G, N' price:55.6f`, `name: Jo Smith, city: York`,
			`symbol:"A",`, `at:10:00 tags:a,b`, "a:1\tb:x y", `Data Source=x;Password=y`,
		},
		"csv": {
			`name`, `"full name"`, `dc:title,b`, `First name, Last name`, `land,2019,2020`, `,0,1,2`, `# a, b`,
			`Land;1/22/20;1/23/20`, `Time (h:m),Level`, `INFO,WARN`, `"a, 1",b`, `Sex (1=m);Age (0=no);Job (0=no)`,
		},
	}
	for want, lines := range linesByFormat {
		for _, line := range lines {
			if got := detect(formats.All(), "", line+"\n"); got != want {
				t.Errorf("%q: got %s, want %s", line, got, want)
			}
		}
	}
}

func TestOtherLinesAreRefused(t *testing.T) {
	linesByReason := map[string][]string{
		"is that of a log": {
			`2025-01-02 10:00:00,123 INFO up`, `2024-01-01T10:00:00Z a=1`, `10:00:01 up`, `Jun 14 15:16:01 su: a, b`,
			`[Sun Dec 04 04:47:44 2005] [notice] up`, `[2024-01-01 10:00:00] up`, `[    0.000000] Linux`,
			`20171223-22:15:29:606|Step|3`, `I0102 10:00:00.1 a, b`, `17/06/09 20:10:40 INFO a, b`, `INFO:root:up`,
			`ERROR: disk is full`, `[WARN] a`, `1286536308.779 180 a, b`,
		},
		"cannot tell the format": {
			`<34>1 a`, `< a`, `1=a`, `Note: this is it`, `http://a/b`, `1,Bo`, `Bo,1.5`, `Bo,bo@example.com`, `7`,
			`Starting server, please wait`, `[main] started`, `CEF:0|V|P|1.0|100|scan|10|src=1`,
			`192.0.2.1 - - [10/Oct/2000:13:55:36 -0700] "GET / HTTP/1.0" 200 2 (a, b)`,
		},
		"a PDF":                {"%PDF-1.7"},
		"-I encoding=utf-16le": {"a\x00,\x00b\x00"},
		"binary data":          {"\x01\x02,a"},
	}
	for want, lines := range linesByReason {
		for _, line := range lines {
			if got := detect(withoutLogs(), "", line+"\n"); !strings.Contains(got, want) {
				t.Errorf("%q: got %s, want %s", line, got, want)
			}
		}
	}
}

func withoutLogs() formats.Table {
	return formats.All().Where(func(f format.Format) bool { return !f.Log })
}

func TestARefusalOffersWhatMayBeRight(t *testing.T) {
	journal := format.Format{Name: "journal", Log: true, NewReader: formats.Default().NewReader}
	table := append(withoutLogs(), journal)
	for line, end := range map[string]string{
		"2025-01-02 10:00:00,123 INFO up": "--from (journal), name its parts with -I pattern=REGEX, " +
			"or take whole lines with --from text",
		"2025-01-02 10:00:00,7": "-I header=false",
		"1,Bo":                  "-I header=false",
		"# made today":          "-I 'comment=#'",
	} {
		if got := detect(table, "", line+"\n"); !strings.HasSuffix(got, end) {
			t.Errorf("%q: got %s, want it to end in %s", line, got, end)
		}
	}
}
