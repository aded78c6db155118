package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// needing returns the reading of a mapping that needs some columns.
func needing(columns string, options ...string) reading {
	how := reading{options: options}
	if columns == "" {
		return how
	}
	how.demand = formattest.Demand()
	how.demand.Whole = false
	for column := range strings.SplitSeq(columns, ",") {
		how.demand.Fields.Add(strings.Split(column, "."), path.Required)
	}
	return how
}

// check compares a reading in blocks of several sizes with want, which stands for any more text if it ends in "…".
func check(t *testing.T, name string, how reading, file, want string) {
	t.Helper()
	for _, size := range []int{blockSize, 1, 100} {
		how.tune = inBlocksOf(size)
		got := how.read(t, file).String()
		part, isPart := strings.CutSuffix(want, "…")
		if got != want && (!isPart || !strings.Contains(got, part)) {
			t.Errorf("%s, in blocks of %d:\ngot  %s\nwant %s", name, size, got, want)
		}
	}
}

func TestHeaders(t *testing.T) {
	for _, c := range []struct {
		grid string
		how  reading
		want string
	}{
		{"a,b;1;;,2;;", needing(""), `2{"a":1,"b":null} 4{"a":null,"b":2}`},
		{"a;1;;2;;", needing("", "empty-rows=keep"), `2{"a":1} 3{"a":null} 4{"a":2}`},
		{";,,a,b;,,1,2", needing(""), `3{"a":1,"b":2}`},
		{"a,a,,b;1,2,3,4;1,2,,4,5", needing(""), `2{"a":1,"a_2":2,"field3":3,"b":4} 3{"a":1,"a_2":2,"b":4,"field5":5}`},
		{"field2,,b;1,2,3", needing(""), `2{"field2":1,"field2_2":2,"b":3}`},
		{"a;1", needing("field9"), `2{"field9":null}`},
		{" ID ,x.y;1,2", needing("id,x.y"), `2{"id":1,"x":{"y":2}}`},
		{"name;1", needing("nam"), `there is no column "nam"; the columns are "name"…`},
		{"a,b", needing(""), ``},
		{"1;2,3", needing("", "header=false"), `1{"field1":1,"field2":null} 2{"field1":2,"field2":3}`},
		{",1,2", needing("", "columns=a,b"), `1{"a":1,"b":2}`},
		{"a,b;1,2", needing("", "columns=a,b"), `2{"a":1,"b":2}`},
		{"x,y;1,2", needing("", "columns=a,b", "header=true"), `2{"a":1,"b":2}`},
		{"7,x;1,2", needing(""), `this row is taken for the header, though it looks like data…`},
		{"Title;;a,b,c;1,2,3", needing("b"), `this is the header; skipped 1 row above it 4{"b":2}`},
		{"x,y;a,b;1,2", needing("b"), `columns are named in row 2, below rows that may be data…`},
		{"x,y;a,b;1,2", needing("b,c"), `there is no column "b", "c"…`},
		{"Title;a,b,,c,;x,1,7,3,9", needing(""), `pass over it with -I skip=1…`},
		{"a,b;1,2;3,4,,x,y,z", needing(""), `2{"a":1,"b":2} 3{"a":3,"b":4,"field4":"x","field5":"y","field6":"z"}`},
		{"By,Ann;On,Monday;a,b,c,d;1,2,3,4", needing(""), `pass over it with -I skip=2…`},
		{"By,Ann;,,,a,b,c,d;,,,1,2,3,4", needing(""), `pass over it with -I skip=1…`},
		{"By,Ann;;a,b,,c,d;1,2,,3,4", needing(""), `pass over it with -I skip=2…`},
		{"Title;7,2,9", needing(""), `pass over it with -I skip=N…`},
		{"a,b;1,2;a,b;a,4;a,b", needing(""), `2{"a":1,"b":2} 4{"a":"a","b":4}`},
		{"x,y;1,2;x,y", needing("", "columns=a,b", "header=true"), `2{"a":1,"b":2}`},
		{"a,b;1,2;b,a;3,4", needing(""), `the header comes again with its columns in other places…`},
		{"a,b;a,b,c", needing(""), `2{"a":"a","b":"b","field3":"c"}`},
		{"a;a", needing(""), `2{"a":"a"}`},
		{"7,x;7,x", needing("", "header=true"), `2{"7":7,"x":"x"}`},
		{"a,b;a,b", needing("", "header=false"), `1{"field1":"a","field2":"b"} 2{"field1":"a","field2":"b"}`},
		{"x,y;;a,b;1,2", needing("b"), `above it 4{"b":2}…`},
		{"Title;;a,b,c;1,2,3", needing(""), `row 1, "Title", is no header…`},
		{"Title;a,b;1,2", needing(""), `pass over it with -I skip=1…`},
		{"Title;;a,b;1,2", needing("", "skip=2"), `4{"a":1,"b":2}`},
		{"Title;;a,b;1,2", needing("", "sheet=*"), `above it 4{"a":1,"b":2}…`},
		{"a;1,2,3", needing("", "header=true"), `2{"a":1,"field2":2,"field3":3}`},
		{",a;x,y", needing(""), `2{"field1":"x","a":"y"}`},
		{"a;1", needing("a", "skip=5"), ``},
		{"a;1;2;;Total;;", needing("", "footer=2"), `2{"a":1}`},
		{"a;1", needing("", "footer=9"), ``},
		{" a ,b; x , NA ", needing("", "trim=true", "null=NA"), `2{"a":"x","b":null}`},
	} {
		check(t, fmt.Sprint(c.grid, c.how.options), c.how, bookOf(gridOf(c.grid)).zipped(), c.want)
	}
}

