// Package wso2 translates the event receivers, builders, publishers and
// formatters of WSO2 CEP and DAS.
package wso2

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Options say where the files are that a mapping refers to.
type Options struct {
	Dir      string // the mapping's folder
	Stream   string // a file or folder of stream definitions, searched ahead of the usual places
	Registry string // the folder of registry templates; the default is Dir
	Pick     string // the stream to use, where a mapping names none and there are several
}

type loader struct {
	Options
	m      *mapping.Mapping
	faults mapping.Diagnostics
	given  []*stream // by Options.Stream

	root, mapping element
	messageType   string
}

// Parse translates a configuration file, or a bare <mapping>. A file of stream
// definitions stands for its stream's default builder.
func Parse(source *mapping.Source, options Options) (*mapping.Mapping, error) {
	l := &loader{Options: options, m: new(mapping.Mapping)}
	var err error
	if isXML(source) {
		l.root, err = parseXML(source)
		if err != nil {
			return nil, err
		}
	}
	if !l.root.exists() || strings.HasPrefix(l.root.name, "stream") {
		streams, err := parseStreams(source)
		if err != nil {
			return nil, err
		}
		return defaultBuilder(source.Name, streams, options.Pick)
	}
	if options.Stream != "" {
		l.given, err = givenStreams(options.Stream)
		if err != nil {
			return nil, err
		}
	}
	l.translate()
	if len(l.faults) > 0 {
		return nil, l.faults.Err()
	}
	return l.m, nil
}

// DefaultBuilder returns the mapping that reads events of the stream that options.Stream defines.
func DefaultBuilder(options Options) (*mapping.Mapping, error) {
	streams, err := givenStreams(options.Stream)
	if err != nil {
		return nil, err
	}
	return defaultBuilder(options.Stream, streams, options.Pick)
}

func defaultBuilder(file string, streams []*stream, pick string) (*mapping.Mapping, error) {
	only, err := onlyStream(streams, pick)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	m := new(mapping.Mapping)
	passThrough(m, only, mapping.Pos{})
	if only.file != "" {
		m.Files = []string{only.file}
	}
	return m, nil
}

func (l *loader) translate() {
	l.mapping = l.root.child("mapping")
	var receives bool
	switch l.root.name {
	case "eventReceiver", "eventBuilder":
		receives = true
	case "eventPublisher", "eventFormatter":
	case "mapping":
		l.mapping = l.root
		l.root = element{}
		hasType := func(property element) bool { return property.child("to").attr("type") != "" }
		receives = l.hasQuery() || slices.ContainsFunc(l.mapping.all("property"), hasType)
	default:
		const roots = "eventReceiver, eventBuilder, eventPublisher, eventFormatter or mapping"
		l.faults.Addf(l.root.pos, "<%s> is no mapping; an XML mapping is an %s", l.root.name, roots)
		return
	}
	if !l.checkEnvelope() {
		return
	}
	l.checkSpelling(l.mapping)
	switch custom := l.isCustom(); {
	case receives && custom:
		l.customReceiver()
	case custom && l.hasQuery():
		const warning = "a mapping with xpath, jsonPath or regex is a receiver's and runs as one; write <eventReceiver>"
		l.m.Warnings.Addf(l.root.pos, warning)
		l.customReceiver()
	case receives:
		l.defaultReceiver()
	case custom:
		l.customPublisher()
	default:
		l.defaultPublisher()
	}
}

func (l *loader) checkEnvelope() bool {
	types := []string{"xml", "json", "text", "map", "wso2event"}
	l.messageType = strings.ToLower(strings.TrimSpace(l.mapping.attr("type")))
	switch all := l.root.all("mapping"); {
	case !l.mapping.exists():
		l.faults.Addf(l.root.pos, "<%s> has no <mapping>", l.root.name)
	case len(all) > 1:
		l.faults.Addf(all[1].pos, "<%s> takes one <mapping>", l.root.name)
	case l.mapping.attr("factoryClass") != "":
		l.faults.Addf(l.mapping.at("factoryClass"), "factoryClass names a Java plug-in, which evmap cannot run")
	case l.messageType == "":
		l.faults.Addf(l.mapping.pos, `<mapping> needs type="…", the format of its messages: %s`, message.List(types))
	case l.messageType == "csv":
		l.faults.Addf(l.mapping.at("type"), `there is no type "csv"; write type="map" with a <property> for each `+
			"column, which reads CSV as it is, and writes it with -t csv")
	case !slices.Contains(types, l.messageType):
		written := message.Quote(l.mapping.attr("type"))
		hint := message.HintOrList(l.messageType, types)
		l.faults.Addf(l.mapping.at("type"), "evmap cannot run a mapping of type %s%s", written, hint)
	}
	if state, set := l.root.lookup("processing"); set && !isEnable(state) {
		const warning = "processing is off, so WSO2 publishes nothing; evmap runs the mapping all the same"
		l.m.Warnings.Addf(l.root.at("processing"), warning)
	}
	return len(l.faults) == 0
}

