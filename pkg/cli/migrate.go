package cli

import "github.com/spf13/cobra"

func newMigrateCommand(Streams) *cobra.Command {
	return &cobra.Command{Use: "migrate", Hidden: true}
}
