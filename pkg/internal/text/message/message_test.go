package message_test

import (
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

func TestWording(t *testing.T) {
	sixty := strings.Repeat("é", 60)
	many := strings.Split(strings.Repeat("a", 31), "")
	for _, c := range []struct{ name, got, want string }{
		{"quoted control characters", message.Quote("a\"\x1b[2J\n"), `"a\"\x1b[2J\n"`},
		{"quoted and shortened", message.Quote(sixty + "x"), `"` + sixty + `…"`},
		{"just short enough", message.Shorten(sixty), sixty},
		{"printable as it is", message.Printable("東京 \"a\\b\" \ufffd"), "東京 \"a\\b\" \ufffd"},
		{"what a terminal acts on", message.Printable("\x1b\r\u202e\xff"), `\x1b\r\u202e\xff`},
		{"the largest unit", message.Size(2 << 30), "2GiB"},
		{"the largest unit that is exact", message.Size(1536 << 10), "1536KiB"},
		{"no unit", message.Size(1025), "1025 bytes"},
		{"no size", message.Size(0), "0 bytes"},
		{"singular", message.Counted(1, "row"), "1 row"},
		{"plural", message.Counted(int64(0), "row"), "0 rows"},
		{"list", message.List([]string{"a", "b"}), `"a", "b"`},
		{"long list", message.List(many), strings.Repeat(`"a", `, 30) + "…"},
		{"hint", message.HintOrList("naem", []string{"id", "name"}), `; did you mean "name"?`},
		{"list for want of a hint", message.HintOrList("zip", []string{"id", "name"}), `; there is "id", "name"`},
		{"neither", message.HintOrList("zip", nil), ""},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, c.got, c.want)
		}
	}
}

func TestWideCharactersTakeTwoColumns(t *testing.T) {
	for text, want := range map[string]int{"": 0, "münchen": 7, "a東京": 5, "Ａ": 2} {
		if got := message.DisplayWidth(text); got != want {
			t.Errorf("%q takes %d columns, want %d", text, got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	candidates := []string{"x", "name", "customer", "customers", "größe"}
	for _, c := range []struct{ slip, typed, want string }{
		{"case", "NAME", "name"},
		{"a letter left out", "nme", "name"},
		{"a letter too many", "namme", "name"},
		{"a swap, which is one edit", "naem", "name"},
		{"a letter of several bytes", "große", "größe"},
		{"two edits in a long name", "kostomer", "customer"},
		{"the nearer of two", "custmers", "customers"},
		{"two edits in a short name", "nope", ""},
		{"nothing in common", "y", ""},
		{"no slip", "name", ""},
	} {
		if got, ok := message.Nearest(c.typed, candidates); got != c.want || ok != (c.want != "") {
			t.Errorf("%s: %q is near %q, %v; want %q", c.slip, c.typed, got, ok, c.want)
		}
	}
}
