package cli

import "github.com/spf13/cobra"

func newFieldsCommand(Streams) *cobra.Command {
	return &cobra.Command{Use: "fields", Hidden: true}
}
