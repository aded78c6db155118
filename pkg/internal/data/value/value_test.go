package value_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func TestTextSurvivesJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var a value.Arena
		text := rapid.String().Draw(t, "text")
		standard, _ := json.Marshal(text)
		if got := a.Text(value.FromJSON(string(standard))); got != text {
			t.Fatalf("%s reads as %q", standard, got)
		}
		var back string
		written := a.AppendJSON(nil, value.NewString(text))
		if err := json.Unmarshal(written, &back); err != nil || back != text {
			t.Fatalf("%q is written as %s", text, written)
		}
	})
}

func TestBytesAreBase64ToWhateverKnowsOnlyText(t *testing.T) {
	var a value.Arena
	v := a.NewBytes([]byte{0, 0xFF, '?'})
	if got := string(a.AppendJSON(nil, v)); got != `"AP8/"` || v.Type() != value.BytesType {
		t.Errorf("got %s of type %s", got, v.Type())
	}
	if got := string(a.AppendBytes(nil, v)); got != "\x00\xff?" {
		t.Errorf("the bytes are %q", got)
	}
}

func TestTheLastOfTwoKeysWinsInThePlaceOfTheFirst(t *testing.T) {
	var a value.Arena
	if got := string(a.AppendJSON(nil, value.FromJSON(`{"a":1, "b":2, "\u0061":3}`))); got != `{"a":3,"b":2}` {
		t.Errorf("got %s", got)
	}
}

func TestIndexedFindsWhatGetDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var a value.Arena
		keys := rapid.StringMatching(`(p:)?[a-z]{1,2}`)
		for _, key := range rapid.SliceOfN(keys, 0, 200).Draw(t, "keys") {
			a.Push(key, (&value.Node{Name: key, Text: key}).Element())
		}
		element := (&value.Node{Name: "e", Members: a.Take(0)}).Element()
		key := keys.Draw(t, "key")
		for _, v := range []value.Value{element, a.AsData(element.With(value.Whole))} {
			if got, want := a.Text(a.Get(a.Indexed(v), key)), a.Text(a.Get(v, key)); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	})
}

func build(a *value.Arena) value.Value {
	mark := a.Mark()
	a.Push("text", value.NewString(a.Keep(append(a.Buffer(), "built"...))))
	a.Push("list", a.Open(value.FromJSON(`[1,{"k":2}]`)))
	return a.Object(mark)
}

func TestACloneOutlivesItsArena(t *testing.T) {
	var a value.Arena
	clone := build(&a).Clone()
	a.Reset()
	a.Keep(append(a.Buffer(), "other"...))
	if got := a.Text(clone); got != `{"text":"built","list":[1,{"k":2}]}` {
		t.Errorf("got %s", got)
	}
}

func TestAWarmArenaAllocatesNothing(t *testing.T) {
	var a value.Arena
	allocations := testing.AllocsPerRun(10, func() {
		a.Reset()
		build(&a)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestSameIsNotEqual(t *testing.T) {
	var a value.Arena
	list := value.FromJSON("[1]")
	if !value.Same(list, a.Open(list)) || value.Same(list, value.FromJSON(strings.Clone("[1]"))) {
		t.Error("Same has to go by the memory")
	}
}
