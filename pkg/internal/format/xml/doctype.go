package xml

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

const doctypeOpen = "<!DOCTYPE"

func isDoctype(text string) bool {
	return len(text) >= len(doctypeOpen) && strings.EqualFold(text[:len(doctypeOpen)], doctypeOpen)
}

// prolog reads the comment, processing instruction or DOCTYPE at i, outside any element.
func (t *tokenizer) prolog(i int, keep bool) int {
	switch {
	case isDoctype(t.text[i:]):
		return t.doctype(i)
	case t.atCDATA(i):
		return t.fail(i, "text outside any element")
	}
	return t.remark(i, keep)
}

// doctype reads the DOCTYPE at i, and makes its internal subset the document's DTD.
func (t *tokenizer) doctype(i int) int {
	start := t.outsideQuotes(i, "[>")
	if start == failed || t.text[start-1] == '>' {
		return start
	}
	stop := t.subsetEnd(start)
	if stop == failed {
		return failed
	}
	end := t.space(stop + 1)
	if bytescan.At(t.text, end) != '>' {
		return t.fail(end, "expected > at the end of the DOCTYPE")
	}
	if subset := t.text[start:stop]; t.latestDTD == nil || t.latestDTD.source != subset {
		t.latestDTD = readDTD(strings.Clone(subset), t.lenient)
	}
	if t.latestDTD.flaw != "" {
		return t.fail(end, t.latestDTD.flaw)
	}
	if len(t.latestDTD.entities)+len(t.latestDTD.elements) > 0 {
		t.dtd = t.latestDTD
	}
	return end + 1
}

// outsideQuotes returns the offset that follows the next of the stops.
func (t *tokenizer) outsideQuotes(i int, stops string) int {
	for i != failed && i < len(t.text) {
		switch c := t.text[i]; {
		case c == '"' || c == '\'':
			i = t.through(i+1, t.text[i:i+1])
		case strings.IndexByte(stops, c) >= 0:
			return i + 1
		default:
			i++
		}
	}
	return t.fail(len(t.text), "")
}

// subsetEnd returns the offset of the bracket that closes an internal subset.
func (t *tokenizer) subsetEnd(i int) int {
	for i != failed && i < len(t.text) && t.text[i] != ']' {
		i = t.declarationEnd(i)
	}
	if i == failed || i == len(t.text) {
		return t.fail(len(t.text), "")
	}
	return i
}

// declarationEnd returns the end of the declaration, remark or single byte at i in a subset.
func (t *tokenizer) declarationEnd(i int) int {
	switch rest := t.text[i:]; {
	case strings.HasPrefix(rest, commentOpen):
		return t.through(i+len(commentOpen), "-->")
	case strings.HasPrefix(rest, "<?"):
		return t.through(i, "?>")
	case rest[0] == '<':
		return t.outsideQuotes(i, ">")
	}
	return i + 1
}

// dtdReader reads the declarations that bear on values. As nothing is validated, it passes over all else.
type dtdReader struct {
	*dtd
	lenient    bool
	parameters map[string]string
	lists      [][]string // the words of each ATTLIST, whose defaults may use any entity
	room       int        // for parameter entities, which could otherwise expand without end
}

// maxDTDExpansion bounds what entities add to the DTD itself.
const maxDTDExpansion = 1 << 20

func readDTD(subset string, lenient bool) *dtd {
	d := &dtd{source: subset, entities: map[string]*entity{}, elements: map[string]*attributeList{}}
	r := dtdReader{dtd: d, lenient: lenient, parameters: map[string]string{}, room: maxDTDExpansion}
	r.declarations(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(subset), 0)
	for _, name := range slices.Sorted(maps.Keys(d.entities)) {
		d.measure(name, lenient, 0)
	}
	for _, words := range r.lists {
		r.attributeList(words)
	}
	return d
}

func (r *dtdReader) declarations(text string, depth int) {
	t := tokenizer{text: text}
	for i := 0; i < len(text); {
		end := t.declarationEnd(i)
		switch {
		case end == failed:
			return
		case text[i] == '%':
			r.parameter(text[end:nameEnd(text, end)], depth)
		case strings.HasPrefix(text[i:], "<!ENTITY"):
			r.entityDeclaration(declarationWords(text[i:end]))
		case strings.HasPrefix(text[i:], "<!ATTLIST"):
			r.lists = append(r.lists, declarationWords(text[i:end]))
		}
		i = end
	}
}

