package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/evmap/evmap/pkg/cli/internal/manual"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

const rootDescription = "evmap reads events from each INPUT, applies the mappings, and writes the events to standard output. " +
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
tail -f events.json | evmap --set "..password='***'"
# Read a spreadsheet's export, and keep the rows that do not fit
evmap -m orders.yaml -I decimal=, --rejects bad.json export.csv`

// addHelp replaces cobra's help, whose templates would make the program larger and slower to start.
func addHelp(root *cobra.Command, streams Streams) {
	root.Long, root.Example = rootDescription, firstExamples+furtherExamples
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
	const optionsTopic = "options"
	topics := func(root *cobra.Command) []string {
		return slices.Concat(commandNames(root), []string{optionsTopic}, formats.All().Names())
	}
	return &cobra.Command{
		Use:     "help [COMMAND | options | FORMAT]",
		Short:   "Describe a command, or the options of -I and -O",
		Example: "evmap help test\nevmap help options\nevmap help csv",
		RunE: func(cmd *cobra.Command, args []string) error {
			root, topic := cmd.Root(), strings.Join(args, " ")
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
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return beginningWith(typed, topics(cmd.Root())), cobra.ShellCompDirectiveNoFileComp
		},
	}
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
		printf(streams.Err, "%v", blame("stdout", err))
		return exitFailed
	}
	return nil
}

// usageError is a fault in a command line, which a command's help would clear up.
type usageError struct {
	cmd     *cobra.Command
	message string
}

func (e usageError) Error() string { return e.message }

// misspeltCommand returns an error if the first input does not exist, and looks more like a command than a file.
func misspeltCommand(cmd *cobra.Command, args []string) error {
	if cmd.HasParent() || len(args) == 0 || strings.ContainsAny(args[0], `./\:`) || args[0] == "-" {
		return nil
	}
	if _, err := os.Lstat(args[0]); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	hint := message.Hint(args[0], commandNames(cmd))
	if args[0] == "version" {
		hint = "; did you mean --version?"
	}
	if hint == "" {
		return nil
	}
	return usageError{cmd, "there is no command or file " + message.Quote(args[0]) + hint}
}

// explainFlagError puts pflag's errors in evmap's words.
func explainFlagError(cmd *cobra.Command, err error) error {
	if misspelt := misspeltCommand(cmd, cmd.Flags().Args()); misspelt != nil {
		return misspelt // the flag is probably that command's
	}
	reason := err.Error()
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if name := unknown.GetSpecifiedName(); unknown.GetSpecifiedShortnames() == "" {
			reason = "there is no flag --" + name + flagHint(cmd, name)
		} else if letters := unknown.GetSpecifiedShortnames(); len(letters) > 1 {
			reason = "there is no flag -" + letters + flagHint(cmd, letters)
		} else {
			reason = "there is no flag -" + letters
		}
	} else if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		reason = "a value is missing: " + manual.FlagSynopsis(missing.GetFlag())
	} else if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		why := invalid.Unwrap().Error()
		switch invalid.GetFlag().Value.Type() {
		case "int":
			why = "it is a whole number"
		case "bool":
			why = "it takes no value"
		}
		reason = fmt.Sprintf("--%s cannot be %s: %s", invalid.GetFlag().Name, message.Quote(invalid.GetValue()), why)
	}
	return usageError{cmd, reason}
}

// flagHint returns the end of a message about a flag that does not exist: the option or the flag that was probably meant.
func flagHint(cmd *cobra.Command, name string) string {
	var meant []string
	for _, section := range optionFlags() {
		flag := cmd.Flags().Lookup(section.flag)
		if flag != nil && slices.ContainsFunc(section.options(""), func(o format.Option) bool { return o.Name == name }) {
			if name == "format" {
				meant = append(meant, "--"+section.formatFlag)
			} else {
				meant = append(meant, "-"+flag.Shorthand+" "+name+"=VALUE")
			}
		}
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if meant == nil {
		if nearest, ok := message.Nearest(name, names); ok {
			meant = []string{"--" + nearest}
		} else if at := slices.IndexFunc(names, func(n string) bool { return strings.HasPrefix(n, name) }); at >= 0 {
			meant = []string{"--" + names[at]}
		} else {
			return ""
		}
	}
	return "; did you mean " + strings.Join(meant, " or ") + "?"
}

// optionFlag is -I or -O.
type optionFlag struct {
	flag, formatFlag string
	options          func(formatName string) []format.Option
}

func optionFlags() []optionFlag {
	return []optionFlag{{"in-opt", "from", manual.InputOptions}, {"out-opt", "to", manual.OutputOptions}}
}
