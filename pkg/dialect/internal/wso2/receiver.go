package wso2

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// rule fills one attribute of a receiver's stream.
type rule struct {
	attribute
	from, to element
	source   string // what <from> says: a path, a name or a regular expression
	value    string // the expression, once it is known
}

// fallback returns the rule's default as a literal, if it has one.
func (r *rule) fallback() (string, bool) {
	text, set := r.to.lookup("default")
	if r.kind.IsNumber() && value.IsNumber(text) {
		return text, set
	}
	return syntax.Literal(text), set
}

// orDefault returns x, or else the default. Only a string can be empty.
func (r *rule) orDefault(x string) (string, bool) {
	fallback, set := r.fallback()
	switch {
	case !set:
		return x, false
	case r.kind == translate.String || r.kind == translate.Any:
		return translate.Call("coalesce", x, fallback), true
	}
	return translate.Call("default", x, fallback), true
}

// orReject returns x for a string, which may be null, and otherwise rejects an event that lacks it.
func (r *rule) orReject(x string) string {
	if r.kind == translate.String || r.kind == translate.Any {
		return x
	}
	return translate.Call("coalesce", x, translate.Missing(r.source))
}

func (l *loader) customReceiver() {
	if l.hasTemplateOnly() {
		return
	}
	_, target := l.ownStream("to")
	l.m.Input = formatSettings(l.messageType, l.mapping.pos)
	step := mapping.Step{Pos: l.mapping.pos}
	var rules []*rule
	switch l.messageType {
	case "xml":
		rules = l.rules("xpath", target, "xpathDefinition")
		l.fromXML(rules, &step)
	case "json":
		rules = l.rules("jsonPath", target)
		fromJSON(rules)
	case "text":
		rules = l.rules("regex", target)
		l.m.Input = translate.Settings(l.mapping.pos, "format", "text")
		l.fromText(rules)
	case "map":
		rules = l.rules("name", target)
		for _, r := range rules {
			found, _ := r.orDefault(keyOrPath(r.source))
			r.value = r.kind.Convert(found)
		}
	default:
		rules = l.rules("name", target, "from")
		l.fromEvent(rules)
	}
	// As unsigned numbers, the places of the attributes that the stream lacks come last.
	place := func(r *rule) uint { return uint(target.find(r.attribute)) }
	slices.SortStableFunc(rules, func(a, b *rule) int {
		return cmp.Or(cmp.Compare(a.section, b.section), cmp.Compare(place(a), place(b)))
	})
	step.Map = translate.Object(l.mapping.pos)
	for _, r := range rules {
		l.add(step.Map, translate.Field(r.flatName(), r.value, r.pos))
	}
	l.compare(rules, target)
	l.m.Steps = []mapping.Step{step}
}

// keyOrPath returns the expression for the key of a name or else, if the name is a path, for what that leads to.
func keyOrPath(name string) string {
	key := syntax.Key(name)
	tree, err := syntax.Parse(mapping.Expr{Text: name})
	isPath := err == nil && tree.Kind == syntax.PathNode && tree.Name == syntax.Here && len(tree.Steps) > 1
	if !isPath || syntax.Spell(tree.Steps) != name {
		return key
	}
	return seek(key, name)
}

// formatSettings returns the input section for a type of message.
func formatSettings(messageType string, pos mapping.Pos) mapping.Settings {
	switch messageType {
	case "xml":
		return translate.Settings(pos, "format", "xml")
	case "json":
		return translate.Settings(pos, "format", "json", "lenient", "true")
	case "text":
		// A name that comes again is arbitrary data.
		isRepeated := func(s mapping.Setting) bool { return s.Key == "repeated" }
		return slices.DeleteFunc(translate.TextPairs(pos), isRepeated)
	case "map":
		return append(anyInput(nil, pos), translate.Settings(pos, "bare-keys", "false", "repeated", "last")...)
	}
	return anyInput(nil, pos)
}

// rules reads the properties, whose <from> has the given attribute. others are the further children allowed.
func (l *loader) rules(source string, target *stream, others ...string) []*rule {
	l.allow(l.mapping, append(others, "property")...)
	var rules []*rule
	for _, property := range l.mapping.all("property") {
		l.allow(property, "from", "to")
		from := property.child("from")
		targets := property.all("to")
		text := l.need(property, from, "from", source)
		if len(targets) == 0 {
			l.need(property, element{}, "to", "name")
		}
		for _, to := range targets {
			a := attributeNamed(l.need(property, to, "to", "name"), from.at(source))
			a.kind = l.typeOf(to)
			if at := target.find(a); at >= 0 && a.kind == translate.Any {
				a.kind = target.attributes[at].kind
			}
			rules = append(rules, &rule{attribute: a, from: from, to: to, source: text})
		}
	}
	if !l.mapping.child("property").exists() {
		l.faults.Addf(l.mapping.pos, "a custom mapping needs a <property>"+defaultHint)
	}
	return rules
}