// parameter reads the declarations that a parameter entity stands for.
func (r *dtdReader) parameter(name string, depth int) {
	text := r.parameters[name]
	r.room = max(r.room-len(text), -1)
	if r.room < 0 || depth > maxEntityDepth {
		r.flaw = "the DTD's parameter entities expand without end, or to more than " + message.Size(maxDTDExpansion)
		return
	}
	r.declarations(text, depth+1)
}

// declarationWords splits what follows a declaration's keyword. A literal or a group in parentheses is one word.
func declarationWords(declaration string) []string {
	var words []string
	rest := strings.TrimSuffix(declaration, ">")
	for rest != "" {
		length := strings.IndexAny(rest, " \t\n\"'(")
		switch {
		case isLiteral(rest):
			length = strings.IndexByte(rest[1:], rest[0]) + len(`""`)
		case rest[0] == '(':
			length = strings.IndexByte(rest, ')') + 1
		}
		if length <= 0 {
			length = len(rest)
		}
		words = append(words, rest[:length])
		rest = strings.TrimLeft(rest[length:], " \t\n")
	}
	return words[1:]
}

func isLiteral(word string) bool { return len(word) > 1 && (word[0] == '"' || word[0] == '\'') }

// entityDeclaration declares an entity. Of two with one name, the first counts.
func (r *dtdReader) entityDeclaration(words []string) {
	isParameter := len(words) > 0 && words[0] == "%"
	if isParameter {
		words = words[1:]
	}
	if len(words) < 2 {
		return
	}
	name, e := words[0], new(entity)
	if isLiteral(words[1]) {
		e.text = withCharacters(words[1][1 : len(words[1])-1])
	} else {
		e.flaw = "the entity " + quoteEntity(name) + " is external, and nothing external is read"
	}
	if !utf8.ValidString(e.text) {
		e.flaw = format.InvalidText
	}
	if _, known := r.parameters[name]; isParameter && !known {
		r.parameters[name] = e.text
	} else if !isParameter && r.entities[name] == nil {
		r.entities[name] = e
	}
}

// withCharacters replaces the character references in an entity's literal, which XML does at once.
func withCharacters(literal string) string {
	var text strings.Builder
	for i := 0; i < len(literal); i++ {
		if strings.HasPrefix(literal[i:], "&#") {
			name, end, _ := cutReference(literal, i)
			if r, ok := character(name); ok {
				text.WriteRune(r)
				i = end - 1
				continue
			}
		}
		text.WriteByte(literal[i])
	}
	return text.String()
}

// attributeList declares the attributes of one ATTLIST: each has a name, a type and a default.
func (r *dtdReader) attributeList(words []string) {
	if len(words) == 0 {
		return
	}
	list := r.elements[words[0]]
	if list == nil {
		list = &attributeList{types: map[string]string{}}
		r.elements[words[0]] = list
	}
	words = slices.DeleteFunc(words[1:], func(word string) bool { return word == "#FIXED" || word == "NOTATION" })
	for ; len(words) >= 3; words = words[3:] {
		name, kind, fallback := words[0], words[1], words[2]
		if list.types[name] != "" || nameEnd(name, 0) < len(name) {
			continue
		}
		list.types[name] = kind
		if isLiteral(fallback) {
			list.defaults = append(list.defaults, value.Member{Key: name, Value: r.defaultValue(name, fallback)})
		}
	}
}

func (r *dtdReader) defaultValue(name, literal string) value.Value {
	t := tokenizer{arena: new(value.Arena), lenient: r.lenient, dtd: r.dtd}
	t.reset(literal)
	t.forget(r.room)
	text, end := t.attributeValue(0)
	r.room = t.room
	if end == failed || t.flaw != "" || t.room < 0 || !utf8.ValidString(text) {
		reason := cmp.Or(t.flaw, t.fault, "it is too long, or not in the document's encoding")
		r.flaw = "the DTD's default for " + message.Quote(name) + " cannot be read: " + reason
	}
	return value.NewString(text)
}
