package manual

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Help returns a command's help, for a terminal.
func Help(cmd *cobra.Command) string {
	l := new(terminal)
	l.paragraph(cmd.Short + ".")
	if cmd.Example != "" {
		l.heading("Examples")
		l.code(dedent(cmd.Example))
	}
	l.heading("Usage")
	l.code(Synopsis(cmd))
	l.paragraph(cmd.Long)
	if cmd.HasAvailableSubCommands() {
		l.heading("Commands")
		l.table(commandTable(cmd))
	}
	if flags := flagTable(cmd); len(flags.rows) > 0 {
		l.heading("Flags")
		l.table(flags)
	}
	if !cmd.HasParent() {
		l.heading("Exit status")
		l.table(exitStatuses())
		l.paragraph("evmap help COMMAND describes a command, evmap help options the keys of -I and -O, " +
			"and evmap functions what an EXPR can call.")
	}
	return l.String()
}

// ShortHelp returns a few lines that get a newcomer going.
func ShortHelp(root *cobra.Command, examples string) string {
	l := new(terminal)
	l.paragraph(root.Short + ".")
	l.heading("Examples")
	l.code(examples)
	l.heading("Usage")
	l.code(Synopsis(root))
	l.paragraph("Name a file, pipe events in, or give - to type them. evmap --help says more.")
	return l.String()
}

// Commands returns the subcommands that a user should know of.
func Commands(cmd *cobra.Command) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(cmd.Commands()), func(sub *cobra.Command) bool { return sub.Hidden })
}

// Synopsis returns how a command is typed.
func Synopsis(cmd *cobra.Command) string {
	if cmd.HasParent() {
		return cmd.Parent().CommandPath() + " " + cmd.Use
	}
	return cmd.Use
}

// FlagSynopsis returns how a flag is typed.
func FlagSynopsis(flag *pflag.Flag) string {
	placeholder, _ := pflag.UnquoteUsage(flag)
	return strings.TrimSpace("--" + flag.Name + " " + placeholder)
}

func commandTable(cmd *cobra.Command) table {
	t := table{of: "command"}
	for _, sub := range Commands(cmd) {
		t.rows = append(t.rows, row{sub.Name(), sub.Short})
	}
	return t
}

func flagTable(cmd *cobra.Command) table {
	t := table{of: "flag"}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" {
			return
		}
		_, meaning := pflag.UnquoteUsage(flag)
		if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
			meaning += " (default " + flag.DefValue + ")"
		}
		short := "    "
		if flag.Shorthand != "" {
			short = "-" + flag.Shorthand + ", "
		}
		t.rows = append(t.rows, row{short + FlagSynopsis(flag), meaning})
	})
	return t
}

func exitStatuses() table {
	return table{"status", []row{
		{"0", "Every event was written, or left out as asked."},
		{"1", "Some events were rejected, or --strict met a warning."},
		{"2", "Bad usage or a bad mapping. Nothing was written."},
		{"3", "An input could not be read to its end, or the output could not be written."},
	}}
}

func writeCommands(l layout, root *cobra.Command) {
	writeCommand(l, root)
	l.table(exitStatuses())
	l.table(commandTable(root))
	for _, cmd := range Commands(root) {
		l.heading(cmd.CommandPath())
		writeCommand(l, cmd)
	}
}

func writeCommand(l layout, cmd *cobra.Command) {
	l.code(Synopsis(cmd))
	l.paragraph(cmd.Short + ".")
	l.paragraph(cmd.Long)
	if cmd.Example != "" {
		l.code(dedent(cmd.Example))
	}
	if flags := flagTable(cmd); len(flags.rows) > 0 {
		l.table(flags)
	}
}
