package native

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Style says how readily a [File] quotes.
type Style uint8

// The styles.
const (
	Lean Style = iota // quotes only what YAML would misread, for a mapping that is finished
	Wary              // quotes all but plain words and paths, for a draft that is yet to be edited
)

// Scalar is a value without members of its own in a [File]. The zero Scalar is no value.
type Scalar struct {
	kind scalarKind
	text string
	flow *yaml.Node
}

type scalarKind uint8

const (
	noScalar     scalarKind = iota
	bareScalar              // text, as it is
	stringScalar            // text, in quotes if the style wants them
	blockScalar             // text, as a block of lines if the style and YAML allow
	flowScalar              // flow, a list on one line
)

// Bare returns what YAML is to take for a number, a bool, null, [] or {}.
func Bare(text string) Scalar { return Scalar{kind: bareScalar, text: text} }

// String returns what YAML is to read back as just that text.
func String(text string) Scalar { return Scalar{kind: stringScalar, text: text} }

// Block is [String] for text that reads best as lines of its own.
func Block(text string) Scalar { return Scalar{kind: blockScalar, text: text} }

// endOfMarkedKey follows a key that is too long for YAML unless a question mark announces it.
const endOfMarkedKey = "\n:"

// label returns an entry's key with its colon.
func (p *printer) label(e *Entry) string {
	if p.style == Lean {
		return strings.TrimSuffix(p.dump(stringNode(e.Key), bareNode("_")), " _")
	}
	const longestKey = 1000
	key := quoteUnlessPlain(e.Key)
	if len(key) >= longestKey && !e.Off {
		return "? " + key + endOfMarkedKey
	}
	return key + ":"
}

// scalar returns a value as YAML. The lines of a block are indented one level.
func (p *printer) scalar(s Scalar) string {
	switch {
	case s.kind == noScalar || s.kind == bareScalar:
		return s.text
	case p.style == Lean || s.kind == flowScalar:
		return strings.TrimPrefix(p.dump(bareNode("_"), s.node()), "_: ")
	case s.kind == blockScalar && isPlainLines(s.text):
		return plainBlock(s.text)
	}
	return quoteUnlessPlain(s.text)
}

// dump returns a key and its value as the library spells them, which knows best what needs quotes.
func (p *printer) dump(key, val *yaml.Node) string {
	pair := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, val}}
	text, err := yaml.Dump(pair,
		yaml.WithIndent(len(oneLevel)),
		yaml.WithLineWidth(-1),
		yaml.WithUnicode(true),
		yaml.WithQuotePreference(yaml.QuoteDouble))
	if p.err == nil {
		p.err = err
	}
	return strings.TrimSuffix(string(text), "\n")
}

func (s Scalar) node() *yaml.Node {
	if s.kind == flowScalar {
		return s.flow
	}
	n := stringNode(s.text)
	if s.kind == blockScalar && survivesAsBlock(s.text) {
		n.Style = yaml.LiteralStyle
	}
	return n
}

func survivesAsBlock(text string) bool {
	startsBlank := strings.IndexAny(text, " \t\n") == 0 // which passes for indentation
	endsBlank := strings.HasSuffix(text, "\n\n")        // and would take in the blank line that follows
	hasOddBreak := strings.ContainsAny(text, "\u0085\u2028\u2029")
	return !startsBlank && !endsBlank && !hasOddBreak
}

func bareNode(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

func stringNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	// The library would prefer a block or single quotes, and knows other numbers than JSON's.
	if text == "<<" || value.IsNumber(text) || strings.ContainsAny(text, "\r\n") || strings.Contains(text, "{{") {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func flowList(items []*yaml.Node) Scalar {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: items}
	return Scalar{kind: flowScalar, flow: list}
}

// isPlainLines reports whether text is whole lines, of which none is empty or has a control character.
func isPlainLines(text string) bool {
	hasEmptyLine := strings.Contains("\n"+text, "\n\n")
	content := strings.ReplaceAll(text, "\n", "")
	return strings.HasSuffix(text, "\n") && !hasEmptyLine && message.Printable(content) == content
}

func plainBlock(lines string) string {
	header := "|"
	if lines[0] == ' ' { // which would pass for indentation
		header += strconv.Itoa(len(oneLevel))
	}
	block := header + "\n" + strings.TrimSuffix(lines, "\n")
	return strings.ReplaceAll(block, "\n", "\n"+oneLevel)
}

func quoteUnlessPlain(text string) string {
	if isPlain(text) {
		return text
	}
	return strconv.Quote(text)
}

// isPlain reports whether text is words or a path that YAML can take for nothing else.
func isPlain(text string) bool {
	isKeyword := slices.Contains([]string{"true", "false", "null"}, strings.ToLower(text))
	if text == "" || isKeyword || strings.HasSuffix(text, " ") {
		return false
	}
	const notFirst = "0123456789 .-/"
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_$"+notFirst, r)
	}
	return strings.IndexByte(notFirst, text[0]) < 0 && !strings.ContainsFunc(text, isOdd)
}
