package cli

import "github.com/spf13/cobra"

func newInitCommand(Streams) *cobra.Command {
	return &cobra.Command{Use: "init", Hidden: true}
}
