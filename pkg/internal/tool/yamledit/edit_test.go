package yamledit

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type edit func(*Document) (Splice, error)

func pathOf(dotted string) Path { return strings.Split(dotted, ".") }

func set(path string, v Value, before ...string) edit {
	return func(d *Document) (Splice, error) { return d.SetBefore(pathOf(path), v, before) }
}

func remove(path string) edit {
	return func(d *Document) (Splice, error) { return d.Remove(pathOf(path)) }
}

func rename(path, key string) edit {
	return func(d *Document) (Splice, error) { return d.Rename(pathOf(path), key) }
}

func swap(path, sibling string) edit {
	return func(d *Document) (Splice, error) { return d.Swap(pathOf(path), sibling) }
}

func TestEditsKeepTheLayout(t *testing.T) {
	x := String("{{ x }}")
	object := Object(Member{"$each", String("lines")}, Member{"x", x})
	for name, c := range map[string]struct {
		text string
		edit edit
		want string
	}{
		"empty text":     {"", set("map.a", x), "map:\n  a: \"{{ x }}\"\n"},
		"a version":      {"%YAML 1.2\n---\na: 1\n", set("a", Bare("2")), "%YAML 1.2\n---\na: 2\n"},
		"only a comment": {"# c", set("each", String("a")), "# c\neach: a\n"},
		"comment stays":  {"a:   1  # c\nb: 2\n", set("a", x), "a:   \"{{ x }}\"  # c\nb: 2\n"},
		"single quotes":  {"a: 'b'\n", set("a", String("it's")), "a: 'it''s'\n"},
		"no value":       {"a: # c\nb: 2\n", set("a", Bare("1")), "a: 1 # c\nb: 2\n"},
		"text like null": {"a: b\n", set("a", String("null")), "a: \"null\"\n"},
		"block scalar":   {"a: |\n  # no comment\n  b\n\n# c\nd: 1\n", set("a", Null()), "a: null\n\n# c\nd: 1\n"},
		"folded plain":   {"a: one\n  two # c\nd: 1\n", set("a", Null()), "a: null # c\nd: 1\n"},
		"scalar to block": {
			"m:\n    a: 1 # c\n", set("m.a", object),
			"m:\n    a: # c\n        $each: lines\n        x: \"{{ x }}\"\n",
		},
		"block to scalar": {"a: # c\n  b: 1 # gone\nd: 1\n", set("a", Null()), "a: null # c\nd: 1\n"},
		"CRLF":            {"m:\r\n  a: 1 # c\r\n", set("m.b", Bare("2")), "m:\r\n  a: 1 # c\r\n  b: 2\r\n"},
		"before":          {"a: 1\n# of c\nc: 3\n", set("b", Bare("2"), "z", "c"), "a: 1\nb: 2\n# of c\nc: 3\n"},
		"after a dash":    {"s:\n- a: 1\n", set("s.0.b", Bare("2"), "a"), "s:\n- b: 2\n  a: 1\n"},
		"wide characters": {"é: {ü: 1, b: 2}\n", set("é.b", Null()), "é: {ü: 1, b: null}\n"},
		"flow":            {"m: {a: 1} # c\n", set("m.b", String("x[0]")), "m: {a: 1, b: \"x[0]\"} # c\n"},
		"JSON":            {"{\n\t\"a\": 1\n}", set("b.c", String("d")), "{\n\t\"a\": 1,\n\t\"b\": {\"c\": \"d\"}\n}"},
		"beside a merge":  {"a: &a {}\nb:\n  <<: *a\n", set("b.y", Null()), "a: &a {}\nb:\n  <<: *a\n  y: null\n"},

		"remove lines":      {"a: 1\n# c\nb:\n  c: 1 # gone\n\nd: 1\n", remove("b"), "a: 1\n# c\n\nd: 1\n"},
		"remove the only":   {"m:\n  a: 1\n", remove("m.a"), "m: {}\n"},
		"remove after dash": {"s:\n  - a: 1\n    b: 2\n", remove("s.0.a"), "s:\n  - b: 2\n"},
		"remove first":      {"m: {a: 1, b: 2}", remove("m.a"), "m: {b: 2}"},
		"remove last":       {"m: [1, 2]", remove("m.1"), "m: [1]"},
		"remove from JSON":  {"{\n  \"a\": 1,\n  \"b\": 2\n}", remove("b"), "{\n  \"a\": 1\n}"},

		"rename": {"a  : 1 # c\n", rename("a", "@id"), "\"@id\"  : 1 # c\n"},
		"swap":   {"a: 1 # of a\n\nb:\n  c: 2\n", swap("b", "a"), "b:\n  c: 2\n\na: 1 # of a\n"},
	} {
		t.Run(name, func(t *testing.T) {
			splice, err := c.edit(mustParse(t, c.text))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, splice.Apply(c.text)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	const shared = "a: &a {x: 1, o: {p: 1}}\nb: *a\nc: {<<: *a}\n"
	for name, c := range map[string]struct {
		text string
		edit edit
		want error
	}{
		"what an alias repeats":  {shared, set("a.x", Null()), ErrUnsafe},
		"an anchor that is used": {shared, remove("a"), ErrUnsafe},
		"through an alias":       {shared, set("b.x", Null()), ErrUnsafe},
		"into an alias":          {shared, set("b.y", Null()), ErrUnsafe},
		"below what is merged":   {shared, set("c.o.p", Null()), ErrUnsafe},
		"what is merged":         {shared, remove("c.x"), ErrNotFound},
		"into a scalar":          {"a: 1", set("a.b", Null()), ErrUnsafe},
		"a key that is taken":    {shared, rename("b", "c"), ErrKeyTaken},
		"amid kept line breaks":  {"a: |+\n  x\n\n", set("b", Null()), ErrUnsafe},
	} {
		if _, err := c.edit(mustParse(t, c.text)); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func mustParse(t interface{ Fatalf(string, ...any) }, text string) *Document {
	d, err := Parse(text)
	if err != nil {
		t.Fatalf("%v, in:\n%s", err, text)
	}
	return d
}

// FuzzEdits holds that no text makes an edit panic, or give what cannot be undone.
func FuzzEdits(f *testing.F) {
	f.Add("a: &x !!str 'b' # c\nm:\n  - [a: b, ? c]\n  - |+\n   x\n\n  -\n? k\n: *x\n", "m.0")
	f.Add("{\"a\": {b, c: },\r\n d: \"\\\"\"}", "a.b")
	f.Fuzz(func(t *testing.T, text, path string) {
		d, err := Parse(text)
		if err != nil {
			return
		}
		edits := []edit{set(path, List(Null())), set(path, Null()), remove(path), rename(path, "k"), swap(path, "0")}
		for _, edit := range edits {
			splice, err := edit(d)
			if err == nil && splice.Undo().Apply(splice.Apply(text)) != text {
				t.Errorf("%+v cannot be undone", splice)
			}
		}
	})
}
