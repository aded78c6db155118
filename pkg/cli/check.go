package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/mapping"
)

func newCheckCommand(streams Streams) *cobra.Command {
	var flags mappingFlags
	var strict bool
	cmd := &cobra.Command{
		Use:     "check MAPPING...",
		Short:   "Load mappings and report what is wrong with them",
		Example: "evmap check orders.yaml eventpublishers/*.xml",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, names []string) error {
			var result error
			for _, name := range names {
				flags.files = []string{name}
				_, mappings, err := flags.compile(engine.Options{})
				warnings := printWarnings(streams.Err, mappings)
				if strict && warnings > 0 && result == nil {
					result = exitRejected
				}
				if err != nil {
					printError(streams.Err, err)
					result = exitUsage
				}
			}
			return result
		},
	}
	flags.addTableFlag(cmd.Flags())
	cmd.Flags().BoolVar(&strict, "strict", false, "fail at any warning")
	flags.addDialectFlags(cmd.Flags())
	return cmd
}

// printWarnings prints those of some mappings, and returns their number.
func printWarnings(w io.Writer, mappings []*mapping.Mapping) int {
	count := 0
	for _, m := range mappings {
		for _, warning := range m.Warnings {
			fmt.Fprintf(w, "evmap: warning: %s\n", warning)
			count++
		}
	}
	return count
}
