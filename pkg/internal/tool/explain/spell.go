package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

func clausesOf(step mapping.Step) []string {
	var clauses []string
	if step.Each != nil {
		clauses = append(clauses, "each: "+step.Each.Text)
	}
	if step.Where != nil {
		clauses = append(clauses, "where: "+step.Where.Text)
	}
	clauses = append(clauses, orderedClauses(step)...)
	for _, name := range step.Mask {
		clauses = append(clauses, "mask: "+name.Text)
	}
	if hasResult(step) { // otherwise they are rows
		for _, assignment := range step.Set {
			clauses = append(clauses, "set: "+assignment.Path.Text+" = "+spell(assignment.Value))
		}
		for _, path := range step.Drop {
			clauses = append(clauses, "drop: "+path.Text)
		}
	}
	return clauses
}

// orderedClauses spells a step's unique, group and limit.
func orderedClauses(step mapping.Step) []string {
	var clauses []string
	if len(step.Unique) > 0 {
		clauses = append(clauses, "unique: "+spellKey(step.Unique))
	}
	if g := step.Group; g != nil {
		how := cmp.Or(spellKey(g.By), "all")
		if g.Adjacent {
			how += ", adjacent"
		}
		if g.Size > 0 {
			how += fmt.Sprintf(", in batches of %d", g.Size)
		}
		clauses = append(clauses, "group: "+how)
	}
	if step.Limit > 0 {
		clauses = append(clauses, fmt.Sprint("limit: ", step.Limit))
	}
	return clauses
}

func spellKey(parts []mapping.Expr) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.Text
	}
	return strings.Join(texts, ", ")
}

// spell returns what a node computes, on one line.
func spell(n *mapping.Node) string {
	var parts []string
	switch n.Kind {
	case mapping.Constant:
		return string(new(value.Arena).AppendJSON(nil, n.Value))
	case mapping.Computed:
		return spellText(n.Text)
	case mapping.List:
		for _, f := range n.Fields {
			parts = append(parts, spell(f.Value))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	for _, f := range n.Fields {
		parts = append(parts, syntax.Key(f.Key)+": "+spell(f.Value))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// abridge leaves out all but the first of the many places in which a dialect
// looks for one field, and the message that it gives if the field is not there.
func spellText(template mapping.Template) string {
	if len(template.Parts) == 1 && template.Parts[0].Expr != nil {
		return abridge(template.Parts[0].Expr.Text)
	}
	var text strings.Builder
	for _, part := range template.Parts {
		text.WriteString(part.Literal)
		if part.Expr != nil {
			text.WriteString("{{ " + abridge(part.Expr.Text) + " }}")
		}
	}
	return text.String()
}

// abridge leaves out all but the first of the many places in which a dialect
// looks for one field, and the message that it gives if the field is not there.
func abridge(text string) string {
	tree, err := syntax.Parse(mapping.Expr{Text: text})
	if err != nil {
		return text
	}
	var edits []syntax.Edit
	syntax.Walk(tree, func(n *syntax.Node) bool {
		edits = append(edits, abridgeCall(n)...)
		return true
	})
	return syntax.Splice(text, edits...)
}

// abridgeCall returns the edits that shorten a call of either. One that is written as a pipe or a method stays.
func abridgeCall(n *syntax.Node) []syntax.Edit {
	const most = 3
	places := n.Args
	isSearch := n.IsCall("either") || n.IsCall("seek")
	if !isSearch || len(places) < 2 || places[0].Start < n.At {
		return nil
	}
	first, last := places[0], places[len(places)-1]
	switch {
	case len(places) > most:
		return []syntax.Edit{{Span: syntax.Span{Start: first.End, End: last.End}, Text: ", …"}}
	case len(places) == 2 && last.IsCall("fail"):
		before := syntax.Edit{Span: syntax.Span{Start: n.Start, End: first.Start}}
		after := syntax.Edit{Span: syntax.Span{Start: first.End, End: n.End}}
		if first.Kind == syntax.OperatorNode { // which may bind less tightly than what is around it
			before.Text, after.Text = "(", ")"
		}
		return []syntax.Edit{before, after}
	}
	return nil
}
