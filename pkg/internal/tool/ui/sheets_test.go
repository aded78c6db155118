package ui

import (
	"archive/zip"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// workbookOf returns a workbook with a sheet for each name, which is also its only column's.
func workbookOf(t *testing.T, names ...string) string {
	t.Helper()
	const (
		kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
		link  = `<Relationship Id="%s" Type="` + kinds + `/%s" Target="%s"/>`
		rows  = `<row r="1"><c r="A1" t="str"><v>%s</v></c></row><row r="2"><c r="A2"><v>1</v></c></row>`
	)
	parts := fstest.MapFS{}
	add := func(name, text string) { parts[name] = &fstest.MapFile{Data: []byte(text)} }
	var sheets, links strings.Builder
	for _, name := range names {
		fmt.Fprintf(&sheets, `<sheet name="%[1]s" r:id="%[1]s"/>`, name)
		fmt.Fprintf(&links, link, name, "worksheet", name+".xml")
		add("xl/"+name+".xml", "<worksheet><sheetData>"+fmt.Sprintf(rows, name)+"</sheetData></worksheet>")
	}
	add("[Content_Types].xml", "<Types/>")
	add("_rels/.rels", "<Relationships>"+fmt.Sprintf(link, "b", "officeDocument", "xl/workbook.xml")+"</Relationships>")
	add("xl/workbook.xml", `<workbook xmlns:r="`+kinds+`"><sheets>`+sheets.String()+"</sheets></workbook>")
	add("xl/_rels/workbook.xml.rels", "<Relationships>"+links.String()+"</Relationships>")
	var file strings.Builder
	archive := zip.NewWriter(&file)
	if err := archive.AddFS(parts); err != nil {
		t.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestASheetIsChosenFromAList(t *testing.T) {
	s := openOn(t, "input: {format: xlsx}", workbookOf(t, "Orders", "Stock"))
	source := act(t, s, Command{Do: "look"}).Source
	if !slices.Equal(source.Parts, []string{"Orders", "Stock"}) {
		t.Fatalf("%+v", source)
	}
	view := act(t, s, Command{Do: "option", Section: "input", Key: source.PartOption, Text: "Stock"})
	if view.Preview.Output != `{"Stock":1}`+"\n" || view.Source.Problem != "" {
		t.Errorf("got %q from %+v", view.Preview.Output, view.Source)
	}
}
