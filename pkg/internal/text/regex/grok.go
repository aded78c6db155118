package regex

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/elastic/go-grok/patterns"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Grok is an expression that may have grok names in it: %{NAME}, %{NAME:field} or %{NAME:field:type}.
type Grok struct {
	*Regexp
	Fields []Field // in the order of their groups
}

// Field is a group that has a name.
type Field struct {
	Group int
	Name  string
	Type  Type
}

// Type is what grok says the text of a field is. It is empty for mere text.
type Type string

// The types.
const (
	Int     Type = "int"
	Float   Type = "float"
	Boolean Type = "boolean"
)

// CompileGrok parses an expression, with the definitions in place of its grok names.
func CompileGrok(expression string) (Grok, error) {
	var x expansion
	if strings.Contains(expression, "%{") {
		x.tokens = regexp.MustCompile(grokTokens)
		expression = x.expand(expression, false)
	}
	if x.err != nil {
		return Grok{}, x.err
	}
	compiled, err := Compile(expression)
	if err != nil {
		return Grok{}, err
	}
	g := Grok{Regexp: compiled}
	for group, name := range compiled.SubexpNames() {
		field, isGrok := x.fields[name]
		if !isGrok {
			field.Name = name
		}
		field.Group = group
		if name != "" {
			g.Fields = append(g.Fields, field)
		}
	}
	return g, nil
}

// grokTokens finds grok names, the openings of groups, and the escapes and classes in which there are neither.
const grokTokens = `(?s)%\{[A-Za-z]\w*(?::[^}]*)?\}|\((?:\?P?<\w+>|\?)?` +
	`|\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]`

// expansion is the state of CompileGrok.
type expansion struct {
	tokens *regexp.Regexp
	fields map[string]Field // by the names made up for their groups, since theirs may have any character
	err    error
}

// expand replaces the grok names in text. The groups of a definition get no numbers unless they have names.
func (x *expansion) expand(text string, isDefinition bool) string {
	return x.tokens.ReplaceAllStringFunc(text, func(token string) string {
		switch {
		case token[0] == '%':
			return x.reference(token[len("%{") : len(token)-len("}")])
		case token == "(" && isDefinition:
			return "(?:"
		case token[0] == '(' && strings.HasSuffix(token, ">") && isDefinition:
			name := strings.Trim(token[strings.IndexByte(token, '<'):], "<>")
			return x.open(Field{Name: strings.ReplaceAll(name, "___", ".")}) // as the library spells a dot there
		}
		return token
	})
}

// reference returns the group for NAME:field:type.
func (x *expansion) reference(text string) string {
	name, rest, _ := strings.Cut(text, ":")
	field, typeName, _ := strings.Cut(rest, ":")
	definition, isKnown := define(name)
	if !isKnown {
		x.err = fmt.Errorf("there is no grok name %s%s", message.Quote(name), message.Hint(name, grokNames()))
	}
	opening := "(?:"
	if field != "" {
		opening = x.open(Field{Name: fieldName(field), Type: x.typeOf(typeName)})
	}
	return opening + x.expand(definition, true) + ")"
}

// open returns the opening of a field's group.
func (x *expansion) open(field Field) string {
	if x.fields == nil {
		x.fields = map[string]Field{}
	}
	name := "grok__" + strconv.Itoa(len(x.fields))
	x.fields[name] = field
	return "(?P<" + name + ">"
}

// fieldName returns Logstash's [a][b] as a.b.
func fieldName(text string) string { return strings.Trim(strings.ReplaceAll(text, "][", "."), "[]?") }

func (x *expansion) typeOf(name string) Type {
	switch name {
	case "", "string":
		return ""
	case "int", "long":
		return Int
	case "float", "double":
		return Float
	case "bool", "boolean":
		return Boolean
	}
	x.err = fmt.Errorf("the type of a grok field is int, long, float, double or boolean, not %s", message.Quote(name))
	return ""
}

func define(name string) (definition string, isKnown bool) {
	for _, set := range grokSets() {
		if definition, isKnown := set[name]; isKnown {
			return amend(name, definition), true
		}
	}
	return "", false
}

// amend mends those of the library's definitions that would give a part of a value, or more than it.
func amend(name, definition string) string {
	switch name {
	case "IPV4": // not inside 999.0.0.1 or 10.0.0.999
		return `\b` + definition + `\b`
	case "IPV6": // all of ::ffff:10.0.0.1, and nothing past the zone of fe80::1%eth0
		const hex = `[0-9A-Fa-f]{1,4}`
		const endsInIPV4 = `(?:` + hex + `(?::` + hex + `){0,4})?::(?:` + hex + `:){0,5}%{IPV4}`
		return `(?:` + endsInIPV4 + `|` + strings.TrimSuffix(definition, `(%.+)?`) + `)(?:%[\w.-]+)?`
	case "BASE10NUM": // with the sign of -.5
		return definition + `|[+-]\.[0-9]+`
	case "URIPATH", "UNIXPATH": // with a slash at the end, or alone
		return strings.TrimSuffix(definition, `+)+`) + `*)+`
	}
	return definition
}

func grokNames() []string {
	var names []string
	for _, set := range grokSets() {
		names = slices.AppendSeq(names, maps.Keys(set))
	}
	slices.Sort(names)
	return names
}

func grokSets() []map[string]string {
	return []map[string]string{
		patterns.Default, patterns.AWS, patterns.Bind9, patterns.Bro, patterns.Exim, patterns.Firewalls,
		patterns.HAProxy, patterns.Httpd, patterns.Java, patterns.Junos, patterns.Maven, patterns.MCollective,
		patterns.MongoDB, patterns.PostgreSQL, patterns.Rails, patterns.Redis, patterns.Ruby, patterns.Squid,
		patterns.Syslog,
	}
}
