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
			found, _ := r.orDefault(syntax.Key(r.source))
			r.value = r.kind.Convert(found)
		}
	default:
		rules = l.rules("name", target, "from")
		l.fromEvent(rules)
	}
	slices.SortStableFunc(rules, func(a, b *rule) int {
		// As unsigned numbers, the attributes that the stream lacks come last.
		return cmp.Or(cmp.Compare(a.section, b.section), cmp.Compare(uint(target.find(a.attribute)), uint(target.find(b.attribute))))
	})
	step.Map = translate.Object(l.mapping.pos)
	for _, r := range rules {
		l.add(step.Map, translate.Field(r.flatName(), r.value, r.pos))
	}
	l.compare(rules, target)
	l.m.Steps = []mapping.Step{step}
}

// formatSettings returns the input section for a type of message.
func formatSettings(messageType string, pos mapping.Pos) mapping.Settings {
	switch messageType {
	case "xml":
		return translate.Settings(pos, "format", "xml")
	case "json":
		return translate.Settings(pos, "format", "json", "lenient", "true")
	case "text":
		return translate.Settings(pos, "format", "kv", "assign", ":", "delimiter", ",", "bare-keys", "false", "repeated", "first")
	case "map":
		return append(anyInput(nil, pos), translate.Settings(pos, "bare-keys", "false")...)
	}
	return anyInput(nil, pos)
}

// rules reads the properties, whose <from> has the given attribute. others are the further children allowed.
func (l *loader) rules(source string, target *stream, others ...string) []*rule {
	l.allow(l.mapping, append(others, "property")...)
	var rules []*rule
	for _, property := range l.mapping.all("property") {
		l.allow(property, "from", "to")
		from, targets := property.child("from"), property.all("to")
		text := l.need(property, from, "from", source)
		if len(targets) == 0 {
			l.need(property, element{}, "to", "name")
		}
		for _, to := range targets {
			r := &rule{attribute: attributeNamed(l.need(property, to, "to", "name"), from.at(source)), from: from, to: to, source: text}
			if r.kind = l.typeOf(to); r.kind == translate.Any && target.find(r.attribute) >= 0 {
				r.kind = target.attributes[target.find(r.attribute)].kind
			}
			rules = append(rules, r)
		}
	}
	if !l.mapping.child("property").exists() {
		l.faults.Addf(l.mapping.pos, `a custom mapping needs a <property>; for the default format, write customMapping="disable"`)
	}
	return rules
}

// compare warns where the rules do not cover the stream exactly, which keeps WSO2 from deploying them.
func (l *loader) compare(rules []*rule, target *stream) {
	if target == nil {
		return
	}
	for _, r := range rules {
		if at := target.find(r.attribute); at < 0 {
			l.m.Warnings.Addf(r.to.at("name"), "the stream %s has no attribute %s", target, message.Quote(r.flatName()))
		} else if kind := target.attributes[at].kind; kind != r.kind {
			l.m.Warnings.Addf(r.to.at("type"), "in the stream %s, the type of %s is %s", target, message.Quote(r.flatName()), kind)
		}
	}
	for _, a := range target.attributes {
		if !slices.ContainsFunc(rules, func(r *rule) bool { return r.flatName() == a.flatName() }) {
			l.m.Warnings.Addf(l.mapping.pos, "no property fills %s of the stream %s", message.Quote(a.flatName()), target)
		}
	}
}

// fromXML also gives the step the path of the events, unless each document is one.
func (l *loader) fromXML(rules []*rule, step *mapping.Step) {
	for _, definition := range l.mapping.all("xpathDefinition") {
		if prefix := definition.attr("prefix"); prefix != "" {
			l.m.Namespaces = append(l.m.Namespaces, translate.Settings(definition.pos, prefix, definition.attr("namespace"))...)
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
		if group++; i > 0 && rules[i-1].source != r.source {
			group = 1
		}
		found, err := translate.Match("$", r.source, group)
		if r.source != "" {
			l.faults.Add(r.pos, err)
		}
		if fallback, set := r.fallback(); set {
			found = either(found, fallback)
		}
		if r.value = found; r.kind != translate.String { // a group is text already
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
				l.faults.Addf(r.from.at("dataType"), "dataType is meta, correlation or payload, not %s", message.Quote(name))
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

func (l *loader) defaultReceiver() {
	_, target := l.ownStream("to")
	pos := l.mapping.pos
	if l.messageType == "wso2event" {
		warnings := l.m.Warnings
		l.m = passThrough(target, pos)
		l.m.Warnings = warnings
		return
	}
	l.m.Input = formatSettings(l.messageType, pos)
	step := mapping.Step{Pos: pos}
	if l.messageType == "xml" {
		step.Each = &mapping.Expr{Text: translate.XPath("//events/*"), Pos: pos}
	}
	switch inSections := l.messageType == "xml" || l.messageType == "json"; {
	case target != nil:
		step.Map = translate.Object(pos)
		for _, a := range target.attributes {
			step.Map.Fields = append(step.Map.Fields, translate.Field(a.flatName(), l.defaultValue(a), a.pos))
		}
	case inSections:
		merged := translate.Call("merge", flatSections()...)
		step.Map = mapping.Placeholder(hasSections()+" ? "+merged+" : "+translate.Missing(payload.key()), pos)
	default:
		return // the pairs are a flat event already
	}
	l.m.Steps = []mapping.Step{step}
}

// defaultValue returns the expression for an attribute of a message in the default format.
func (l *loader) defaultValue(a attribute) string {
	places, optional := []string{syntax.Key(a.flatName())}, a.kind == translate.String
	switch l.messageType {
	case "xml":
		places = []string{syntax.Path(a.section.key(), a.name)}
	case "json":
		places = wrapped(a.section.key(), a.name)
		slices.Reverse(places)
		if optional {
			// Its section must be there, or any JSON at all would pass for an event of nulls.
			section := wrapped(a.section.key())
			places = append(places, translate.Call("exists", either(section...))+" ? null : "+translate.Missing(section[1]))
		}
	case "text":
		optional = false
	}
	if !optional {
		places = append(places, translate.Missing(places[0]))
	}
	found := places[0]
	if len(places) > 1 {
		found = either(places...)
	}
	switch {
	case l.messageType == "xml":
		return a.kind.ConvertXML(found)
	case l.messageType == "text" && a.kind == translate.String:
		return translate.Call("coalesce", found, "'null'") // the format has no null, so this is the word
	}
	return a.kind.Convert(found)
}

// passThrough returns the default wso2event receiver, which makes events flat and keeps their arbitrary data.
func passThrough(s *stream, pos mapping.Pos) *mapping.Mapping {
	tidy := mapping.Placeholder(translate.Call("omitEmpty", "$", syntax.Literal(arbitraryKey)), pos)
	return &mapping.Mapping{Input: anyInput(s, pos), Steps: []mapping.Step{flatten(s, pos), translate.Map(tidy)}}
}
