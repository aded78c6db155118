package kv_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/kv"
)

func TestRead(t *testing.T) {
	formattest.Check(t, kv.Format(), []formattest.Case{
		{
			Name:  "logfmt",
			Input: `a= b="x \"y\"\u00e9" up url=/p?q=1 n=null a=2`,
			Want:  `{"a":"2","b":"x \"y\"é","up":true,"url":"/p?q=1","n":null}`,
		},
		{Name: "commas", Input: "a=1, b=x y,c=\"p,q\"\n", Want: `{"a":"1","b":"x y","c":"p,q"}`},
		{Name: "comma inside a value", Input: "tags=x,y b=2,\n", Want: `{"tags":"x,y","b":"2,"}`},
		{Name: "colons", Input: "s: 'A B' p :5.5f t:12:30", Want: `{"s":"A B","p":"5.5f","t":"12:30"}`},
		{
			Name:    "suffixes",
			Options: []string{"infer=true"},
			Input:   "p:5.5f v:100L q:'7' z:007",
			Want:    `{"p":5.5,"v":100,"q":"7","z":"007"}`,
		},
		{Name: "colon in a key", Input: "k8s:pod=a b=1", Want: `{"k8s:pod":"a","b":"1"}`},
		{Name: "blanks around the sign", Input: "a = 1, b = x y", Want: `{"a":"1","b":"x y"}`},
		{Name: "continued", Input: "a:1,\r\n\r\nb:x y\r\na:2,\r\nb:3", Want: `{"a":"1","b":"x y"} {"a":"2","b":"3"}`},
		{
			Name:  "every line ends in a comma",
			Input: "a=1,b=2,\na=3,b=4,\n",
			Want:  `{"a":"1","b":"2"} {"a":"3","b":"4"}`,
		},
		{Name: "apostrophe", Input: `a='tis b=o'c`, Want: `{"a":"'tis","b":"o'c"}`},
		{Name: "backslash that is no escape", Input: `p="C:\data\x"`, Want: `{"p":"C:\\data\\x"}`},
		{Name: "delimiter", Options: []string{"delimiter=;"}, Input: "a=x y;b=1", Want: `{"a":"x y","b":"1"}`},
		{
			Name:    "first line is none",
			Input:   "starting up\na=1,b=2",
			Want:    `{"a":"1","b":"2"}`,
			Problem: "no key-value pair",
		},
		{
			Name:    "no bare keys",
			Options: []string{"bare-keys=false"},
			Input:   "a=x y\na=1",
			Want:    `{"a":"1"}`,
			Problem: `"y" is no key-value pair`,
		},
		{
			Name:    "no escapes",
			Options: []string{"escapes=false"},
			Input:   `a="\n" b=1` + "\n" + `a=""\"` + "\n" + `a="`,
			Want:    `{"a":"\\n","b":"1"} {"a":"\"\\"}`,
			Problem: "not closed",
		},
		{
			Name:    "first of a repeated key",
			Options: []string{"repeated=first"},
			Input:   "a=1 b=2 a=3",
			Want:    `{"a":"1","b":"2"}`,
		},
		{Name: "open quote", Input: "a=\"x\nb=1", Want: `{"b":"1"}`, Problem: "not closed"},
	})
}

// FuzzAgainstStrconv reads any text without a crash, and a value that Go has quoted as Go would.
func FuzzAgainstStrconv(f *testing.F) {
	for _, seed := range []string{`a=1 b="x\ty" c`, "a:'x',\nb:2", "\"k\"=\\", "\x1b\u2028"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		events, _ := formattest.Read(t, kv.Format(), text)
		for _, event := range events {
			if !json.Valid([]byte(event)) {
				t.Fatalf("read as %s", event)
			}
		}
		quoted := strconv.Quote(text)
		if strings.Contains(quoted, `\a`) || strings.Contains(quoted, `\v`) || strings.Contains(quoted, `\U`) {
			return // no logfmt writer uses these, and they begin too many Windows folders
		}
		events, problems := formattest.Read(t, kv.Format(), "k="+quoted+" n=1")
		var got struct{ K, N string }
		if len(events) != 1 || json.Unmarshal([]byte(events[0]), &got) != nil || got.K != text || got.N != "1" {
			t.Fatalf("%s is read as %q, with problems %q", quoted, events, problems)
		}
	})
}
