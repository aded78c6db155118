package xml

import (
	"cmp"
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

type writer struct {
	envelope    format.Envelope
	templates   []template
	item        *field
	outer       []binding // the namespaces that the text before the events declares
	depth       int       // of an event
	indent      string
	newline     string
	encoding    string
	declaration string // with its line end, if one is due
	omitNull    bool

	passesOn       bool // a record may be an element that was read
	keepsNames     bool // and then has its own name
	keepsDocuments bool // and its prolog, with no root around it
	isCut          bool // the line end after the last document may not come
	wraps          bool

	forFile *writer // if that has to make one document of templates
}

// hasRoot reports whether there is an element around the events, unless they are documents that are passed on.
func hasRoot(layout format.Layout, options format.Options) bool {
	return options.Switch("wrap") && (layout.Shape != nil || options.Has("root") || options.Has("wrap"))
}

func newWriter(layout format.Layout, options format.Options) (format.Writer, error) {
	options = options.WithDefaults(writeOptions())
	w := &writer{
		newline:    options.Newline(),
		encoding:   strings.Replace(options.Encoding(), "utf8", "utf-8", 1),
		omitNull:   options.Switch("omit-null"),
		isCut:      layout.Cut,
		passesOn:   layout.PassesOn,
		keepsNames: !options.Has("item"),
		wraps:      hasRoot(layout, options),
	}
	asksForRoot := options.Has("root") || options.Has("wrap") && w.wraps
	isSurrounded := asksForRoot || options.Has("before") || options.Has("after")
	w.keepsDocuments = layout.PassesOn && !layout.Split && !isSurrounded
	if err := w.setEnvelope(options, layout.Shape); err != nil {
		return nil, err
	}
	var faults mapping.Diagnostics
	if layout.Shape != nil {
		c := fieldCompiler{scope: w.outerScope(), faults: &faults}
		w.item = c.field(options.Text("item"), layout.Shape, false)
	}
	for _, source := range layout.Templates {
		t, err := compileTemplate(source, options, w.envelope.Head, w.envelope.Tail)
		faults.Add(source.Pos, err)
		w.templates = append(w.templates, t)
	}
	faults.Add(mapping.Pos{}, w.declare(layout, options))
	if len(faults) == 0 && w.item == nil && !isSurrounded && !options.Has("wrap") {
		w.forFile = w.asDocuments(options.Text("root"))
	}
	return w, faults.Err()
}

// asDocuments returns the writer for which each result of a template is a document.
// They share the first template's prolog, since that has to stand ahead of a root.
func (w *writer) asDocuments(root string) *writer {
	file := *w
	file.keepsDocuments = true
	file.wraps = true
	file.templates = nil
	for i, t := range w.templates {
		prolog, body := t.cutProlog()
		if i == 0 {
			file.declaration += prolog
		}
		file.templates = append(file.templates, body)
	}
	file.envelope = format.Envelope{
		Head: file.declaration + "<" + root + ">" + w.newline,
		Tail: "</" + root + ">" + w.newline,
	}
	return &file
}

// ForFile implements [format.FileWriter].
func (w *writer) ForFile() format.Writer { return cmp.Or(w.forFile, w) }

// setEnvelope works out what stands around the events.
func (w *writer) setEnvelope(options format.Options, shape *format.Shape) error {
	var faults mapping.Diagnostics
	var err error
	w.indent, err = options.Indent()
	faults.Add(mapping.Pos{}, err)
	faults.Add(mapping.Pos{}, w.enterBefore(options))
	root := options.Text("root")
	outer := w.outerScope()
	for _, option := range []string{"root", "item"} {
		if option == "item" && shape != nil {
			outer.declareFields(shape)
		}
		if name := options.Text(option); !outer.allows(name) {
			err := options.Errorf(option, "%s must be the name of an XML element, not %s", option, message.Quote(name))
			faults.Add(mapping.Pos{}, err)
		}
	}
	w.envelope = options.Envelope("", "")
	if w.wraps {
		margin := strings.Repeat(w.indent, w.depth)
		w.envelope = options.Envelope(margin+"<"+root+">"+w.newline, margin+"</"+root+">"+w.newline)
		w.depth++
	}
	return faults.Err()
}

func (w *writer) outerScope() scope {
	var s scope
	for _, b := range w.outer {
		s.declare(b.prefix, b.uri)
	}
	return s
}

// declare adds an XML declaration where one is due, and checks one that the mapping spells out.
func (w *writer) declare(layout format.Layout, options format.Options) error {
	first, _ := options.Get("before")
	if first.Value == "" && len(layout.Templates) > 0 {
		first = mapping.Setting{Value: layout.Templates[0].Literals[0], Pos: layout.Templates[0].Pos}
	}
	switch declared := fileio.DeclaredEncoding(first.Value); {
	case !strings.HasPrefix(first.Value, "<?xml "):
		if options.Switch("declaration") || w.encoding != "utf-8" {
			w.declaration = `<?xml version="1.0" encoding="` + strings.ToUpper(w.encoding) + `"?>` + w.newline
			w.envelope.Head = w.declaration + w.envelope.Head
		}
	case declared != w.encoding:
		return mapping.Errorf(first.Pos,
			"the declaration says %s, but the output is in %s; set the output's encoding to match",
			declared, w.encoding)
	}
	return nil
}

// enterBefore takes note of the elements that the before option leaves open,
// after making sure that the after option closes them.
func (w *writer) enterBefore(options format.Options) error {
	if !options.Has("before") && !options.Has("after") {
		return nil
	}
	around := options.Envelope("", "")
	sample := around.Head + "<event/>" + around.Tail
	elements, err := new(Parser).parseAll(new(value.Arena), sample)
	if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		option := "before"
		if syntax.Offset > len(around.Head) && options.Has("after") || !options.Has("before") {
			option = "after"
		}
		return options.Errorf(option, "before and after are not well-formed around the events: %s", syntax.reason())
	}
	if name, ok := undeclaredName(elements); ok {
		return options.Errorf("before", undeclaredPrefix, message.Quote(name))
	}
	for ; ; w.depth++ {
		node, start := elementAround(elements, sample, len(around.Head))
		switch {
		case node == nil:
			return options.Errorf("before", "before must end where an element can begin")
		case start == len(around.Head):
			return nil
		}
		for _, attr := range node.Attrs {
			if prefix, ok := value.Declares(attr.Key); ok {
				w.outer = append(w.outer, binding{prefix, attr.Value.Raw()})
			}
		}
		elements = node.Members
	}
}

// elementAround returns the member whose markup has an offset of text in it, and where that begins.
func elementAround(members []value.Member, text string, offset int) (*value.Node, int) {
	for _, m := range members {
		if !m.IsChild() {
			continue
		}
		node := m.Value.Node()
		start, inside := value.Offset(text, node.Source)
		if inside && start <= offset && offset < start+len(node.Source) {
			return node, start
		}
	}
	return nil, 0
}

func (w *writer) Open(target format.Target) format.Sink {
	if w.keepsDocuments {
		return &documentSink{writer: w, target: target}
	}
	return w.envelope.Open(target)
}

func (w *writer) NewEncoder(arena *value.Arena) format.Encoder {
	if w.item == nil {
		e := &templateEncoder{w.templates, arena}
		if w.keepsDocuments {
			return templateDocumentEncoder{e}
		}
		return e
	}
	e := &encoder{writer: w, arena: arena, scope: w.outerScope()}
	if w.keepsDocuments {
		return documentEncoder{e}
	}
	return e
}
