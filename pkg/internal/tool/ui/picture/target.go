package picture

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/tool/explain"
	"github.com/evmap/evmap/pkg/internal/tool/yamledit"
	"github.com/evmap/evmap/pkg/mapping"
)

// Kind says what a target builds.
type Kind string

// The kinds of target.
const (
	ValueKind  Kind = "value"
	ObjectKind Kind = "object"
	EachKind   Kind = "each" // a list of objects, one for each match
	ListKind   Kind = "list" // a list whose items are written out
)

// Target is a field that a step builds.
type Target struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Expression gives a value. It is text with placeholders unless it is just one, and is empty for null.
	Expression string `json:"expression,omitempty"`
	Each       string `json:"each,omitempty"`
	If         string `json:"if,omitempty"`
	// Reads has the IDs of the sources that it uses.
	Reads []string `json:"reads,omitempty"`
	Lines Lines    `json:"lines"`
	// IsWanted says that the example has the field, and the mapping does not.
	IsWanted bool `json:"wanted,omitempty"`
	// IsLocked says that only the text can change it, as in a template or behind an alias.
	IsLocked bool `json:"locked,omitempty"`
	// IsNamed says that it has a key of its own choosing.
	IsNamed bool      `json:"named,omitempty"`
	Members []*Target `json:"members,omitempty"`

	// Value or Failure is what it gives in the chosen event.
	Value   string `json:"value,omitempty"`
	Failure string `json:"failure,omitempty"`

	address yamledit.Path
	span    yamledit.Span
	label   string // what the engine's messages call it
	index   int    // among the picture's rows
	node    *mapping.Node
	parent  *Target
	scope   *Source        // what the paths of its own value or $each start at
	inner   *Source        // the same for its members
	wanted  yamledit.Value // what the example would have here
}

// RootID is the ID of the target that is the whole result.
const RootID = "$"

func (p *Picture) drawTarget() {
	step := p.step
	root := &Target{ID: RootID, Name: "event", Kind: ObjectKind, scope: p.event, inner: p.event, wanted: p.wanted}
	p.Target = root
	switch {
	case step.HasTemplate():
		root.Name = "template"
		p.place(root, p.address.To("template"), step.Pos)
		root.IsLocked = true
		p.drawTemplates(root)
	case step.Map != nil:
		p.place(root, p.address.To("map"), step.Map.Pos)
		p.drawNode(root, step.Map)
	case len(step.Set)+len(step.Drop)+len(step.Mask) > 0:
		p.Passes = true
		p.place(root, p.address.To("set"), step.Pos)
		root.IsLocked = p.file.YAML == nil
		p.drawAssignments(root)
	default:
		p.Passes = true
		p.place(root, p.address.To("map"), mapping.Pos{})
		root.IsLocked = p.file.YAML == nil
		p.drawWanted(root)
	}
	if step.Each != nil && p.event != nil {
		root.Reads = append(root.Reads, p.event.ID)
	}
}

// place enters a target into the picture, at an address of the file. pos stands in if nothing is written there.
func (p *Picture) place(t *Target, address yamledit.Path, pos mapping.Pos) {
	t.address = address
	t.index = len(p.rows)
	p.rows = append(p.rows, t)
	p.targets[t.ID] = t
	span, found := p.file.find(address)
	if !found {
		t.IsLocked = !t.IsWanted
		t.Lines = Lines{p.file.LineOf(pos), p.file.LineOf(pos)}
		return
	}
	t.span = span
	t.Lines = p.file.linesOf(span)
}

// newMember returns a target below t, which it does not yet list.
func (t *Target) newMember(key string) *Target {
	m := &Target{ID: idBelow(t.ID, key), Name: key, Kind: ValueKind, IsNamed: true, label: key}
	m.parent = t
	m.scope = t.inner
	m.inner = t.inner
	m.wanted = memberOf(t.wanted, key)
	switch {
	case t.Kind == EachKind:
		m.label = t.label + "[*]." + key
	case t.label != "":
		m.label = t.label + "." + key
	}
	return m
}

func (p *Picture) drawNode(t *Target, n *mapping.Node) {
	t.node = n
	switch n.Kind {
	case mapping.Constant, mapping.Computed:
		t.Kind = ValueKind
		t.Expression = expressionOf(n)
		t.Reads = p.reads(t.scope, placeholders(n.Text)...)
	case mapping.List:
		t.Kind = ListKind
		for i, item := range n.Fields {
			p.drawUnnamed(t, strconv.Itoa(i), "["+strconv.Itoa(i)+"]", item.Value)
		}
	case mapping.Object:
		p.drawObject(t, n)
	}
}

