package formats_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// detect returns the format, or else the error. A head that ends in … goes on.
func detect(table formats.Table, file, head string, options ...string) string {
	wanted := path.NewSet()
	wanted.Add([]string{"price"}, path.Required)
	detector := formats.Detector{Formats: table.Readable(), Options: formattest.Options(options...), Wanted: wanted}
	head, goesOn := strings.CutSuffix(head, "…")
	name, err := detector.Detect(file, head, !goesOn)
	if err != nil {
		return err.Error()
	}
	return name
}

func TestDetectionDoesNotDependOnTheOrderOfTheTable(t *testing.T) {
	undecided := formats.ErrUndecided.Error()
	cases := []struct{ file, head, options, want string }{
		{head: "", want: "json"},
		{head: "\n {…", want: "json"},
		{head: "[a=1,b\n", options: "skip=1", want: "json"},
		{head: "<…", want: undecided},
		{head: "<e…", want: "xml"},
		{head: "--\n\n--\n<e/>", options: "separator=--", want: "xml"},
		{head: "a=1,b=2\n…", want: "kv"},
		{head: "a=1,b=2…", want: undecided},
		{head: "sep=;\n…", want: "csv"},
		{head: "# hosts, by rack\n…", want: undecided},
		{head: "# hosts, by rack\nrack: 7\nhost: a\n", want: "yaml"},
		{head: "#id,name\n1,a\n…", want: "csv"},
		{head: "#Fields: a b\n…", want: "w3c"},
		{head: "#Fields: a b\nx: 1\n", want: "w3c"},
		{head: "a=1\n", options: "skip=1", want: "csv"},
		{head: "a\tb\n…", want: "csv"},
		{head: "a title\n…", want: undecided},
		{head: "a title\nid;Price\n…", want: "csv"},
		{head: "a title\nid;cost\n", want: "cannot tell the format from the first line"},
		{head: "{}", options: "pattern=.", want: "text"},
		{file: "a.csv", head: "a,b", options: "pattern=.", want: "text"},
		{file: "a.csv", head: "P…", want: undecided},
		{file: "a.csv", head: "PK\x03\x04…", want: "this is an office document"},
		{head: "[2024-01…", want: undecided},
		{head: "[{…", want: "json"},
		{head: "10:00:00,1\n", options: "header=false", want: "csv"},
		{head: "1,2\n", options: "columns=a,b", want: "csv"},
		{head: "// a=1\n", options: "comment=//", want: "csv"},
		{head: "8=FIX\n", options: "assign==", want: "kv"},
		{file: "a.TSV.gz", head: "{}", want: "tsv"},
		{file: "a.xml", head: "{}", options: "format=kv", want: "kv"},
		{file: "a.db", head: "SQLite format 3\x00", want: "this is an SQLite database; read it as sqlite:a.db"},
	}
	reversed := formats.All()
	slices.Reverse(reversed)
	for _, c := range cases {
		for _, table := range []formats.Table{formats.All(), reversed} {
			if got := detect(table, c.file, c.head, strings.Fields(c.options)...); !strings.HasPrefix(got, c.want) {
				t.Errorf("%q with %q: got %s, want %s", c.head, c.options, got, c.want)
			}
		}
	}
}

func TestATieIsRefused(t *testing.T) {
	table := formats.All()
	twin, _ := table.Named("kv")
	twin.Name = "twin"
	if got := detect(append(table, twin), "", "a=1\n"); !strings.Contains(got, "could be kv or twin") {
		t.Errorf("got %s", got)
	}
}

func TestAbilitiesFitTogether(t *testing.T) {
	for _, f := range formats.All() {
		if f.NewReader != nil && f.OpenBatches != nil {
			t.Errorf("%s is read in two ways", f.Name)
		}
		if f.CanWrite() && f.Extension == "" {
			t.Errorf("%s has no extension for --out-dir", f.Name)
		}
		for _, name := range f.ImpliedBy {
			if _, ok := format.FindOption(f.ReadOptions, name); !ok {
				t.Errorf("%s is implied by %s, which it does not take", f.Name, name)
			}
		}
	}
}
