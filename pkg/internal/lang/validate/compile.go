package validate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// keyword is one key of a schema, with its value.
type keyword struct {
	loader *loader
	node   *node
	schema value.Value // that has it

	name  string
	value value.Value
	shown string // in messages
	pos   mapping.Pos
}

// node compiles a schema, which is the value of the keyword called holder or a part of that.
func (l *loader) node(in *resource, v value.Value, holder string) *node {
	pos := in.pos(v)
	n := &node{resource: in, pos: pos}
	switch {
	case v.IsTrue():
	case v.Kind() == value.Bool:
		never := &keyword{shown: strconv.Quote(holder) + ": false", pos: pos}
		n.rules = []rule{func(c *Checker, _ value.Value, _ marks) bool { return c.fail(never, "") }}
	case v.Kind() != value.Object:
		l.faults.Addf(pos, "a schema is an object, true or false")
	case l.nodes[pos] != nil:
		return l.nodes[pos]
	default:
		l.nodes[pos] = n
		l.addRules(n, l.checker.arena.Open(v))
	}
	return n
}

func (l *loader) addRules(n *node, schema value.Value) {
	keywords := l.keywords(n, schema)
	if at := slices.IndexFunc(keywords, func(k *keyword) bool { return k.name == "$id" }); at >= 0 {
		keywords[at].identify()
	}
	var last []rule // those that ask what the others have evaluated
	for _, k := range keywords {
		r := k.compile()
		switch {
		case r == nil:
		case strings.HasPrefix(k.name, "unevaluated"):
			last = append(last, r)
		default:
			n.rules = append(n.rules, r)
		}
	}
	n.tracks = last != nil
	n.rules = append(n.rules, last...)
}

// keywords returns the keys of a schema that count in its draft.
func (l *loader) keywords(n *node, schema value.Value) []*keyword {
	a := &l.checker.arena
	isRef := a.Get(schema, "$ref").Kind() == value.String
	var keywords []*keyword
	for _, m := range a.Members(schema) {
		isHidden := isRef && m.Key != "$ref" && m.Key != "definitions"
		if n.resource.draft7 && (isHidden || isNewer(m.Key)) || m.Value.IsNull() && m.Key != "const" {
			continue
		}
		k := &keyword{loader: l, node: n, schema: schema, name: m.Key, value: m.Value, shown: strconv.Quote(m.Key)}
		k.pos = n.resource.pos(value.NewString(m.Key))
		if k.isWellTyped() {
			keywords = append(keywords, k)
		}
	}
	return keywords
}

// isNewer reports whether draft-07 lacks a keyword.
func isNewer(name string) bool {
	return slices.Contains([]string{
		"$anchor", "$dynamicAnchor", "$dynamicRef", "prefixItems", "dependentRequired", "dependentSchemas",
		"minContains", "maxContains", "unevaluatedItems", "unevaluatedProperties",
	}, name)
}

// identify gives the keyword's schema the address, or in draft-07 the anchor, of its $id.
func (k *keyword) identify() {
	n := k.node
	address, anchor, err := n.resource.locate(k.text())
	if err != nil {
		k.faultf("%s: %v", message.Quote(k.text()), err)
		return
	}
	if *address != *n.resource.address {
		n.resource = k.loader.newResource(*n.resource, k.schema, address)
	}
	n.resource.anchors[anchor] = n
}

// compile returns nil for a keyword that checks nothing by itself.
func (k *keyword) compile() rule {
	switch k.name {
	case "$defs", "definitions":
		k.subschemas()
	case "then", "else":
		k.subschema(k.value) // for its $id and anchors, even without an if
	case "$dynamicAnchor":
		k.node.resource.dynamicAnchors[k.text()] = k.node
		k.node.resource.anchors[k.text()] = k.node
	case "$anchor":
		k.node.resource.anchors[k.text()] = k.node
	}
	for _, compile := range []func() rule{k.logicRule, k.valueRule, k.listRule, k.objectRule} {
		if r := compile(); r != nil {
			return r
		}
	}
	return nil
}

func (k *keyword) faultf(format string, args ...any) { k.loader.faults.Addf(k.pos, format, args...) }

func (k *keyword) arena() *value.Arena     { return &k.loader.checker.arena }
func (k *keyword) text() string            { return k.arena().Text(k.value) }
func (k *keyword) members() []value.Member { return k.arena().Members(k.value) }

// showValue makes messages show the keyword's value too, if that is short.
func (k *keyword) showValue() {
	const longest = 80
	if text := k.arena().AppendJSON(nil, k.value); len(text) <= longest {
		k.shown += ": " + string(text)
	}
}

// sibling returns the value of another keyword of the same schema.
func (k *keyword) sibling(name string) value.Value {
	if k.node.resource.draft7 && isNewer(name) {
		return value.Value{}
	}
	return k.arena().Get(k.schema, name)
}

func (k *keyword) subschema(v value.Value) *node { return k.loader.node(k.node.resource, v, k.name) }

// subschemas compiles each member of the keyword's value.
func (k *keyword) subschemas() []*node {
	var nodes []*node
	for _, m := range k.members() {
		nodes = append(nodes, k.subschema(m.Value))
	}
	return nodes
}

// inPlace notes that nodes are given the value of the keyword's own schema, and returns them.
func (k *keyword) inPlace(nodes ...*node) []*node {
	k.node.inPlace = append(k.node.inPlace, nodes...)
	return nodes
}

// on returns a rule that values of any other kind pass.
func on(kind value.Kind, r rule) rule {
	return func(c *Checker, v value.Value, seen marks) bool { return v.Kind() != kind || r(c, v, seen) }
}
