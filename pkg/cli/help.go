package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evmap/evmap/pkg/cli/internal/manual"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

const rootDescription = "evmap reads events from each INPUT, applies the mappings, " +
	"and writes the events to standard output. " +
	"With no mapping it converts them as they are. No INPUT, or -, is standard input, and a folder is its files."

// firstExamples are those of the short help too.
const firstExamples = `# Convert from one format to another
evmap orders.xml --each orders.order -t csv
# Filter, and pick fields
evmap app.log --where 'status >= 500' --select time,path,status
# Draft a mapping from a sample, then run it
evmap init orders.csv > orders.yaml
evmap -m orders.yaml orders.csv -o orders.json`

const furtherExamples = `
# Mask a field wherever it is, in a live stream
tail -f events.json | evmap --mask password
# Split events into a file for each type, and keep all in one more
evmap events.json -o 'out/{{ type }}.csv' -o all.json.gz
# Read a spreadsheet's export, and keep the rows that do not fit
evmap -m orders.yaml -I decimal=, --rejects bad.json export.csv`

// addHelp replaces cobra's help, whose templates would make the program larger and slower to start.
func addHelp(root *cobra.Command, streams Streams) {
	root.Long = rootDescription
	root.Example = firstExamples + furtherExamples
	root.PersistentFlags().BoolP("help", "h", false, "print this help")
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) { fmt.Fprint(streams.Out, manual.Help(cmd)) })
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		_, err := io.WriteString(cmd.OutOrStderr(), shortHelp(cmd))
		return err
	})
	root.SetHelpCommand(newHelpCommand(streams))

	root.Args = misspeltCommand
	for _, cmd := range root.Commands() {
		if check := cmd.Args; check != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error {
				if check(cmd, args) != nil {
					return usageError{cmd, "usage: " + manual.Synopsis(cmd)}
				}
				return nil
			}
		}
	}
}

// shortHelp is what to print instead of waiting for events from a terminal.
func shortHelp(cmd *cobra.Command) string { return manual.ShortHelp(cmd.Root(), firstExamples) }

func newHelpCommand(streams Streams) *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND | options | FORMAT]",
		Short:   "Describe a command, or the options of -I and -O",
		Example: "evmap help test\nevmap help options\nevmap help csv",
		RunE: func(cmd *cobra.Command, args []string) error {
			root := cmd.Root()
			topic := strings.Join(args, " ")
			switch target, rest, _ := root.Find(args); {
			case len(rest) == 0:
				return printReference(streams, manual.Help(target))
			case topic == optionsTopic:
				return printReference(streams, manual.Options(""))
			case slices.Contains(topics(root), topic):
				return printReference(streams, manual.Options(topic))
			}
			return fmt.Errorf("there is no help on %s%s", message.Quote(topic), message.HintOrList(topic, topics(root)))
		},
		ValidArgsFunction: completeTopics,
	}
}

const optionsTopic = "options"

func topics(root *cobra.Command) []string {
	return slices.Concat(commandNames(root), []string{optionsTopic}, formats.All().Names())
}

func completeTopics(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return beginningWith(typed, topics(cmd.Root())), cobra.ShellCompDirectiveNoFileComp
}

func commandNames(root *cobra.Command) []string {
	var names []string
	for _, cmd := range manual.Commands(root) {
		names = append(names, cmd.Name())
	}
	return names
}

// printReference writes a text that is all the output of a command.
func printReference(streams Streams, text string) error {
	if _, err := io.WriteString(streams.Out, text); err != nil {
		printf(streams.Err, "%v", fileio.Blame("stdout", err))
		return exitFailed
	}
	return nil
}
