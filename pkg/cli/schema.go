package cli

import (
	"github.com/spf13/cobra"

	"github.com/evmap/evmap/pkg/cli/internal/manual"
)

func newSchemaCommand(streams Streams) *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of YAML mappings, for editors",
		Long: "An editor that runs the YAML language server completes and checks a mapping whose first line is:\n\n" +
			"  # yaml-language-server: $schema=evmap.schema.json",
		Example:           "evmap schema > evmap.schema.json",
		Args:              cobra.NoArgs,
		RunE:              func(*cobra.Command, []string) error { return printReference(streams, manual.Schema()) },
		ValidArgsFunction: cobra.NoFileCompletions,
	}
}
