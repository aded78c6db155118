// Package mapper translates the mapper and filter processors of the Mia-Platform
// integration connector agent: one, a list of them, or a whole configuration.
package mapper

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/json"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// inputID names the event as it came, whose type outlasts a mapper.
const inputID = "input"

type loader struct {
	arena  value.Arena
	source *mapping.Source
	m      *mapping.Mapping
	faults mapping.Diagnostics

	typeKeys   []string // where an event has its type, the likeliest first
	mapped     bool     // a mapper has replaced the event
	needsInput bool
}

// Parse translates a file. pipeline is the number of the pipeline to run, from 1, if there are several.
func Parse(source *mapping.Source, pipeline string) (*mapping.Mapping, error) {
	top, err := new(json.Parser).Parse(source.Text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, mapping.Errorf(source.At(syntax.Offset), "%s", syntax.Message)
	} else if err != nil {
		return nil, err
	}
	l := &loader{source: source, m: new(mapping.Mapping)}
	l.typeKeys = []string{"eventType", "webhookEvent", "eventName"}
	if chosen, ok := l.choose(l.pipelines(top), pipeline); ok {
		if key := typeKeyOf(chosen.sourceType); key != "" {
			others := slices.DeleteFunc(l.typeKeys, func(k string) bool { return k == key })
			l.typeKeys = slices.Insert(others, 0, key)
		}
		for _, processor := range chosen.processors {
			l.processor(processor.Value)
		}
	}
	if len(l.faults) > 0 {
		return nil, l.faults.Err()
	}
	if l.needsInput {
		l.m.Steps = slices.Insert(l.m.Steps, 0, mapping.Step{ID: inputID})
	}
	return l.m, nil
}

// typeKeyOf returns the field in which a source's events have their type, unless that is eventType.
func typeKeyOf(sourceType string) string {
	return map[string]string{"jira": "webhookEvent", "console": "eventName"}[sourceType]
}

func (l *loader) pos(v value.Value) mapping.Pos {
	return translate.Locate(l.source, v.Raw(), l.source.At(0))
}

func (l *loader) text(object value.Value, key string) string {
	return l.arena.Text(l.arena.Get(object, key))
}

// list returns the items under a key, which may be left out.
func (l *loader) list(object value.Value, key string) []value.Member {
	v := l.arena.Get(object, key)
	if v.Kind() != value.List && !v.IsNull() {
		l.faults.Addf(l.pos(v), "%s is a list", key)
		return nil
	}
	return l.arena.Members(v)
}

type pipeline struct {
	sourceType string
	processors []value.Member
}

// pipelines returns those of a configuration, or of any part of one, in order.
func (l *loader) pipelines(v value.Value) []pipeline {
	has := func(key string) bool { return l.arena.Get(v, key).Kind() != value.Missing }
	var all []pipeline
	switch {
	case v.Kind() == value.List:
		return []pipeline{{processors: l.arena.Members(v)}}
	case has("integrations"):
		for _, integration := range l.list(v, "integrations") {
			all = append(all, l.pipelinesOf(integration.Value)...)
		}
		return all
	case has("pipelines"):
		return l.pipelinesOf(v)
	case has("processors"):
		return []pipeline{{processors: l.list(v, "processors")}}
	}
	return []pipeline{{processors: []value.Member{{Value: v}}}}
}

func (l *loader) pipelinesOf(integration value.Value) []pipeline {
	sourceType := l.text(l.arena.Get(integration, "source"), "type")
	var all []pipeline
	for _, p := range l.list(integration, "pipelines") {
		all = append(all, pipeline{sourceType, l.list(p.Value, "processors")})
	}
	return all
}

func (l *loader) choose(all []pipeline, number string) (pipeline, bool) {
	n, err := strconv.Atoi(number)
	if err == nil && n >= 1 && n <= len(all) {
		return all[n-1], true
	}
	if err != nil && len(all) == 1 {
		return all[0], true // a name is meant for another mapping of a chain
	}
	switch pos := l.source.At(0); {
	case len(all) == 0:
		l.faults.Addf(pos, "the configuration has no pipeline")
	case number == "":
		l.faults.Addf(pos, "there are several pipelines; pick one with --pipeline: %s", choices(all))
	default:
		l.faults.Addf(pos, "there is no pipeline %s; --pipeline takes %s", message.Quote(number), choices(all))
	}
	return pipeline{}, false
}

// choices lists the numbers of pipelines for a message.
func choices(all []pipeline) string {
	var texts []string
	for i, p := range all {
		text := strconv.Itoa(i + 1)
		if p.sourceType != "" {
			text += " for " + p.sourceType
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ", ")
}

func (l *loader) processor(v value.Value) {
	pos := l.pos(v)
	switch kind := l.text(v, "type"); kind {
	case "mapper":
		template := l.arena.Get(v, "outputEvent")
		if template.Kind() != value.Object {
			l.faults.Addf(pos, "a mapper needs an outputEvent that is an object")
			return
		}
		// A filter just before can share the step.
		if last := len(l.m.Steps) - 1; last < 0 || l.m.Steps[last].Map != nil {
			l.m.Steps = append(l.m.Steps, mapping.Step{Pos: pos})
		}
		l.m.Steps[len(l.m.Steps)-1].Map = l.object(template, "")
		l.mapped = true
	case "filter":
		condition := l.arena.Get(v, "celExpression")
		if condition.Kind() != value.String {
			l.faults.Addf(pos, "a filter needs a celExpression that is a string")
			return
		}
		where := &mapping.Expr{Pos: l.pos(condition)}
		var err error
		where.Text, err = translateCEL(l.arena.Text(condition), where.Pos, l)
		l.faults.Add(pos, err)
		l.m.Steps = append(l.m.Steps, mapping.Step{Where: where, Pos: pos})
	case "":
		l.faults.Addf(pos, `a processor is an object whose type is "mapper" or "filter"`)
	default:
		hint := message.HintOrList(kind, []string{"mapper", "filter"})
		l.faults.Addf(l.pos(l.arena.Get(v, "type")), "evmap cannot run the processor %s%s", message.Quote(kind), hint)
	}
}

// wholeEvent returns the expression for the event that the next step gets, even where $ is an item.
func (l *loader) wholeEvent() string {
	if last := len(l.m.Steps) - 1; last < 0 || l.m.Steps[last].ID == "" {
		l.m.Steps = append(l.m.Steps, mapping.Step{ID: "data" + strconv.Itoa(last+2)})
	}
	return "$" + l.m.Steps[len(l.m.Steps)-1].ID
}

// eventType returns the expression for the type of the event. A path from the event begins with start.
func (l *loader) eventType(start string) string {
	if l.mapped {
		start = "$" + inputID + "."
		l.needsInput = true
	}
	var places []string
	for _, key := range l.typeKeys {
		places = append(places, start+key)
	}
	return translate.Call("coalesce", append(places, "''")...)
}
