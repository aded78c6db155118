package path_test

import (
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

func TestStepMatches(t *testing.T) {
	declaration := value.Member{Key: "xmlns:p", Value: value.NewString("urn:p")}
	element := &value.Node{Name: "p:item", Attrs: []value.Member{declaration}}
	for step, want := range map[path.Step]bool{
		{Name: "item"}:                      true,
		{Name: "p:item"}:                    true,
		{Name: "tem"}:                       false,
		{Name: "item", Match: path.Exact}:   false,
		{Name: "p:item", Match: path.Exact}: true,
		{Match: path.Any}:                   true,

		{Name: "item", Match: path.ByNamespace, Space: "urn:p"}: true,
		{Name: "item", Match: path.ByNamespace, Space: "urn:q"}: false,
	} {
		if got := step.Matches(element); got != want {
			t.Errorf("%+v gives %v, want %v", step, got, want)
		}
	}
}

func TestProgress(t *testing.T) {
	direct := path.Pattern{{Name: "a"}, {Match: path.Any}}
	deep := path.Pattern{{Name: "a"}, {Name: "b", Deep: true}}
	type verdict struct{ complete, holds, continues bool }
	for _, c := range []struct {
		pattern  path.Pattern
		elements string
		want     verdict
	}{
		{direct, "a", verdict{holds: true, continues: true}},
		{direct, "a/b", verdict{complete: true}},
		{direct, "a/b/c", verdict{}},
		{direct, "b", verdict{}},
		{deep, "a/x/y", verdict{holds: true, continues: true}},
		{deep, "a/x/b", verdict{complete: true, holds: true, continues: true}},
		{deep, "x/a/b", verdict{}},
	} {
		at := path.Start
		for name := range strings.SplitSeq(c.elements, "/") {
			at = c.pattern.Advance(at, &value.Node{Name: name})
		}
		got := verdict{c.pattern.Complete(at), c.pattern.Holds(at), c.pattern.Continues(at)}
		if got != c.want {
			t.Errorf("%s at %s: got %+v, want %+v", c.pattern, c.elements, got, c.want)
		}
	}
}

func TestPatternString(t *testing.T) {
	pattern := path.Pattern{{Name: "a"}, {Match: path.Any}, {Name: "b", Deep: true}}
	if got, want := pattern.String(), "a.*..b"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestExplainNamesTheStepThatIsNotThere(t *testing.T) {
	pattern := path.Pattern{{Name: "orders"}, {Name: "items"}}
	for document, hint := range map[string]string{
		`{"order":[]}`:             `; did you mean "order"?`,
		`{"orders":[{"itmes":1}]}`: `; did you mean "itmes"?`,
		`{"orders":{"a":1,"b":2}}`: `; there is "a", "b"`,
		`{"orders":[]}`:            "",
	} {
		got := pattern.Explain(new(value.Arena), value.FromJSON(document))
		if want := "the document has no orders.items" + hint; got != want {
			t.Errorf("%s: got %q, want %q", document, got, want)
		}
	}
}
