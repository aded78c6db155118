package native

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// pair is a key of a YAML mapping with its value.
type pair struct {
	key    string
	pos    mapping.Pos
	value  *yaml.Node
	merged bool // it came by way of <<
}

// isBarePlaceholder reports a {{ … }} without quotes, which YAML takes for an object inside an object.
func (d *document) isBarePlaceholder(n *yaml.Node) bool {
	bare := n.Kind == yaml.MappingNode && strings.HasPrefix(d.source.Text[d.pos(n).Offset:], "{{")
	if bare {
		d.faults.Addf(d.pos(n), "%s", quoteHint)
	}
	return bare
}

// pairs returns the pairs of the mapping n, which a message calls what. A key
// that is written out replaces a merged one, and of two merged ones the first counts.
func (d *document) pairs(n *yaml.Node, what string) []pair {
	if isNull(n) || d.isBarePlaceholder(n) {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		d.faults.Addf(d.pos(n), "%s takes keys with values, as in name: value", what)
		return nil
	}
	var pairs []pair
	places := map[string]int{}
	for _, p := range d.allPairs(n) {
		at, taken := places[p.key]
		switch {
		case !taken:
			places[p.key] = len(pairs)
			pairs = append(pairs, p)
		case p.merged:
		case pairs[at].merged:
			pairs[at] = p
		default:
			d.faults.Addf(p.pos, "the key %s is given twice", message.Quote(p.key))
		}
	}
	return pairs
}

// allPairs returns the pairs of a mapping and those merged into it, even if a key comes twice.
func (d *document) allPairs(n *yaml.Node) []pair {
	var pairs []pair
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, val := n.Content[i], n.Content[i+1]
		switch {
		case key.ShortTag() == "!!merge":
			for _, object := range items(val) {
				for _, p := range d.pairs(object, "<<") {
					p.merged = true
					pairs = append(pairs, p)
				}
			}
		case key.Kind != yaml.ScalarNode:
			d.faults.Addf(d.pos(key), "a key is literal text; if this one has brackets or braces, put it in quotes")
		default:
			pairs = append(pairs, pair{key: key.Value, pos: d.pos(key), value: val})
		}
	}
	return pairs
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