func TestASkipIsNotAdvisedForAllSheets(t *testing.T) {
	file := bookOf(gridOf("a,b;1,2"), gridOf("By,Ann;a,b,c,d;1,2,3,4")).zipped()
	check(t, "a title", needing("", "sheet=*"), file, `read this sheet alone with -I skip=1…`)
}

func TestACellFarBelowAndRightOfTheHeaderIsKept(t *testing.T) {
	file := bookOf(gridOf("a" + strings.Repeat(";1", 40) + ";1,,2")).zipped()
	check(t, "a note", reading{}, file, `41{"a":1} 42{"a":1,"field3":2}…`)
}

func TestEmptyRowsAreCountedBetweenTheOthers(t *testing.T) {
	for _, size := range []int{blockSize, 1} {
		got := reading{tune: inBlocksOf(size)}.read(t, bookOf(gridOf(";a;;1;;;2;;;;")).zipped())
		if got.changes[value.EmptyRow] != 3 {
			t.Errorf("in blocks of %d, %d are counted, want 3", size, got.changes[value.EmptyRow])
		}
	}
}

func TestARepeatedHeaderIsCounted(t *testing.T) {
	for _, size := range []int{blockSize, 1} {
		got := reading{tune: inBlocksOf(size)}.read(t, bookOf(gridOf("a,b;a,b;1,2;;a,b")).zipped())
		if got.changes[value.RepeatedHeader] != 2 || got.changes[value.EmptyRow] != 1 {
			t.Errorf("in blocks of %d, got %v, want 2 headers and 1 empty row", size, got.changes)
		}
	}
}

