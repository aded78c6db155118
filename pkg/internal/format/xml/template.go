package xml

import (
	"errors"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/mapping"
)

// template is an event's constant text, with a hole between each two literals.
type template struct {
	literals []string
	contexts []context // by hole
}

// filler stands for the holes while a template is checked. It completes no reference.
const filler = "z"

// compileTemplate finds the context of each hole, and checks that the template
// is well-formed between head and tail whatever fills them.
func compileTemplate(source format.Template, options format.Options, head, tail string) (template, error) {
	t := template{literals: slices.Clone(source.Literals)}
	sample := strings.Join(t.literals, filler)
	_, err := new(Parser).parseAll(new(value.Arena), head+sample+tail)
	if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		offset := min(max(syntax.Offset-len(head), 0), len(sample))
		return t, source.Fault(sample, offset, "the template is not well-formed: "+syntax.reason())
	}
	if head != "" && strings.HasPrefix(strings.TrimSpace(sample), "<?xml ") {
		return t, mapping.Errorf(source.Pos,
			"a template that stands inside other XML cannot have a declaration; use declaration: true")
	}
	offset := 0
	for n := range len(t.literals) - 1 {
		offset += len(source.Literals[n])
		in, ok := contextAt(sample, offset)
		if !ok {
			return t, source.Fault(sample, offset,
				"a placeholder can only stand in text, in CDATA or in the value of an attribute")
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

// contextAt returns the context of an offset in well-formed XML, if text can stand there.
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
