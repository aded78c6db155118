package xml

import (
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// piece is a part of the output whose fate the sink decides, since that depends
// on how many documents there are. It travels as a packet whose tag is its kind.
type piece struct {
	kind       byte
	text       string
	standalone string // a record as a line inside a root that is not its own, if text will not do for that
}

// The kinds of piece.
const (
	plainRecord    byte = iota // an event that was not read as XML, with its line end
	rootElement                // an event that is a document's
	batchMember                // an event that is a child of a batch
	standaloneForm             // of the record that follows

	documentStart
	eventStart
	declarationAside
	doctypeAside
	remarkAside
	textAside
	batchStart
	batchEnd
	emptyBatch
)

// documentEncoder is the encoder for an output in which documents come out as themselves.
type documentEncoder struct{ *encoder }

func (e documentEncoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	e.holes = record.Holes
	source := e.passedOn()
	if source == nil {
		return e.line(dst, plainRecord, record)
	}
	kind := rootElement
	needsDTD := source.Flags&value.NeedsDTD != 0
	differs := needsDTD
	if batch := source.Parent; batch != nil && batch.Name != "" {
		kind = batchMember
		differs = needsDTD || e.indent != "" || len(batch.Attrs) > 0
	}
	if differs {
		changes := e.arena.Changes // only one of the two forms is written
		dst, _ = e.line(dst, standaloneForm, record)
		e.arena.Changes = changes
	}
	start := len(dst)
	e.err = nil
	e.hasDTD = e.keepsNames
	dst = e.event(format.BeginPacket(dst, kind), 0)
	e.hasDTD = false
	record.Size = len(dst) - start
	return format.EndPacket(dst, start), e.err
}

func (e documentEncoder) line(dst []byte, kind byte, record *format.Record) ([]byte, error) {
	start := len(dst)
	dst, err := e.encoder.Append(format.BeginPacket(dst, kind), record)
	return format.EndPacket(dst, start), err
}

// templateDocumentEncoder is the encoder for a file in which each result of a template is a document.
type templateDocumentEncoder struct{ *templateEncoder }

func (e templateDocumentEncoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	start := len(dst)
	dst, err := e.templateEncoder.Append(format.BeginPacket(dst, rootElement), record)
	dst = format.EndPacket(dst, start)
	if e.templates[record.Template].isFragment {
		dst = format.BeginPacket(dst, rootElement) // an empty second document makes the sink add a root
	}
	return dst, err
}

// AppendAside implements [format.AsideEncoder].
func (e documentEncoder) AppendAside(dst []byte, text string) []byte {
	kind := kindOfAside(text)
	switch {
	case kind == eventStart, kind == doctypeAside && !e.keepsNames: // which names the root element
		text = ""
	case kind == doctypeAside:
		text = doctypeOpen + text[len(doctypeOpen):]
	case kind == declarationAside:
		text = e.redeclared(text)
	case kind == textAside && e.newline != "\n":
		text = strings.ReplaceAll(text, "\r", "") // a block may end between it and its LF
	}
	start := len(dst)
	dst = e.appendRemark(format.BeginPacket(dst, kind), text)
	return format.EndPacket(dst, start)
}

func roleOfAside(text string) format.AsideRole {
	switch kindOfAside(text) {
	case documentStart:
		return format.BeginsDocument
	case eventStart:
		return format.BeginsEvent
	case batchEnd:
		return format.EndsEvents
	}
	return format.Continues
}

func kindOfAside(text string) byte {
	switch {
	case text == documentBegins:
		return documentStart
	case text == eventBegins:
		return eventStart
	case text[0] != '<' || strings.HasPrefix(text, cdataOpen):
		return textAside
	case isDeclaration(text):
		return declarationAside
	case isDoctype(text):
		return doctypeAside
	case text[1] == '!' || text[1] == '?':
		return remarkAside
	case text[1] == '/':
		return batchEnd
	case strings.HasSuffix(text, "/>"):
		return emptyBatch
	}
	return batchStart
}

// redeclared returns an XML declaration that is true of the output's encoding.
func (w *writer) redeclared(declaration string) string {
	declaration = "<?xml" + declaration[len("<?xml"):]
	declared := fileio.DeclaredEncoding(declaration)
	if declared == w.encoding {
		return declaration
	}
	before, rest, found := strings.Cut(declaration, "encoding")
	at := strings.IndexAny(rest, `"'`) + 1
	if !found || at == 0 || len(rest) < at+len(declared) {
		return `<?xml version="1.0" encoding="` + strings.ToUpper(w.encoding) + `"?>`
	}
	return before + "encoding" + rest[:at] + strings.ToUpper(w.encoding) + rest[at+len(declared):]
}
