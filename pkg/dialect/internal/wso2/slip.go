package wso2

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// This file names the causes of the slips that are made in imitating WSO2's examples.

// queryOf returns the attribute by which a <from> searches a message and the type that has it, if there is one.
func queryOf(from element) (attribute, messageType string) {
	types := map[string]string{"xpath": "xml", "jsonpath": "json", "regex": "text"}
	for _, name := range from.attrNames() {
		if messageType := types[strings.ToLower(name)]; messageType != "" {
			return name, messageType
		}
	}
	return "", ""
}

// hasQuery reports whether a property searches a message, as only a receiver's can.
func (l *loader) hasQuery() bool {
	return slices.ContainsFunc(l.mapping.all("property"), func(property element) bool {
		attribute, _ := queryOf(property.child("from"))
		return attribute != ""
	})
}

// insteadOf ends the message that e lacks an attribute with what it has in its place.
func (l *loader) insteadOf(attribute string, e element) string {
	if query, messageType := queryOf(e); query != "" && messageType != l.messageType {
		return fmt.Sprintf("; %s is for type=%q, and this mapping reads %s", query, messageType, l.messageType)
	}
	if near, found := message.Nearest(attribute, e.attrNames()); found && near != attribute {
		return ", not " + message.Printable(near)
	}
	return ""
}

// checkSpelling warns of the attributes that are nearly optional ones. WSO2 ignores them, as it does any other.
func (l *loader) checkSpelling(e element) {
	optional := map[string][]string{
		"mapping": {"customMapping", "parentXpath"},
		"from":    {"dataType"},
		"to":      {"type", "default"},
	}
	for _, name := range e.attrNames() {
		if known := optional[e.name]; !slices.Contains(known, name) && message.Hint(name, known) != "" {
			l.m.Warnings.Addf(e.at(name), "%s is ignored%s", message.Quote(name), message.Hint(name, known))
		}
	}
	for _, child := range e.children {
		if child.name != "inline" {
			l.checkSpelling(child)
		}
	}
}

// hasTemplateOnly reports a receiver that is written as a publisher.
func (l *loader) hasTemplateOnly() bool {
	inline := l.mapping.child("inline")
	if !inline.exists() || l.mapping.child("property").exists() {
		return false
	}
	const fault = "a mapping with a template is a publisher's; write <eventPublisher> for <%s>"
	l.faults.Addf(inline.pos, fault, l.root.name)
	return true
}

// lacksInline reports a publisher that has something else in the place of its template.
func (l *loader) lacksInline() bool {
	names := []string{"inline", "registry"}
	isMeant := func(e element) bool { return message.Hint(e.name, names) != "" || slices.Contains(names, e.name) }
	content, pos := l.mapping.content()
	switch property := l.mapping.child("property"); {
	case slices.ContainsFunc(l.mapping.children, isMeant):
		return false
	case property.exists():
		const fault = `a publisher of type %s has a template in <inline>, not properties; ` +
			`to keep these, write type="map" and choose the output with -t`
		l.faults.Addf(property.pos, fault, l.messageType)
	case strings.Contains(content, "{{"):
		l.faults.Addf(pos, "the template goes between <inline> and </inline>")
	default:
		return false
	}
	return true
}

// checkTemplate looks for a template of another type, and for text that was meant as a placeholder.
func (l *loader) checkTemplate(text string, pos mapping.Pos) {
	const fault = `this template looks like %s, but the mapping has type=%q`
	switch {
	case l.messageType == "xml" && strings.HasPrefix(text, `{"`):
		l.faults.Addf(pos, fault, "JSON", l.messageType)
	case l.messageType == "json" && strings.HasPrefix(text, "<"):
		l.faults.Addf(pos, fault, "XML", l.messageType)
	}
	slip := falsePlaceholder(text)
	if slip == "" {
		return
	}
	report := &l.m.Warnings
	if l.messageType == "json" && !json.Valid([]byte(strings.Join(literals(translate.StrictJSON(text)), "0"))) {
		report = &l.faults // ahead of the JSON writer, which would only name a brace
	}
	offset, _ := value.Offset(text, slip)
	report.Addf(pos.Within(text, offset), "%s is no placeholder; write {{name}}", message.Quote(slip))
}

// falsePlaceholder returns the first part of a template that is literal text but looks like a placeholder, if any does.
func falsePlaceholder(template string) string {
	texts := literals(template)
	pattern := `\$\{payload[^}\n]*\}|\{\{ ?\pL[^{}\n]*\}?`
	if len(texts) == 1 { // without any true placeholder, more is suspect
		pattern += `|\$?\{[\pL_][\w.]*\}`
	}
	looksMeant := regexp.MustCompile(pattern)
	for _, text := range texts {
		if slip := looksMeant.FindString(text); slip != "" {
			return slip
		}
	}
	return ""
}

// literals returns the texts before, between and after the placeholders of a template.
func literals(template string) []string {
	texts := []string{""}
	readNothing := func(string, mapping.Pos) string { return "" }
	for _, part := range translate.Template(template, mapping.Pos{}, readNothing).Parts {
		if part.Expr != nil {
			texts = append(texts, "")
		} else {
			texts[len(texts)-1] = part.Literal
		}
	}
	return texts
}
