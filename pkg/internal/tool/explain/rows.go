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

// probeKey is the one field of the $each or $if that a row's node is wrapped in.
const probeKey = "field"

// rowsOfNode returns a row for each value that a node builds at a path.
func rowsOfNode(n *mapping.Node, path string) []Row {
	name := cmp.Or(path, "$")
	if n.Each == nil && n.If == nil {
		return rowsOfContent(n, path)
	}
	head := Row{Field: name, node: wrap(n, &mapping.Node{Value: value.NewBool(true)})}
	var clauses []string
	if n.Each != nil {
		clauses = append(clauses, "$each: "+n.Each.Text)
		head.counts = true
		path = name + "[*]"
	} else {
		head.depth = 1
	}
	if n.If != nil {
		clauses = append(clauses, "$if: "+n.If.Text)
	}
	head.From = strings.Join(clauses, ", ")
	rows := []Row{head}
	for _, row := range rowsOfContent(n, path) {
		row.node = wrap(n, row.node)
		row.depth++
		rows = append(rows, row)
	}
	return rows
}

// rowsOfContent is rowsOfNode without regard to the node's own $each and $if.
func rowsOfContent(n *mapping.Node, path string) []Row {
	if n.Then != nil {
		return rowsOfNode(n.Then, path)
	}
	if len(n.Fields) == 0 {
		return []Row{{Field: cmp.Or(path, "$"), From: spell(n), node: n}}
	}
	var rows []Row
	for i, f := range n.Fields {
		inner := strings.TrimPrefix(path+"."+syntax.Key(f.Key), ".")
		if n.Kind == mapping.List {
			inner = fmt.Sprintf("%s[%d]", cmp.Or(path, "$"), i)
		}
		rows = append(rows, rowsOfNode(f.Value, inner)...)
	}
	return rows
}

// wrap returns a list of objects that hold inner under probeKey, one for each time that outer would compute it.
func wrap(outer, inner *mapping.Node) *mapping.Node {
	object := &mapping.Node{Kind: mapping.Object, Each: outer.Each, If: outer.If, Pos: outer.Pos}
	object.Fields = []mapping.Field{{Key: probeKey, Value: inner}}
	if outer.Each != nil {
		return object
	}
	return &mapping.Node{Kind: mapping.List, Fields: []mapping.Field{{Value: object}}, Pos: outer.Pos}
}

// What stands ahead of a placeholder in a template, each with the name as its one group.
const (
	jsonKey      = `"([^"]+)"\s*:\s*(?:"[^"]*)?$`
	xmlTag       = `<([^\s<>/]+)[^<>]*>(?:<!\[CDATA\[)?[^<>]*$`
	xmlAttribute = `<[^<>]*\s(?P<attribute>[^\s<>=]+)\s*=\s*(?:"[^"]*|'[^']*)$`
	textLabel    = `([\pL\d_.]+) *[:=] *["']?$`
)

// rowsOfTemplate returns a row for each placeholder, named after the key, tag or label ahead of it.
func rowsOfTemplate(template mapping.Template) []Row {
	const enough = 512
	label := regexp.MustCompile(jsonKey + "|" + xmlTag + "|" + xmlAttribute + "|" + textLabel)
	var rows []Row
	ahead := ""
	for _, part := range template.Parts {
		ahead += part.Literal
		if part.Expr == nil {
			continue
		}
		ahead = ahead[max(0, len(ahead)-enough):]
		name := fmt.Sprintf("placeholder %d", len(rows)+1)
		if found := label.FindStringSubmatch(ahead); found != nil {
			name = cmp.Or(found[1:]...)
			if found[label.SubexpIndex("attribute")] != "" {
				name = "@" + name
			}
		}
		node := mapping.Placeholder(part.Expr.Text, part.Expr.Pos)
		rows = append(rows, Row{Field: name, From: abridge(part.Expr.Text), node: node})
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
	targets := make([][]syntax.Step, len(step.Set))
	for i, assignment := range step.Set {
		if path, err := syntax.Parse(assignment.Path); err == nil {
			targets[i] = path.Steps
		}
	}
	from := func(keys []string) string {
		for i, target := range slices.Backward(targets) {
			if reaches(target, keys) || isColumn(target, keys) {
				shown[i] = true
				return spell(step.Set[i].Value)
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

// reaches reports whether the names of a path lead to the field at keys, or to an object around it.
func reaches(path []syntax.Step, keys []string) bool {
	if len(path) == 0 {
		return true
	}
	for i, key := range keys {
		isWithinReach := path[0].Kind == syntax.DeepStep || path[0].Kind == syntax.KeyStep && i == 0
		if isWithinReach && key == path[0].Key && reaches(path[1:], keys[i+1:]) {
			return true
		}
	}
	return false
}

// isColumn reports whether a path such as a.b names the field at keys as one column with dots in its name.
func isColumn(path []syntax.Step, keys []string) bool {
	var names []string
	for _, step := range path {
		if step.Kind != syntax.KeyStep {
			return false
		}
		names = append(names, step.Key)
	}
	return len(keys) > 0 && keys[0] == strings.Join(names, ".")
}
