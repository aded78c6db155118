// Package manual describes evmap from the declarations that it runs on: the
// commands, the options and the functions. It lays them out for a terminal, as
// Markdown, as a man page and as a JSON Schema.
package manual

import (
	"strings"

	"github.com/spf13/cobra"
)

// Page is a generated file.
type Page struct {
	Name string // in the docs folder
	Text string
}

// Pages returns every generated file of the manual.
func Pages(root *cobra.Command) []Page {
	root.InitDefaultHelpCmd()
	page := func(name, title string, write func(*markdown)) Page {
		l := new(markdown)
		l.WriteString("<!-- Written by `make docs` from the declarations in the code. -->\n\n# " + title + "\n")
		write(l)
		return Page{name, l.String()}
	}
	return []Page{
		page("commands.md", "Commands", func(l *markdown) { writeCommands(l, root) }),
		page("options.md", "Options", func(l *markdown) { writeOptions(l, "") }),
		page("functions.md", "Functions", writeFunctionReference),
		{"evmap.1", manPage(root)},
		{"evmap.schema.json", Schema()},
	}
}

func manPage(root *cobra.Command) string {
	l := new(roff)
	l.WriteString(".\\\" Written by make docs from the declarations in the code.\n")
	l.WriteString(".TH EVMAP 1 \"\" evmap \"User Commands\"\n.nh\n.ad l\n")
	summary := strings.ToLower(root.Short[:1]) + root.Short[1:]
	l.WriteString(".SH NAME\nevmap \\- " + escapeRoff(summary) + "\n")
	l.heading("Synopsis")
	l.code(Synopsis(root))
	l.heading("Description")
	l.paragraph(root.Long)
	l.heading("Examples")
	l.code(root.Example)
	l.heading("Flags")
	l.table(flagTable(root))
	for _, cmd := range Commands(root) {
		l.heading(cmd.CommandPath())
		writeCommand(l, cmd)
	}
	l.heading("Exit status")
	l.table(exitStatuses())
	l.heading("Options")
	writeOptions(l, "")
	l.heading("Functions")
	writeFunctionList(l)
	return l.String()
}

// FirstSentence shortens a help text for a list of completions.
func FirstSentence(help string) string {
	first, _, _ := strings.Cut(help, ". ")
	return strings.TrimSuffix(first, ".")
}
