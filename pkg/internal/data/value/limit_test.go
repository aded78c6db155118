package value_test

import (
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func TestStaleValueKeepsNoLargeEventAlive(t *testing.T) {
	var a value.Arena
	outer := a.Mark()
	for range 600_000 {
		inner := a.Mark()
		a.Push("", value.NewNull())
		a.Push("", a.List(inner))
	}
	root := a.List(outer)
	first := root.Node().Members[0].Value
	middle := root.Node().Members[300_000].Value
	a.Reset()
	if root.Node().Members != nil || first.Node().Members != nil || middle.Node().Members != nil {
		t.Error("a node still has its members")
	}
}
