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

func TestLogsAreTold(t *testing.T) {
	const access = `192.0.2.1 - - [10/Oct/2000:13:55:36 -0700] "GET /a=1,b HTTP/1.0" 200 2`
	const event = "CEF:0|V|P|one|scan|scan|high|src=a"
	headsByFormat := map[string][]string{
		"syslog": {
			"<34>1 - - - - - -", "<13>up,again", "<189>date=2025-01-02 a=1", "Jun 14 15:16:01 gate su: a, b",
			"2025-01-02T10:00:00.5+01:00 gate kernel: a=1", "2025-01-02T10:00:00Z gate su[1]: a", "6 <13>up7 <…",
			"Jun 14 15:16:01 gate syslogd 1.4: restart\nJun 14 15:16:02 gate su: a", "-- Boot 1f --",
			"Jun 14 15:16:01 gate nginx: " + access, "<13>1 - - - - - - not CEF: this",
		},
		"cef": {
			event, "Jun 14 15:16:01 gate su: " + event, `<13>1 - - - - - [a b="c"] ` + event, "gate " + event,
			"38 <13>" + event + "…", "LEEF:1.0|V|P|one|in|a=1\tb=2",
		},
		"clf": {access, "example.org:80 " + access, "fe80::1, " + access, access + ` "-" "cut`},
		"w3c": {"#Version: 1.0\n#Fields: a b", "#Fields: a,b", "#separator \\x09\n#path\tconn\n#fields\tts\n…"},
		"kv":  {`msg="` + event + `"`, "host=a " + access, "#Version: 1.0\n#Date: 2"},
		"csv": {"#Software: my own\nid,price"},

		formats.ErrUndecided.Error(): {"#Version: 1.0\n…", "38 <13>CEF:0|…", "Jun 14 15:16:01 gate up\n…"},
		"the first line is that of a log": {
			"2025-01-02T10:00:00+01:00 INFO main: up", "2025-01-02T10:00:00Z Starting server: up",
			"2025-01-02 10:00:00 Starting server: up", "Jun 14 15:16:01 all is well\nJun 14 15:16:02 still so",
		},
	}
	for want, heads := range headsByFormat {
		for _, head := range heads {
			if got := detect(formats.All(), "", head); !strings.HasPrefix(got, want) {
				t.Errorf("%q: got %s, want %s", head, got, want)
			}
		}
	}
}

func TestYAMLIsToldFromPairs(t *testing.T) {
	headsByFormat := map[string][]string{
		"yaml": {
			"kind: Pod\nspec:\n  a: 1\n…", "items:\n- a\n…", "a: 1\nb: 2", "a: 1\n---\n…", "# of a\n\na: 1\n",
			"# of a\n---\n…", "# of a\n- a: 1\n…", "a: see http://b\n  and c\nd: |\n  e\n…", "  a: 1\n  b: 2\n",
			"a: 'b: c' # d: e\r\nf: 1\r\n", "a: {b: 1, c: 2}\nd: 3\n", "- a: 1\n…", "a: 1\nb: 2\nc",
		},
		"kv": {
			"a: 1\n", "a: 1\na: 2\n…", "a: 1\nb: 2\na: 3\n…", "  a: 1\n  a: 2\n…", "a: 1, b: 2\n…", "a: 'x' b:2\n…",
			"a: 1,\n  b: 2\n…", "a:1\nb:2\n…", "a=b: c\nd=e: f\n…", "data: {}\n\ndata: {}\n…",
		},
		formats.ErrUndecided.Error(): {"a: 1\n…", "a: 1\nb: 2\n…", "# of a\n…"},
	}
	for want, heads := range headsByFormat {
		for _, head := range heads {
			if got := detect(formats.All(), "", head); got != want {
				t.Errorf("%q: got %s, want %s", head, got, want)
			}
		}
	}
	if got := detect(formats.All(), "", "a: 1\nb: 2\n---\n", "separator=---"); got != "kv" {
		t.Errorf("with a separator: got %s", got)
	}
}

func TestALogStaysATableIfAnOptionSaysSo(t *testing.T) {
	for head, option := range map[string]string{
		"---\ntitle: a\n---\nb,c\n":          "skip=3",
		"#separator \\x09\n#fields\tts\n1\n": "comment=#",
		"#Version: 1.0\n#Fields: a b\n1 2\n": "skip=2",
		"CEF:0|V|P|1|1|scan|7|src=a\n":       "header=false",
	} {
		if got := detect(formats.All(), "", head, option); got != "csv" {
			t.Errorf("%q with %s: got %s", head, option, got)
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
