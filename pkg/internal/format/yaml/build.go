package yaml

import (
	"cmp"
	"fmt"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// builder turns the nodes of an event into a value. It keeps its first fault, and from then on builds nothing.
type builder struct {
	arena *value.Arena
	limit int // on repeated

	fault    *fault
	depth    int
	alias    *yaml.Node // the outermost one that is being followed
	repeated int        // about how many bytes the aliases have added
}

func (b *builder) build(n *yaml.Node) (value.Value, *fault) {
	*b = builder{arena: b.arena, limit: b.limit}
	v := b.value(n)
	return v, b.fault
}

// failf notes a fault at a node or, since that may be in another event, at the alias that has led to it.
func (b *builder) failf(at *yaml.Node, text string, args ...any) value.Value {
	if b.alias != nil {
		at = b.alias
	}
	if b.fault == nil {
		b.fault = &fault{fmt.Sprintf(text, args...), at.Line, at.Column}
	}
	return value.NewNull()
}

// value returns that of a node. An application's own tag has a meaning, and so becomes the key of an object around it.
func (b *builder) value(n *yaml.Node) value.Value {
	if !hasOwnTag(n) {
		return b.content(n)
	}
	b.depth++
	defer func() { b.depth-- }()
	mark := b.arena.Mark()
	b.arena.Push(n.Tag, b.content(n))
	return b.arena.Object(mark)
}

func (b *builder) content(n *yaml.Node) value.Value {
	b.charge(n)
	switch {
	case b.fault != nil:
		return value.NewNull()
	case n.Kind == yaml.ScalarNode:
		return b.scalar(n)
	case n.Kind == yaml.AliasNode:
		return b.follow(n)
	case b.depth >= format.MaxDepth:
		return b.failf(n, "the event is nested more than %d levels deep, or holds itself", format.MaxDepth)
	}
	b.depth++
	defer func() { b.depth-- }()
	if n.Kind == yaml.SequenceNode {
		return b.list(n)
	}
	return b.object(n)
}

// charge counts a node that an alias repeats, since a few lines of them can stand for any amount.
func (b *builder) charge(n *yaml.Node) {
	const perNode = 64
	if b.alias == nil {
		return
	}
	b.repeated += perNode + len(n.Value) + len(tagOf(n))
	if b.repeated > b.limit {
		b.failf(n, "the event's aliases stand for more than %s; raise --max-event-size", message.Size(b.limit))
	}
}

func (b *builder) follow(alias *yaml.Node) value.Value {
	if b.alias == nil {
		b.alias = alias
		defer func() { b.alias = nil }()
	}
	return b.value(alias.Alias)
}

func (b *builder) list(n *yaml.Node) value.Value {
	mark := b.arena.Mark()
	for _, item := range n.Content {
		b.arena.Push("", b.value(item))
	}
	return b.arena.List(mark)
}

func (b *builder) object(n *yaml.Node) value.Value {
	mark := b.arena.Mark()
	merges := false
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if isMerge(key) {
			merges = true
			b.arena.Push(key.Value, b.merged(n.Content[i+1]))
		} else {
			b.arena.Push(b.key(key), b.value(n.Content[i+1]))
		}
	}
	if merges {
		return b.merge(n, b.arena.Take(mark))
	}
	if _, repeats := b.arena.RepeatedKey(mark); repeats {
		b.ownKeys(n, b.arena.Pending(mark))
	}
	return b.arena.Object(mark)
}

// key returns a scalar as it is written, whatever its type.
func (b *builder) key(n *yaml.Node) string {
	named := n
	if n.Kind == yaml.AliasNode {
		named = n.Alias
		b.follow(n) // for what it repeats to be counted
	}
	if named.Kind != yaml.ScalarNode {
		b.failf(n, "a key is a list or an object; if it is text with braces, as in {{ name }}, put it in quotes")
	}
	b.charge(named)
	if hasOwnTag(named) {
		return named.Tag + " " + named.Value
	}
	return named.Value
}

// merged returns the list of what a << names. An object gives its fields whatever its tag.
func (b *builder) merged(n *yaml.Node) value.Value {
	sources := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode && !hasOwnTag(n) {
		sources = n.Content
	} else if n.Alias != nil && n.Alias.Kind == yaml.SequenceNode && !hasOwnTag(n.Alias) {
		return b.value(n)
	}
	mark := b.arena.Mark()
	for _, source := range sources {
		v := b.value(source)
		if named := cmp.Or(source.Alias, source); named.Kind == yaml.MappingNode && hasOwnTag(named) && b.fault == nil {
			v = b.arena.Members(v)[0].Value
		}
		b.arena.Push("", v)
	}
	return b.arena.List(mark)
}

func isMerge(key *yaml.Node) bool {
	return key.Kind == yaml.ScalarNode && key.Value == "<<" && (isPlain(key) || tagOf(key) == mergeTag)
}

// ownKeys returns the keys of a mapping's pairs other than <<, and fails at one that is repeated.
func (b *builder) ownKeys(n *yaml.Node, pairs []value.Member) map[string]bool {
	keys := make(map[string]bool, len(pairs))
	for i, pair := range pairs {
		switch key := n.Content[2*i]; {
		case isMerge(key):
		case keys[pair.Key]:
			b.failf(key, "the key %s is given twice", message.Quote(pair.Key))
		default:
			keys[pair.Key] = true
		}
	}
	return keys
}

// merge returns the object of a mapping's pairs, with what each << brings in its place.
// A key that is written out hides a merged one, and of two merged ones the first counts.
func (b *builder) merge(n *yaml.Node, pairs []value.Member) value.Value {
	taken := b.ownKeys(n, pairs)
	mark := b.arena.Mark()
	for i, pair := range pairs {
		key := n.Content[2*i]
		if !isMerge(key) {
			b.arena.Push(pair.Key, pair.Value)
			continue
		}
		for _, source := range b.arena.Members(pair.Value) {
			b.mergeOne(key, source.Value, taken)
		}
	}
	return b.arena.Object(mark)
}

func (b *builder) mergeOne(key *yaml.Node, source value.Value, taken map[string]bool) {
	if source.Kind() != value.Object {
		b.failf(key, "<< takes an object or a list of objects")
	}
	for _, field := range b.arena.Members(source) {
		if !taken[field.Key] {
			taken[field.Key] = true
			b.arena.Push(field.Key, field.Value)
		}
	}
}
