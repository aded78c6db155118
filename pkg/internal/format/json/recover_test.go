package json_test

import (
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/json"
)

func TestRecovery(t *testing.T) {
	const failed = -1
	long := strings.Repeat("x", 3<<20) // past the limit, and past what is held
	for _, c := range []struct {
		name, input, want string
		rejected          int
	}{
		{"indented", " {\"a\":1}\n {\"a\":x}\n {\"a\":3}", `{"a":1} {"a":3}`, 1},
		{"run together", `{"a":1}{"a":x}{"a":3}`, `{"a":1} {"a":3}`, 1},
		{"run together, without a quote", `{"a":"x}{"a":2}{"a":3}`, `{"a":2} {"a":3}`, 1},
		{"run together, cut before a value", `{"a":{"a":2}{"a":3}`, ``, failed},
		{"run together, cut before the last", `{"a":1}{"a":{"a":3}`, `{"a":1}`, failed},
		{"cut before a value, or without a brace", "{\"a\":1,\"b\":{\"a\":2}\n{}", ``, failed},
		{"cut inside a value", "{\"a\":1,\"b\":{\"a\":2\n{}", `{}`, 1},
		{"run together, each cut off", `{"a":1,{"a":2,{"a":3,`, ``, failed},
		{"text after each", `{"a":1}x{"a":2}x{"a":3}x`, `{"a":1}`, failed},
		{"a quote too many", "{\"a\":\"5\"\",\"l\":[{\"b\":1},{\"b\":2}]}\n{}", `{}`, 1},
		{"text between", `{"a":1} oops {"a":2}`, `{"a":1} {"a":2}`, 1},
		{"written after one that is cut off", "{\"a\":\"cu{\"a\":2}\n{}", `{"a":2} {}`, 1},
		{"JSON in a string, unescaped", "{\"a\":\"{\"b\":1}\"}\n{}", `{}`, 1},
		{"no comma in a list", "{\"l\":[{\"a\":1}{\"a\":2}]}\n{}", `{}`, 1},
		{"cut before a value, twice", "{\"a\":\n{\"a\":\n{\"a\":3}\n{}", `{"a":3} {}`, 2},
		{"lines of text", "up\n  at x\n7\nINFO {\"a\":1}\n{}", `7 {}`, 3},
		{"lines that begin like values", "404 not found\n\"GET /\" ok\n[12] up\n[1:0,5] up\n{}", `{}`, 4},
		{"inner objects", "{\n \"l\": [\n  {\"a\":x},\n  {\"a\":2}\n ]\n}\n{}", `{}`, 1},
		{"inner objects in column 1", "{\"l\": [\n{\"a\":x},\n{\"a\":2}\n]}\n{}", `{}`, 1},
		{"inner objects in column 1, cut off", "{\"l\": [\n{\"a\":1},\n{\"a\":2}\n{}", ``, failed},
		{"no first brace", " \"a\": 1,\n \"l\": [\n  {}\n ]\n}\n{\"b\":1}", `{"b":1}`, 1},
		{"sequence", "\x1e{\"a\":\"cu\x1e12\x1e{}\n", `{}`, 2},
		{"batch", `[{"a":1},{"a":NaN},"\q",x,{"a":2}]`, `{"a":1} {"a":2}`, 3},
		{"batch without a quote", `[{"a":"x},{"a":"y},{"a":2}]`, ``, failed},
		{"batch without a brace", `[{"a":1,{"a":2},{"a":3}]`, ``, failed},
		{"batch with a bad first item", "[x,{},{}]\n{}", ``, failed},
		{"too large", `{"a":"` + long + `"}{"a":2} {"a":3}`, `{"a":2} {"a":3}`, 1},
		{"too large, in column 1", "{\"l\":[\n{},\n\"" + long + "\",\n{}\n]}\n{\"a\":2}", `{"a":2}`, 1},
		{"too large and cut off", `{"a":"` + long + "\n{}", `{}`, 1},
		{"too deep", strings.Repeat("{\"a\":\n", 1100), ``, failed},
	} {
		t.Run(c.name, func(t *testing.T) {
			events, problems := formattest.Read(t, json.Format(), c.input)
			rejected := len(problems)
			if rejected > 0 && strings.Contains(problems[rejected-1], "cannot be told apart") {
				rejected = failed
			}
			if got := strings.Join(events, " "); got != c.want || rejected != c.rejected {
				t.Errorf("got %.200s and %q, want %s and %d rejected", got, problems, c.want, c.rejected)
			}
		})
	}
}