func isEnable(text string) bool { return strings.EqualFold(strings.TrimSpace(text), "enable") }

// isCustom reports whether the mapping's children count, or else its type's default format.
func (l *loader) isCustom() bool {
	state, set := l.mapping.lookup("customMapping")
	isRule := func(e element) bool { return e.name != "from" && e.name != "to" }
	hasRules := slices.ContainsFunc(l.mapping.children, isRule) || strings.TrimSpace(l.mapping.text) != ""
	switch {
	case !set:
		return hasRules
	case isEnable(state):
		return true
	case hasRules && l.root.name == "eventBuilder":
		const warning = "customMapping is %s, but the mapping has properties; evmap applies them"
		l.m.Warnings.Addf(l.mapping.at("customMapping"), warning, message.Quote(state))
		return true
	case hasRules:
		const warning = "customMapping is %s, so the default format is used and the mapping's children are ignored; " +
			`to apply them, write "enable"`
		l.m.Warnings.Addf(l.mapping.at("customMapping"), warning, message.Quote(state))
	}
	return false
}

// allow reports the children of e that have none of the names.
func (l *loader) allow(e element, names ...string) {
	for _, child := range e.children {
		if !slices.Contains(names, child.name) {
			hint := message.HintOrList(child.name, names)
			l.faults.Addf(child.pos, "<%s> does not belong in this <%s>%s", child.name, e.name, hint)
		}
	}
}

// need returns an attribute of one of a property's children, and reports a fault if it is not there.
func (l *loader) need(property, child element, tag, attribute string) string {
	text := child.attr(attribute)
	if strings.TrimSpace(text) == "" {
		const fault = `this property needs <%s %s="…"/>%s`
		l.faults.Addf(cmp.Or(child.pos, property.pos), fault, tag, attribute, l.insteadOf(attribute, child))
	}
	return text
}

// typeOf returns the type that a <to> gives, if any.
func (l *loader) typeOf(to element) translate.Type {
	name, set := to.lookup("type")
	kind, known := translate.ParseType(name)
	if set && !known {
		l.faults.Addf(to.at("type"), "the type is %s; it must be %s", message.Quote(name), translate.TypeNames)
	}
	return kind
}

// ownStream returns the stream that the root's <from> or <to> names, and its definition if there is one.
func (l *loader) ownStream(end string) (streamID, *stream) {
	e := l.root.child(end)
	id := newStreamID(e.attr("streamName"), e.attr("version"))
	s := l.stream(id, cmp.Or(e.pos, l.mapping.pos))
	if s != nil {
		id = s.streamID
	}
	return id, s
}

// otherStream returns the stream at the adapter's end of a wso2event mapping.
// CEP 3 names it in the adapter's properties.
func (l *loader) otherStream(end string) streamID {
	if e := l.mapping.child(end); e.attr("streamName") != "" {
		return newStreamID(e.attr("streamName"), e.attr("version"))
	}
	properties := map[string]string{}
	for _, property := range l.root.child(end).all("property") {
		properties[property.attr("name")] = property.text
	}
	return newStreamID(properties["stream"], properties["version"])
}

// add appends a field to an object that must not have it yet.
func (l *loader) add(object *mapping.Node, field mapping.Field) {
	if field.Key != "" && slices.ContainsFunc(object.Fields, func(f mapping.Field) bool { return f.Key == field.Key }) {
		l.faults.Addf(field.Pos, "%s is mapped twice", message.Quote(field.Key))
	}
	object.Fields = append(object.Fields, field)
}
