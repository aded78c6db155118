package cef_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/format/cef"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/linewise/logtest"
)

const fields = `"vendor":"V","product":"P","productVersion":"3","id":"in"`

func TestHeaders(t *testing.T) {
	const all = `"version":"0",` + fields + `,"name":"N","severity":"7"}`
	logtest.Check(t, cef.Format(), map[string]string{
		"CEF:0|V|P|3|in|N|7|":                   "{" + all,
		"CEF: 0|V|P|3|in|N|7":                   "{" + all,
		"<13>h REF: a \ufeffCEF:0|V|P|3|in|N|7": `{"prefix":"<13>h REF: a",` + all,
		"23 <13>CEF:0|V|P|3|in|N|7|":            `{"prefix":"<13>",` + all,
		`CEF:1|a\|b|c\\||-|C:\d||`:              `{"version":"1","vendor":"a|b","product":"c\\","name":"C:\\d"}`,
		"CEF:0|V|P|3|in|N|a=1":                  "the header has 6 of its 7 parts",
		"CEF:0|V|P|3|in|N|M|7|a=1":              "what follows the header does not begin with a key",
		"CEF:0|V|P|3|in|N|7|all is a=1":         "what follows the header does not begin with a key",
		"CEF: is a format":                      "the line has neither",
	})
}

func TestExtensions(t *testing.T) {
	for extension, want := range map[string]string{
		" a=not blocked b= c=- ":    `{"a":"not blocked","b":"","c":"-"}`,
		"a=1  b=2\tc=3":             `{"a":"1 ","b":"2","c":"3"}`,
		`a=x y\=z\\ b=1\n2\r|`:      `{"a":"x y=z\\","b":"1\n2\r|"}`,
		`a=C:\data\new\=1`:          `{"a":"C:\\data\\new=1"}`,
		"a=/p?q=1&r=2 b=YQ== c = 1": `{"a":"/p?q=1&r=2","b":"YQ== c = 1"}`,
		"a=1 ad.x-y[0]=2 a=3":       `{"a":["1","3"],"ad.x-y[0]":"2"}`,
	} {
		logtest.Check(t, cef.Format(), map[string]string{
			"CEF:0|V|P|3|in|||" + extension: `{"version":"0",` + fields + `,"ext":` + want + "}",
		})
	}
}

func TestLEEF(t *testing.T) {
	const usual = `{"a":"x y","b":"2"}`
	for version, wantByRest := range map[string]map[string]string{
		"1.0": {
			"a=x y\tb=2\t":         usual,
			"a=x y b=2":            usual,
			"a=x y|b=2|":           usual,
			"a=x y=z\tmy b=\t\t":   `{"a":"x y=z","my b":"\t"}`,
			`a=CORP\nils\\` + "\t": `{"a":"CORP\\nils\\\\"}`,
		},
		"2.0": {
			"^|a=x y^b=2":     usual,
			"x5E|a=x y^b=2":   usual,
			"0x09|a=x y\tb=2": usual,
			"xa6|a=x y¦b=2":   usual,
			"|a=x y\tb=2":     usual,
			"||a=x y|b=2":     usual,
			"a=x y\tb=2":      usual,
			`^|a=1\^b\=2^3`:   `{"a":"1^b=2^3"}`,
		},
	} {
		for rest, want := range wantByRest {
			event := `{"version":"` + version + `",` + fields + `,"ext":` + want + "}"
			logtest.Check(t, cef.Format(), map[string]string{"LEEF:" + version + "|V|P|3|in|" + rest: event})
		}
	}
}

func TestWhatIsEscapedReadsBack(tb *testing.T) {
	inHeader := strings.NewReplacer(`\`, `\\`, "|", `\|`).Replace
	inValue := strings.NewReplacer(`\`, `\\`, "=", `\=`, "\n", `\n`).Replace
	rapid.Check(tb, func(t *rapid.T) {
		name := rapid.StringMatching(`[a =|\\n]{1,8}`).Draw(t, "name")
		text := rapid.StringMatching(`[a =|\\n\n]{0,8}`).Draw(t, "text")
		events, problems := formattest.Read(tb, cef.Format(), "CEF:0|||||"+inHeader(name)+"||A="+inValue(text)+" B=1")
		var got struct {
			Name string
			Ext  struct{ A, B string }
		}
		if len(events) != 1 || json.Unmarshal([]byte(events[0]), &got) != nil || got.Name != name || got.Ext.A != text {
			t.Fatalf("got %q, with problems %q", events, problems)
		}
	})
}

const lines = "h CEF:0|V|P\\||3|in|N|7|a=x y b=\\=\nLEEF:2.0|V|P|3|in|x5E|a=1^b=2\nLEEF:1.0|V|P|3|in|a=1 b=2\n"

func TestScannerAllocatesNothing(t *testing.T) {
	formattest.CheckScannerAllocations(t, cef.Format(), []formattest.Stream{
		{Name: "fields", Demand: formattest.Demand("id", "ext.b"), Body: lines},
		{Name: "whole", Demand: formattest.Demand(), Body: lines},
	})
}

func FuzzRead(f *testing.F) {
	f.Add(lines)
	f.Fuzz(func(t *testing.T, text string) {
		logtest.CheckPicks(t, cef.Format(), text, "prefix", "name", "ext.a")
	})
}