func TestChoiceOfSheet(t *testing.T) {
	const book = "xl/workbook.xml"
	two := func() parts { return bookOf(gridOf("a,b;1,2"), gridOf("b,c;3,4")) }
	hidden := func(p parts) parts { return p.replace(book, `name="S1"`, `name="S1" state="hidden"`) }
	blank := bookOf("").replace(firstSheet, "<sheetData></sheetData>", "<sheetData/>")
	chart := func() parts { return two().replace("xl/_rels/workbook.xml.rels", "worksheet", "chartsheet") }
	for name, c := range map[string]struct {
		parts parts
		how   reading
		want  string
	}{
		"the one with data": {bookOf("", gridOf("a;1"), gridOf(";;")), needing(""), `2{"a":1}`},
		"no data":           {blank, needing(""), ``},
		"several":           {two(), needing(""), `several sheets have data: "S1", "S2"; name one…`},
		"a short one":       {bookOf(gridOf("a"), gridOf(";a;1")), needing("", "skip=1"), `several sheets…`},
		"by columns":        {two(), needing("b,c"), `2{"b":3,"c":4}`},
		"shared columns":    {two(), needing("b"), `several sheets have the mapping's columns…`},
		"columns of none":   {two(), needing("a,c"), `none of the sheets has…`},
		"by name":           {two(), needing("", "sheet=s2"), `2{"b":3,"c":4}`},
		"a wrong name":      {two(), needing("", "sheet=Orders"), `there is no sheet "Orders"; there is "S1", "S2"`},
		"all":               {hidden(two()), needing("", "sheet=*"), `2{"a":1,"b":2} 2{"b":3,"c":4}`},
		"all that fit":      {two(), needing("c", "sheet=*"), `none of the mapping's columns 2{"c":4}…`},
		"all, one in part":  {two(), needing("b,c", "sheet=*"), `sheet "S1": there is no column "c"…`},
		"the visible one":   {hidden(two()), needing(""), `2{"b":3,"c":4}`},
		"hidden, by name":   {hidden(two()), needing("a", "sheet=S1"), `2{"a":1}`},
		"only hidden":       {hidden(bookOf(gridOf("a;1"), "")), needing(""), `only hidden sheets have data: "S1"…`},
		"beside a chart":    {chart(), needing(""), `2{"b":3,"c":4}`},
		"a chart":           {chart(), needing("", "sheet=S1"), `has no cells…`},
	} {
		check(t, name, c.how, c.parts.zipped(), c.want)
	}
}

func TestSpellingsOfASheet(t *testing.T) {
	usual := bookOf(gridOf("a,b;x,1;y,2"))[firstSheet]
	replace := func(pattern, with string) string { return regexp.MustCompile(pattern).ReplaceAllString(usual, with) }
	wide := "\xff\xfe" + strings.Join(strings.Split(usual, ""), "\x00") + "\x00"
	for name, text := range map[string]string{
		"prefixed":      replace(`(</?)`, "${1}x:"),
		"unnumbered":    replace(` r="\w+"`, ""),
		"rows numbered": replace(` r="[A-Z]\w+"`, ""),
		"indented":      replace(`<(row|c|is|v|/row)\b`, "\r\n  $0"),
		"commented":     replace(`</row>`, `</row><!-- <row r="9"><c r="A9"><v>9</v></c></row> -->`),
		"out of order":  replace(`(<c r="A2".*?</c>)(<c r="B2".*?</c>)`, "$2$1"),
		"marked":        "\xef\xbb\xbf" + declaration + usual,
		"UTF-16":        wide,
		"with more":     replace(`</sheetData>`, `$0<mergeCells><mergeCell ref="A2:A3"/></mergeCells><row>5</row>`),
	} {
		file := bookOf("").with(firstSheet, text).zipped()
		check(t, name, reading{}, file, `2{"a":"x","b":1} 3{"a":"y","b":2}`)
	}
}

func TestPartsAreFoundByTheirLinks(t *testing.T) {
	const strict = "http://purl.oclc.org/ooxml/officeDocument/relationships/"
	link := func(id, kind, target string) string {
		return fmt.Sprintf(`<Relationship Id="%s" Type="%s" Target="%s"/>`, id, strict+kind, target)
	}
	p := parts{
		"_rels/.rels": `<Relationships>` + link("1", "officeDocument", "/b.xml") + `</Relationships>`,
		"b.xml":       `<workbook><sheets><sheet xmlns:id="x" name="S" q:id="1"/></sheets></workbook>`,
		`_rels\b.xml.rels`: `<Relationships>` + link("1", "worksheet", "x/../A%20b.xml") +
			link("2", "sharedStrings", "/t.xml") + `</Relationships>`,
		"a b.xml": `<worksheet><sheetData><row><c t="s"><v>0</v></c></row></sheetData></worksheet>`,
		"T.xml":   `<sst><si><t>x</t></si></sst>`,
	}
	check(t, "links", needing("", "header=false"), p.zipped(), `1{"field1":"x"}`)
}

