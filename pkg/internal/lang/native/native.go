// Package native reads and prints evmap's own YAML mappings.
package native

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/mapping"
)

// EachKey is the key that makes an object in a map a list of such objects.
const EachKey = "$each"

// The keys that leave an object in a map out unless a condition is true, and that give a value to stand in for it.
const (
	IfKey   = "$if"
	ThenKey = "$then"
)

// IsReserved reports whether a key in a map says something else than the name of a field.
func IsReserved(key string) bool { return key == EachKey || key == IfKey || key == ThenKey }

// Key declares a key of the YAML format, for messages and for the schema.
type Key struct{ Name, Help string }

// FileKeys returns the keys of a file besides those of a step.
func FileKeys() []Key {
	return []Key{
		{"input", "How to read the input."},
		{"output", "How to write the output."},
		{"tables", "Lookup tables by name: inline, a two-column CSV file, or a file of any format with its key."},
		{"steps", "Several steps, each of which takes the result of the one before."},
	}
}

// StepKeys returns the keys of a step, in the order in which they take effect.
func StepKeys() []Key {
	return []Key{
		{"id", "A name by which later steps can read this one's result, as $ID."},
		{"reread", "Read the result of the step before as the next mapping of a chain would: as JSON, and afresh."},
		{"each", "A path; each of its matches is an event."},
		{"keep-empty", "Give one event, with its own fields null, where each finds an empty list."},
		{"where", "An expression; events for which it is not true are left out."},
		{"unique", "An expression, or a list of them. Only the first event for each value is kept."},
		{"group", "Make one event of those that share a key, and give them as $group."},
		{"limit", "Keep this many events, and then stop reading."},
		{"mask", "Names of fields to replace with ***, at any depth and in any letter case. * stands for any text."},
		{"set", "Paths and the values to put there. The rest of the event is kept."},
		{"drop", "Paths to remove. The rest of the event is kept."},
		{"map", "The output event, with {{ placeholders }} in its values."},
		{"template", "Literal output text with {{ placeholders }}."},
	}
}

func names(keys []Key) []string {
	var all []string
	for _, key := range keys {
		all = append(all, key.Name)
	}
	return all
}

// loader translates a YAML document into a mapping.
type loader struct {
	document
	dir      string // where tables and schemas are looked for
	warnings mapping.Diagnostics
}

// Parse translates a YAML mapping. Files are looked for from dir. Along with
// an error it returns the parts that have no fault.
func Parse(source *mapping.Source, dir string) (*mapping.Mapping, error) {
	l := &loader{document: newDocument(source), dir: dir}
	m := new(mapping.Mapping)
	top := l.parse()
	if top == nil {
		return m, l.faults.Err()
	}
	var ownStep []pair // the keys of the step that the file itself is
	var steps *yaml.Node
	for _, p := range l.pairs(top, "a mapping file") {
		switch p.key {
		case "input":
			m.Input, m.Namespaces = l.settings(p)
		case "output":
			m.Output, _ = l.settings(p)
		case "tables":
			m.Tables = l.tables(p.value)
			m.Warnings = l.warnings
		case "steps":
			steps = p.value
		default:
			ownStep = append(ownStep, p)
		}
	}
	if len(ownStep) > 0 {
		m.Steps = append(m.Steps, l.step(ownStep, ownStep[0].pos, FileKeys()))
	}
	if steps != nil {
		l.refuseBesideSteps(ownStep)
		for _, n := range items(steps) {
			m.Steps = append(m.Steps, l.step(l.pairs(n, "a step"), l.pos(n), nil))
		}
	}
	return m, l.faults.Err()
}

// refuseBesideSteps reports the first key that belongs in a step.
func (l *loader) refuseBesideSteps(pairs []pair) {
	for _, p := range pairs {
		if slices.Contains(names(StepKeys()), p.key) {
			l.faults.Addf(p.pos, "%s cannot stand beside steps; move it into one of them", p.key)
			return
		}
	}
}

// settings reads the input or output section. The engine checks its keys.
func (l *loader) settings(section pair) (settings, namespaces mapping.Settings) {
	for _, p := range l.pairs(section.value, section.key) {
		if p.key == "namespaces" && section.key == "input" && p.value.Kind == yaml.MappingNode {
			namespaces, _ = l.settings(p)
		} else {
			text := l.located(p.key, l.settingText(p))
			settings = append(settings, mapping.Setting{Key: p.key, Value: text, Pos: p.pos})
		}
	}
	return settings, namespaces
}

// settingText returns a setting's value as a flag would give it, with commas between the items of a list.
func (l *loader) settingText(setting pair) string {
	if isNull(setting.value) {
		return setting.value.Value // as in null: NULL
	}
	var texts []string
	for _, n := range items(setting.value) {
		if l.isScalar(n, setting.key) {
			texts = append(texts, n.Value)
		}
	}
	return strings.Join(texts, ",")
}
