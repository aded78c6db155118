package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// probeKey is the one field of the $each that a row's node is wrapped in.
const probeKey = "field"

func clausesOf(step mapping.Step) []string {
	var clauses []string
	if step.Each != nil {
		clauses = append(clauses, "each: "+step.Each.Text)
	}
	if step.Where != nil {
		clauses = append(clauses, "where: "+step.Where.Text)
	}
	if hasResult(step) { // otherwise they are rows
		for _, assignment := range step.Set {
			clauses = append(clauses, "set: "+assignment.Path.Text+" = "+spell(assignment.Value))
		}
		for _, path := range step.Drop {
			clauses = append(clauses, "drop: "+path.Text)
		}
	}
	return clauses
}

// spell returns what a node computes, on one line.
func spell(n *mapping.Node) string {
	var parts []string
	switch n.Kind {
	case mapping.Constant:
		return string(new(value.Arena).AppendJSON(nil, n.Value))
	case mapping.Computed:
		if len(n.Text.Parts) == 1 && n.Text.Parts[0].Expr != nil {
			return abridge(n.Text.Parts[0].Expr.Text)
		}
		for _, part := range n.Text.Parts {
			if parts = append(parts, part.Literal); part.Expr != nil {
				parts = append(parts, "{{ "+abridge(part.Expr.Text)+" }}")
			}
		}
		return strings.Join(parts, "")
	case mapping.List:
		for _, f := range n.Fields {
			parts = append(parts, spell(f.Value))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	for _, f := range n.Fields {
		parts = append(parts, syntax.Key(f.Key)+": "+spell(f.Value))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// abridge leaves out all but the first of the many places in which a dialect
// looks for one field, and the message that it gives if the field is not there.
func abridge(text string) string {
	const most = 3
	before, rest, found := strings.Cut(text, "either(")
	for end, depth := 0, 1; found && end < len(rest); end++ {
		switch rest[end] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth > 0 {
			continue
		}
		switch places := syntax.SplitList(mapping.Expr{Text: rest[:end]}); {
		case len(places) == 2 && strings.HasPrefix(places[1].Text, "fail("):
			return before + places[0].Text + abridge(rest[end+1:])
		case len(places) > most:
			return before + "either(" + places[0].Text + ", …" + abridge(rest[end:])
		}
		return before + "either(" + abridge(rest)
	}
	return text
}

// rowsOfNode returns a row for each value that a node builds at a path.
func rowsOfNode(n *mapping.Node, path string) []Row {
	if len(n.Fields) == 0 && n.Each == nil {
		return []Row{{Field: cmp.Or(path, "$"), From: spell(n), node: n}}
	}
	inEach := func(inner *mapping.Node) *mapping.Node {
		return &mapping.Node{Kind: mapping.Object, Each: n.Each, Fields: []mapping.Field{{Key: probeKey, Value: inner}}, Pos: n.Pos}
	}
	var rows []Row
	if n.Each != nil {
		rows = []Row{{Field: cmp.Or(path, "$"), From: "$each: " + n.Each.Text, node: inEach(&mapping.Node{Value: value.NewNull()}), counts: true}}
		path = cmp.Or(path, "$") + "[*]"
	}
	for i, f := range n.Fields {
		inner := strings.TrimPrefix(path+"."+syntax.Key(f.Key), ".")
		if n.Kind == mapping.List {
			inner = fmt.Sprintf("%s[%d]", cmp.Or(path, "$"), i)
		}
		for _, row := range rowsOfNode(f.Value, inner) {
			if n.Each != nil {
				row.node, row.depth = inEach(row.node), row.depth+1
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// rowsOfTemplate returns a row for each placeholder, named after the key, tag or label ahead of it.
func rowsOfTemplate(template mapping.Template) []Row {
	label := regexp.MustCompile(`"([^"]+)"\s*:\s*(?:"[^"]*)?$|<([^\s<>/]+)[^<>]*>(?:<!\[CDATA\[)?[^<>]*$|<[^<>]*\s([^\s<>=]+)\s*=\s*(?:"[^"]*|'[^']*)$|([\pL\d_.]+) *[:=] *["']?$`)
	var rows []Row
	ahead := ""
	for _, part := range template.Parts {
		if ahead += part.Literal; part.Expr == nil {
			continue
		}
		const enough = 512
		ahead = ahead[max(0, len(ahead)-enough):]
		name := fmt.Sprintf("placeholder %d", len(rows)+1)
		if found := label.FindStringSubmatch(ahead); found != nil && found[3] != "" {
			name = "@" + found[3]
		} else if found != nil {
			name = cmp.Or(found[1:]...)
		}
		rows = append(rows, Row{Field: name, From: abridge(part.Expr.Text), node: mapping.Placeholder(part.Expr.Text, part.Expr.Pos)})
		ahead += "…"
	}
	return rows
}

// rowsOfChoice returns the rows of the template that was chosen, or of all if none was.
func rowsOfChoice(choice *mapping.Choice, key *mapping.Node, chosen value.Value) []Row {
	rows := []Row{{Field: "(template)", From: spell(key), node: key}}
	for _, c := range choice.Cases {
		for _, row := range rowsOfTemplate(c.Template) {
			if chosen.Kind() == value.Missing {
				row.Field = c.Name + ": " + row.Field
			} else if new(value.Arena).Text(chosen) != c.Name {
				break
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// rowsOfValue returns a row for each value that is below v and is no object.
func rowsOfValue(a *value.Arena, v value.Value, keys []string, from func(keys []string) string) []Row {
	members := a.Members(v)
	if v.Kind() != value.Object || len(members) == 0 {
		return []Row{{Field: syntax.Path(keys...), From: from(keys), Type: typeOf(v), Value: v}}
	}
	var rows []Row
	for _, m := range members {
		rows = append(rows, rowsOfValue(a, m.Value, append(slices.Clip(keys), m.Key), from)...)
	}
	return rows
}

// rowsOfEdits returns the fields of an edited event, and then the edits that it does not show.
func rowsOfEdits(step mapping.Step, event value.Value) []Row {
	shown := make([]bool, len(step.Set))
	from := func(keys []string) string {
		for i, assignment := range slices.Backward(step.Set) {
			for n := 1; n <= len(keys); n++ {
				if path := assignment.Path.Text; path == syntax.Path(keys[:n]...) || path == ".."+syntax.Key(keys[n-1]) || n == 1 && path == keys[0] {
					shown[i] = true
					return spell(assignment.Value)
				}
			}
		}
		return syntax.Path(keys...)
	}
	rows := []Row{{Field: "$", From: "$"}}
	if event.Kind() != value.Missing {
		rows = rowsOfValue(new(value.Arena), event, nil, from)
	}
	for i, assignment := range step.Set {
		if !shown[i] {
			rows = append(rows, Row{Field: assignment.Path.Text, From: spell(assignment.Value)})
		}
	}
	for _, path := range step.Drop {
		rows = append(rows, Row{Field: path.Text, From: "(dropped)", Type: "-"})
	}
	return rows
}
