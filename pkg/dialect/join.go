package dialect

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Join returns one mapping that does what a chain of them does, or an error
// that names what only a chain can do. The chain must have compiled.
func Join(chain []*mapping.Mapping) (*mapping.Mapping, error) {
	joined := &mapping.Mapping{Input: chain[0].Input, Output: chain[len(chain)-1].Output}
	var faults mapping.Diagnostics
	for i, m := range chain {
		if i > 0 {
			joined.Steps = append(joined.Steps, handOver(chain[i-1])...)
			checkLater(joined, m, &faults)
		}
		joined.Steps = append(joined.Steps, m.Steps...)
		joined.Tables = append(joined.Tables, m.Tables...)
		joined.Namespaces = append(joined.Namespaces, m.Namespaces...)
	}
	return joined, faults.Err()
}

// handOver returns the steps that stand for writing a mapping's events as JSON
// and reading them again: a template is parsed, and a list is a batch.
func handOver(m *mapping.Mapping) []mapping.Step {
	for _, step := range slices.Backward(m.Steps) {
		switch {
		case step.Template != nil:
			return []mapping.Step{{Each: &mapping.Expr{Text: "parseJSON($)"}}}
		case step.Map == nil:
		case step.Map.Kind == mapping.Object && step.Map.Each == nil:
			return nil
		default:
			return []mapping.Step{{Each: &mapping.Expr{Text: "$"}}}
		}
	}
	return nil
}

// checkLater reports what would change its meaning if m came after joined in the same file.
func checkLater(joined, m *mapping.Mapping, faults *mapping.Diagnostics) {
	const refusal = "one file cannot hold this chain: "
	for _, table := range m.Tables {
		if slices.ContainsFunc(joined.Tables, func(t mapping.Table) bool { return t.Name == table.Name }) {
			faults.Addf(table.Pos, refusal+"two mappings have a table %s", message.Quote(table.Name))
		}
	}
	for _, namespace := range m.Namespaces {
		if earlier, bound := joined.Namespaces.Get(namespace.Key); bound && earlier.Value != namespace.Value {
			faults.Addf(namespace.Pos, refusal+"the prefix %s stands for two namespaces", message.Quote(namespace.Key))
		}
	}
	for _, key := range []string{"decimal", "thousands"} {
		if setting, set := joined.Input.Get(key); set {
			faults.Addf(setting.Pos, refusal+"%s would also apply to the later mappings", key)
		}
	}
	for _, step := range m.Steps {
		if step.ID != "" && slices.ContainsFunc(joined.Steps, func(s mapping.Step) bool { return s.ID == step.ID }) {
			faults.Addf(step.Pos, refusal+"two mappings have the id %s", message.Quote(step.ID))
		}
		for _, e := range expressions(step) {
			if strings.Contains(e.Text, "$root") || step.Each == nil && strings.Contains(e.Text, "$index") {
				faults.Addf(e.Pos, refusal+"$root and $index start afresh in each mapping")
			}
		}
	}
}

// expressions returns all those of a step.
func expressions(step mapping.Step) []*mapping.Expr {
	all := []*mapping.Expr{step.Each, step.Where}
	var visit func(n *mapping.Node)
	visit = func(n *mapping.Node) {
		all = append(all, n.Each)
		for _, part := range n.Text.Parts {
			all = append(all, part.Expr)
		}
		for _, field := range n.Fields {
			visit(field.Value)
		}
	}
	for _, assignment := range step.Set {
		visit(assignment.Value)
	}
	if step.Map != nil {
		visit(step.Map)
	} else if step.Template != nil {
		visit(&mapping.Node{Text: *step.Template})
	}
	return slices.DeleteFunc(all, func(e *mapping.Expr) bool { return e == nil })
}
