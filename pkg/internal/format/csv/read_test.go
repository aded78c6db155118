package csv_test

import (
	stdcsv "encoding/csv"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/format/csv"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

func TestRead(t *testing.T) {
	const row = `{"a":"1","b":"2"}`
	formattest.Check(t, csv.Format(), []formattest.Case{
		{Name: "bar", Input: "a|b\r1|2", Want: row},
		{Name: "sep line", Input: "sep=^\r\na^b\r\n1^2\r\n", Want: row},
		{Name: "comma inside a name", Input: "a, x;b\n1;2\n", Want: `{"a, x":"1","b":"2"}`},
		{Name: "quoted delimiter in the header", Input: "\"a;x\",b\n1,2\n", Want: `{"a;x":"1","b":"2"}`},
		{Name: "wide delimiter", Options: []string{"delimiter=§"}, Input: "a§b\n1§¢\n", Want: `{"a":"1","b":"¢"}`},
		{Name: "padding", Input: "a, \"b\"\n1, \"2\"\n1,  2\n", Want: row + ` {"a":"1","b":" 2"}`},
		{Name: "lined up", Input: "a,   b\n1,  2\n", Want: row},
		{Name: "blank rows", Input: "\n,\na,b\n , \n1,2\n\"\",\n", Want: row + ` {"a":"","b":""}`},
		{
			Name:  "unnamed last column",
			Input: "a,b,\n1,2,\n1,2\n1,2,3\n",
			Want:  row + " " + row + ` {"a":"1","b":"2","":"3"}`,
		},
		{Name: "line breaks survive", Input: "a,b\n\"1\r\n\r\",\"\"\"\"\n", Want: `{"a":"1\r\n\r","b":"\""}`},
		{Name: "inches", Input: "a,b\n5\" disk,2\n", Want: `{"a":"5\" disk","b":"2"}`},
		{Name: "skip", Options: []string{"skip=2"}, Input: "My \"title\r\n\r\na,b\r\n1,2", Want: row},
		{Name: "no header", Options: []string{"header=false"}, Input: "1; 2\n", Want: `{"field1":"1","field2":" 2"}`},
		{Name: "columns", Options: []string{"columns=a,b"}, Input: "1,2\n", Want: row},
		{
			Name:    "a cell that is a column's name",
			Options: []string{"columns=a,b"},
			Input:   "b,2\n",
			Want:    `{"a":"b","b":"2"}`,
		},
		{Name: "columns and a header", Options: []string{"columns=b,a"}, Input: "a,b\n1,2\n", Want: row},
		{
			Name:    "columns in place of a header",
			Options: []string{"columns=a,b", "header=true"},
			Input:   "x,y\n1,2\n",
			Want:    row,
		},
		{
			Name:    "ragged",
			Options: []string{"ragged=true"},
			Input:   "a,b\n1\n1,2,3\n",
			Want:    `{"a":"1","b":null}`,
			Problem: "3 cells",
		},
		{Name: "extra", Options: []string{"extra=ignore"}, Input: "a,b\n1,2,3\n", Want: row},
		{Name: "null", Options: []string{"null=NA"}, Input: "a,b\nNA,\"NA\"\n", Want: `{"a":null,"b":"NA"}`},
		{Name: "trim", Options: []string{"trim=true"}, Input: " a ,b\n 1\t, \" 2\" \n", Want: `{"a":"1","b":" 2"}`},
		{
			Name:    "infer where a point is no decimal mark",
			Options: []string{"infer=true", "thousands=."},
			Input:   "a;b\n1.500;2\n",
			Want:    `{"a":"1.500","b":2}`,
		},
		{Name: "guard", Input: "a,b\n'=1,'tis\n", Want: `{"a":"=1","b":"'tis"}`},
		{Name: "decimal commas in one column", Options: []string{"decimal=,"}, Input: "a\n1,5\n", Want: `{"a":"1,5"}`},
		{Name: "title in a row of cells", Input: "Sales,,\na,b,c\n", Problem: "skip"},
		{Name: "comments above", Input: "# made today\n# by a script\na,b\n", Problem: "comment=#"},
		{Name: "title with a comma", Input: "Sales, March\na;b\n1;2\n", Problem: "skip"},
		{Name: "text after a quote", Input: "a,b\n\"1\"x,2\n1,2\n", Want: row, Problem: "closing quote"},
		{Name: "open quote", Input: "a,b\n1,2\n\"1,2\n", Want: row, Problem: "not closed"},
	})
}

func FuzzAgainstEncodingCSV(f *testing.F) {
	for _, seed := range []string{"a,b\n\"1\n,\"\"\",\n\n3,4", "\"\"\n", "a,\"b\"c\n", "\"a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// encoding/csv changes CR inside quotes, and does not end lines with it.
		if !utf8.ValidString(text) || strings.Contains(text, "\r") || strings.Contains(text, "sep=") {
			return
		}
		events, problems := formattest.Read(t, csv.Format(), text, "header=false", "delimiter=,", "formulas=keep")
		want, err := stdcsv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil {
			return // evmap also takes stray quotes, and rows of bare delimiters of any width
		}
		var got [][]string
		for _, event := range events {
			var fields map[string]string
			if err := json.Unmarshal([]byte(event), &fields); err != nil {
				t.Fatal(err)
			}
			cells := make([]string, len(fields))
			for i := range cells {
				cells[i] = fields["field"+strconv.Itoa(i+1)]
			}
			got = append(got, cells)
		}
		// Only quotes tell a blank row from one that counts, and encoding/csv does not show them.
		blank := func(cells []string) bool { return strings.Trim(strings.Join(cells, ""), " \t") == "" }
		got, want = slices.DeleteFunc(got, blank), slices.DeleteFunc(want, blank)
		if len(problems) > 0 || !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %q with problems %q, want %q", got, problems, want)
		}
	})
}
