package dialect

import "github.com/evmap/evmap/pkg/mapping"

// expressions collects the expressions and paths of a mapping. Its methods pass over nil.
type expressions []mapping.Expr

func expressionsOf(m *mapping.Mapping) expressions {
	var all expressions
	for _, step := range m.Steps {
		all.add(step.Each)
		all.add(step.Where)
		for _, assignment := range step.Set {
			all.add(&assignment.Path)
			all.addNode(assignment.Value)
		}
		all = append(all, step.Drop...)
		all.addNode(step.Map)
		all.addTemplate(step.Template)
		if step.Choice != nil {
			all.addTemplate(&step.Choice.Key)
			for _, c := range step.Choice.Cases {
				all.addTemplate(&c.Template)
			}
		}
	}
	return all
}

func (all *expressions) add(source *mapping.Expr) {
	if source != nil {
		*all = append(*all, *source)
	}
}

func (all *expressions) addNode(n *mapping.Node) {
	if n == nil {
		return
	}
	all.add(n.Each)
	all.addTemplate(&n.Text)
	for _, field := range n.Fields {
		all.addNode(field.Value)
	}
}

func (all *expressions) addTemplate(template *mapping.Template) {
	if template == nil {
		return
	}
	for _, part := range template.Parts {
		all.add(part.Expr)
	}
}
