package xml

import (
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// stage is where a scanner is among the documents of its input. What stands
// between two belongs to the first, up to a declaration or a DOCTYPE.
type stage uint8

const (
	atStart stage = iota
	inProlog
	inRoot
	inEpilog
)

// The asides that are no text of the input. The rest of a document, or all up to the next event, follows each.
const (
	documentBegins = ""
	eventBegins    = "\x00"
)

const byteOrderMark = "\ufeff"

// stepOutside takes a step where no element is open.
func (s *scanner) stepOutside(event *format.Event) error {
	if s.stage == inRoot {
		s.stage = inEpilog
		s.parser.dtd = nil
		s.prolog = ""
	}
	if !s.Asides && s.stage != atStart {
		s.pos = s.parser.space(s.pos)
	}
	i := s.pos
	rest := s.text[i:]
	switch {
	case rest == "":
		return format.ErrEndOfBlock
	case s.stage == atStart:
		return s.beginDocument(event)
	case rest[0] != '<' || len(rest) == 1:
		return s.outerText(event)
	case rest[1] == '!' || rest[1] == '?':
		return s.outerMarkup(event)
	case s.stage == inEpilog:
		return s.beginDocument(event)
	}
	err := s.child(i, event)
	if s.pos > i {
		s.stage = inRoot
	}
	return err
}

func (s *scanner) beginDocument(event *format.Event) error {
	s.stage = inProlog
	s.prologFrom = s.pos
	return s.aside(documentBegins, event)
}

// outerText takes the step at what is no markup, or not yet.
func (s *scanner) outerText(event *format.Event) error {
	p := &s.parser
	switch rest := s.text[s.pos:]; {
	case isSpace(rest[0]):
		return s.pass(p.space(s.pos), event)
	case strings.HasPrefix(rest, byteOrderMark): // left between files by cat
		s.pos += len(byteOrderMark)
		return errAgain
	case strings.HasPrefix(byteOrderMark, rest) || rest == "<":
		p.fail(len(s.text), "")
	default:
		p.fail(s.pos, "text outside any element")
	}
	return s.broken()
}

// outerMarkup takes the step at a remark, a declaration or a DOCTYPE.
func (s *scanner) outerMarkup(event *format.Event) error {
	end := s.parser.prolog(s.pos, false)
	if end == failed {
		return s.broken()
	}
	markup := s.text[s.pos:end]
	switch {
	case s.stage == inEpilog && beginsDocument(markup):
		return s.beginDocument(event)
	case s.changesEncoding(markup):
		return format.Fail(s.pos,
			"this document is in another encoding than the first; give each as an input of its own")
	}
	return s.pass(end, event)
}

func isDeclaration(markup string) bool {
	const open = "<?xml"
	return nameEnd(markup, len("<?")) == len(open) && strings.EqualFold(markup[:len(open)], open)
}

func beginsDocument(markup string) bool { return isDeclaration(markup) || isDoctype(markup) }

// changesEncoding reports whether markup is a declaration that the input's first has overruled.
func (s *scanner) changesEncoding(markup string) bool {
	if s.encodingGiven || !isDeclaration(markup) {
		return false
	}
	declared := fileio.DeclaredEncoding(markup)
	if s.encoding == "" {
		s.encoding = strings.Clone(declared)
	}
	// Under UTF-8, the bytes of another encoding are rejected where they stand.
	return declared != s.encoding && !strings.HasPrefix(s.encoding, "utf")
}

// withOutside gives a root element that ends at end a document with the remarks
// around it. It reports false if more of them may come.
func (s *scanner) withOutside(root value.Value, end int) bool {
	a, p := s.arena, &s.parser
	mark := a.Mark()
	pushRemarks(a, s.prolog+s.text[s.prologFrom:s.pos])
	a.Push(root.Node().Name, root)
	i := p.space(end)
	for p.atRemark(i) && !isDoctype(s.text[i:]) {
		next := p.remark(i, false)
		if next == failed || isDeclaration(s.text[i:next]) {
			i = min(i, next)
			break
		}
		i = p.space(p.remark(i, true))
	}
	if !s.last && s.reach(i) >= len(s.text)-len("<") {
		a.Discard(mark)
		p.fail(len(s.text), "")
		return false
	}
	document := a.NewNode()
	document.Members = a.Take(mark)
	root.Node().Parent = document
	return true
}

// pushRemarks pushes the comments and instructions of a prolog that has been validated.
func pushRemarks(a *value.Arena, prolog string) {
	if !strings.Contains(prolog, "<") {
		return
	}
	t := tokenizer{arena: a}
	t.reset(strings.ToValidUTF8(prolog, "\uFFFD"))
	for i := 0; i != failed && i < len(t.text); {
		if t.text[i] == '<' {
			i = t.prolog(i, true)
		} else {
			i++
		}
	}
}

// isBatch reports whether the element at i is <root> or <events>, with <event>
// as its first child or with nothing in it.
func (s *scanner) isBatch(i int) (batch, known bool) {
	if rest := s.text[i:]; !strings.HasPrefix(rest, "<root") && !strings.HasPrefix(rest, "<events") {
		return false, true
	}
	p := &s.parser
	node, end, empty := s.startTag(i, s.arena)
	switch {
	case end == failed:
		return false, false
	case node.Name != "root" && node.Name != "events":
		return false, true
	case empty:
		return len(node.Attrs) == 0, true
	}
	end = p.space(end)
	for p.atRemark(end) {
		end = p.remark(end, false)
		if end == failed {
			return false, false
		}
		end = p.space(end)
	}
	return s.beginsBatch(end, len(node.Attrs) == 0)
}

// beginsBatch is isBatch for the first thing in the element.
func (s *scanner) beginsBatch(i int, mayBeEmpty bool) (batch, known bool) {
	if i < len(s.text) && s.text[i] != '<' {
		return false, true
	}
	stop := nameEnd(s.text, i+1)
	if stop >= len(s.text) {
		s.parser.fail(stop, "")
		return false, false
	}
	return s.text[i+1:stop] == "event" || s.text[i+1] == '/' && mayBeEmpty, true
}

// openBatch enters a batch, whose start tag is an aside.
func (s *scanner) openBatch(i int, event *format.Event) error {
	if err := s.enter(i, level{batch: true}); err != nil {
		return err
	}
	tag := s.text[i:s.pos]
	if s.parser.needs != 0 {
		tag = plainStartTag(s.arena, s.topNode(), strings.HasSuffix(tag, "/>"))
	}
	if strings.HasSuffix(tag, "/>") {
		s.levels = s.levels[:0]
	}
	return s.aside(tag, event)
}

// plainStartTag spells a start tag so that it needs neither a DTD nor leniency.
func plainStartTag(a *value.Arena, node *value.Node, empty bool) string {
	tag := []byte("<" + node.Name)
	for _, attr := range node.Attrs {
		tag = appendAttribute(tag, a, attr.Key, attr.Value)
	}
	if empty {
		tag = append(tag, '/')
	}
	return string(tag) + ">"
}
