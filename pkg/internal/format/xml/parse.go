package xml

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Parser validates XML and, in the same pass, builds a tree of the elements
// that the wanted paths can reach. The zero Parser is ready to use.
type Parser struct {
	tokenizer
	lists []string
	depth int
	nodes int        // that have been built for the event
	ahead *lookahead // set while looking for the fields of $root or $parent
	inner *Parser    // for the markup in an entity
}

// maxExpansion bounds what the DTD adds to a text that is no event.
const maxExpansion = 64 << 20

// Parse returns the root element of the one document in text. The Source of
// each of its nodes is a slice of text, unless it comes from an entity.
func (p *Parser) Parse(arena *value.Arena, text string) (value.Value, error) {
	roots, err := p.parseAll(arena, text)
	switch {
	case err != nil:
		return value.Value{}, err
	case len(roots) == 0:
		return value.Value{}, &SyntaxError{len(text), "invalid XML: there is no element"}
	case len(roots) > 1:
		offset, _ := value.Offset(text, roots[1].Key)
		return value.Value{}, &SyntaxError{offset - 1, "invalid XML: there is a second root element"}
	}
	return roots[0].Value, nil
}

// parseAll returns the top-level elements of text.
func (p *Parser) parseAll(arena *value.Arena, text string) ([]value.Member, error) {
	p.reset(text)
	p.forget(maxExpansion)
	p.arena = arena
	p.depth = 0
	p.dtd = nil
	mark := arena.Mark()
	for i := p.space(0); i < len(text); i = p.space(i) {
		switch c := bytescan.At(text, i+1); {
		case text[i] != '<':
			i = p.fail(i, "text outside any element")
		case c == '!' || c == '?':
			i = p.prolog(i, false)
		default:
			i = p.element(i, nil, true, nil)
		}
		if i == failed {
			arena.Discard(mark)
			return nil, withoutOption(p.syntaxError())
		}
	}
	roots := arena.Take(mark)
	switch {
	case p.room < 0:
		return nil, &SyntaxError{0, "the entities expand to more than " + message.Size(maxExpansion)}
	case p.flaw != "":
		return nil, withoutOption(&SyntaxError{p.flawedAt, p.flaw})
	}
	return roots, nil
}

// withoutOption takes the hint off an error about text that the input's options do not apply to.
func withoutOption(err *SyntaxError) *SyntaxError {
	err.Message = strings.TrimSuffix(err.Message, lenientHint)
	return err
}

// element reads the element at i. If whole is set or want is not nil, it pushes
// the element, with all that is in it or with what want can reach.
func (p *Parser) element(i int, want *path.Node, whole bool, parent *value.Node) int {
	end := nameEnd(p.text, i+1)
	if end == i+1 {
		return p.fail(end, "expected a name after <")
	}
	return p.named(i, end, want, whole, parent)
}

// named is element for one whose name is known to end at i.
func (p *Parser) named(start, i int, want *path.Node, whole bool, parent *value.Node) int {
	text, a := p.text, p.arena
	name := text[start+1 : i]
	mark := a.Mark()
	needed := p.needs // by what came before
	p.needs = 0
	empty := false
	if bytescan.At(text, i) == '>' {
		i++
	} else {
		i, empty = p.attributes(i)
	}
	if i == failed {
		return failed
	}
	if p.dtd != nil {
		p.applyDTD(name, mark)
	}
	var node *value.Node
	if whole || want != nil {
		whole = whole || want.Slot != path.NoSlot || len(want.Children) > 0 && want.Child(value.TextKey) != nil
		node = p.newNode(name, parent, mark)
		if p.ahead != nil {
			p.ahead.opened(want)
		}
	} else {
		a.Discard(mark)
	}
	if !empty {
		// Most elements hold plain text and nothing else.
		if stop := p.marks.Next(i); stop+1 < len(text) && text[stop] == '<' && text[stop+1] == '/' {
			if node != nil {
				node.Text = text[i:stop]
			}
			i = p.endTag(stop, name)
		} else {
			i = p.content(i, name, want, whole, node)
		}
	}
	if node != nil && i != failed {
		if p.ahead != nil {
			p.ahead.closed(want)
		}
		node.Source = text[start:i]
		node.Flags |= p.needs
		a.Push(name, node.Element())
	}
	p.needs |= needed
	return i
}

// newNode returns an element whose attributes have been pushed since mark.
func (p *Parser) newNode(name string, parent *value.Node, mark int) *value.Node {
	p.nodes++
	p.arena.CheckValues(p.nodes + p.arena.Mark()) // a node takes the memory of several values
	node := p.arena.NewNode()
	node.Name = name
	node.Parent = parent
	node.Flags = p.infer
	if p.arena.Mark() > mark {
		node.SetAttrs(p.arena.Take(mark))
		if node.SaysNil() {
			node.Flags |= value.Nil
		}
	}
	if len(p.lists) > 0 {
		if _, local := value.SplitName(name); slices.Contains(p.lists, name) || slices.Contains(p.lists, local) {
			node.Flags |= value.Listed
		}
	}
	return node
}

// content reads what is in an element, and its end tag, and gives node what is wanted of it.
func (p *Parser) content(i int, name string, want *path.Node, whole bool, node *value.Node) int {
	p.depth++
	if p.depth >= format.MaxDepth {
		return p.fail(i-1, tooDeep())
	}
	start, mark := i, p.arena.Mark()
	i, closes := p.members(i, want, whole, node)
	if i == failed {
		return failed
	}
	p.depth--
	if node != nil {
		p.fill(node, mark, p.text[start:i], whole)
	}
	if closes {
		return p.endTag(i, name)
	}
	return i
}

