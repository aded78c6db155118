package cli

import "github.com/spf13/cobra"

func newExplainCommand(Streams) *cobra.Command {
	return &cobra.Command{Use: "explain", Hidden: true}
}
