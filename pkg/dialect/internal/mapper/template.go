package mapper

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// node translates a value of outputEvent. name is its path, for messages.
func (l *loader) node(v value.Value, name string) *mapping.Node {
	pos := l.pos(v)
	switch v.Kind() {
	case value.Object:
		if cast := l.cast(v, name); cast != nil {
			return cast
		}
		return l.object(v, name+".")
	case value.List:
		list := &mapping.Node{Kind: mapping.List, Pos: pos}
		for _, item := range l.arena.Members(v) {
			list.Fields = append(list.Fields, mapping.Field{Value: l.node(item.Value, name), Pos: l.pos(item.Value)})
		}
		return list
	case value.String:
		text := l.arena.Text(v)
		if path, ok := l.placeholder(text, name, pos); ok {
			return mapping.Placeholder(path, pos)
		}
		v = value.NewString(text)
	}
	return &mapping.Node{Value: v, Pos: pos}
}

func (l *loader) object(v value.Value, outer string) *mapping.Node {
	object := translate.Object(l.pos(v))
	for _, member := range l.arena.Members(v) {
		node := l.node(member.Value, outer+member.Key)
		keys := splitKey(member.Key)
		if len(keys) > translate.MaxDepth {
			l.faults.Addf(node.Pos, "this key is nested more than %d levels deep", translate.MaxDepth)
			continue
		}
		for _, key := range slices.Backward(keys[1:]) {
			node = translate.Under(key, node)
		}
		pos := translate.Locate(l.source, member.Key, node.Pos)
		l.set(object, mapping.Field{Key: keys[0], Value: node, Pos: pos})
	}
	return object
}

// splitKey splits a key at its dots, except one after a backslash.
func splitKey(key string) []string {
	keys := []string{""}
	for i := 0; i < len(key); i++ {
		if key[i] == '.' {
			keys = append(keys, "")
			continue
		}
		if key[i] == '\\' && i+1 < len(key) {
			i++
		}
		keys[len(keys)-1] += key[i : i+1]
	}
	return keys
}

// set adds a field. Objects under one key are merged, and of other values the last counts.
func (l *loader) set(object *mapping.Node, field mapping.Field) {
	at := slices.IndexFunc(object.Fields, func(f mapping.Field) bool { return f.Key == field.Key })
	if at < 0 {
		object.Fields = append(object.Fields, field)
		return
	}
	switch earlier := object.Fields[at].Value; {
	case field.Value.Kind != mapping.Object || earlier.Kind == mapping.Constant:
		object.Fields[at] = field
	case earlier.Kind == mapping.Object:
		for _, inner := range field.Value.Fields {
			l.set(earlier, inner)
		}
	case earlier.Kind == mapping.Computed:
		object.Fields[at].Value = mapping.Placeholder(addTo(expression(earlier), field.Value), field.Pos)
	default:
		const fault = "evmap cannot run a key that leads into the list %s; write the item in the list"
		l.faults.Addf(field.Pos, fault, message.Quote(field.Key))
	}
}

// addTo returns the expression that sets the fields of object in a copied object.
func addTo(copied string, object *mapping.Node) string {
	var fields []string
	for _, field := range object.Fields {
		text := expression(field.Value)
		if field.Value.Kind == mapping.Object {
			text = addTo(translate.Call("get", copied, syntax.Literal(field.Key)), field.Value)
		}
		fields = append(fields, syntax.Literal(field.Key)+": "+text)
	}
	return translate.Call("merge", copied, "{"+strings.Join(fields, ", ")+"}")
}

// expression returns a node as one expression.
func expression(n *mapping.Node) string {
	switch {
	case n.Kind == mapping.Computed:
		return n.Text.Parts[0].Expr.Text
	case n.Kind == mapping.Object:
		return addTo("null", n)
	case n.Kind == mapping.List:
		var items []string
		for _, item := range n.Fields {
			items = append(items, expression(item.Value))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case n.Value.Kind() == value.String:
		return syntax.Literal(n.Value.Raw())
	}
	return string(new(value.Arena).AppendJSON(nil, n.Value))
}

// cast translates an object that has both value and castTo, and returns nil for any other.
func (l *loader) cast(v value.Value, name string) *mapping.Node {
	inner, target := l.arena.Get(v, "value"), l.arena.Get(v, "castTo")
	if inner.Kind() == value.Missing || target.Kind() == value.Missing {
		return nil
	}
	node := l.node(inner, name)
	switch x := expression(node); l.arena.Text(target) {
	case "":
	case "string":
		return mapping.Placeholder(x+" | string", node.Pos)
	case "number":
		fromBool := "(bool(" + x + ") ? 1 : 0)"
		fromOther := "number(default(" + x + ", fail('null or empty text is not a number')))"
		return mapping.Placeholder("type("+x+") == 'bool' ? "+fromBool+" : "+fromOther, node.Pos)
	default:
		l.faults.Addf(l.pos(target), `castTo is "string" or "number", not %s`, message.Quote(l.arena.Text(target)))
	}
	return node
}

// placeholder returns the expression for text, unless it is a constant.
func (l *loader) placeholder(text, name string, pos mapping.Pos) (string, bool) {
	before, rest, _ := strings.Cut(text, "{{")
	path, after, closed := strings.Cut(rest, "}}")
	if !closed {
		return "", false
	}
	// A multipath such as {a,b} brings braces of its own.
	for strings.HasPrefix(after, "}") && strings.Count(path, "{") > strings.Count(path, "}") {
		path += "}"
		after = after[1:]
	}
	path = strings.TrimSpace(path)
	switch {
	case before != "" || after != "":
		const fault = "%s joins a placeholder with something else, which a mapper processor cannot do; " +
			"the YAML format can: take it out, run evmap migrate, and put it back there"
		l.faults.Addf(pos, fault, message.Quote(name))
	case path == "" || strings.Contains(path, " || ") && !strings.Contains(path, "("):
		const warning = "%s is no GJSON path, so %s is always null; a YAML mapping has default(…) and conditions"
		l.m.Warnings.Addf(pos, warning, message.Quote(path), message.Quote(name))
		return "null", true
	}
	return ownPath(path), true
}

// ownPath returns a GJSON path as one of evmap's own if it is only names.
func ownPath(path string) string {
	keys := strings.Split(path, ".")
	isSpecial := func(key string) bool {
		return strings.Trim(key, "0123456789-") == "" || strings.ContainsAny(key, `*?|#@![]{}()\`)
	}
	if slices.ContainsFunc(keys, isSpecial) {
		return translate.Call("gjson", syntax.Literal(path))
	}
	return syntax.Path(keys...)
}