func tooDeep() string {
	return fmt.Sprintf("elements are nested more than %d levels deep", format.MaxDepth)
}

// members pushes what is wanted of an element's content. It reads up to the end
// tag, unless a lookahead has what it came for.
func (p *Parser) members(i int, want *path.Node, whole bool, node *value.Node) (end int, closes bool) {
	for i != failed {
		if !p.atTag(i) {
			i = p.between(i, whole, node)
			continue
		}
		if bytescan.At(p.text, i+1) == '/' {
			return i, true
		}
		stop := nameEnd(p.text, i+1)
		if stop == i+1 || stop == len(p.text) {
			return p.fail(stop, "expected a name after <"), false
		}
		name := p.text[i+1 : stop]
		if p.ahead != nil && p.ahead.stopsAt(i, p.depth, name) {
			break
		}
		child, all := wanted(want, name)
		i = p.named(i, stop, child, whole || all, node)
		if p.ahead != nil && p.ahead.stopped {
			break
		}
	}
	return i, false
}

// fill gives an element the members pushed since mark, which were read from markup.
func (p *Parser) fill(node *value.Node, mark int, markup string, whole bool) {
	members := p.arena.Pending(mark)
	if !whole || slices.ContainsFunc(members, func(m value.Member) bool { return m.IsChild() }) {
		node.Members = p.arena.Take(mark)
		return
	}
	if value.IsBlank(markup) && strings.ContainsAny(markup, "\r\n") {
		node.Flags |= value.Indentation
	}
	if len(members) == 1 && members[0].Key == value.RunKey {
		node.Text = members[0].Value.Raw()
		p.arena.Discard(mark)
	} else if len(members) > 0 {
		node.Members = p.arena.Take(mark)
		node.Text = p.arena.Keep(value.AppendRuns(p.arena.Buffer(), node.Members))
		node.Flags |= value.TextOnly
	}
}

// wanted returns the node of want for a child element. A name with a prefix can
// answer to two nodes, and is then wanted whole.
func wanted(want *path.Node, name string) (child *path.Node, whole bool) {
	if want == nil {
		return nil, false
	}
	child = want.Child(name)
	for i := range len(name) {
		if name[i] == ':' {
			bare := want.Child(name[i+1:])
			if child == nil {
				return bare, false
			}
			return child, bare != nil
		}
	}
	return child, false
}

// between reads one piece of what stands between tags: a remark, a run of text or an entity with markup.
func (p *Parser) between(i int, keep bool, node *value.Node) int {
	if p.atRemark(i) {
		return p.remark(i, keep)
	}
	end := p.run(i, keep)
	if end == i {
		return p.markupEntity(i, node)
	}
	return end
}

// run reads text and CDATA sections, and pushes them as one if keep is set.
func (p *Parser) run(start int, keep bool) int {
	needed := p.needs
	p.needs = 0
	end, plain := p.chars(start, '<')
	for end != failed && p.atCDATA(end) {
		plain = false
		end = p.cdata(end)
		if end != failed {
			end, _ = p.chars(end, '<')
		}
	}
	if keep && end > start {
		run := value.NewString(p.text[start:end]).With(value.XMLSafe)
		if !plain {
			run = p.arena.Spelt(p.decodedRun(start, end), run.Raw(), p.needs)
		}
		p.arena.Push(value.RunKey, run)
	}
	p.needs |= needed
	return end
}

func (p *Parser) decodedRun(i, end int) string {
	text := p.arena.Buffer()
	for {
		section := strings.IndexByte(p.text[i:end], '<')
		if section < 0 {
			return p.arena.Keep(p.decode(text, i, end, inContent))
		}
		text = p.decode(text, i, i+section, inContent)
		start := i + section + len(cdataOpen)
		i = p.through(start, cdataClose)
		text = p.decode(text, start, i-len(cdataClose), inCDATA)
	}
}

// markupEntity reads the reference at i, and pushes what the entity holds as members of node, unless that is nil.
func (p *Parser) markupEntity(i int, node *value.Node) int {
	name, end, _ := cutReference(p.text, i)
	declared := p.dtd.entity(name)
	p.needs |= value.NeedsDTD
	if !p.spend(declared.size) {
		return end
	}
	if p.inner == nil {
		p.inner = &Parser{tokenizer: tokenizer{infer: p.infer, lenient: p.lenient}, lists: p.lists}
	}
	inner := p.inner
	inner.arena = p.arena
	inner.dtd = p.dtd
	inner.depth = p.depth
	inner.nodes = p.nodes
	inner.reset(declared.asContent)
	room := min(p.room+declared.size, maxEntitySize) // the entities inside it are counted again
	inner.forget(room)
	mark := p.arena.Mark()
	stop, _ := inner.members(0, nil, node != nil, node)
	if stop != len(declared.text) {
		p.arena.Discard(mark)
		inner.noteFlaw(0, "the entity "+quoteEntity(name)+" is not well-formed")
	}
	if inner.flaw != "" {
		p.noteFlaw(i, inner.flaw)
	}
	p.needs |= inner.needs & value.Mended
	p.room = min(p.room, inner.room)
	p.nodes = inner.nodes
	return end
}
