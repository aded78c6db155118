package dialect

import (
	"slices"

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
	checkOutput(chain, &faults)
	for i, m := range chain {
		if i > 0 {
			joined.Steps = handOver(joined.Steps, m, i == len(chain)-1)
			checkNames(joined, m, &faults)
			checkNotation(joined, &faults)
			checkContext(m, &faults)
		}
		joined.Steps = append(joined.Steps, m.Steps...)
		joined.Tables = append(joined.Tables, m.Tables...)
		joined.Namespaces = append(joined.Namespaces, m.Namespaces...)
	}
	for _, m := range chain {
		checkPrefixes(joined, m, &faults)
	}
	return joined, faults.Err()
}

// checkNames reports the tables, prefixes and ids of m that joined has already.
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
	for _, step := range m.Steps {
		if step.ID != "" && slices.ContainsFunc(joined.Steps, func(s mapping.Step) bool { return s.ID == step.ID }) {
			faults.Addf(step.Pos, cannotHold+"two mappings have the id %s", message.Quote(step.ID))
		}
	}
}

// checkNotation reports the settings for numbers, which in a chain end with the first mapping.
func checkNotation(joined *mapping.Mapping, faults *mapping.Diagnostics) {
	for _, key := range []string{"decimal", "thousands"} {
		if setting, set := joined.Input.Get(key); set {
			faults.Addf(setting.Pos, cannotHold+"%s would also apply to the later mappings", key)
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
