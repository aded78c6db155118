package native

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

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
	lines  []int  // where each begins
	latest cursor // the latest position worked out, since the next is usually on the same line
}

func newDocument(source *mapping.Source) document {
	return document{source: source, lines: lineStarts(source.Text)}
}

// parse returns the file's top node, which is nil if the file is empty or no YAML.
func (d *document) parse() *yaml.Node {
	var first, second yaml.Node
	if err := LoadDocuments(d.source.Text, &first, &second); err != nil {
		d.syntaxError(err)
		return nil
	}
	if len(second.Content) > 0 && !isNull(second.Content[0]) {
		d.faults.Addf(d.pos(&second), "a mapping file has one YAML document; list several steps under steps")
	}
	if len(first.Content) == 0 {
		return nil
	}
	if budget := maxNodes; !expand(&first, 0, &budget) {
		d.faults.Addf(d.pos(&first),
			"the mapping has more than %d parts or %d levels, counting what aliases repeat", maxNodes, maxDepth)
		return nil
	}
	return first.Content[0]
}

// LoadDocuments reads a YAML document into each node. If there are fewer, the other nodes stay empty.
func LoadDocuments(text string, nodes ...*yaml.Node) error {
	// The library takes only the older number, though it makes no difference to the nodes.
	if rest, declared := strings.CutPrefix(text, "%YAML 1.2"); declared {
		text = "%YAML 1.1" + rest
	}
	loader, err := yaml.NewLoader(strings.NewReader(text))
	if err != nil {
		return err
	}
	for _, n := range nodes {
		if err := loader.Load(n); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

// expand replaces the aliases below n with what they stand for, and reports whether the result is within bounds.
func expand(n *yaml.Node, depth int, budget *int) bool {
	for i, child := range n.Content {
		if child.Kind == yaml.AliasNode {
			n.Content[i] = child.Alias
		}
		*budget--
		if *budget < 0 || depth > maxDepth || !expand(n.Content[i], depth+1, budget) {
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
	reason := failure.Message
	if hint := d.syntaxHint(failure, pos); hint != "" {
		reason += "; " + hint
	}
	d.faults.Addf(pos, "invalid YAML: %s", reason)
}

// syntaxHint names the usual slip that an error looks like, if any.
func (d *document) syntaxHint(failure *yaml.LoadError, pos mapping.Pos) string {
	text := d.source.Text
	line, _, _ := strings.Cut(text[d.at(failure.Mark.Line, 1).Offset:], "\n")
	sinceLineAbove := text[d.at(failure.Mark.Line-1, 1).Offset:pos.Offset]
	_, val, _ := strings.Cut(line, ": ")
	val = strings.TrimSpace(val)
	hasBarePlaceholder := strings.Contains(val, "{{") && !strings.ContainsAny(val, `"'`)
	switch {
	case strings.HasPrefix(val, "{{") || hasBarePlaceholder:
		return quoteHint
	case strings.Contains(sinceLineAbove+line, "\u00a0"):
		return "this line or the one above has a no-break space, which YAML takes for text"
	case strings.HasPrefix(line, "```"):
		return "remove the fence of the code block"
	case strings.HasPrefix(line, "\t"):
		return "YAML is indented with spaces, not tabs"
	case strings.Contains(failure.Message, "escape"):
		return "a backslash is literal inside single quotes"
	case strings.ContainsAny(line, "@`*?[") && !strings.HasPrefix(val, `"`):
		return "put the expression in double quotes"
	}
	return ""
}
