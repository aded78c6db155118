package json_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/json"
)

// eachItem returns the demand of --each items --select 'id,$root.big,$parent.n'.
func eachItem() format.Demand {
	demand := formattest.Demand("id")
	demand.Each = path.Pattern{{Name: "items"}}
	demand.Root = formattest.Paths("big")
	demand.Parent = formattest.Paths("n")
	return demand
}

// scanBlocks returns the events of blocks, and overwrites the text of each once it is scanned.
func scanBlocks(s *formattest.Scanner, blocks ...string) []format.Event {
	var events []format.Event
	keep := func(event *format.Event) { events = append(events, *event) }
	var rest string
	var state format.State
	for _, block := range blocks {
		memory := []byte(rest + block)
		rest, state = s.Block(value.View(memory), state, keep)
		rest = strings.Clone(rest)
		clear(memory)
	}
	return events
}

func TestScopesLastFromTheirSecondBlockOn(t *testing.T) {
	demand := eachItem()
	demand.Each = path.Pattern{{Name: "orders"}, {Name: "items"}}
	s := formattest.NewScanner(t, json.Format(), demand)
	events := scanBlocks(s,
		`{"big":[1,2],"orders":[{"n":"a","items":[{}`,
		`,{}`,
		`,{}]},{"n":"b","items":[{}`,
		`,{}]}]} {"big":[1,2],"orders":[{"n":"b","items":[{}`,
	)
	var lasting []bool
	for _, event := range events {
		lasting = append(lasting, event.Lasting)
	}
	if want := []bool{false, true, true, false, true, false}; !slices.Equal(lasting, want) {
		t.Fatalf("Lasting is %v, want %v", lasting, want)
	}
	if events[1].Root != events[4].Root || events[1].Parent != events[2].Parent {
		t.Error("a scope was copied again")
	}
	var got []byte
	for _, scope := range []value.Value{events[1].Root, events[1].Parent, events[4].Parent} {
		got = s.Arena.AppendJSON(got, scope)
	}
	if want := `{"big":[1,2]}{"n":"a"}{"n":"b"}`; string(got) != want {
		t.Errorf("after their blocks the scopes are %q, want %q", got, want)
	}
}

func TestABlockMayEndAnywhereInADocument(t *testing.T) {
	const text = `{"big":1,"orders":[{"n":1,"items":[{"id":1},{"id":2}]},` + "\n" +
		`{"n":2,"items":[` + "\n" + `{"id":3}` + "\n" + `]},{"items":[{"id":4}],"n":3},{"n":4,"items":[{"id":5}]}]}`
	demand := eachItem()
	demand.Each = path.Pattern{{Name: "orders"}, {Name: "items"}}
	s := formattest.NewScanner(t, json.Format(), demand)
	const want = `1{"n":1} 2{"n":1} 3{"n":2} 4{"n":3} 5{"n":4} `
	for cut := range len(text) {
		var got []byte
		write := func(event *format.Event) {
			got = s.Arena.AppendJSON(got, event.Slots[0])
			got = s.Arena.AppendJSON(got, event.Parent)
			got = append(got, ' ')
		}
		rest, state := s.Block(text[:cut], nil, write)
		s.Block(rest+text[cut:], state, write)
		if string(got) != want {
			t.Errorf("cut after %q: got %s, want %s", text[:cut], got, want)
		}
	}
}
