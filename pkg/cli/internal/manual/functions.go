package manual

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

const functionsIntroduction = "f(x, a) can also be written x | f(a) or x.f(a). " +
	"An argument with ? may be left out, and … stands for any number more."

const dialectFunctionsIntroduction = "These do just what another system's file asks for, quirks and all, " +
	"so that evmap migrate can print that file as YAML. A mapping of your own should not need them."

// Functions describes the named functions with their examples, or lists all if none is named, for a terminal.
func Functions(names []string) (string, error) {
	l := new(terminal)
	if len(names) == 0 {
		writeFunctionList(l)
		l.paragraph("For examples, run: evmap functions NAME")
	}
	var known []string
	all := expr.Functions()
	for _, function := range all {
		known = append(known, function.Name)
	}
	for _, name := range names {
		at := slices.Index(known, name)
		if at < 0 {
			return "", fmt.Errorf("there is no function %s%s", message.Quote(name), message.Hint(name, known))
		}
		l.heading(signature(all[at]))
		l.paragraph(all[at].Help)
		l.code(exampleLines(all[at]))
	}
	return l.String(), nil
}

// functionGroups returns the functions, group by group.
func functionGroups() [][]expr.Function {
	var groups [][]expr.Function
	for _, function := range expr.Functions() {
		if last := len(groups) - 1; last >= 0 && groups[last][0].Group == function.Group {
			groups[last] = append(groups[last], function)
		} else {
			groups = append(groups, []expr.Function{function})
		}
	}
	return groups
}

// writeGroupHeading begins the group that a function is the first of.
func writeGroupHeading(l layout, first expr.Function) {
	l.heading(first.Group)
	if first.ForDialects {
		l.paragraph(dialectFunctionsIntroduction)
	}
}

func writeFunctionList(l layout) {
	l.paragraph(functionsIntroduction)
	for _, functions := range functionGroups() {
		t := table{of: "function"}
		for _, function := range functions {
			t.rows = append(t.rows, row{signature(function), function.Help})
		}
		writeGroupHeading(l, functions[0])
		l.table(t)
	}
}

func writeFunctionReference(m *markdown) {
	m.paragraph(functionsIntroduction)
	m.WriteString("\n[Mappings](mapping.md#expressions) has the operators, and the rules for numbers and null.\n")
	m.WriteString("\n| group | functions |\n|---|---|\n")
	for _, functions := range functionGroups() {
		m.WriteString("| " + functions[0].Group + " |")
		for _, function := range functions {
			fmt.Fprintf(m, " [%s](#%s)", function.Name, strings.ToLower(function.Name))
		}
		m.WriteString(" |\n")
	}
	for _, functions := range functionGroups() {
		writeGroupHeading(m, functions[0])
		for _, function := range functions {
			fmt.Fprintf(m, "\n### %s\n\n`%s`: %s\n", function.Name, signature(function), escapeMarkdown(function.Help))
			m.code(exampleLines(function))
		}
	}
}

func signature(function expr.Function) string { return function.Name + "(" + function.Params + ")" }

// exampleLines puts each result beside its expression, or below it where that would be too wide.
func exampleLines(function expr.Function) string {
	const arrow, room = "  →  ", width - 4
	column := 0
	for _, example := range function.Examples {
		if utf8.RuneCountInString(example.Expr+arrow+example.Result) <= room {
			column = max(column, utf8.RuneCountInString(example.Expr))
		}
	}
	var lines []string
	event := ""
	for _, example := range function.Examples {
		if example.Event != event {
			event = example.Event
			if event != "" {
				lines = append(lines, "# on "+event)
			}
		}
		line := fmt.Sprintf("%-*s%s%s", column, example.Expr, arrow, example.Result)
		if utf8.RuneCountInString(line) > room {
			line = example.Expr + "\n" + arrow + example.Result
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