func (p *Picture) drawObject(t *Target, n *mapping.Node) {
	t.Kind = ObjectKind
	if n.Each != nil {
		t.Kind = EachKind
		t.Each = n.Each.Text
		t.Reads = p.reads(t.scope, n.Each)
		t.inner = p.followEach(*n.Each, place{scope: t.scope})
	}
	if n.If != nil {
		t.If = n.If.Text
		t.Reads = append(t.Reads, p.reads(t.inner, n.If)...)
	}
	if n.Then != nil {
		p.drawUnnamed(t, native.ThenKey, native.ThenKey, n.Then)
		return
	}
	for _, field := range n.Fields {
		m := t.newMember(field.Key)
		t.Members = append(t.Members, m)
		p.place(m, t.address.To(field.Key), field.Pos)
		p.drawNode(m, field.Value)
	}
	p.drawWanted(t)
}

func (p *Picture) drawUnnamed(holder *Target, key, name string, n *mapping.Node) {
	m := holder.newMember(key)
	m.Name = name
	m.IsNamed = false
	m.label = holder.label
	holder.Members = append(holder.Members, m)
	p.place(m, holder.address.To(key), n.Pos)
	p.drawNode(m, n)
}

func (p *Picture) drawAssignments(root *Target) {
	for _, assignment := range p.step.Set {
		m := root.newMember(assignment.Path.Text)
		root.Members = append(root.Members, m)
		p.place(m, root.address.To(assignment.Path.Text), assignment.Path.Pos)
		p.drawNode(m, assignment.Value)
		if readsOldValue(assignment.Value) {
			m.Reads = append(m.Reads, p.reads(m.scope, &assignment.Path)...)
		}
		m.node = mapping.Placeholder(assignment.Path.Text, assignment.Path.Pos) // what is there afterwards
	}
}

func readsOldValue(n *mapping.Node) bool {
	found := false
	syntax.VisitSteps([]mapping.Step{{Map: n}}, func(tree *syntax.Node, _ bool) {
		for _, read := range syntax.Reads(tree) {
			found = found || read.IsVariable("value")
		}
	})
	return found
}

func (p *Picture) drawTemplates(root *Target) {
	if p.step.Template != nil {
		p.drawPlaceholders(root, "", *p.step.Template)
		return
	}
	p.drawPlaceholders(root, "(template) ", p.step.Choice.Key)
	for _, c := range p.step.Choice.Cases {
		p.drawPlaceholders(root, c.Name+": ", c.Template)
	}
}

func (p *Picture) drawPlaceholders(root *Target, prefix string, template mapping.Template) {
	labels := explain.Labels(template)
	for _, part := range template.Parts {
		if part.Expr == nil {
			continue
		}
		key := strconv.Itoa(len(root.Members))
		p.drawUnnamed(root, key, prefix+labels[0], mapping.Placeholder(part.Expr.Text, part.Expr.Pos))
		root.Members[len(root.Members)-1].label = cmp.Or(part.Name, part.Expr.Text)
		labels = labels[1:]
	}
}

func placeholders(template mapping.Template) []*mapping.Expr {
	var all []*mapping.Expr
	for _, part := range template.Parts {
		if part.Expr != nil {
			all = append(all, part.Expr)
		}
	}
	return all
}

// expressionOf returns a value as it is edited. [valueOf] goes the other way.
func expressionOf(n *mapping.Node) string {
	switch parts := n.Text.Parts; {
	case n.Kind == mapping.Computed && len(parts) == 1 && parts[0].Expr != nil:
		return parts[0].Expr.Text
	case n.Kind == mapping.Computed:
		return native.Spell(parts...)
	case n.Value.IsNull():
		return ""
	case n.Value.Kind() == value.String:
		return syntax.Literal(new(value.Arena).Text(n.Value))
	}
	return string(new(value.Arena).AppendJSON(nil, n.Value))
}

func valueOf(expression string) yamledit.Value {
	trimmed := strings.TrimSpace(expression)
	tree, err := syntax.Parse(mapping.Expr{Text: trimmed})
	switch {
	case trimmed == "":
		return yamledit.Null()
	case err != nil && (strings.Contains(trimmed, "{{") || strings.Contains(trimmed, "${")):
		return yamledit.String(expression)
	case err != nil || tree.Kind != syntax.LiteralNode:
		return placeholder(trimmed)
	}
	if text, ok := tree.Text(); ok {
		return yamledit.String(native.Verbatim(text))
	}
	return yamledit.Bare(string(new(value.Arena).AppendJSON(nil, tree.Value)))
}

func placeholder(expression string) yamledit.Value {
	return yamledit.String(native.Spell(mapping.Part{Expr: &mapping.Expr{Text: expression}}))
}
