package native

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// The bounds on a mapping once its aliases are expanded.
const (
	maxNodes = 1_000_000
	maxDepth = 200
)

// document is a YAML file, with the faults found in it so far.
type document struct {
	source *mapping.Source
	faults mapping.Diagnostics
	lines  []int // where each begins

	// The latest position worked out, since the next is usually on the same line.
	line, column, offset int
}

// parse returns the file's top node, which is nil if the file is empty or no YAML.
func (d *document) parse() *yaml.Node {
	text := d.source.Text
	d.lines = []int{0}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			d.lines = append(d.lines, i+1)
		}
	}
	loader, err := yaml.NewLoader(strings.NewReader(text))
	var top, second yaml.Node
	if err == nil {
		err = loader.Load(&top)
	}
	if err == nil {
		if err = loader.Load(&second); err == nil && len(second.Content) > 0 && !isNull(second.Content[0]) {
			d.faults.Addf(d.pos(&second), "a mapping file has one YAML document; list several steps under steps")
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		d.syntaxError(err)
		return nil
	}
	if len(top.Content) == 0 {
		return nil
	}
	if budget := maxNodes; !expand(&top, 0, &budget) {
		d.faults.Addf(d.pos(&top), "the mapping has more than %d parts or %d levels, counting what aliases repeat", maxNodes, maxDepth)
		return nil
	}
	return top.Content[0]
}

// expand replaces the aliases below n with what they stand for, and reports whether the result is within bounds.
func expand(n *yaml.Node, depth int, budget *int) bool {
	for i, child := range n.Content {
		if child.Kind == yaml.AliasNode {
			n.Content[i] = child.Alias
		}
		if *budget--; *budget < 0 || depth > maxDepth || !expand(n.Content[i], depth+1, budget) {
			return false
		}
	}
	return true
}

const quoteHint = `put the value in quotes, as in "{{ name }}": to YAML, a bare { begins an object`

func (d *document) syntaxError(err error) {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		d.faults.Addf(d.source.At(0), "invalid YAML: %v", err)
		return
	}
	pos := d.at(failure.Mark.Line, failure.Mark.Column)
	line, _, _ := strings.Cut(d.source.Text[d.at(failure.Mark.Line, 1).Offset:], "\n")
	_, rest, _ := strings.Cut(line, ": ")
	hint := ""
	switch rest = strings.TrimSpace(rest); {
	case strings.HasPrefix(rest, "{{") || strings.Contains(rest, "{{") && !strings.ContainsAny(rest, `"'`):
		hint = "; " + quoteHint
	case strings.Contains(d.source.Text[d.at(failure.Mark.Line-1, 1).Offset:pos.Offset]+line, "\u00a0"):
		hint = "; this line or the one above has a no-break space, which YAML takes for text"
	case strings.HasPrefix(line, "```"):
		hint = "; remove the fence of the code block"
	case strings.HasPrefix(line, "\t"):
		hint = "; YAML is indented with spaces, not tabs"
	case strings.Contains(failure.Message, "escape"):
		hint = "; a backslash is literal inside single quotes"
	case strings.ContainsAny(line, "@`*?[") && !strings.HasPrefix(rest, `"`):
		hint = "; put the expression in double quotes"
	}
	d.faults.Addf(pos, "invalid YAML: %s%s", failure.Message, hint)
}

// at returns the position of a line and a column of characters, both counted from 1.
func (d *document) at(line, column int) mapping.Pos {
	line = min(max(line, 1), len(d.lines))
	if line != d.line || column < d.column {
		d.line, d.column, d.offset = line, 1, d.lines[line-1]
	}
	for text := d.source.Text; d.column < column && d.offset < len(text); d.column++ {
		_, size := utf8.DecodeRuneInString(text[d.offset:])
		d.offset += size
	}
	return d.source.At(d.offset)
}

func (d *document) pos(n *yaml.Node) mapping.Pos { return d.at(n.Line, n.Column) }

