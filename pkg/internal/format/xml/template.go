package xml

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// template is an event's constant text, with a hole between each two literals.
type template struct {
	literals   []string
	contexts   []context // by hole
	isFragment bool      // it has several elements or none, and so is no document
}

// filler stands for the holes while a template is checked. It completes no reference.
const filler = "z"

const (
	misplacedHole    = "a placeholder can only stand in text, in CDATA or in the value of an attribute"
	undeclaredPrefix = "the prefix of %s is not declared"
)

// claimsTemplate takes what begins with a name after < or with a declaration, and any element that is well-formed.
func claimsTemplate(source format.Template) bool {
	start := strings.TrimLeft(source.Literals[0], " \t\r\n")
	if strings.HasPrefix(start, "<") && nameEnd(start, 1) > 1 || isDeclaration(start) {
		return true
	}
	elements, err := new(Parser).parseAll(new(value.Arena), strings.Join(source.Literals, filler))
	return strings.HasPrefix(start, "<!") && err == nil && len(elements) > 0
}

// compileTemplate finds the context of each hole, and checks that the template
// is well-formed between head and tail whatever fills them.
func compileTemplate(source format.Template, options format.Options, head, tail string) (template, error) {
	t := template{literals: slices.Clone(source.Literals)}
	sample := strings.Join(t.literals, filler)
	whole := head + sample + tail
	elements, err := new(Parser).parseAll(new(value.Arena), whole)
	if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		offset := min(max(syntax.Offset-len(head), 0), len(sample))
		return t, source.Fault(sample, offset, "the template is not well-formed: "+syntax.reason())
	}
	if name, ok := undeclaredName(elements); ok {
		offset, _ := value.Offset(whole, name)
		offset = min(max(offset-len(head), 0), len(sample))
		return t, source.Fault(sample, offset, fmt.Sprintf(undeclaredPrefix, message.Quote(name)))
	}
	t.isFragment = len(elements) != 1
	if head != "" && strings.HasPrefix(strings.TrimSpace(sample), "<?xml ") {
		return t, mapping.Errorf(source.Pos,
			"a template that stands inside other XML cannot have a declaration; use declaration: true")
	}
	offset := 0
	for n := range len(t.literals) - 1 {
		offset += len(source.Literals[n])
		in, ok := contextAt(sample, offset)
		if !ok {
			return t, source.Fault(sample, offset, misplacedHole)
		}
		t.contexts = append(t.contexts, in)
		t.literals[n+1] = guardCDATAClose(t.literals[n+1], in)
		offset += len(filler)
	}
	if last := &t.literals[len(t.literals)-1]; !strings.HasSuffix(*last, "\n") {
		*last += "\n"
	}
	for i, literal := range t.literals {
		t.literals[i] = options.Lines(literal)
	}
	return t, nil
}

// undeclaredName returns the first name in some elements whose prefix is not declared.
func undeclaredName(members []value.Member) (string, bool) {
	for _, m := range members {
		if !m.IsChild() {
			continue
		}
		node := m.Value.Node()
		for _, named := range slices.Concat([]value.Member{m}, node.Attrs) {
			prefix, _ := value.SplitName(named.Key)
			if prefix != "" && prefix != "xmlns" && node.Namespace(prefix) == "" {
				return named.Key, true
			}
		}
		if name, ok := undeclaredName(node.Members); ok {
			return name, true
		}
	}
	return "", false
}

// cutProlog returns the lines of a template's declaration and DTD, and the template without them.
func (t template) cutProlog() (prolog string, body template) {
	text := t.literals[0]
	var tokens tokenizer
	tokens.reset(text)
	end := 0
	for i := tokens.space(0); strings.HasPrefix(text[i:], "<!") || strings.HasPrefix(text[i:], "<?"); {
		mustLead := isDeclaration(text[i:]) || isDoctype(text[i:])
		i = tokens.space(tokens.prolog(i, false))
		if mustLead {
			end = i
		}
	}
	t.literals = slices.Clone(t.literals)
	t.literals[0] = text[end:]
	return strings.TrimLeft(text[:end], " \t\r\n"), t
}

// fillAround also fills a comment, which has no escapes, with any value that cannot end it.
func fillAround(a *value.Arena, source format.Template, holes []value.Value) (string, error) {
	sample := strings.Join(source.Literals, filler)
	text := []byte(source.Literals[0])
	offset := len(text)
	for i, hole := range holes {
		in, ok := contextAt(sample, offset)
		inComment := strings.LastIndex(sample[:offset], "<!--") > strings.LastIndex(sample[:offset], "-->")
		switch {
		case ok:
			text = appendValue(text, a, hole, in)
		case !inComment:
			return "", source.Fault(sample, offset, misplacedHole)
		case strings.Contains(a.Text(hole), "--"):
			return "", source.Fault(sample, offset, "a comment cannot hold "+a.Describe(hole))
		default:
			text = a.AppendText(text, hole)
		}
		text = append(text, guardCDATAClose(source.Literals[i+1], in)...)
		offset += len(filler) + len(source.Literals[i+1])
	}
	return string(text), nil
}

// contextAt returns the context of an offset in XML, if text can stand there.
func contextAt(text string, offset int) (context, bool) {
	var t tokenizer
	t.reset(text)
	for i := 0; ; {
		next := strings.IndexByte(text[i:offset], '<')
		if next < 0 {
			return inContent, true
		}
		i += next
		var end int
		switch {
		case t.atTag(i):
			end = t.outsideQuotes(i, ">")
		case t.atCDATA(i):
			end = t.cdata(i)
		default:
			end = t.prolog(i, false)
		}
		if end == failed {
			return inContent, false
		}
		if end > offset && t.atTag(i) {
			return contextInTag(text[i:offset])
		}
		if end > offset {
			return inCDATA, t.atCDATA(i)
		}
		i = end
	}
}

// contextInTag is contextAt for the place that follows the start of a tag.
func contextInTag(start string) (context, bool) {
	var quote byte
	for i := range len(start) {
		if c := start[i]; c == quote {
			quote = 0
		} else if quote == 0 && (c == '"' || c == '\'') {
			quote = c
		}
	}
	if quote == '\'' {
		return inSingleQuotes, true
	}
	return inAttribute, quote != 0
}

// guardCDATAClose rewrites a literal that would make ]]> after a value that ends in ].
func guardCDATAClose(literal string, in context) string {
	switch {
	case !strings.HasPrefix(strings.TrimPrefix(literal, "]"), ">"):
	case in == inCDATA:
		return cdataClose + cdataOpen + literal
	case in == inContent:
		return strings.Replace(literal, ">", "&gt;", 1)
	}
	return literal
}

type templateEncoder struct {
	templates []template
	arena     *value.Arena
}

func (e *templateEncoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	t := &e.templates[record.Template]
	for i, hole := range record.Holes {
		dst = append(dst, t.literals[i]...)
		dst = appendValue(dst, e.arena, hole, t.contexts[i])
	}
	return append(dst, t.literals[len(record.Holes)]...), nil
}