func sharedBook(count int) parts {
	var rows, items strings.Builder
	for i := range count {
		fmt.Fprintf(&rows, `<row r="%d"><c r="A%[1]d" t="s"><v>%d</v></c><c r="B%[1]d"><v>1.5</v></c></row>`, i+1, i)
		fmt.Fprintf(&items, "<si><t>text %d</t></si>", i)
	}
	return bookOf(rows.String()).withShared(items.String())
}

func TestSharedStringsBeyondMemory(t *testing.T) {
	const count = 20_000
	var shared *sharedStrings
	got := needing("", "columns=a")
	got.tune = func(r *reader) {
		shared = r.book.shared
		shared.inMemory = 100_000
	}
	lines := got.read(t, sharedBook(count).zipped()).lines
	if len(lines) != count || shared.file == nil {
		t.Fatalf("%d rows, with the file %v", len(lines), shared.file)
	}
	for i, line := range lines {
		if want := fmt.Sprintf(`%d{"a":"text %d","field2":1.5}`, i+1, i); line != want {
			t.Fatalf("got %s, want %s", line, want)
		}
	}
	if _, err := shared.file.Stat(); err == nil {
		t.Error("the file is still open")
	}
}

func TestSharedStringsCountForTheSizeOfARow(t *testing.T) {
	how := needing("field1", "header=false")
	how.demand.MaxEventSize = 1000
	p := sharedBook(2).replace("xl/sharedStrings.xml", "text 0", strings.Repeat("x", 1001))
	check(t, "a long text", how, p.zipped(), `raise --max-event-size 2{"field1":"text 1"}…`)
}

func TestFilesThatCannotBeRead(t *testing.T) {
	good := func() parts { return bookOf(gridOf("a;123")) }
	sheetWith := func(rows string) string { return bookOf(gridOf("a;1") + rows).zipped() }
	compound := compoundStart + strings.Repeat("\x00", 26) + "\x09" + strings.Repeat("\x00", 481)
	binary := `<Relationships><Relationship Type="x/officeDocument" Target="xl/workbook.bin"/></Relationships>`
	long := sharedBook(9000).zipped()
	for name, c := range map[string]struct{ file, want string }{
		"empty":        {"", "the file is empty"},
		"text":         {"a,b\n", "it is no zip archive"},
		"cut off":      {good().zipped()[:300], "cut off or damaged"},
		"old":          {compound + "W\x00o\x00r\x00k\x00", "an old Office file"},
		"encrypted":    {compound + "E\x00n\x00c\x00r\x00y\x00p\x00t\x00", "is encrypted"},
		"ods":          {parts{"mimetype": "", "content.xml": ""}.zipped(), "OpenDocument"},
		"xlsb":         {parts{"_rels/.rels": binary}.zipped(), "(.xlsb)"},
		"archive":      {parts{"a.csv": ""}.zipped(), "a zip archive, but no workbook"},
		"a document":   {good().with("xl/workbook.xml", "<document/>").zipped(), "an Office document"},
		"no sheet":     {good().replace("xl/_rels/workbook.xml.rels", "s1", "s2").zipped(), "the part is missing"},
		"no link":      {good().replace("xl/workbook.xml", ` r:id="id1"`, "").zipped(), "no sheet with cells"},
		"a digit":      {strings.Replace(good().zipped(), ">123<", ">124<", 1), "checksum error"},
		"a late text":  {strings.Replace(long, "text 100<", "text 101<", 1), "checksum error"},
		"half a sheet": {good().replace(firstSheet, "</row></sheetData></worksheet>", "").zipped(), "ends too soon"},
		"bad XML":      {sheetWith("<row><c></row>"), `"<c>" is closed by "</row>"`},
		"a DTD":        {good().replace(firstSheet, "<", "<!DOCTYPE a><").zipped(), "invalid XML"},
		"an entity":    {sheetWith("<row><c><v>&a;</v></c></row>"), "an entity is not declared"},
		"bad bytes":    {sheetWith("<row><c><is><t>\xff</t></is></c></row>"), "not UTF-8"},
		"no text":      {sheetWith(`<row><c t="s"><v>0</v></c></row>`), "the part is missing"},
		"few texts":    {sharedBook(2).withShared("<si/>").zipped(), "a cell's text is missing"},
		"a bad index":  {sheetWith(`<row><c t="s"><v>-1</v></c></row>`), `has "-1" for the number of its text`},
		"a row again":  {sheetWith(`<row r="2"/>`), `row "2" follows row 2`},
		"a cell again": {sheetWith(`<row><c r="A3"><v>1</v></c><c r="A3"><v>2</v></c></row>`), "A3 has two values"},
		"past XFD":     {sheetWith(`<row><c r="XFE3"><v>1</v></c></row>`), "none of the columns A to XFD"},
	} {
		check(t, name, reading{}, c.file, c.want+"…")
	}
}

