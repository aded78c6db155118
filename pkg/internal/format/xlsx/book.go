package xlsx

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format/xml"
)

// book is a workbook that is being read.
type book struct {
	*archive
	sheets []sheet
	epoch  epoch
	styles []numberFormat // by the style of a cell
	shared *sharedStrings
}

// sheet is one of a workbook's tabs.
type sheet struct {
	name     string
	part     string // "" if the link to it is missing
	hidden   bool
	hasCells bool // as a chart has not
}

func openBook(file *io.SectionReader, maxEventSize int) (*book, error) {
	a, err := openArchive(file, maxEventSize)
	if err != nil {
		return nil, err
	}
	main, err := a.mainPart()
	if err != nil {
		return nil, err
	}
	links, err := a.links(main)
	if err != nil {
		return nil, err
	}
	b := &book{archive: a, epoch: epoch1900}
	if err := b.readSheets(main, links); err != nil {
		return nil, err
	}
	b.shared = newSharedStrings(a, partOf(links, "sharedStrings", "xl/sharedstrings.xml"))
	b.styles, err = a.readStyles(partOf(links, "styles", "xl/styles.xml"))
	return b, err
}

// mainPart returns the part that lists the sheets.
func (a *archive) mainPart() (string, error) {
	links, err := a.links("")
	main := partOf(links, "officeDocument", "xl/workbook.xml")
	switch {
	case err != nil:
		return "", err
	case strings.HasSuffix(main, ".bin"):
		return "", errors.New("this is a binary workbook (.xlsb)" + saveAsXLSX)
	case a.has(main), a.has("[content_types].xml"):
		return main, nil
	case a.has("mimetype") && a.has("content.xml"):
		return "", errors.New("this is an OpenDocument file, such as an .ods workbook" + saveAsXLSX)
	}
	return "", errors.New("this is a zip archive, but no workbook")
}

func (b *book) readSheets(main string, links []link) error {
	byID := map[string]link{}
	for _, l := range links {
		byID[l.id] = l
	}
	root := ""
	err := b.walk(main, func(w *xml.Walker) {
		root = w.Name()
		for w.Child(1) {
			switch w.Name() {
			case "workbookPr":
				if isTrue(w.Attribute("date1904")) {
					b.epoch = epoch1904
				}
			case "sheets":
				for w.Find(2, "sheet") {
					b.sheets = append(b.sheets, sheetAt(w, byID[w.Attribute("id")]))
				}
			}
		}
	})
	switch {
	case err != nil:
		return err
	case root != "workbook":
		return errors.New("this is an Office document, but no workbook")
	case !slices.ContainsFunc(b.sheets, func(s sheet) bool { return s.hasCells }):
		return errors.New("the workbook has no sheet with cells")
	}
	return nil
}

func sheetAt(w *xml.Walker, to link) sheet {
	state := w.Attribute("state")
	isModule := w.Attribute("id") == "" // of macros, from Excel 5
	return sheet{
		name:     unescape(w.Attribute("name")),
		part:     to.part,
		hidden:   state == "hidden" || state == "veryHidden",
		hasCells: !isModule && to.kind != "chartsheet" && to.kind != "dialogsheet",
	}
}

func isTrue(text string) bool { return text == "1" || strings.EqualFold(text, "true") }
