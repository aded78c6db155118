// Package xml reads and writes XML: one document of any size, or many in a row.
// It never opens anything that a document names.
package xml

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/colour"
)

// Format declares XML.
func Format() format.Format {
	return format.Format{
		Name:       "xml",
		Extensions: []string{".xml", ".xhtml", ".xsd", ".wsdl", ".svg", ".pom", ".rss", ".atom", ".gpx", ".kml"},
		Extension:  ".xml",

		ReadOptions: readOptions(),
		Detect:      detect,
		NewReader:   newReader,
		Streams:     canStream,
		Nesting:     nesting,
		OnlyText:    true,
		HasElements: true,

		WriteOptions:   writeOptions(),
		NewWriter:      newWriter,
		TakesTemplates: true,
		ClaimsTemplate: claimsTemplate,
		FillAround:     fillAround,
		AsideRole:      roleOfAside,
		KeepsAsides:    true,
		Appending:      appending,
		NewPainter:     newPainter,
	}
}

// detect asks for a name, a declaration or a comment after the <, which the priority of syslog also begins with.
func detect(head format.Head) format.Evidence {
	rest, opens := strings.CutPrefix(head.Text, "<")
	first, _ := utf8.DecodeRuneInString(rest)
	return format.Signature.If(opens && (unicode.IsLetter(first) || strings.ContainsRune("_:?!", first)))
}

func canStream(each path.Pattern) bool {
	return !slices.ContainsFunc(each, func(step path.Step) bool { return step.Values })
}

const rootObstacle = "a root element; write it with -O wrap=false"

func appending(layout format.Layout, options format.Options) format.Appending {
	options = options.WithDefaults(writeOptions())
	// Events that are passed on only get a root if they are no XML, which their sink finds out.
	mayBeDocuments := layout.PassesOn && !layout.Split && !options.Has("root") && !options.Has("wrap")
	if hasRoot(layout, options) && !mayBeDocuments {
		return format.Appending{Obstacle: rootObstacle}
	}
	return format.Appending{}
}

// newPainter picks out the tags.
func newPainter(format.Options) colour.Painter {
	return colour.Group(`(</?[^\s!?/>]+/?>?|/?>)`, colour.Name)
}