// locator returns a function that finds offsets of a scalar's value in the
// file, where quotes, escapes and indentation have moved them. The offsets must ascend.
func (d *document) locator(n *yaml.Node) func(offset int) mapping.Pos {
	inValue, inFile := 0, d.pos(n).Offset
	return func(offset int) mapping.Pos {
		const longest = 16
		piece := n.Value[offset:min(len(n.Value), offset+longest)]
		if end := strings.IndexAny(piece, "'\"\\\n \t"); end >= 0 {
			piece = piece[:end]
		}
		at := inFile - len(piece)
		for range 1 + strings.Count(n.Value[inValue:offset], piece) {
			next := strings.Index(d.source.Text[at+len(piece):], piece)
			if next < 0 || piece == "" {
				return d.source.At(inFile)
			}
			at += len(piece) + next
		}
		inValue, inFile = offset, at
		return d.source.At(at)
	}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// entry is a key of a YAML mapping with its value.
type entry struct {
	key   string
	pos   mapping.Pos
	value *yaml.Node
}

// isBarePlaceholder reports a {{ … }} without quotes, which YAML takes for an object inside an object.
func (d *document) isBarePlaceholder(n *yaml.Node) bool {
	bare := n.Kind == yaml.MappingNode && strings.HasPrefix(d.source.Text[d.pos(n).Offset:], "{{")
	if bare {
		d.faults.Addf(d.pos(n), "%s", quoteHint)
	}
	return bare
}

// entries returns the entries of the mapping n, which a message calls what.
func (d *document) entries(n *yaml.Node, what string) []entry {
	if isNull(n) || d.isBarePlaceholder(n) {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		d.faults.Addf(d.pos(n), "%s takes keys with values, as in name: value", what)
		return nil
	}
	var entries []entry
	places, merged := map[string]int{}, map[string]bool{}
	add := func(e entry, merging bool) {
		switch at, taken := places[e.key]; {
		case !taken:
			places[e.key], merged[e.key], entries = len(entries), merging, append(entries, e)
		case merging:
		case merged[e.key]:
			entries[at], merged[e.key] = e, false
		default:
			d.faults.Addf(e.pos, "the key %s is given twice", message.Quote(e.key))
		}
	}
	for i := 0; i+1 < len(n.Content); i += 2 {
		switch key, inner := n.Content[i], n.Content[i+1]; {
		case key.ShortTag() == "!!merge":
			for _, object := range items(inner) {
				for _, e := range d.entries(object, "<<") {
					add(e, true)
				}
			}
		case key.Kind != yaml.ScalarNode:
			d.faults.Addf(d.pos(key), "a key is literal text; if this one has brackets or braces, put it in quotes")
		default:
			add(entry{key.Value, d.pos(key), inner}, false)
		}
	}
	return entries
}

// items returns the items of a sequence, or else n as the only one.
func items(n *yaml.Node) []*yaml.Node {
	switch {
	case n.Kind == yaml.SequenceNode:
		return n.Content
	case isNull(n):
		return nil
	}
	return []*yaml.Node{n}
}

// isScalar reports a fault unless n is one.
func (d *document) isScalar(n *yaml.Node, what string) bool {
	if n.Kind != yaml.ScalarNode && !d.isBarePlaceholder(n) {
		d.faults.Addf(d.pos(n), "%s takes text; if it has brackets or a colon, put it in quotes", what)
	}
	return n.Kind == yaml.ScalarNode
}

// scalarValue returns a scalar as a constant. What YAML would respell, such as 010 or a date, stays text.
func scalarValue(n *yaml.Node) value.Value {
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		return value.NewNull()
	case tag == "!!bool":
		return value.NewBool(strings.EqualFold(n.Value, "true"))
	case n.Style == 0 && value.IsNumber(n.Value):
		return value.NewNumber(n.Value)
	}
	return value.NewString(n.Value)
}
