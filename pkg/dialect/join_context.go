package dialect

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// site is an expression of a mapping, with what the mapping's own each and $each have set up around it.
type site struct {
	source mapping.Expr
	tree   *syntax.Node
	surroundings
	isEach bool // it is the path of a step's each
}

type surroundings struct {
	indexed   bool // $index counts matches, not the mapping's input
	ancestors int  // the fewest that $parent can reach
}

// checkContext reports where a later mapping reads what a chain sets anew for each mapping.
func checkContext(m *mapping.Mapping, faults *mapping.Diagnostics) {
	for _, s := range sitesOf(m) {
		for _, r := range syntax.Reads(s.tree) {
			if s.startsAfresh(r) {
				pos := s.source.Pos.Within(s.source.Text, r.Path.At)
				faults.Addf(pos, cannotHold+"$%s starts afresh in each mapping", r.Path.Name)
			}
		}
		if s.isEach && readsBatch(s.tree) {
			faults.Addf(s.source.Pos, cannotHold+"this each reads the list that the mapping before it writes")
		}
	}
}

func (s surroundings) startsAfresh(r syntax.Read) bool {
	switch {
	case r.IsVariable("index"):
		return !s.indexed
	case r.IsVariable("parent"):
		return r.Path.Up >= s.ancestors
	}
	return r.IsVariable("root")
}

// readsBatch reports whether each is a query that begins at the items of the top-level list around the event.
func readsBatch(each *syntax.Node) bool {
	if len(each.Args) != 1 {
		return false
	}
	query, _ := each.Args[0].Text()
	if each.IsCall("gjson") {
		return strings.HasPrefix(query, "#")
	}
	return each.IsCall("jsonpath") && translate.BeginsAtItems(query)
}

// mayUsePrefix reports whether one of the mapping's XPaths may have a name with the prefix.
func mayUsePrefix(m *mapping.Mapping, prefix string) bool {
	hasPrefix := func(arg *syntax.Node) bool {
		query, _ := arg.Text()
		return strings.Contains(query, prefix+":")
	}
	found := false
	for _, s := range sitesOf(m) {
		syntax.Walk(s.tree, func(n *syntax.Node) bool {
			isXPath := n.IsCall("xpath") || n.IsCall("xpathAround")
			found = found || isXPath && slices.ContainsFunc(n.Args, hasPrefix)
			return !found
		})
	}
	return found
}

// sites collects the expressions of a mapping.
type sites []site

func sitesOf(m *mapping.Mapping) sites {
	var all sites
	var around surroundings
	for _, step := range m.Steps {
		if path := all.add(step.Each, around); path != nil {
			all[len(all)-1].isEach = true
			around = around.inside(path)
		}
		all.add(step.Where, around)
		for _, assignment := range step.Set {
			all.add(&assignment.Path, around)
			all.addNode(assignment.Value, around)
		}
		for _, path := range step.Drop {
			all.add(&path, around)
		}
		all.addResult(step, around)
	}
	return all
}

// inside returns the surroundings of each match of a path.
func (s surroundings) inside(each *syntax.Node) surroundings {
	names := 0
	for _, step := range each.Steps {
		if step.Kind == syntax.KeyStep || step.Kind == syntax.DeepStep || step.Kind == syntax.ValuesStep {
			names++
		}
	}
	// Whatever holds a name becomes an ancestor. The event stands in for the holder of a computed list.
	isComputed := each.Kind != syntax.PathNode || each.Name != syntax.Here
	if names == 0 && isComputed {
		names = 1
	}
	return surroundings{indexed: true, ancestors: s.ancestors + names}
}

// add adds an expression and returns its tree, unless there is none.
func (all *sites) add(source *mapping.Expr, around surroundings) *syntax.Node {
	if source == nil {
		return nil
	}
	tree, err := syntax.Parse(*source)
	if err != nil {
		return nil // the compiler reports it
	}
	*all = append(*all, site{source: *source, tree: tree, surroundings: around})
	return tree
}

func (all *sites) addResult(step mapping.Step, around surroundings) {
	switch {
	case step.Map != nil:
		all.addNode(step.Map, around)
	case step.Template != nil:
		all.addTemplate(*step.Template, around)
	case step.Choice != nil:
		all.addTemplate(step.Choice.Key, around)
		for _, c := range step.Choice.Cases {
			all.addTemplate(c.Template, around)
		}
	}
}

func (all *sites) addNode(n *mapping.Node, around surroundings) {
	if path := all.add(n.Each, around); path != nil {
		around = around.inside(path)
	}
	all.addTemplate(n.Text, around)
	for _, field := range n.Fields {
		all.addNode(field.Value, around)
	}
}

func (all *sites) addTemplate(template mapping.Template, around surroundings) {
	for _, part := range template.Parts {
		all.add(part.Expr, around)
	}
}
