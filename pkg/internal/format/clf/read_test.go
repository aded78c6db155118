package clf_test

import (
	"testing"

	"github.com/evmap/evmap/pkg/internal/format/clf"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/linewise/logtest"
)

// These are the usual parts of a line, and the fields that they give.
const (
	time    = " [14/Mar/2025:09:26:53 +0100] "
	at      = `"time":"14/Mar/2025:09:26:53 +0100",`
	request = `"GET /a HTTP/1.1" 200 5`
	got     = `"method":"GET","url":"/a","protocol":"HTTP/1.1","status":"200","bytes":"5"`
)

func TestTheUsualLineHasTenFields(t *testing.T) {
	formattest.Check(t, clf.Format(), []formattest.Case{{
		Input: "::1 - -" + time + request,
		Want:  `{"ip":"::1","user":null,` + at + got + `,"referrer":null,"agent":null}`,
	}})
}

func TestClients(t *testing.T) {
	const rest, fields = time + request, at + got
	logtest.Check(t, clf.Format(), map[string]string{
		`h - CORP\\jo` + rest:       `{"ip":"h","user":"CORP\\jo",` + fields + "}",
		"h - Jo Ek" + rest:          `{"ip":"h","user":"Jo Ek",` + fields + "}",
		`h - ""` + rest:             `{"ip":"h",` + fields + "}",
		"h me jo" + rest:            `{"ip":"h","user":"jo",` + fields + `,"ident":"me"}`,
		"a.org:80 h - Jo Ek" + rest: `{"ip":"h","user":"Jo Ek",` + fields + `,"prefix":"a.org:80"}`,
		"a.org h, i, j - -" + rest:  `{"ip":"h, i, j",` + fields + `,"prefix":"a.org"}`,
		`"i, j" h - -` + rest:       `{"ip":"h",` + fields + `,"prefix":"\"i, j\""}`,
		"h - - -" + rest:            `{` + fields + `,"prefix":"h"}`,
		"- - jo" + rest:             `{"user":"jo",` + fields + "}",
		"h - - 12" + rest:           "the line has a field of its own",
		"h - - a.org 12" + rest:     "the line has a field of its own",
		"h -" + rest:                "the line does not begin with an address",
		"h - - [main] " + request:   "the line is none of an access log",
		"all is well":               "the line is none of an access log",
	})
}

func TestANameWithBlanksIsToldFromAFieldAfterIt(t *testing.T) {
	const rest, fields = time + request, at + got
	cases := map[string]string{
		`h - Jo \xc3\x96berg` + rest: `{"ip":"h","user":"Jo Öberg",` + fields + "}",
	}
	for _, name := range []string{"jo van der Ek", "Jo A.B. O'Ek-Li Jr.", "Jo Öberg", "/DC=org/CN=Jo Ek 1234", "jo12"} {
		cases["h - "+name+rest] = `{"ip":"h","user":"` + name + `",` + fields + "}"
	}
	for _, field := range []string{"12", "0.003", "-", "a.org", "::1", "f3a9", `"x"`, "[main]", "rt=x", "12 HIT"} {
		for _, user := range []string{"jo", "Jo Ek", "-", `""`} {
			cases["h - "+user+" "+field+rest] = "the line has a field of its own"
		}
	}
	delete(cases, "h - - -"+rest) // which is also a virtual host before a client without an address
	cases[`h - "" HIT`+rest] = "the line has a field of its own"
	logtest.Check(t, clf.Format(), cases)
}

func TestRequests(t *testing.T) {
	const head, fields = "h - -" + time, `{"ip":"h",` + at
	logtest.Check(t, clf.Format(), map[string]string{
		head + `"-" 408 -`:                 fields + `"status":"408"}`,
		head + `"" 400 0`:                  fields + `"status":"400","bytes":"0"}`,
		head + `"GET /a" 200 -`:            fields + `"method":"GET","url":"/a","status":"200"}`,
		head + `"hello there" 400 -`:       fields + `"status":"400","request":"hello there"}`,
		head + `"\x16\x03\n" 400 -`:        fields + `"status":"400","request":"\u0016\u0003\n"}`,
		head + `"\x16\xff" 400 -`:          fields + `"status":"400","request":"\\x16\\xff"}`,
		head + `"GET /a b"c HTTP/2" - -`:   fields + `"method":"GET","url":"/a b\"c","protocol":"HTTP/2"}`,
		head + `"GET /\xC3\xA9\" 1 2" - -`: fields + `"method":"GET","url":"/é\" 1 2"}`,
		head + `"GET /a HTTP/1.1" 200`:     "the request is not followed",
		head + `"GET /a HTTP/1.1" 200 5x`:  "the request is not followed",
	})
}

func TestWhatFollowsTheSize(t *testing.T) {
	const head, fields = "h - -" + time + request, `{"ip":"h",` + at + got
	logtest.Check(t, clf.Format(), map[string]string{
		head + ` "r" "a \"b\" \\"`:    fields + `,"referrer":"r","agent":"a \"b\" \\"}`,
		head + ` "-" "C:\data\new" `:  fields + `,"agent":"C:\\data\\new"}`,
		head + ` "r" "-" "x\"" t=0.1`: fields + `,"referrer":"r","extra":"\"x\\\"\" t=0.1"}`,
		head + ` "a"`:                 fields + `,"extra":"\"a\""}`,
		head + ` 1234`:                fields + `,"extra":"1234"}`,
		head + ` "r" "cut of`:         "a quote after the size is not closed",
	})
}

func TestScannerAllocatesNothing(t *testing.T) {
	const lines = "a.org h - Jo Ek" + time + request + ` "r" "\x41" 1` + "\n"
	formattest.CheckScannerAllocations(t, clf.Format(), []formattest.Stream{
		{Name: "fields", Demand: formattest.Demand("ip", "agent"), Body: lines},
		{Name: "whole", Demand: formattest.Demand(), Body: lines},
	})
}

func FuzzRead(f *testing.F) {
	f.Add("a.org h, i - Jo Ek" + time + request + ` "r" "\x41\"" 1`)
	f.Fuzz(func(t *testing.T, text string) {
		logtest.CheckPicks(t, clf.Format(), text, "ip", "url", "agent", "extra")
	})
}
