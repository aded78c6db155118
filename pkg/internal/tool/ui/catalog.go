package ui

import (
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
)

// catalog is what evmap declares, from which the page makes its completions and forms.
type catalog struct {
	Functions []catalogFunction         `json:"functions"`
	Variables []string                  `json:"variables"`
	Sections  map[string]catalogSection `json:"sections"`
}

type catalogFunction struct {
	Name   string `json:"name"`
	Params string `json:"params"`
	Help   string `json:"help"`
}

type catalogSection struct {
	Common   []catalogOption            `json:"common"`
	ByFormat map[string][]catalogOption `json:"byFormat"`
}

type catalogOption struct {
	Name    string   `json:"name"`
	Help    string   `json:"help"`
	Default string   `json:"default"`
	Values  []string `json:"values"`
	// IsChoice says that it takes only its Values.
	IsChoice bool `json:"choice"`
}

func newCatalog() catalog {
	table := formats.All()
	input := catalogSection{catalogOptions(table.CommonInputOptions()), map[string][]catalogOption{}}
	output := catalogSection{catalogOptions(table.CommonOutputOptions()), map[string][]catalogOption{}}
	for _, f := range table {
		input.ByFormat[f.Name] = catalogOptions(f.ReadOptions)
		output.ByFormat[f.Name] = catalogOptions(f.WriteOptions)
	}
	c := catalog{Variables: expr.Variables(), Sections: map[string]catalogSection{"input": input, "output": output}}
	for _, f := range expr.Functions() {
		if !f.ForDialects {
			c.Functions = append(c.Functions, catalogFunction{f.Name, f.Params, f.Help})
		}
	}
	return c
}

func catalogOptions(declared []format.Option) []catalogOption {
	options := []catalogOption{}
	for _, o := range declared {
		option := catalogOption{Name: o.Name, Help: o.Help, Default: o.Default, Values: o.Values}
		option.IsChoice = o.Type == format.Choice || o.Type == format.Switch
		if o.Type == format.Switch {
			option.Values = []string{"true", "false"}
		}
		options = append(options, option)
	}
	return options
}
