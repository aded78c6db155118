package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// parts is a workbook by the names of its parts.
type parts map[string]string

const firstSheet = "xl/s1.xml"

// bookOf returns a workbook with the XML of each sheet's rows. The sheets are called S1, S2 and so on.
func bookOf(sheets ...string) parts {
	p := parts{}
	var tabs, links string
	for i, rows := range sheets {
		tabs += fmt.Sprintf(`<sheet name="S%d" r:id="id%[1]d"/>`, i+1)
		links += fmt.Sprintf(`<Relationship Id="id%d" Type="x/worksheet" Target="s%[1]d.xml"/>`, i+1)
		name := fmt.Sprintf("xl/s%d.xml", i+1)
		p[name] = `<worksheet><dimension ref="A1"/><sheetData>` + rows + `</sheetData></worksheet>`
	}
	p["xl/workbook.xml"] = `<workbook><workbookPr/><sheets>` + tabs + `</sheets></workbook>`
	p["xl/_rels/workbook.xml.rels"] = `<Relationships>` + links + `</Relationships>`
	return p
}

// gridOf returns the XML of rows that are written as "a,b;1,2". A cell that is not a number is text.
func gridOf(text string) string {
	var rows strings.Builder
	for i, row := range strings.Split(text, ";") {
		fmt.Fprintf(&rows, `<row r="%d">`, i+1)
		for column, cell := range strings.Split(row, ",") {
			fmt.Fprintf(&rows, `<c r="%s%d"`, columnLetters(column), i+1)
			switch {
			case cell == "":
				rows.WriteString("/>")
			case value.IsNumber(cell):
				rows.WriteString("><v>" + cell + "</v></c>")
			default:
				rows.WriteString(` t="inlineStr"><is><t>` + cell + "</t></is></c>")
			}
		}
		rows.WriteString("</row>")
	}
	return rows.String()
}

func (p parts) with(name, text string) parts {
	p[name] = text
	return p
}

func (p parts) replace(name, old, text string) parts {
	return p.with(name, strings.Replace(p[name], old, text, 1))
}

func (p parts) withShared(items string) parts {
	return p.with("xl/sharedStrings.xml", "<sst>"+items+"</sst>")
}

// withFormat gives style 1 a format: a code, or the number of a built-in one after "id ".
func (p parts) withFormat(code string) parts {
	id, isBuiltIn := strings.CutPrefix(code, "id ")
	if !isBuiltIn {
		id = "164"
	}
	const text = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="%s"/></numFmts>` +
		`<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf/><xf numFmtId="%s"/></cellXfs></styleSheet>`
	return p.with("xl/styles.xml", fmt.Sprintf(text, html.EscapeString(code), id))
}

// zipped does not compress, so that a test can change the text.
func (p parts) zipped() string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		part, _ := archive.CreateHeader(&zip.FileHeader{Name: name}) // a buffer takes all
		fmt.Fprint(part, p[name])
	}
	_ = archive.Close()
	return file.String()
}

// reading is how a test reads a workbook.
type reading struct {
	options []string
	demand  format.Demand // by default whole rows
	tune    func(*reader)
}

// result is what it gets: each event as JSON and each problem as text, with the row's number before them.
type result struct {
	lines   []string
	changes value.Changes
}

func (r result) String() string { return strings.Join(r.lines, " ") }

func (how reading) read(t testing.TB, file string) result {
	t.Helper()
	demand := how.demand
	if demand.Fields == nil {
		demand = formattest.Demand()
	}
	section := io.NewSectionReader(strings.NewReader(file), 0, int64(len(file)))
	batches, err := open(section, demand, formattest.Options(how.options...))
	if err != nil {
		return result{lines: []string{err.Error()}}
	}
	defer batches.Close() //nolint:errcheck // it was only read
	if how.tune != nil {
		how.tune(batches.(*reader))
	}
	var r result
	for failed := false; !failed; {
		batch, err := batches.Next(t.Context(), nil)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			r.lines = append(r.lines, err.Error())
			break
		}
		failed = r.add(batch, demand)
	}
	return r
}

func (r *result) add(batch format.Batch, demand format.Demand) (failed bool) {
	defer batch.Release()
	arena := &value.Arena{Changes: r.changes}
	rows := format.NewSheetRows(arena, format.SheetOf(batch), demand)
	cursor := format.NewCursor(arena, demand)
	cursor.Read(rows, batch)
	for found := cursor.Next(); found != format.FoundEnd; found = cursor.Next() {
		if found == format.FoundProblem {
			r.lines = append(r.lines, cursor.Problem.Message)
			continue
		}
		event := cursor.Event.Value
		if !demand.Whole {
			event = demand.Fields.Root.Assemble(arena, cursor.Event.Slots)
		}
		r.lines = append(r.lines, fmt.Sprintf("%d%s", rows.Number(), arena.AppendJSON(nil, event)))
	}
	r.changes = arena.Changes
	return cursor.Failed()
}

func inBlocksOf(size int) func(*reader) { return func(r *reader) { r.blockSize = size } }
