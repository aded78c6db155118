package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/evmap/evmap/pkg/dialect"
	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

func newMigrateCommand(streams Streams) *cobra.Command {
	var flags mappingFlags
	cmd := &cobra.Command{
		Use:   "migrate MAPPING...",
		Short: "Print mappings of any dialect as one YAML file",
		Long: "Print a mapping of any dialect as a YAML file that gives the same bytes. Stream definitions,\n" +
			"registry templates and two-column tables are written into it; other tables and schemas stay in\n" +
			"their files. Several mappings are a chain, as with -m.\n\n" +
			"It refuses what one file cannot say: a registry path with placeholders, and a chain in which two\n" +
			"mappings share the name of a table, or do not agree on what a prefix of XPath stands for.",
		Example: "evmap migrate receiver.xml publisher.xml > orders.yaml",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, names []string) error {
			flags.files = names
			_, chain, err := flags.compile(engine.Options{})
			printWarnings(streams.Err, chain)
			if err != nil {
				return err
			}
			joined, err := dialect.Join(chain)
			if err != nil {
				return err
			}
			folder, err := renameFiles(joined)
			if err != nil {
				return err
			}
			if folder != "" {
				const note = "note: the result names its files from the folder %s, so save it there"
				printf(streams.Err, note, message.Quote(folder))
			}
			text, err := native.Print(joined)
			if err != nil {
				return err
			}
			if _, err := io.WriteString(streams.Out, text); err != nil {
				printError(streams.Err, err)
				return exitFailed
			}
			return nil
		},
	}
	flags.addDialectFlags(cmd.Flags())
	return cmd
}