func TestAClaimedSizeIsCheckedFirst(t *testing.T) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", UncompressedSize64: 1 << 40}); err != nil {
		t.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	check(t, "a terabyte", reading{}, file.String(), "xl/workbook.xml is larger than …")
}

func TestUsualRowsAllocateNothing(t *testing.T) {
	file := sharedBook(100).zipped()
	section := io.NewSectionReader(strings.NewReader(file), 0, int64(len(file)))
	batches, err := open(section, formattest.Demand(), formattest.Options("header=false"))
	if err != nil {
		t.Fatal(err)
	}
	first, err := batches.Next(t.Context(), nil)
	if err != nil || first.Len() != 100 {
		t.Fatal(err)
	}
	b := first.(*batch)
	var arena value.Arena
	cells := make([]value.Value, 2)
	allocations := testing.AllocsPerRun(10, func() {
		b.parse(b.text, 0)
		for row := range b.Len() {
			err = b.Row(&arena, row, []int{0, 1}, cells)
		}
	})
	if allocations > 0 || err != nil {
		t.Errorf("%v allocations and error %v, want none", allocations, err)
	}
}

// FuzzSheet holds the quick ways of reading cells and cutting blocks to the general ones.
func FuzzSheet(f *testing.F) {
	f.Add(gridOf("a,b;1,x;;2.50,,y"))
	f.Add(gridOf("a") + `<row r="3"><c r="A3" s="1"><v>7</v></c><c r="B3" t="s"><v>1</v></c></row>`)
	f.Add(gridOf("a") + `<row><c t="b"/><c><is><r><t>a</t></r></is></c></row>`)
	f.Add(gridOf("a") + `<row r="2"><c r="A2" t="str"><f>x</f><v>_x0041_&amp;</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		read := func(rows string, size int) []string {
			p := bookOf(rows).withShared("<si><t>x</t></si><si><t>y</t></si>").withFormat("id 14")
			return reading{tune: inBlocksOf(size)}.read(t, p.zipped()).lines
		}
		want := read(rows, blockSize)
		checkAlike(t, read(rows, 7), want)
		if !strings.Contains(rows, "<![") {
			checkAlike(t, read(strings.ReplaceAll(rows, "<c r", "<c  r"), blockSize), want)
		}
	})
}

// checkAlike lets two readings differ in how much they give before they find damage.
func checkAlike(t *testing.T, got, want []string) {
	t.Helper()
	isDamaged := func(lines []string) bool { return strings.Contains(strings.Join(lines, ""), "is damaged") }
	if isDamaged(got) != isDamaged(want) || !isDamaged(got) && !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// FuzzParts changes one part of a workbook, which must then give valid text or an error.
func FuzzParts(f *testing.F) {
	newBook := func() parts { return sharedBook(3).withFormat("000") }
	names := slices.Sorted(maps.Keys(newBook()))
	for i, name := range names {
		f.Add(uint(i), newBook()[name])
	}
	f.Fuzz(func(t *testing.T, part uint, text string) {
		file := newBook().with(names[part%uint(len(names))], text).zipped()
		for _, input := range []string{file, text} {
			if got := needing("", "sheet=*").read(t, input).String(); !utf8.ValidString(got) {
				t.Errorf("got %q", got)
			}
		}
	})
}
