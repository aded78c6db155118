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
			Want:  `{"a":["","2"],"b":"x \"y\"é","up":true,"url":"/p?q=1","n":null}`,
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
			Problem: "the word at character 5 is no key-value pair",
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

func TestWordsAfterAValue(t *testing.T) {
	formattest.Check(t, kv.Format(), []formattest.Case{
		{Name: "up to a key", Input: "act=not  blocked src=1 x ", Want: `{"act":"not  blocked","src":"1 x"}`},
		{Name: "keys", Input: `up a="x" down b=1`, Want: `{"up":true,"a":"x","down":true,"b":"1"}`},
		{Name: "odd keys", Input: `a=1 k[0]=2 "x y"=3 b = 4`, Want: `{"a":"1","k[0]":"2","x y":"3","b":"4"}`},
		{Name: "after an empty value", Input: `a= x y b= "p q" c= d=`, Want: `{"a":"x y","b":"p q","c":"","d":""}`},
		{Name: "after null", Input: "a=null pointer b=null", Want: `{"a":"null pointer","b":null}`},
		{Name: "in quotes", Input: `a=said "x y=z" b=1`, Want: `{"a":"said \"x y=z\"","b":"1"}`},
		{Name: "link", Input: "a=get http://x/?q=1 b=1", Want: `{"a":"get http://x/?q=1","b":"1"}`},
		{Name: "comparison", Input: "a=x == y != z => w b=1", Want: `{"a":"x == y != z => w","b":"1"}`},
		{Name: "colons", Input: "a:at 12:30 see http://x b:1", Want: `{"a":"at 12:30 see http://x","b":"1"}`},
		{Name: "commas", Input: "n=1,at=Rome, Italy,m=2", Want: `{"n":"1","at":"Rome, Italy","m":"2"}`},
		{Name: "other sign", Input: "a:1 b=2", Problem: "expected a key"},
		{
			Name:    "logfmt's rule",
			Options: []string{"bare-keys=true"},
			Input:   "a=1 debug b=2",
			Want:    `{"a":"1","debug":true,"b":"2"}`,
		},
	})
}

func TestDelimiterOfTheFirstLine(t *testing.T) {
	formattest.Check(t, kv.Format(), []formattest.Case{
		{Name: "tab", Input: "a=1\tmy key=x\na=2\tb=x y", Want: `{"a":"1","my key":"x"} {"a":"2","b":"x y"}`},
		{Name: "tabs, then spaces", Input: "a=1\tb=2\na=2\tb=x y=z", Want: `{"a":"1","b":"2"}`, Problem: `"b" and its`},
		{Name: "bars, then spaces", Input: "a=1|b=2\na=2|b=x y=z", Want: `{"a":"1","b":"2"}`, Problem: `"b" and its`},
		{Name: "tab, given", Options: []string{"delimiter=tab"}, Input: "a=2\tb=x y=z", Want: `{"a":"2","b":"x y=z"}`},
		{Name: "tabs and spaces", Input: "a=1\tb=2 c=3", Want: `{"a":"1","b":"2","c":"3"}`},
		{Name: "semicolon", Input: `a=1; b="x;y"; c=p q`, Want: `{"a":"1","b":"x;y","c":"p q"}`},
		{Name: "bar", Input: "a=1|b=2", Want: `{"a":"1","b":"2"}`},
		{Name: "inside a value", Input: "q=x&y=1 b=2", Want: `{"q":"x&y=1","b":"2"}`},
		{Name: "inside the only value", Input: "url=/?x=1&y=2", Want: `{"url":"/?x=1&y=2"}`},
		{Name: "commas later", Input: "a=1\na=1,b=2", Want: `{"a":"1"}`, Problem: "one pair or several"},
		{Name: "spaces later", Input: "a=1,b=2\na=1 b=2", Want: `{"a":"1","b":"2"}`, Problem: "one pair or several"},
		{Name: "mixed", Input: "a=1, b=2\na=1, b=2 pin=3", Want: `{"a":"1","b":"2"}`, Problem: "one pair or several"},
		{Name: "mixed, given", Options: []string{"delimiter=,"}, Input: "a=1,b=2 c=3", Want: `{"a":"1","b":"2 c=3"}`},
		{Name: "given", Options: []string{"delimiter=space"}, Input: "a=1,b=2", Want: `{"a":"1,b=2"}`},
	})
}

