package xml

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

type writer struct {
	envelope  format.Envelope
	templates []template

	event    *field
	depth    int // of an event
	indent   string
	newline  string
	prefixes []string // those that the text before the events declares
}

// field is an element or attribute whose name the mapping fixes.
type field struct {
	name        string
	open, close string // the tags of a hole
	hole        int    // -1 for an object
	attributes  []*field
	children    []*field // with #text, whose name is empty
	mixed       bool     // has text, so its children cannot be indented
	prefixes    []string // those declared here and above
}

func newWriter(layout format.Layout, options format.Options) (format.Writer, error) {
	w := &writer{newline: options.Newline()}
	var faults mapping.Diagnostics
	var err error
	w.indent, err = options.Indent()
	faults.Add(mapping.Pos{}, err)
	if before := options.Text("before", ""); before != "" {
		for _, match := range regexp.MustCompile(`\sxmlns:([^\s=]+)\s*=`).FindAllStringSubmatch(before, -1) {
			w.prefixes = append(w.prefixes, match[1])
		}
	}
	root, item := options.Text("root", "root"), options.Text("item", "event")
	for _, option := range [][2]string{{"root", root}, {"item", item}} {
		if !isName(option[1], w.prefixes) {
			faults.Add(mapping.Pos{}, options.Errorf(option[0], "%s must be the name of an XML element, not %s", option[0], message.Quote(option[1])))
		}
	}
	w.depth, err = openElements(options)
	faults.Add(mapping.Pos{}, err)
	w.envelope = options.Envelope("", "")
	if options.Switch("wrap", true) && (layout.Shape != nil || options.Has("root")) {
		margin := strings.Repeat(w.indent, w.depth)
		w.envelope = options.Envelope(margin+"<"+root+">"+w.newline, margin+"</"+root+">"+w.newline)
		w.depth++
	}
	if len(faults) > 0 {
		return nil, faults.Err()
	}

	if layout.Shape != nil {
		holes := 0
		w.event = compileField(item, layout.Shape, w.prefixes, &holes, &faults)
	}
	for _, source := range layout.Templates {
		t, err := compileTemplate(source, options, w.envelope.Head, w.envelope.Tail)
		faults.Add(source.Pos, err)
		w.templates = append(w.templates, t)
	}
	faults.Add(mapping.Pos{}, w.declare(layout, options))
	return w, faults.Err()
}

// declare adds an XML declaration where one is due, and checks one that the mapping spells out.
func (w *writer) declare(layout format.Layout, options format.Options) error {
	encoding := strings.Replace(options.Choice("encoding", "utf-8"), "utf8", "utf-8", 1)
	first, _ := options.Get("before")
	if first.Value == "" && len(layout.Templates) > 0 {
		first = mapping.Setting{Value: layout.Templates[0].Literals[0], Pos: layout.Templates[0].Pos}
	}
	switch declared := fileio.DeclaredEncoding(first.Value); {
	case !strings.HasPrefix(first.Value, "<?xml "):
		if options.Switch("declaration", false) || encoding != "utf-8" {
			w.envelope.Head = `<?xml version="1.0" encoding="` + strings.ToUpper(encoding) + `"?>` + w.newline + w.envelope.Head
		}
	case declared != encoding:
		return mapping.Errorf(first.Pos, "the declaration says %s, but the output is in %s; set the output's encoding to match", declared, encoding)
	}
	return nil
}

// openElements returns how many elements the before option leaves open, after
// making sure that the after option closes them.
func openElements(options format.Options) (int, error) {
	if !options.Has("before") && !options.Has("after") {
		return 0, nil
	}
	around := options.Envelope("", "")
	sample := around.Head + "<event/>" + around.Tail
	elements, err := new(Parser).parseAll(new(value.Arena), sample)
	if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		option := "before"
		if syntax.Offset > len(around.Head) && options.Has("after") || !options.Has("before") {
			option = "after"
		}
		return 0, options.Errorf(option, "before and after are not well-formed around the events: %s", strings.TrimPrefix(syntax.Message, "invalid XML: "))
	}
	for depth := 0; ; depth++ {
		start := -1
		at := slices.IndexFunc(elements, func(m value.Member) bool {
			if m.Key == "" {
				return false
			}
			start, _ = value.Offset(sample, m.Value.Node().Source)
			return start <= len(around.Head) && len(around.Head) < start+len(m.Value.Node().Source)
		})
		switch {
		case at < 0:
			return 0, options.Errorf("before", "before must end where an element can begin")
		case start == len(around.Head):
			return depth, nil
		}
		elements = elements[at].Value.Node().Members
	}
}

// compileField checks the names in a shape and numbers its holes.
func compileField(name string, shape *format.Shape, prefixes []string, holes *int, faults *mapping.Diagnostics) *field {
	for _, inner := range shape.Fields {
		if prefix, ok := declaredPrefix(strings.TrimPrefix(inner.Key, "@")); ok && inner.Key[0] == '@' {
			prefixes = append(slices.Clip(prefixes), prefix)
		}
	}
	f := &field{name: name, open: "<" + name + ">", close: "</" + name + ">", hole: -1, prefixes: prefixes}
	if !shape.Object {
		f.hole = *holes
		*holes++
	}
	for _, item := range shape.Items {
		compileField(name, item, prefixes, new(int), faults)
	}
	for _, inner := range shape.Fields {
		key, isAttribute := strings.CutPrefix(inner.Key, "@")
		compiled := compileField(key, inner, prefixes, holes, faults)
		legal := isName(key, compiled.prefixes)
		switch {
		case isAttribute:
			f.attributes, legal = append(f.attributes, compiled), isAttributeName(key, prefixes)
		case key == value.TextKey:
			f.children, f.mixed, compiled.name, legal = append(f.children, compiled), true, "", true
		default:
			f.children = append(f.children, compiled)
		}
		switch prefix, _ := value.SplitName(key); {
		case inner.Object && (isAttribute || key == value.TextKey):
			faults.Addf(inner.Pos, "%s is text in XML, and cannot have fields", message.Quote(inner.Key))
		case !legal && isName(key, []string{prefix}):
			faults.Addf(inner.Pos, "the prefix of %s is not declared; add a field \"@xmlns:%s\"", message.Quote(inner.Key), prefix)
		case !legal:
			faults.Addf(inner.Pos, "%s is not a legal name in XML", message.Quote(inner.Key))
		}
	}
	return f
}

func (w *writer) Open(out format.Target) format.Sink { return w.envelope.Open(out) }

func (w *writer) NewEncoder(arena *value.Arena) format.Encoder {
	arena.CarryPrefixes = w.event != nil
	if w.event == nil {
		return &templateEncoder{w.templates, arena}
	}
	return &encoder{writer: w, arena: arena}
}
