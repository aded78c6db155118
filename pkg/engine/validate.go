package engine

import (
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
	"github.com/evmap/evmap/pkg/internal/lang/validate"
	"github.com/evmap/evmap/pkg/mapping"
)

// loadSchemas reads the schemas that the sections name. Unlike other options,
// they also count between the mappings of a chain.
func (p *Program) loadSchemas(faults *mapping.Diagnostics) {
	for i, m := range p.mappings {
		input, output := format.Options{Settings: m.Input}, format.Options{Settings: m.Output}
		var schemas plan.Schemas
		if i == 0 {
			input = p.input
		}
		if i == len(p.mappings)-1 {
			output = p.output.options
			_, canOmit := format.FindOption(p.output.format.WriteOptions, "omit-null")
			schemas.OmitsNull = canOmit && output.Switch("omit-null")
		}
		schemas.Input = loadSchema(input, m, faults)
		schemas.Output = loadSchema(output, m, faults)
		p.planInput.Schemas = append(p.planInput.Schemas, schemas)
	}
}

// loadSchema returns the schema of a section of m, or nil.
func loadSchema(section format.Options, m *mapping.Mapping, faults *mapping.Diagnostics) *validate.Schema {
	setting, _ := section.Get(format.ValidateOption)
	if setting.Value == "" {
		return nil
	}
	schema, err := validate.Load(setting.Value)
	if err != nil {
		faults.Add(setting.Pos, err)
		return nil
	}
	m.Files = append(m.Files, schema.Files...)
	return schema
}
