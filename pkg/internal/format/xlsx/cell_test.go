package xlsx

import (
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// readCell returns the first cell of a workbook as JSON.
func readCell(t *testing.T, p parts) string {
	t.Helper()
	text := reading{options: []string{"header=false"}}.read(t, p.zipped()).String()
	return strings.TrimSuffix(strings.TrimPrefix(text, `1{"field1":`), "}")
}

func TestCells(t *testing.T) {
	const shared = `<si><t>plain</t></si><si/><si><t xml:space="preserve"> a </t></si>` +
		`<si><r><rPr><b/></rPr><t>東</t></r><r><t>京</t></r><rPh sb="0"><t>とう</t></rPh><phoneticPr/></si>`
	for cell, want := range map[string]string{
		`><v>19.899999999999999</v>`:         `19.9`,
		`><v>0.30000000000000004</v>`:        `0.30000000000000004`,
		`><v>1.0</v>`:                        `1`,
		`><v>-0</v>`:                         `0`,
		`><v> +.5 </v>`:                      `0.5`,
		`><v>1.2E+3</v>`:                     `1200`,
		`><v>1E-7</v>`:                       `1e-7`,
		`><v>1E+21</v>`:                      `1e+21`,
		`><v>9007199254740993</v>`:           `9007199254740993`,
		`><v>NaN</v>`:                        `"NaN"`,
		` s="99"><v>1</v>`:                   `1`,
		` t="b"><v>maybe</v>`:                `"maybe"`,
		` t="b"><v>1</v>`:                    `true`,
		` t="b"><v>false</v>`:                `false`,
		` t="e"><f>1/0</f><v>#DIV/0!</v>`:    `"#DIV/0!"`,
		`><f>1+1</f><v>2</v>`:                `2`,
		` t="str"><f>A2</f><v>a_x000A_</v>`:  `"a\n"`,
		`><f>1+1</f><v/>`:                    `null`,
		` t="s"><v>0</v>`:                    `"plain"`,
		` t="s"><v>1</v>`:                    `""`,
		" t='s'>\n<v> 2 </v>\n":              `" a "`,
		` t="s"><v>3</v>`:                    `"東京"`,
		` t="inlineStr"><v>007</v>`:          `"007"`,
		`><is><t>&lt;&#246;&#13;</t></is>`:   `"<ö\r"`,
		`><is><t>a<![CDATA[<b>]]>c</t></is>`: `"a<b>c"`,

		`><is><t>_x0001__x005F_x0041_ _x41_</t></is>`: `"\u0001_x0041_ _x41_"`,
		`><is><t>_xD83D__xDE00_ _xD83D_</t></is>`:     `"😀 _xD83D_"`,
		` t="d"><v>2024-01-31</v>`:                    `"2024-01-31"`,
		` t="d"><v>2024-01-31T09:59:59.9999999</v>`:   `"2024-01-31T10:00:00"`,
		` t="d"><v>2024-01-31T10:00:00.50Z</v>`:       `"2024-01-31T10:00:00.5Z"`,
		` t="d"><v>10:30:00.000</v>`:                  `"10:30:00"`,
	} {
		p := bookOf(`<row r="1"><c r="A1"` + cell + `</c></row>`).withShared(shared)
		if got := readCell(t, p); got != want {
			t.Errorf("%s is %s, want %s", cell, got, want)
		}
	}
}

func TestNumberFormats(t *testing.T) {
	for _, c := range []struct{ code, number, want string }{
		{"id 14", "45322", `"2024-01-31"`},
		{"id 14", "45322.4375", `"2024-01-31T10:30:00"`},
		{"id 22", "45322", `"2024-01-31T00:00:00"`},
		{"id 22", "45322.999999999", `"2024-02-01T00:00:00"`},
		{"id 31", "45322", `"2024-01-31"`},
		{"id 20", "0.4375", `"10:30:00"`},
		{"id 20", "45322.5", `"2024-01-31T12:00:00"`},
		{"id 20", "-0.25", `"-06:00:00"`},
		{"id 46", "1.520833333333333", `"36:30:00"`},
		{"id 47", "1.4467592592592593E-5", `"00:00:01.25"`},
		{"id 10", "0.25", `0.25`},
		{"id 49", "12", `12`},
		{"id 14", "0", `0`},
		{"id 14", "1", `"1900-01-01"`},
		{"id 14", "59", `"1900-02-28"`},
		{"id 14", "60", `"1900-02-29"`},
		{"id 14", "61", `"1900-03-01"`},
		{"id 14", "-1.25", `"1899-12-28T18:00:00"`},
		{"id 14", "2958465", `"9999-12-31"`},
		{"id 14", "2958466", `2958466`},
		{"id 14", "20240131", `20240131`},
		{`[$-409]mmmm\ d\,\ yyyy;@`, "45322", `"2024-01-31"`},
		{`DD.MM.YYYY HH:MM`, "45322.5", `"2024-01-31T12:00:00"`},
		{`yyyy"年"m"月"`, "45322", `"2024-01-31"`},
		{`mmm`, "45322", `"2024-01-31"`},
		{`yyyy-mm-dd"T"hh:mm:ss"Z"`, "45322", `"2024-01-31T00:00:00Z"`},
		{`h:mm AM/PM`, "0.75", `"18:00:00"`},
		{`mm:ss.00`, "0.5", `"12:00:00"`},
		{`[Red][mm]:ss`, "2", `"48:00:00"`},
		{`General`, "5", `5`},
		{`Standard`, "5", `5`},
		{`[>1]0 d;0 h`, "5", `5`},
		{`General "days"`, "5", `5`},
		{`0.0 "hours"`, "5", `5`},
		{`0\ \m`, "5", `5`},
		{`0.00E+00`, "5", `5`},
		{`[Red]#,##0.00_);[Magenta](#,##0.00)`, "5", `5`},
		{`[$USD] #,##0`, "5", `5`},
		{`_-* #,##0 [$kr-41D]_-`, "5", `5`},
		{`00%`, "0.05", `0.05`},
		{`00000`, "742", `"00742"`},
		{`00000`, "123456", `"123456"`},
		{`00000`, "7.5", `7.5`},
		{`00000`, "-7", `-7`},
		{`000\-00\-0000`, "12345678", `"012-34-5678"`},
		{`00000-0000`, "7421234", `"00742-1234"`},
		{`"ID-"0000;@`, "42", `"ID-0042"`},
		{`##00`, "7", `"07"`},
		{`000.00`, "7.5", `"007.50"`},
		{`000.00`, "7.125", `7.125`},
	} {
		p := bookOf(`<row><c s="1"><v>` + c.number + `</v></c></row>`).withFormat(c.code)
		if got := readCell(t, p); got != c.want {
			t.Errorf("%s as %s is %s, want %s", c.number, c.code, got, c.want)
		}
	}
}

func TestAStyleWithAlternativesCountsOnce(t *testing.T) {
	const choices = `<mc:AlternateContent><mc:Choice><xf/></mc:Choice>` +
		`<mc:Fallback><xf/></mc:Fallback></mc:AlternateContent>`
	p := bookOf(`<row><c s="1"><v>61</v></c></row>`).withFormat("id 14").replace("xl/styles.xml", "<xf/>", choices)
	if got := readCell(t, p); got != `"1900-03-01"` {
		t.Errorf("got %s", got)
	}
}

func TestDatesFrom1904(t *testing.T) {
	for serial, want := range map[string]string{"0": `"1904-01-01"`, "60": `"1904-03-01"`, "43860": `"2024-01-31"`} {
		p := bookOf(`<row><c s="1"><v>` + serial + `</v></c></row>`).withFormat("id 14")
		p.replace("xl/workbook.xml", "<workbookPr", `<workbookPr date1904="true"`)
		if got := readCell(t, p); got != want {
			t.Errorf("%s is %s, want %s", serial, got, want)
		}
	}
}

func TestAFormulaWithoutResultIsCounted(t *testing.T) {
	p := bookOf(gridOf("a") + `<row><c><f>1</f></c></row><row><c t="str"><f>""</f><v></v></c></row>`)
	got := reading{}.read(t, p.zipped())
	if got.String() != `2{"a":null}` || got.changes[value.NoResult] != 1 {
		t.Errorf("got %s with %d counted", got, got.changes[value.NoResult])
	}
}

func FuzzNumberFormat(f *testing.F) {
	f.Add(`"ID-"000\-00.0;@`, "4212.5")
	f.Add(`[$-409]d-mmm-yy h:mm AM/PM`, "-45322.25")
	f.Fuzz(func(t *testing.T, code, text string) {
		b := book{epoch: epoch1900, styles: []numberFormat{parseFormat(code)}}
		got := b.formatted(new(value.Arena), &cell{text: text})
		if got.Kind() != value.Number {
			return
		}
		want, _ := parseDouble(text)
		if f, _ := parseDouble(got.Raw()); !value.IsNumber(got.Raw()) || f != want {
			t.Errorf("%q is the number %q", text, got.Raw())
		}
	})
}
