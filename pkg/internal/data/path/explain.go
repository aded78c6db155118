package path

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Explain says why the pattern finds nothing in a document, naming the first
// step that is not there and the nearest name that is.
func (p Pattern) Explain(a *value.Arena, document value.Value) string {
	reason := "the document has no " + message.Printable(p.String())
	at := document
	for _, step := range p {
		if step.Deep || step.Match == Any {
			break
		}
		names := Names(a, at)
		index := slices.IndexFunc(names, func(name string) bool {
			_, local := value.SplitName(name)
			return name == step.Name || at.Kind() == value.Element && local == step.Name
		})
		if index < 0 {
			return reason + message.HintOrList(step.Name, names)
		}
		at = a.Get(at, names[index])
		if at.Kind() == value.List || at.Kind() == value.Repeated {
			items := a.Members(at)
			if len(items) == 0 {
				break
			}
			at = items[0].Value
		}
	}
	return reason
}

// Names returns the keys that [value.Arena.Get] finds in v, without repeats.
func Names(a *value.Arena, v value.Value) []string {
	if v.Kind() == value.Element {
		v = a.AsData(v.With(value.Whole))
	}
	if v.Kind() != value.Object {
		return nil
	}
	var names []string
	for _, m := range a.Members(v) {
		names = append(names, m.Key)
	}
	return names
}
