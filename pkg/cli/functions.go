package cli

import (
	"github.com/spf13/cobra"

	"github.com/evmap/evmap/pkg/cli/internal/manual"
)

func newFunctionsCommand(streams Streams) *cobra.Command {
	return &cobra.Command{
		Use:     "functions [NAME...]",
		Short:   "List the functions of expressions, or show some with examples",
		Example: "evmap functions\nevmap functions time formatTime",
		RunE: func(_ *cobra.Command, names []string) error {
			text, err := manual.Functions(names)
			if err != nil {
				return err
			}
			return printReference(streams, text)
		},
		ValidArgsFunction: completeFunctions,
	}
}
