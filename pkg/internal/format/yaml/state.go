package yaml

import (
	"maps"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/internal/format"
)

// state is what is known of the document that a block ends in. Between documents it is zero.
type state struct {
	margin   int      // the column of the dashes of the top-level list, from 1; 0 outside of one
	tags     string   // the document's %TAG lines
	anchors  *anchors // of the list's earlier items
	anchored int      // the bytes of the items that those keep in memory

	skipping bool // within a piece that was too large
	midLine  bool // and within one of its lines
}

func (s state) Equal(other format.State) bool { return s == other }

// anchors are the nodes that have names, in layers of which the newer hide the
// older. A layer never changes, so the states of several blocks can share it.
type anchors struct {
	nodes map[string]*yaml.Node // nil for one of an item that could not be parsed
	older *anchors
}

func (a *anchors) find(name string) *yaml.Node {
	for layer := a; layer != nil; layer = layer.older {
		if node, found := layer.nodes[name]; found {
			return node
		}
	}
	return nil
}

// with returns the anchors under a new layer, which takes over nodes. Layers of
// like size are joined, so that there are never many.
func (a *anchors) with(nodes map[string]*yaml.Node) *anchors {
	for a != nil && len(a.nodes) <= len(nodes) {
		joined := maps.Clone(a.nodes)
		maps.Copy(joined, nodes)
		nodes = joined
		a = a.older
	}
	return &anchors{nodes: nodes, older: a}
}

// scope is the library's store of anchors while it parses one piece.
type scope struct {
	earlier *anchors
	own     map[string]*yaml.Node
}

func (s *scope) NewAliasDataContext(yaml.AliasDataServices) (yaml.AliasDataContext, error) {
	return s, nil
}

func (*scope) BeginDocument() error { return nil }
func (*scope) EndDocument() error   { return nil }

func (s *scope) DefineAnchor(name string, node *yaml.Node) error {
	if s.own == nil {
		s.own = map[string]*yaml.Node{}
	}
	s.own[name] = node
	return nil
}

func (s *scope) ResolveAlias(name string) (*yaml.Node, bool, error) {
	node := s.own[name]
	if node == nil {
		node = s.earlier.find(name)
	}
	return node, node != nil, nil
}

// spoil makes the piece's anchors, whose nodes are half built, unknown to later items.
func (s *scope) spoil() {
	for name := range s.own {
		s.own[name] = nil
	}
}
