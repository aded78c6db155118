package path_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

func TestEachPathHasOneSlot(t *testing.T) {
	set := path.NewSet()
	slots := []int{
		set.Add([]string{"a", "b"}, path.Many),
		set.Add([]string{"c", "d"}, 0),
		set.Add([]string{"a"}, 0),
		set.Add([]string{"a", "b"}, path.Required),
	}
	if want := []int{0, 1, 2, 0}; !slices.Equal(slots, want) {
		t.Errorf("slots %v, want %v", slots, want)
	}
	if node := set.Paths[0]; node.Dotted() != "a.b" || node.Use != path.Many|path.Required {
		t.Errorf("the first path is %s with use %b, want a.b with both uses", node.Dotted(), node.Use)
	}
	if node := set.Root.Child("c"); node.Slot != path.NoSlot || !slices.Equal(node.Below, []int{1}) {
		t.Errorf("c has slot %d and %v below it, want none and [1]", node.Slot, node.Below)
	}
}

func TestChildAgreesWithAMap(t *testing.T) {
	name := rapid.StringMatching(`[ab]{0,8}`) // many of these have one hash
	rapid.Check(t, func(t *rapid.T) {
		set := path.NewSet()
		want := map[string]*path.Node{}
		added := rapid.SliceOfN(name, 0, 200).Draw(t, "added")
		for _, key := range added {
			slot := set.Add([]string{key}, 0)
			want[key] = set.Paths[slot]
		}
		if len(set.Paths) != len(want) {
			t.Fatalf("%d paths for %d names", len(set.Paths), len(want))
		}
		for _, key := range append(added, name.Draw(t, "other")) {
			if got := set.Root.Child(key); got != want[key] {
				t.Fatalf("Child(%q) = %v, want %v", key, got, want[key])
			}
		}
	})
}

func TestAssembleGivesBackWhatFillTook(t *testing.T) {
	set := path.NewSet()
	for _, dotted := range []string{"a.b", "a.absent", "list", "null"} {
		set.Add(strings.Split(dotted, "."), 0)
	}
	var arena value.Arena
	slots := make([]value.Value, len(set.Paths))
	set.Root.Fill(&arena, value.FromJSON(`{"null":null,"a":{"b":1,"c":2},"d":3,"list":[4]}`), slots)
	got := string(arena.AppendJSON(nil, set.Root.Assemble(&arena, slots)))
	if want := `{"a":{"b":1},"list":[4],"null":null}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestGet(t *testing.T) {
	object := value.FromJSON(`{"a":{"b":1},"c.d":2," Name ":3,"ID":4,"id":5}`)
	row := object.With(value.Flat)
	for _, c := range []struct {
		name   string
		from   value.Value
		dotted string
		want   string
	}{
		{"nested", object, "a.b", "1"},
		{"no dotted key in an object", object, "c.d", ""},
		{"no other case in an object", object, "name", ""},
		{"dotted column", row, "c.d", "2"},
		{"column in another case, with blanks", row, "name", "3"},
		{"exact column first", row, "id", "5"},
		{"no such column", row, "e", ""},
	} {
		if got := path.Get(new(value.Arena), c.from, strings.Split(c.dotted, ".")); got.Raw() != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got.Raw(), c.want)
		}
	}
}
