package cli

import "github.com/spf13/cobra"

func newSchemaCommand(Streams) *cobra.Command {
	return &cobra.Command{Use: "schema", Hidden: true}
}