func TestStart(t *testing.T) {
	options := []string{"start=^at="}
	formattest.Check(t, kv.Format(), []formattest.Case{
		{Name: "pairs", Options: options, Input: "at=1\n b=\"x\ny\"\nat=2", Want: `{"at":"1","b":"x\ny"} {"at":"2"}`},
		{
			Name:    "a stack trace",
			Options: options,
			Input:   "at=1 error=boom\r\nIllegalState: no\r\n\tat a.B.c(B.java:4)\r\nlevel=3\r\n",
			Want:    `{"at":"1","error":"boom\nIllegalState: no\n\tat a.B.c(B.java:4)","level":"3"}`,
		},
		{Name: "one after quotes", Options: options, Input: "at=\"1\"\n at B.c", Problem: "character 9 is no pair"},
	})
}

func TestMessagesQuoteNoValue(t *testing.T) {
	for input, option := range map[string]string{
		"a=1,b=2\na=1,b=2 pin=secret": "", "a=1\na=1,pin=secret": "", "a=1\nsecret": "", "a=1\n{secret}": "",
		"a:1 pin=secret": "", `pin="secret`: "", "pin=my secret": "bare-keys=false",
	} {
		_, problems := formattest.Read(t, kv.Format(), input, option)
		if len(problems) != 1 || strings.Contains(problems[0], "secret") {
			t.Errorf("%q: got %q", input, problems)
		}
	}
}

func TestRepeatsAndEscapes(t *testing.T) {
	formattest.Check(t, kv.Format(), []formattest.Case{
		{Name: "list", Input: "to=a n=1 to=b to=null", Want: `{"to":["a","b",null],"n":"1"}`},
		{Name: "last", Options: []string{"repeated=last"}, Input: "a=1 b=2 a=3", Want: `{"a":"3","b":"2"}`},
		{Name: "Go's", Input: `a="\a\v\U0001F680\xc3\xa9\101"`, Want: `{"a":"\u0007\u000b🚀éA"}`},
		{Name: "JSON's", Input: `a="\ud83d\ude80\ud83d!"`, Want: "{\"a\":\"🚀\ufffd!\"}"},
		{Name: "a path", Input: `a="C:\data\new \"x\""`, Want: `{"a":"C:\\data\\new \"x\""}`},
		{Name: "bytes that are no text", Input: `a="\xff"`, Want: `{"a":"\\xff"}`},
	})
}

// FuzzAgainstStrconv reads any text without a crash, and a value that Go has quoted as Go would.
func FuzzAgainstStrconv(f *testing.F) {
	for _, seed := range []string{`a=1 b="x\ty" c`, "a:'x',\nb:2", "\"k\"=\\", "\x1b\u2028", "0\x00\x000"} {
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
		events, problems := formattest.Read(t, kv.Format(), "k="+quoted+" n=1")
		var got struct{ K, N string }
		if len(events) != 1 || json.Unmarshal([]byte(events[0]), &got) != nil || got.K != text || got.N != "1" {
			t.Fatalf("%s is read as %q, with problems %q", quoted, events, problems)
		}
	})
}

func TestKeysOfSeveralWords(t *testing.T) {
	formattest.Check(t, kv.Format(), []formattest.Case{
		{Name: "semicolons", Input: "Db=x;User Id=sa;Pwd=p w;", Want: `{"Db":"x","User Id":"sa","Pwd":"p w"}`},
		{Name: "a short one", Input: "Server=db;User Id=sa", Want: `{"Server":"db","User Id":"sa"}`},
		{Name: "all of them", Input: "a b=1; c d=2; e f=3", Want: `{"a b":"1","c d":"2","e f":"3"}`},
		{Name: "commas", Input: "id=1,first name=Bo,pwd=x", Want: `{"id":"1","first name":"Bo","pwd":"x"}`},
		{Name: "bars", Input: "a b=1|c=x y", Want: `{"a b":"1","c":"x y"}`},
		{Name: "lists", Input: "f=A|B g=C|D n=1", Want: `{"f":"A|B","g":"C|D","n":"1"}`},
		{Name: "nested pairs", Input: "t=a,b dn=cn=x,ou=y", Want: `{"t":"a,b","dn":"cn=x,ou=y"}`},
		{Name: "nested pairs first", Input: "dn=cn=x,ou=y pwd=z", Want: `{"dn":"cn=x,ou=y","pwd":"z"}`},
		{Name: "a sentence", Input: "msg=up; all well n=1", Want: `{"msg":"up; all well","n":"1"}`},
	})
}
