package picture

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/tool/draft"
)

// Sample is what is known of the input of a step. The zero Sample is no input.
type Sample struct {
	Outline *draft.Outline
	// DocumentPath is what an each has ahead of the names in the outline.
	DocumentPath []string
	// IsSplit says that the outline is that of the matches of the step's each, and not of what holds them.
	IsSplit bool
}

// Source is a field that a step can read.
type Source struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Type    string `json:"type"`
	IsList  bool   `json:"list,omitempty"`
	IsEvent bool   `json:"event,omitempty"`
	// Share is the percentage of the events or items that have it, rounded down.
	Share   int    `json:"share"`
	Example string `json:"example,omitempty"`
	// Value is the one that it has in the chosen event, if InEvent says that this is known.
	Value   string    `json:"value,omitempty"`
	InEvent bool      `json:"inEvent,omitempty"`
	Members []*Source `json:"members,omitempty"`

	outline *draft.Outline
	parent  *Source
	isGroup bool
}

const groupVariable = "$group"

func (p *Picture) drawSource() {
	if p.sample.Outline == nil {
		return
	}
	p.Source = p.newSource(p.sample.Outline, nil, "$")
	p.Source.Name = "$"
	p.event = p.Source
	if p.step.Each != nil && !p.sample.IsSplit {
		p.event = p.followEach(*p.step.Each, place{scope: p.Source, ahead: p.sample.DocumentPath})
	}
	if p.event == nil {
		return
	}
	p.event.IsEvent = true
	if p.step.Group != nil {
		p.group = p.newSource(p.event.outline, p.event, groupVariable)
		p.group.Name = groupVariable
		p.group.IsList = true
		p.group.isGroup = true
		p.event.Members = append(p.event.Members, p.group)
	}
}

func (p *Picture) newSource(o *draft.Outline, parent *Source, id string) *Source {
	s := &Source{ID: id, Name: cmp.Or(o.Key, "[*]"), IsList: o.IsList, Share: 100, outline: o, parent: parent}
	s.Type = strings.Join(o.Types, ", ")
	if o.Fits != "" {
		s.Type = strings.Replace(s.Type, "string", "string ("+o.Fits+")", 1)
	}
	if o.Of > 0 {
		s.Share = min(100, 100*o.Count/o.Of)
	}
	if !o.Example.IsNull() {
		s.Example = describe(new(value.Arena), o.Example)
	}
	p.sources[id] = s
	for _, m := range o.Members {
		s.Members = append(s.Members, p.newSource(m, s, idBelow(id, m.Key)))
	}
	return s
}

// idBelow joins keys as a JSON pointer does.
func idBelow(id, key string) string {
	return id + "/" + strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

// holds reports whether other is s, or is below it.
func (s *Source) holds(other *Source) bool {
	for ; other != nil; other = other.parent {
		if other == s {
			return true
		}
	}
	return false
}

// isRecords reports whether the field is a list of objects.
func (s *Source) isRecords() bool { return s.IsList && len(s.Members) > 0 }

// descendants returns all fields below s, each ahead of its own, apart from the group's copies.
func (s *Source) descendants() []*Source {
	var all []*Source
	for _, m := range s.Members {
		if !m.isGroup {
			all = append(append(all, m), m.descendants()...)
		}
	}
	return all
}

// pathFrom returns the path that reads a field where paths start at scope. A list on its way gives a list.
func (p *Picture) pathFrom(scope, field *Source) string {
	start := scope
	parents := 0
	for !start.holds(field) {
		start = start.parent
		parents++
	}
	path := strings.Join(slices.Repeat([]string{"$parent"}, parents), ".")
	if parents > 1 && start == p.Source && p.hasRoot() {
		path = "$root" // which, unlike $parent.$parent, lets the events stream
	}
	return cmp.Or(field.below(start, path, "[*]"), "$")
}

// hasRoot reports whether $root is the top of the source.
func (p *Picture) hasRoot() bool { return p.isFirst && !p.sample.IsSplit }

// below returns the path of s under that of a field which holds it, with items after each list between the two.
func (s *Source) below(start *Source, startPath, items string) string {
	switch {
	case s == start:
		return startPath
	case s.isGroup:
		return groupVariable
	}
	holder := s.parent.below(start, startPath, items)
	if s.parent != start && s.parent.IsList {
		holder += items
	}
	return s.outline.Below(holder)
}

// Paths returns the path of every field of the source, as the expression of a target would write it.
// The ID of a target's $if is its own with that key below it. For any other, paths start at the event.
func (p *Picture) Paths(id string) []string {
	scope := p.event
	if t := p.targets[id]; t != nil {
		scope = t.scope
	} else if t := p.targets[strings.TrimSuffix(id, idBelow("", native.IfKey))]; t != nil {
		scope = t.inner
	}
	if scope == nil {
		return nil
	}
	fields := scope.descendants()
	for _, s := range p.Source.descendants() {
		if !scope.holds(s) {
			fields = append(fields, s)
		}
	}
	if p.group != nil && !p.group.holds(scope) {
		fields = append(fields, p.group)
	}
	paths := make([]string, len(fields))
	for i, s := range fields {
		paths[i] = p.pathFrom(scope, s)
	}
	return paths
}

// EachPaths returns the paths of the lists that the step could take its events from.
func (p *Picture) EachPaths() []string {
	if p.Source == nil || p.sample.IsSplit {
		return nil
	}
	var paths []string
	for _, s := range p.Source.descendants() {
		if s.IsList {
			paths = append(paths, p.eachPath(s))
		}
	}
	return paths
}
