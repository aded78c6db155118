package dialect

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// cannotHold begins the message for what only a chain can do.
const cannotHold = "one file cannot hold this chain: "

// Join returns one mapping that does what a chain of them does, or an error
// that names what only a chain can do. The chain must have compiled.
func Join(chain []*mapping.Mapping) (*mapping.Mapping, error) {
	joined := &mapping.Mapping{Input: chain[0].Input, Output: chain[len(chain)-1].Output}
	var faults mapping.Diagnostics
	for i, m := range chain {
		steps := slices.Clone(m.Steps)
		if i > 0 {
			checkNames(joined, m, &faults)
			if len(steps) == 0 || steps[0].Reread {
				steps = slices.Insert(steps, 0, mapping.Step{})
			}
			steps[0].Reread = true
		}
		checkSchemas(m, i == 0, i == len(chain)-1, &faults)
		joined.Steps = append(joined.Steps, steps...)
		joined.Tables = append(joined.Tables, m.Tables...)
		joined.Namespaces = append(joined.Namespaces, m.Namespaces...)
	}
	for _, m := range chain {
		checkPrefixes(joined, m, &faults)
	}
	return joined, faults.Err()
}

// checkSchemas reports the schemas that stand between two mappings.
func checkSchemas(m *mapping.Mapping, isFirst, isLast bool, faults *mapping.Diagnostics) {
	const fault = cannotHold + "events are validated between two mappings"
	if setting, ok := m.Input.Get(format.ValidateOption); ok && !isFirst {
		faults.Addf(setting.Pos, fault)
	}
	if setting, ok := m.Output.Get(format.ValidateOption); ok && !isLast {
		faults.Addf(setting.Pos, fault)
	}
}

// checkNames reports the tables and prefixes of m that joined has already.
func checkNames(joined, m *mapping.Mapping, faults *mapping.Diagnostics) {
	for _, table := range m.Tables {
		if slices.ContainsFunc(joined.Tables, func(t mapping.Table) bool { return t.Name == table.Name }) {
			faults.Addf(table.Pos, cannotHold+"two mappings have a table %s", message.Quote(table.Name))
		}
	}
	for _, namespace := range m.Namespaces {
		if earlier, bound := joined.Namespaces.Get(namespace.Key); bound && earlier.Value != namespace.Value {
			const fault = cannotHold + "the prefix %s stands for two namespaces"
			faults.Addf(namespace.Pos, fault, message.Quote(namespace.Key))
		}
	}
}

// checkPrefixes reports the prefixes of other mappings that an XPath in m would come to see.
func checkPrefixes(joined, m *mapping.Mapping, faults *mapping.Diagnostics) {
	for _, namespace := range joined.Namespaces {
		if _, own := m.Namespaces.Get(namespace.Key); !own && mayUsePrefix(m, namespace.Key) {
			const fault = cannotHold + "the prefix %s would also be bound in the XPaths of another mapping"
			faults.Addf(namespace.Pos, fault, message.Quote(namespace.Key))
		}
	}
}

// mayUsePrefix reports whether one of the mapping's XPaths may have a name with the prefix.
func mayUsePrefix(m *mapping.Mapping, prefix string) bool {
	hasPrefix := func(arg *syntax.Node) bool {
		query, _ := arg.Text()
		return strings.Contains(query, prefix+":")
	}
	found := false
	syntax.VisitSteps(m.Steps, func(tree *syntax.Node, _ bool) {
		syntax.Walk(tree, func(n *syntax.Node) bool {
			isXPath := n.IsCall("xpath") || n.IsCall("xpathAround")
			found = found || isXPath && slices.ContainsFunc(n.Args, hasPrefix)
			return !found
		})
	})
	return found
}
