package expr

import (
	"maps"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/table"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Table is what lookup looks in: values by the text of their keys, or else the rows of a file.
type Table struct {
	values map[string]value.Value

	rows  *table.Table // by the keys of [AppendKey]
	parts int          // of a key
	many  bool
}

// NewTable readies a table whose file, if it has one, has been read.
func NewTable(t mapping.Table) Table {
	if t.Rows != nil {
		return Table{rows: t.Rows, parts: max(1, len(t.File.Key)), many: t.File.Many}
	}
	values := make(map[string]value.Value, len(t.Entries))
	for _, entry := range t.Entries {
		values[entry.Key] = entry.Value
	}
	return Table{values: values}
}

func buildLookup(c *call) Expr {
	e := c.lookup()
	e.Eval = c.masking(-1, e.Eval)
	return e
}

func (c *call) lookup() Expr {
	t := c.table()
	if t.rows == nil {
		return c.onText(func(key string) value.Value { return t.values[key].Present() })
	}
	a, key := c.a, c.tableKey(t)
	if !t.many {
		return Expr{Eval: func() value.Value {
			if row, found := t.rows.Find(key()); found {
				return t.rows.Value(a, row)
			}
			return value.NewNull()
		}}
	}
	return Expr{Type: value.ListType, Eval: func() value.Value {
		wanted := key()
		mark := a.Mark()
		for row := range t.rows.FindAll(wanted) {
			a.Push("", t.rows.Value(a, row))
		}
		return a.List(mark)
	}}
}

// table returns the table that a call of lookup names.
func (c *call) table() Table {
	name, ok := c.literal(1, "the table")
	t, known := c.Tables[name]
	if ok && !known {
		hint := message.HintOrList(name, slices.Sorted(maps.Keys(c.Tables)))
		c.faultf(c.node.Args[1], "there is no table %s%s", message.Quote(name), hint)
	}
	c.LookedUp = append(c.LookedUp, name)
	return t
}

const wrongKeyLength = "the table's key has %s, and this has %d"

// tableKey compiles the first argument of lookup. Its result is good until the next call.
func (c *call) tableKey(t Table) func() string {
	f, n := c.Frame, c.node.Args[0]
	length := message.Counted(t.parts, "part")
	if n.Kind == syntax.ListNode && len(n.Args) != t.parts {
		c.faultf(n, wrongKeyLength, length, len(n.Args))
	}
	argument := c.arg(0).Eval
	var key []byte
	add := func(part value.Value) {
		part = part.Scalar()
		if part.Kind() > value.String {
			f.misfit(part, "is not text")
		}
		key = AppendKey(key, f.Arena, part)
	}
	return func() string {
		v := argument()
		key = key[:0]
		count := 1
		if v.Kind() == value.List {
			parts := f.Arena.Members(v)
			count = len(parts)
			for i := range parts {
				add(parts[i].Value)
			}
		} else {
			add(v)
		}
		if count != t.parts && !v.IsNull() {
			f.failf(wrongKeyLength, length, count)
		}
		return value.View(key)
	}
}

// tableCell compiles a path of the form lookup(key, 'table').name, without building the rest of the row.
func (c *Compiler) tableCell(n *syntax.Node) (Expr, bool) {
	isField := n.Args != nil && len(n.Steps) == 1 && n.Steps[0].Kind == syntax.KeyStep
	if !isField || c.PathCheck != nil || len(c.masks) > 0 {
		return Expr{}, false
	}
	t := c.tableOf(n.Args[0])
	if t.rows == nil || t.many {
		return Expr{}, false
	}
	column, ok := t.rows.Column(n.Steps[0].Key)
	if !ok {
		return Expr{}, false
	}
	lookup := &call{Compiler: c, node: n.Args[0]}
	key := lookup.tableKey(lookup.table())
	return Expr{Eval: func() value.Value {
		if row, found := t.rows.Find(key()); found {
			return column.Of(row)
		}
		return value.Value{}
	}}, true
}

// tableOf returns the table that n looks in, or the zero Table if n is no valid call of lookup.
func (c *Compiler) tableOf(n *syntax.Node) Table {
	if !n.IsCall("lookup") || len(n.Args) != 2 {
		return Table{}
	}
	if name, ok := n.Args[1].Text(); ok {
		return c.Tables[name]
	}
	return Table{}
}

// DescribeKey returns what [AppendKey] has made as a message shows it.
func DescribeKey(key string) string {
	var parts []string
	for d := (value.Decoder{Rest: key}); d.Rest != ""; {
		length := d.Number()
		if length == 0 {
			parts = append(parts, "null")
			continue
		}
		parts = append(parts, message.Quote(d.Rest[:length-1]))
		d.Rest = d.Rest[length-1:]
	}
	return strings.Join(parts, ", ")
}
