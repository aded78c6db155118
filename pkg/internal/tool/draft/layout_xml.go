package draft

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/xml"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

func (e *Example) describeXML(ctx context.Context) error {
	if err := e.readDocuments(ctx); err != nil {
		return err
	}
	whole, ok := e.rootLayout()
	if !ok {
		return e.noEvents()
	}
	// The root is the event, unless something inside it explains as much.
	e.layouts = append(e.innerLayouts(), whole)
	return nil
}

// readDocuments reads whole XML documents, where <root> would be taken for a batch of events.
func (e *Example) readDocuments(ctx context.Context) error {
	if names := e.documentPath(); len(names) > 1 {
		e.options.Each = &mapping.Expr{Text: syntax.Key(names[0])}
		return e.read(ctx)
	}
	return nil
}

// rootLayout returns the layout in which the root element is the event, and reports whether there is one.
func (e *Example) rootLayout() (layout, bool) {
	text := e.sample.Text()
	const (
		remark  = `<\?.*?\?>|<!--.*?-->`
		quoted  = `"[^"]*"|'[^']*'`
		subset  = `\[(?:` + remark + `|` + quoted + `|[^\]"'])*\]`
		doctype = `<!DOCTYPE(?:` + quoted + `|` + subset + `|[^>\["'])*>`
	)
	rootName := regexp.MustCompile(`^(?s:\s|` + remark + `|` + doctype + `)*<([^\s/>!?]+)`)
	found := rootName.FindStringSubmatchIndex(text)
	if found == nil {
		return layout{}, false
	}
	start, end := found[2], found[3]
	l := e.newLayout(nil)
	l.setProlog(text[:start-len("<")])
	l.set("wrap", "false")
	l.set("item", text[start:end])
	l.setIndent(text[start:])
	return l, true
}

// innerLayouts returns the layouts in which the events are inside the root of an only document.
func (e *Example) innerLayouts() []layout {
	root, err := new(xml.Parser).Parse(new(value.Arena), e.sample.Text())
	if err != nil {
		return nil
	}
	var layouts []layout
	for _, r := range e.places(func(f *field) bool { return f.hasItems() || f.members != nil }) {
		// What is not repeated is only an event if nothing stands beside it.
		if r.last().hasItems() || e.root.isOnlyWrapping(r) {
			layouts = append(layouts, e.xmlLayout(r, root.Node()))
		}
	}
	return layouts
}

// isOnlyWrapping reports whether each element on a route is the only child of the one before, or a SOAP body.
func (f *field) isOnlyWrapping(r route) bool {
	const soapBody = "Body"
	holder := f
	for _, child := range r {
		hasSibling := slices.ContainsFunc(holder.members, func(m *field) bool { return m != child && m.isChild() })
		if hasSibling && child.name != soapBody {
			return false
		}
		holder = child
	}
	return r.last().name != soapBody
}

func (e *Example) xmlLayout(events route, root *value.Node) layout {
	text := e.sample.Text()
	elements := elementsAt(root, events)
	first, last := elements[0], elements[len(elements)-1]
	l := e.newLayout(events)
	if onlyInRoot := len(events) == 1 && len(e.root.members) == 1; onlyInRoot {
		start, _ := value.Offset(text, root.Source)
		l.setProlog(text[:start])
		l.set("root", root.Name)
	} else {
		start, _ := value.Offset(text, first.Source)
		lastStart, _ := value.Offset(text, last.Source)
		l.envelope = true
		l.setEncoding(text)
		l.setLines("before", text[:start])
		l.setLines("after", text[lastStart+len(last.Source):])
		l.set("wrap", "false")
	}
	l.set("item", first.Name)
	if !slices.ContainsFunc(first.Members, isElement) || strings.Contains(first.Source, "\n") {
		l.setIndent(root.Source)
	}
	return l
}

// elementsAt returns the elements at the end of a route, which goes by way of the first of each name.
func elementsAt(root *value.Node, r route) []*value.Node {
	elements := []*value.Node{root}
	for _, f := range r {
		parent := elements[0]
		elements = nil
		for _, child := range parent.Members {
			if isElement(child) && child.Key == f.key {
				elements = append(elements, child.Value.Node())
			}
		}
	}
	return elements
}

func isElement(child value.Member) bool { return child.Value.Kind() == value.Element }

// setProlog sets what stands ahead of the root element.
func (l *layout) setProlog(text string) {
	l.setEncoding(text)
	if strings.TrimSpace(text) == `<?xml version="1.0" encoding="UTF-8"?>` {
		l.set("declaration", "true")
	} else {
		l.setLines("before", text)
	}
}

func (l *layout) setEncoding(prolog string) {
	declaration := regexp.MustCompile(`^<\?xml[^>]*encoding=["']([^"']+)`)
	if found := declaration.FindStringSubmatch(prolog); found != nil && !strings.EqualFold(found[1], "utf-8") {
		l.set("encoding", strings.ToLower(found[1]))
	}
}
