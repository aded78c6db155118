package cli

import "github.com/spf13/cobra"

func newFunctionsCommand(Streams) *cobra.Command {
	return &cobra.Command{Use: "functions", Hidden: true}
}
