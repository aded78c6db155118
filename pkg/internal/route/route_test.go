package route

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func nameOf(pattern string, windows bool, v value.Value) (string, error) {
	p, err := Parse(pattern)
	if err != nil {
		return "", err
	}
	p.windows = windows
	name, err := p.appendName(nil, new(value.Arena), []value.Value{v}, make([]int, len(p.Placeholders)))
	return string(name), err
}

func TestNames(t *testing.T) {
	cases := []struct {
		value   string
		windows bool
		want    string
	}{
		{"..", false, "%2E."},
		{`../a\b%`, false, "%2E.%2Fa%5Cb%25"},
		{"a\x00\n\x7f\u0085\xff", false, "a%00%0A%7F%C2%85%FF"},
		{"é 10:00?.", false, "é 10:00?."},
		{"é 10:00?.", true, "é 10%3A00%3F%2E"},
		{"a ", true, "a%20"},
	}
	for _, c := range cases {
		if got, err := nameOf("out/{{ v }}", c.windows, value.NewString(c.value)); got != "out/"+c.want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", c.value, got, err, c.want)
		}
	}
}

func TestValuesThatNameNoFile(t *testing.T) {
	cases := map[string]value.Value{
		"has no value":    {},
		"is empty":        value.NewString(""),
		"not one value":   value.FromJSON("[1]"),
		"longer than 255": value.NewString(strings.Repeat("/", 84)),
	}
	for want, v := range cases {
		if _, err := nameOf("out/{{ v }}.csv", false, v); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzAValueIsOnePartOfAName(f *testing.F) {
	f.Add("../a%2F\\", true)
	f.Fuzz(func(t *testing.T, text string, windows bool) {
		name, err := nameOf("{{ v }}", windows, value.NewString(text))
		if err != nil {
			return
		}
		if back, _ := url.PathUnescape(name); back != text || name[0] == '.' || strings.ContainsAny(name, "/\\\x00") {
			t.Errorf("%q gives %q", text, name)
		}
	})
}

func TestPilesGiveBackWhatWasAdded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		piles := Piles{Memory: rapid.SampledFrom([]int{0, 100, 3 * blockSize}).Draw(t, "memory")}
		t.Cleanup(func() { _ = piles.Close() })
		model := map[*File]string{}
		for range 3 {
			model[piles.newFile("")] = ""
		}
		take := func(f *File) {
			got := ""
			err := piles.Take(f, func(block []byte) error {
				got += string(block)
				return nil
			})
			if err != nil || got != model[f] || !f.IsEmpty() {
				t.Fatalf("got %d bytes and %v, want %d", len(got), err, len(model[f]))
			}
			model[f] = ""
		}
		for i := range rapid.IntRange(0, 40).Draw(t, "steps") {
			f := rapid.SampledFrom(piles.Files).Draw(t, "file")
			if rapid.IntRange(0, 9).Draw(t, "takes") == 0 {
				take(f)
			}
			text := strings.Repeat(string(rune('0'+i)), rapid.IntRange(1, blockSize).Draw(t, "length"))
			piles.add(f, text)
			model[f] += text
			if err := piles.makeRoom(); err != nil || piles.used > piles.Memory {
				t.Fatalf("%d bytes are in use: %v", piles.used, err)
			}
		}
		for _, f := range piles.Files {
			take(f)
		}
	})
}
