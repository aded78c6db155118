package syntax

import "github.com/evmap/evmap/pkg/mapping"

// Visitor is given an expression or path of a mapping. isEach says that it is that of an each or $each.
type Visitor func(tree *Node, isEach bool)

// VisitSteps gives visit each expression and path of the steps that parses.
func VisitSteps(steps []mapping.Step, visit Visitor) {
	for i := range steps {
		step := &steps[i]
		visit.one(step.Each, true)
		visit.one(step.Where, false)
		visit.all(step.Unique)
		if step.Group != nil {
			visit.all(step.Group.By)
		}
		for _, assignment := range step.Set {
			visit.one(&assignment.Path, false)
			visit.node(assignment.Value)
		}
		visit.all(step.Drop)
		visit.node(step.Map)
		visit.template(step.Template)
		if step.Choice != nil {
			visit.template(&step.Choice.Key)
			for _, c := range step.Choice.Cases {
				visit.template(&c.Template)
			}
		}
	}
}

func (visit Visitor) one(source *mapping.Expr, isEach bool) {
	if source == nil {
		return
	}
	if tree, err := Parse(*source); err == nil {
		visit(tree, isEach)
	}
}

func (visit Visitor) all(sources []mapping.Expr) {
	for i := range sources {
		visit.one(&sources[i], false)
	}
}

func (visit Visitor) node(n *mapping.Node) {
	if n == nil {
		return
	}
	visit.one(n.Each, true)
	visit.one(n.If, false)
	visit.node(n.Then)
	visit.template(&n.Text)
	for _, field := range n.Fields {
		visit.node(field.Value)
	}
}

func (visit Visitor) template(template *mapping.Template) {
	if template == nil {
		return
	}
	for _, part := range template.Parts {
		visit.one(part.Expr, false)
	}
}
