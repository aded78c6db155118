package csv_test

import (
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/format/csv"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// read is a case of reading, with blanks between its options.
func read(name, options, input, want, problem string) formattest.Case {
	return formattest.Case{Name: name, Options: strings.Fields(options), Input: input, Want: want, Problem: problem}
}

const oneTwo = `{"a":"1","b":"2"}`

func TestDelimiters(t *testing.T) {
	formattest.Check(t, csv.Format(), []formattest.Case{
		read("a word", "delimiter=semicolon", "a;b\n1;2\n", oneTwo, ""),
		read("long", "delimiter=||", "a||b\n1||2|3\n", `{"a":"1","b":"2|3"}`, ""),
		read("a word that is none", "delimiter=pipe", "a|b\n1|2\n", "", `not the delimiter "pipe"`),
		read("semicolon before comma", "", "a;b,c,d\n1;2,3,4\n", `{"a":"1","b,c,d":"2,3,4"}`, ""),
		read("tab before semicolon", "", "a;x\tb\n1;x\t2\n", `{"a;x":"1;x","b":"2"}`, ""),
		read("the one that fits", "", "a;x,b\n1,2\n", `{"a;x":"1","b":"2"}`, ""),
		read("a tie with a bar", "", "a|x,b\n1|x,2\n", "", "-I delimiter"),
		read("a tie of misfits", "", "a;x,b\n1\n1,2\n", "", "-I delimiter"),
		read("as wide as the columns", "columns=a,b,c", "1,2,x;y\n", `{"a":"1","b":"2","c":"x;y"}`, ""),
		read("after every row", "", "a,b\n1,2,\n1,2\n1,2,3\n", oneTwo+" "+oneTwo, "3 cells"),
		read("after a later row", "", "a,b\n1,2\n1,2,\n", oneTwo, "3 cells"),
		read("very many", "", "a,b\n"+strings.Repeat(",", 5000)+"x,\n1,2\n", oneTwo, "5002 cells"),
		read("very many, and no more", "", "a,b\n"+strings.Repeat(",", 5000)+"\n1,2\n", oneTwo, ""),
		read("very many, cut", "extra=ignore", "a,b\n1,2"+strings.Repeat(",x", 5000), oneTwo, ""),
		read("too many for a header", "", strings.Repeat(",", 1<<20)+"x\n", "", "more than"),
	})
}

func TestQuotesAndEscapes(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	formattest.Check(t, csv.Format(), []formattest.Case{
		read("single", "quote='", "a,b\n'1,''',\"2\n", `{"a":"1,'","b":"\"2"}`, ""),
		read("wide", "quote=þ", "þa;þ,b\nþ1þþþ,2\n", `{"a;":"1þ","b":"2"}`, ""),
		read("none", "quote=none", "a,b\n\"1,2\"\n", `{"a":"\"1","b":"2\""}`, ""),
		read("escapes", "escape=backslash", "a,b\n"+`"\"\n\\",\,\d`, `{"a":"\"\n\\","b":",\\d"}`, ""),
		read("null", "escape=backslash", "a,b\n"+`\N,\\N`, `{"a":null,"b":"\\N"}`, ""),
		read("a dump has no quotes", "escape=backslash", "a\tb\n\"1\"\t\\\n\n", `{"a":"\"1\"","b":"\n"}`, ""),
		read("a dump with commas", "escape=backslash", "a,b\n\"1\" x,2\n", "", "quote=none"),
		read("escapes not asked for", "", "a,b\n"+`"1\"x",2`, "", "escape=backslash"),
		read("single quotes not asked for", "", "a,b\n'1,x',2\n", "", "quote='"),
		read("rows in a broken quote", "", "a,b\n1,\"x\n1,2\n3,\"y\"\n1,2\n", "", "where rows end"),
		read("rows in a row of the wrong width", "", "a,b\n\"x,1\n1,2\n3,y\"\n1,2\n", "", "whole row"),
		read("too large", "", "a,b\n"+long+",\"x\"\n1,2\n", oneTwo, "larger"),
		read("too large, with lines", "", "a,b\n"+long+",\"x\n1,2\n\"\n", "", "larger"),
	})
}

func TestLooseQuotes(t *testing.T) {
	const merged = "a\tb\n1\t\"x\n2\ty\"\n"
	formattest.Check(t, csv.TabFormat(), []formattest.Case{
		read("text after a quote", "", "a\tb\n\"x\" y\t\"2\"\n", `{"a":"\"x\" y","b":"2"}`, ""),
		read("never closed", "", "a\tb\n\"x\t2\n1\t2\n", `{"a":"\"x","b":"2"} `+oneTwo, ""),
		read("two lines", "", "a\tb\n1\t\"x\ny\"\n", `{"a":"1","b":"x\ny"}`, ""),
		read("two rows or one", "", merged, "", "quote=none"),
		read("two rows", "quote=none", merged, `{"a":"1","b":"\"x"} {"a":"2","b":"y\""}`, ""),
		read("one row", `quote="`, merged, `{"a":"1","b":"x\n2\ty"}`, ""),
		read("in the first row", "header=false", "\"1\tx\n2\ty\"\n", "", "quote=none"),
		read("two cells or one", "", "a\tb\n\"1\t2\"\n", "", "quote=none"),
	})
}

func TestRowsThatAreNoEvents(t *testing.T) {
	const empty = `{"a":"","b":""}`
	formattest.Check(t, csv.Format(), []formattest.Case{
		read("comments", "comment=#", "#\"\na,b\n# x;y\n1,2\n#", oneTwo, ""),
		read("no comment in quotes", "comment=#", "a\n\"1\n#\"\n", `{"a":"1\n#"}`, ""),
		read("comment or header", "", "# a,b\n1,2\n", "", "header=true"),
		read("header", "header=true", "# a,b\n1,2\n", `{"# a":"1","b":"2"}`, ""),
		read("footer", "footer=2", "a,b\r\n1,2\r\n\r\n\"Sum,2\r\n\r\n", oneTwo, ""),
		read("nothing but footer", "footer=3", "a,b\n1,2", "", ""),
		read("empty rows", "empty-rows=keep", "a,b\r\n\r\n1,2\r\n,,\r\n", empty+" "+oneTwo+" "+empty, ""),
		read("only empty rows", "empty-rows=keep columns=a,b", ",\n\n", empty+" "+empty, ""),
		read("the header again", "", "a,b\n1,2\n\ufeff\"a\",\"b\"\na,b\n1,2\n", oneTwo+" "+oneTwo, ""),
		read("the header in another order", "", "a,b\n1,2\nb,a\n2,1\n", oneTwo, "another order"),
		read("the sep line again", "", "sep=;\na;b\n1;2\nsep=;\na;b\n1;2\n", oneTwo+" "+oneTwo, ""),
		read("the end of a DOS file", "ragged=true", "a,b\r\n1,2\r\n\x1a", oneTwo, ""),
		read("the names as data", "", "a,b\n\"a\",b\n", `{"a":"a","b":"b"}`, ""),
		read("one name again", "", "a\na\n", `{"a":"a"}`, ""),
		read("data as the header", "", "7,Bo\n1,2\n", `{"7":"1","Bo":"2"}`, "header=false"),
	})
}

func TestLineBreaksInDumps(t *testing.T) {
	const dump = "escape=backslash columns=a,b"
	formattest.Check(t, csv.Format(), []formattest.Case{
		read("CRLF in a cell", dump, "1\tx\r\\\ny\n1\t2\n", `{"a":"1","b":"x\r\ny"} `+oneTwo, ""),
		read("CR in cells", dump, "1,2\nx\ry,z\r\n", oneTwo+` {"a":"x\ry","b":"z\r"}`, ""),
		read("rows end in CRLF", dump, "1,x\\\r\ny\r\n1,2\r\n", `{"a":"1","b":"x\r\ny"} `+oneTwo, ""),
		read("LF in quotes, and CRLF", dump, "\"x\ny\",2\r\n1,2\r\n", `{"a":"x\ny","b":"2"} `+oneTwo, ""),
		read("rows end in CR", dump, "1,2\r1,2\r", oneTwo+" "+oneTwo, ""),

		read("LF and CR in CRLF rows", dump, "1,2\r\nx\ny,\\\rz\n\r\n", oneTwo+` {"a":"x\ny","b":"\rz\n"}`, ""),
		read("a bare CR in CRLF rows", dump, "1,2\r\n1,x\ry\r\n", oneTwo+` {"a":"1","b":"x\ry"}`, ""),
		read("blank lines among CRLF rows", dump, "\r\n1,2\r\n\r\n1,2\r\n\n", oneTwo+" "+oneTwo, ""),
		read("LF ends the last row", dump, "1,2\r\n2,y\n", oneTwo, "-I crlf=false"),
		read("LF ends a later row", dump, "1,2\r\n2,y\n3,z\r\n", oneTwo, "-I crlf=false"),
		read("LF in one column", "escape=backslash columns=a", "1\r\n2\n3\r\n", `{"a":"1"}`, "-I crlf=false"),
		read("LF in the first row", dump, "1,2\ny\r\n1,2\r\n", oneTwo, "-I crlf=true"),
		read("LF, stated", dump+" crlf=false", "1,x\r\n1,2\n", `{"a":"1","b":"x\r"} `+oneTwo, ""),
		read("CRLF, stated", dump+" crlf=true", "\r\n1,x\ny\r\n1,2\r\n", `{"a":"1","b":"x\ny"} `+oneTwo, ""),
	})
}

func TestDoubtfulFirstRows(t *testing.T) {
	formattest.Check(t, csv.Format(), []formattest.Case{
		read("data with empty cells", "", "Bo;-3,87;;\nAl;2;;\n", "", "-I header=false"),
		read("data with a quote", "", "5\" disk,2\n1,2\n", "", "-I header=false"),
		read("empty names", "", "a,,b,\n1,2,3,4\n", "", "-I header=true"),
		read("empty names, stated", "header=true", "a,,b,\n1,2,3,4\n", `{"a":"1","":"2","b":"3","_2":"4"}`, ""),
		read("a title with a number", "", "Account;7\na;b\n", `{"Account":"a","7":"b"}`, "-I skip=N"),
		read("a title over two columns", "", "Sales,\na,b\n1,2\n", "", "-I skip=N"),
		read("no title, stated", "header=true", "a,\nx,y\n", `{"a":"x","":"y"}`, ""),
		read("no title over data", "", "a,\nx,2\n", `{"a":"x","":"2"}`, ""),
	})
}
