package engine

import "github.com/evmap/evmap/pkg/internal/format"

// extrasFor returns what destinations ask of each record, each expression once.
func (p *Program) extrasFor(destinations ...Destination) []format.Extra {
	var extras []format.Extra
	for _, destination := range destinations {
		asker, ok := destination.(format.Asker)
		if !ok {
			continue
		}
		for _, extra := range asker.Extras(p.output) {
			if extra.Index(extras) < 0 {
				extras = append(extras, extra)
			}
		}
	}
	return extras
}
