package xlsx

import (
	"archive/zip"
	"bufio"
	"fmt"
	"html"
	"io"
	"time"

	"github.com/klauspost/compress/flate"
)

const (
	schemas     = "http://schemas.openxmlformats.org/"
	mainSpace   = schemas + "spreadsheetml/2006/main"
	linkSpace   = schemas + "officeDocument/2006/relationships"
	contentType = "application/vnd.openxmlformats-officedocument.spreadsheetml."

	declaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	linksOpener = `<Relationships xmlns="` + schemas + `package/2006/relationships">`

	contentTypesPart = `<Types xmlns="` + schemas + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `sheet.main+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + contentType + `styles+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + contentType + `worksheet+xml"/></Types>`
	rootLinksPart = linksOpener +
		`<Relationship Id="rId1" Type="` + linkSpace + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`
	bookLinksPart = linksOpener +
		`<Relationship Id="rId1" Type="` + linkSpace + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + linkSpace + `/styles" Target="styles.xml"/></Relationships>`
	bookPart = `<workbook xmlns="` + mainSpace + `" xmlns:r="` + linkSpace + `">` +
		`<bookViews><workbookView/></bookViews><sheets><sheet name="%s" sheetId="1" r:id="rId1"/></sheets></workbook>`
)

// writePackage writes the archive around one sheet. Nothing in it depends on the time.
func writePackage(out io.Writer, sheetName string, writeSheet func(*bufio.Writer) error) error {
	constant := func(text string) func(*bufio.Writer) error {
		return func(w *bufio.Writer) error {
			_, err := w.WriteString(text)
			return err
		}
	}
	archive := zip.NewWriter(out)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		const level = 3 // a sheet is so regular that more effort gains little
		return flate.NewWriter(w, level)
	})
	for _, part := range []struct {
		name  string
		write func(*bufio.Writer) error
	}{
		{"[Content_Types].xml", constant(contentTypesPart)},
		{"_rels/.rels", constant(rootLinksPart)},
		{"xl/workbook.xml", constant(fmt.Sprintf(bookPart, html.EscapeString(escape(sheetName))))},
		{"xl/_rels/workbook.xml.rels", constant(bookLinksPart)},
		{"xl/styles.xml", constant(stylesheet())},
		{"xl/worksheets/sheet1.xml", writeSheet},
	} {
		if err := writePart(archive, part.name, part.write); err != nil {
			return err
		}
	}
	return archive.Close()
}

func writePart(archive *zip.Writer, name string, write func(*bufio.Writer) error) error {
	earliest := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	part, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: earliest})
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(part, 64<<10)
	fmt.Fprint(buffered, declaration)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