// compare warns where the rules do not cover the stream exactly, which keeps WSO2 from deploying them.
func (l *loader) compare(rules []*rule, target *stream) {
	if target == nil {
		return
	}
	for _, r := range rules {
		name := message.Quote(r.flatName())
		if at := target.find(r.attribute); at < 0 {
			l.m.Warnings.Addf(r.to.at("name"), "the stream %s has no attribute %s", target, name)
		} else if kind := target.attributes[at].kind; kind != r.kind {
			l.m.Warnings.Addf(r.to.at("type"), "in the stream %s, the type of %s is %s", target, name, kind)
		}
	}
	for _, a := range target.attributes {
		if !slices.ContainsFunc(rules, func(r *rule) bool { return r.flatName() == a.flatName() }) {
			name := message.Quote(a.flatName())
			l.m.Warnings.Addf(l.mapping.pos, "no property fills %s of the stream %s", name, target)
		}
	}
}

// fromXML also gives the step the path of the events, unless each document is one.
func (l *loader) fromXML(rules []*rule, step *mapping.Step) {
	for _, definition := range l.mapping.all("xpathDefinition") {
		if prefix := definition.attr("prefix"); prefix != "" {
			namespace := mapping.Setting{Key: prefix, Value: definition.attr("namespace"), Pos: definition.pos}
			l.m.Namespaces = append(l.m.Namespaces, namespace)
		}
	}
	var queries []string
	for _, r := range rules {
		queries = append(queries, r.source)
	}
	events := translate.CommonElement(queries)
	container := strings.TrimSpace(l.mapping.attr("parentXpath"))
	if container != "" {
		events = translate.Contained(container, true, queries)
	}
	for i, r := range rules {
		found, ok := r.orDefault(events.Fields[i])
		if !ok {
			found = r.orReject(found)
		}
		r.value = r.kind.ConvertXML(found)
	}
	if events.Each == "" {
		return
	}
	step.Each = &mapping.Expr{Text: events.Each, Pos: l.mapping.at("parentXpath")}
	if container == "" {
		// Every document is a message, so one without the element is a bad event and not an empty list.
		step.KeepEmpty = true
		step.Where = &mapping.Expr{Text: "exists($) or " + translate.Missing(rules[0].source), Pos: l.mapping.pos}
	}
}

func fromJSON(rules []*rule) {
	for _, r := range rules {
		found := translate.JSONPath(r.source)
		switch {
		case r.to.attr("default") == "":
			found = r.orReject(found)
		case r.kind.IsNumber():
			// The default also stands in for what is no number.
			found, _ = r.orDefault(translate.Call("try", r.kind.Convert(found)))
		default:
			found, _ = r.orDefault(found)
		}
		r.value = r.kind.Convert(found)
	}
}

// fromText gives the groups of a regular expression, in turn, to the rules in a row that have it.
func (l *loader) fromText(rules []*rule) {
	group := 0
	for i, r := range rules {
		group++
		if i > 0 && rules[i-1].source != r.source {
			group = 1
		}
		found, err := translate.Match("$", r.source, group)
		if r.source != "" {
			l.faults.Add(r.pos, err)
		}
		if fallback, set := r.fallback(); set {
			found = either(found, fallback)
		}
		r.value = found
		if r.kind != translate.String { // a group is text already
			r.value = r.kind.Convert(found)
		}
	}
}

func (l *loader) fromEvent(rules []*rule) {
	var source *stream
	if id := l.otherStream("from"); id.name != "" || !l.root.exists() {
		source = l.stream(id, l.mapping.pos)
	}
	l.m.Input = anyInput(source, l.mapping.pos)
	for _, r := range rules {
		a := attributeNamed(r.source, r.pos)
		if name, set := r.from.lookup("dataType"); set {
			at := slices.IndexFunc(sections(), func(in section) bool { return strings.EqualFold(in.String(), name) })
			if at < 0 {
				const fault = "dataType is meta, correlation or payload, not %s"
				l.faults.Addf(r.from.at("dataType"), fault, message.Quote(name))
				continue
			}
			a = attribute{section: section(at), name: r.source, arbitraryName: r.source}
		}
		if r.to.attr("default") != "" {
			l.m.Warnings.Addf(r.to.at("default"), "a wso2event mapping has no defaults, so this one is ignored")
		}
		found, _ := find(a, source)
		r.value = r.kind.Convert(found)
	}
}
