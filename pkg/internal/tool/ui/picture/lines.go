package picture

import (
	"regexp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// place is where an expression stands.
type place struct {
	scope *Source      // what its paths start at, or nil if that is not known
	loop  *syntax.Loop // the filter or map around a path
	ahead []string     // names that a path has ahead of those below scope
}

// reads returns the IDs of the fields that some expressions read, each once.
func (p *Picture) reads(scope *Source, expressions ...*mapping.Expr) []string {
	var ids []string
	for _, source := range expressions {
		for _, field := range p.fieldsRead(source, scope) {
			if !slices.Contains(ids, field.ID) {
				ids = append(ids, field.ID)
			}
		}
	}
	return ids
}

func (p *Picture) fieldsRead(source *mapping.Expr, scope *Source) []*Source {
	if source == nil || scope == nil {
		return nil
	}
	tree, err := syntax.Parse(*source)
	if err != nil {
		return nil
	}
	var fields []*Source
	for _, read := range syntax.Reads(tree) {
		fields = append(fields, p.follow(read.Path, len(read.Path.Steps), place{scope: scope, loop: read.Loop})...)
	}
	syntax.Walk(tree, func(n *syntax.Node) bool {
		if n.IsCall("xpath") || n.IsCall("jsonpath") || n.IsCall("gjson") {
			fields = append(fields, queried(n, scope)...)
		}
		return true
	})
	return fields
}

// followEach returns the one field whose matches an each or $each goes through, or nil.
func (p *Picture) followEach(source mapping.Expr, at place) *Source {
	tree, err := syntax.Parse(source)
	if err != nil || at.scope == nil {
		return nil
	}
	if found := p.follow(tree, len(tree.Steps), at); len(found) == 1 {
		return found[0]
	}
	return nil
}

// follow returns the fields that a node gives after so many of its steps.
func (p *Picture) follow(n *syntax.Node, steps int, at place) []*Source {
	keepsItems := n.IsCall("sort") || n.IsCall("reverse") || n.IsCall("first") || n.IsCall("last")
	switch {
	case keepsItems && len(n.Args) > 0:
		return p.follow(n.Args[0], len(n.Args[0].Steps), at)
	case n.Kind != syntax.PathNode:
		return nil
	case n.Args != nil:
		return descend(p.follow(n.Args[0], len(n.Args[0].Steps), at), n.Steps[:steps])
	case n.Name == "root":
		return descend(p.start(n, at), withoutNames(n.Steps[:steps], p.sample.DocumentPath))
	}
	return descend(p.start(n, at), withoutNames(n.Steps[:steps], at.ahead))
}

// start returns what a path begins at.
func (p *Picture) start(path *syntax.Node, at place) []*Source {
	var start *Source
	isItem := path.Name == syntax.Here || path.Name == syntax.Event && len(path.Steps) == 0
	switch {
	case isItem && at.loop != nil:
		return p.follow(at.loop.List, at.loop.Steps, place{scope: at.scope, loop: at.loop.Outer})
	case path.Name == syntax.Here || path.Name == syntax.Event:
		start = at.scope
	case path.Name == "parent":
		start = at.scope.ancestor(1 + path.Up)
	case path.Name == "root" && p.hasRoot():
		start = p.Source
	case path.Name == "group":
		start = p.group
	}
	if start == nil {
		return nil
	}
	return []*Source{start}
}

func (s *Source) ancestor(levels int) *Source {
	for ; s != nil && levels > 0; levels-- {
		s = s.parent
	}
	return s
}

// withoutNames returns steps without those of some names that they begin with.
func withoutNames(steps []syntax.Step, names []string) []syntax.Step {
	for _, name := range names {
		if len(steps) > 0 && steps[0].Kind == syntax.KeyStep && localName(steps[0].Key) == name {
			steps = steps[1:]
		}
	}
	return steps
}

func localName(name string) string {
	_, local := value.SplitName(name)
	return local
}

// descend returns the fields that steps lead to from others. A list stands for its items.
func descend(from []*Source, steps []syntax.Step) []*Source {
	if len(steps) == 0 {
		return from
	}
	var found []*Source
	for _, s := range from {
		switch steps[0].Kind {
		case syntax.KeyStep:
			found = append(found, s.byKeys(steps)...)
		case syntax.DeepStep:
			named := slices.DeleteFunc(s.descendants(), func(d *Source) bool { return !d.isNamed(steps[0].Key) })
			found = append(found, descend(named, steps[1:])...)
		case syntax.ValuesStep:
			found = append(found, descend(s.Members, steps[1:])...)
		default:
			found = append(found, descend([]*Source{s}, steps[1:])...)
		}
	}
	return found
}

// byKeys is descend for steps that begin with a name. Several names may be one column with dots in it.
func (s *Source) byKeys(steps []syntax.Step) []*Source {
	name := steps[0].Key
	for taken := 1; ; taken++ {
		if member := s.member(name); member != nil {
			return descend([]*Source{member}, steps[taken:])
		}
		if taken == len(steps) || steps[taken].Kind != syntax.KeyStep {
			break
		}
		name += "." + steps[taken].Key
	}
	if values := s.member("*"); values != nil {
		return descend([]*Source{values}, steps[1:])
	}
	return nil
}

func (s *Source) member(name string) *Source {
	at := slices.IndexFunc(s.Members, func(m *Source) bool { return m.isNamed(name) })
	if at < 0 {
		return nil
	}
	return s.Members[at]
}

func (s *Source) isNamed(name string) bool {
	return !s.isGroup && (s.outline.Key == name || s.outline.Name == name)
}

// queried returns the field that a query in another path language seems to end at: of those that
// have its last name, the first that has the most of its other names above it.
func queried(call *syntax.Node, scope *Source) []*Source {
	if len(call.Args) == 0 {
		return nil
	}
	query, _ := call.Args[len(call.Args)-1].Text()
	query = regexp.MustCompile(`\[[^'"][^\]]*\]|text\(\)`).ReplaceAllString(query, "")
	names := strings.FieldsFunc(query, func(r rune) bool { return strings.ContainsRune(`/.$[]()'" `, r) })
	var best []*Source
	most := 0
	for _, field := range scope.descendants() {
		if shared := field.sharedNames(names); shared > most {
			best = []*Source{field}
			most = shared
		}
	}
	return best
}

// sharedNames counts how many of the last of some names are those of s and its holders.
func (s *Source) sharedNames(names []string) int {
	shared := 0
	for _, name := range slices.Backward(names) {
		if s == nil || !s.isNamed(name) && !s.isNamed(localName(name)) {
			break
		}
		s = s.parent
		shared++
	}
	return shared
}
