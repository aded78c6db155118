package csv_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/csv"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// write returns the table of one record, or else the error.
func write(layout format.Layout, holes []value.Value, options ...string) string {
	writer, err := csv.Format().NewWriter(layout, formattest.Options(options...))
	if err != nil {
		return err.Error()
	}
	block, err := writer.NewEncoder(new(value.Arena)).Append(nil, &format.Record{Holes: holes})
	if err != nil {
		return err.Error()
	}
	var out strings.Builder
	sink := writer.Open(format.Target{Writer: &out})
	if err := cmp.Or(sink.Write(block), sink.Close(true)); err != nil {
		return err.Error()
	}
	return out.String()
}

func TestWrite(t *testing.T) {
	cases := []struct{ options, a, b, want string }{
		{"quote=all bom=true", `1`, `null`, "\ufeff\"a\",\"b\"\n\"1\",\n"},
		{"quote='", `"x'y"`, `"\""`, "a,b\n'x''y',\"\n"},
		{"quote=none", `"\""`, `2`, "a,b\n\",2\n"},
		{"quote=none", `"x,y"`, `2`, `"x,y" needs quotes, and the output has none`},
		{"quote=none null=NA", `"NA"`, `2`, `"NA" needs quotes, and the output has none`},
		{"delimiter=||", `"x|"`, `"|y"`, "a||b\n\"x|\"|||y\n"},
		{"escape=backslash", `"\"\n"`, `null`, "a,b\n\"\\\"\\n\",\\N\n"},
		{"escape=backslash delimiter=tab", `"\"\t"`, `"\\N"`, "a\tb\n\"\\t\t\\\\N\n"},
		{"escape=backslash quote=none", `"x,y"`, `""`, "a,b\nx\\,y,\n"},
		{"bom=true encoding=utf-16", `1`, `2`, "a,b\n1,2\n"},
		{"", `"b"`, `"a"`, "a,b\n\"b\",a\n"},
	}
	for _, c := range cases {
		options := strings.Fields(c.options)
		mapped := write(formattest.Layout("a", "b"), formattest.Holes(c.a, c.b), options...)
		collected := write(formattest.Layout(), formattest.Holes(`{"a":`+c.a+`,"b":`+c.b+`}`), options...)
		if mapped != c.want || collected != c.want {
			t.Errorf("%s: got %q and %q, want %q", c.options, mapped, collected, c.want)
		}
	}
}

func TestPostgreSQLsEndMarkerIsQuoted(t *testing.T) {
	const want = "a\n\"\\.\"\n"
	mapped := write(formattest.Layout("a"), formattest.Holes(`"\\."`))
	collected := write(formattest.Layout(), formattest.Holes(`{"a":"\\."}`))
	if mapped != want || collected != want {
		t.Errorf("got %q and %q", mapped, collected)
	}
}

func TestOptionsThatCannotWorkAreRefused(t *testing.T) {
	for options, want := range map[string]string{
		"quote=ab":                        "quote is one mark",
		"quote=,":                         "delimiter is text without a quote",
		"delimiter=":                      "delimiter is text",
		"delimiter=n escape=backslash":    "cannot begin with a letter",
		"bom=true encoding=windows-1252":  "byte-order mark",
		"quote=none delimiter=a null=nil": `the name "a" needs quotes`,
	} {
		if got := write(formattest.Layout("a"), nil, strings.Fields(options)...); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", options, got, want)
		}
	}
}

func TestRowsGoUnderTheHeaderThatIsThere(t *testing.T) {
	for existing, want := range map[string]string{
		"b,c,a\n0,0,0\n":  "2,,1\n",
		"sep=^\r\na^b\n":  "1^2\n",
		"\"a\"\t\"b\"":    "1\t2\n",
		"# x,a,b\n":       ",1,2\n",
		"\n":              "a,b\n1,2\n",
		"a,c\n":           `the file that is added to has no column "b"`,
		"a|x,b\n1|1,2\n,": `the header of the file cannot be read: both "," and "|" could be the delimiter`,
	} {
		layout := formattest.Layout("a", "b")
		layout.Existing = existing
		if got := write(layout, formattest.Holes(`1`, `2`), "bom=true"); got != want {
			t.Errorf("%q: got %q, want %q", existing, got, want)
		}
	}
}
