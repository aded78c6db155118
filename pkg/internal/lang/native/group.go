package native

import (
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// GroupKeys returns the keys of a group that is written as an object.
func GroupKeys() []Key {
	return []Key{
		{"by", "An expression, or a list of them, whose value the events of a group share."},
		{"adjacent", "End a group when the key changes, so that groups come out as the events come in."},
		{"size", "End a group at this many events."},
		{"all", "Make one group of all events."},
	}
}

func (l *loader) group(p pair) *mapping.Group {
	group := &mapping.Group{Pos: p.pos}
	if p.value.Kind != yaml.MappingNode {
		group.By = l.key(p)
		return group
	}
	all := false
	for _, inner := range l.pairs(p.value, p.key) {
		switch inner.key {
		case "by":
			group.By = l.key(inner)
		case "adjacent":
			group.Adjacent = l.truth(inner)
		case "size":
			group.Size = l.count(inner)
		case "all":
			all = l.truth(inner)
		default:
			hint := message.HintOrList(inner.key, names(GroupKeys()))
			l.faults.Addf(inner.pos, "group has no key %s%s", message.Quote(inner.key), hint)
			return group
		}
	}
	switch isDivided := len(group.By) > 0 || group.Size > 0; {
	case all && isDivided:
		l.faults.Addf(p.pos, "a group of all events has no by and no size")
	case group.Adjacent && len(group.By) == 0:
		l.faults.Addf(p.pos, "adjacent needs a by")
	case !all && !isDivided:
		l.faults.Addf(p.pos, "group needs by, size or all: true")
	}
	return group
}

// key reads one expression or a list of them.
func (l *loader) key(p pair) []mapping.Expr {
	if len(items(p.value)) == 0 {
		l.faults.Addf(p.pos, "%s needs an expression", p.key)
	}
	return l.paths(p)
}

func (l *loader) count(p pair) int64 {
	count, err := strconv.ParseInt(p.value.Value, 10, 64)
	if err != nil || count < 1 {
		l.faults.Addf(l.pos(p.value), "%s is a whole number from 1 up", p.key)
		return 1
	}
	return count
}

// selection returns the entries for what a step does to the stream of events as a whole.
func selection(step mapping.Step) []*Entry {
	entries := keyEntry("unique", step.Unique)
	if g := step.Group; g != nil && !g.Adjacent && g.Size == 0 && len(g.By) > 0 {
		entries = append(entries, keyEntry("group", g.By)...)
	} else if g != nil {
		entries = append(entries, objectEntry("group", groupEntries(g)))
	}
	if step.Limit > 0 {
		entries = append(entries, &Entry{Key: "limit", Value: Bare(strconv.FormatInt(step.Limit, 10))})
	}
	return entries
}

func groupEntries(g *mapping.Group) []*Entry {
	entries := keyEntry("by", g.By)
	if g.Adjacent {
		entries = append(entries, &Entry{Key: "adjacent", Value: Bare("true")})
	}
	if g.Size > 0 {
		entries = append(entries, &Entry{Key: "size", Value: Bare(strconv.FormatInt(g.Size, 10))})
	}
	if len(entries) == 0 {
		entries = append(entries, &Entry{Key: "all", Value: Bare("true")})
	}
	return entries
}

func keyEntry(key string, parts []mapping.Expr) []*Entry {
	if len(parts) == 1 {
		return []*Entry{{Key: key, Value: String(parts[0].Text)}}
	}
	return list(key, parts)
}
