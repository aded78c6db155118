package xml

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// Parser validates XML and, in the same pass, builds a tree of the elements
// that the wanted paths can reach. The zero Parser is ready to use.
type Parser struct {
	tokenizer
	lists []string
	depth int
	ahead *lookahead // set while looking for the fields of $root or $parent
}

// Parse returns the root element of the one document in text. The Source of
// each of its nodes is a slice of text.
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
	p.arena, p.entity, p.depth = arena, "", 0
	mark := arena.Mark()
	for i := p.space(0); i < len(text); i = p.space(i) {
		switch c := bytescan.At(text, i+1); {
		case text[i] != '<':
			i = p.fail(i, "text outside any element")
		case c == '!' || c == '?':
			i = p.prolog(i)
		default:
			i = p.element(i, nil, true, nil)
		}
		if i == failed {
			arena.Discard(mark)
			return nil, p.syntaxError()
		}
	}
	roots := arena.Take(mark)
	if p.entity != "" {
		offset, _ := value.Offset(text, p.entity)
		return nil, &SyntaxError{offset - 1, p.entityMessage()}
	}
	return roots, nil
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
	name, mark, empty := text[start+1:i], a.Mark(), false
	if bytescan.At(text, i) == '>' {
		i++
	} else if i, empty = p.attributes(i); i == failed {
		return failed
	}
	var node *value.Node
	var flags value.Flags
	if whole || want != nil {
		whole = whole || want.Slot != path.NoSlot || len(want.Children) > 0 && want.Child(value.TextKey) != nil
		node = a.NewNode()
		node.Name, node.Parent = name, parent
		if a.Mark() > mark {
			node.Attrs = a.Take(mark)
			flags = nilFlag(node.Attrs)
		}
		if p.ahead != nil {
			p.ahead.opened(want)
		}
	} else {
		a.Discard(mark)
	}

	var leaf string
	if !empty {
		// Most elements hold plain text and nothing else.
		if stop := p.marks.Next(i); stop+1 < len(text) && text[stop] == '<' && text[stop+1] == '/' {
			leaf, i = text[i:stop], p.endTag(stop, name)
		} else {
			var more value.Flags
			leaf, more, i = p.content(i, name, want, whole, node)
			flags |= more
		}
	}
	if node == nil || i == failed {
		return i
	}
	if p.ahead != nil {
		p.ahead.closed(want)
	}
	flags |= p.infer
	if len(p.lists) > 0 {
		if _, local := value.SplitName(name); slices.Contains(p.lists, name) || slices.Contains(p.lists, local) {
			flags |= value.Listed
		}
	}
	node.Source = text[start:i]
	a.Push(name, value.NewElement(node, leaf, flags))
	return i
}

func nilFlag(attrs []value.Member) value.Flags {
	for i := range attrs {
		if text := attrs[i].Value.Raw(); (text == "true" || text == "1") && strings.HasSuffix(attrs[i].Key, ":nil") {
			return value.Nil
		}
	}
	return 0
}

// content reads what is in an element, and its end tag. It gives node its
// children, or returns the text if there are none.
func (p *Parser) content(i int, name string, want *path.Node, whole bool, node *value.Node) (leaf string, flags value.Flags, end int) {
	if p.depth++; p.depth >= format.MaxDepth {
		return "", 0, p.fail(i-1, fmt.Sprintf("elements are nested more than %d levels deep", format.MaxDepth))
	}
	text, a := p.text, p.arena
	start, mark, children := i, a.Mark(), false
	for {
		var run string
		if bytescan.At(text, i) != '<' || bytescan.At(text, i+1) == '!' || bytescan.At(text, i+1) == '?' {
			if run, i = p.run(i, whole); i == failed {
				return "", 0, failed
			}
		}
		closing := bytescan.At(text, i+1) == '/'
		if run != "" && (children || !closing) {
			a.Push("", value.NewString(run))
		}
		if closing {
			if !children && whole {
				if raw := text[start:i]; format.IsBlank(raw) && strings.ContainsAny(raw, "\r\n") {
					flags = value.Indentation
				}
				leaf = run
			}
			i = p.endTag(i, name)
			break
		}
		stop := nameEnd(text, i+1)
		if stop == i+1 || stop == len(text) {
			return "", 0, p.fail(stop, "expected a name after <")
		}
		if p.ahead != nil && p.ahead.stopsAt(i, p.depth, text[i+1:stop]) {
			break
		}
		children = true
		child, all := wanted(want, text[i+1:stop])
		if i = p.named(i, stop, child, whole || all, node); i == failed {
			return "", 0, failed
		}
		if p.ahead != nil && p.ahead.stopped {
			break
		}
	}
	if node != nil {
		node.Members = a.Take(mark)
	}
	p.depth--
	return leaf, flags, i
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

// run reads text, CDATA sections, comments and processing instructions up to
// the next tag. It returns the text if keep is set.
func (p *Parser) run(i int, keep bool) (string, int) {
	end, plain := p.chars(i, '<')
	if end == failed {
		return "", failed
	}
	atTag := func(i int) bool { c := bytescan.At(p.text, i+1); return c != '!' && c != '?' }
	if atTag(end) && (plain || !keep) {
		if !keep {
			i = end
		}
		return p.text[i:end], end
	}
	buf := p.arena.Buffer()
	for end != failed {
		if keep {
			buf = p.decode(buf, i, end, inContent)
		}
		if atTag(end) {
			break
		}
		var cdata bool
		if i, cdata = p.markup(end); i == failed {
			end = failed
			break
		}
		if cdata && keep {
			buf = p.decode(buf, end+len(cdataOpen), i-len(cdataClose), inCDATA)
		}
		end, _ = p.chars(i, '<')
	}
	return p.arena.Keep(buf), end
}
