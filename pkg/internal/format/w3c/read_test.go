package w3c_test

import (
	"testing"

	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/linewise/logtest"
	"github.com/evmap/evmap/pkg/internal/format/w3c"
)

const zeek = "#separator \\x09\n#set_separator\t,\n#empty_field\t(empty)\n#unset_field\t-\n#path\thttp\n" +
	"#fields\tid.host\ttags\n#types\tstring\tset[string]\n"

func TestRead(t *testing.T) {
	formattest.Check(t, w3c.Format(), []formattest.Case{
		{
			Name:  "IIS",
			Input: "#Version: 1.0\r\n#Fields: a cs(B) \r\nx+y%20 - \r\n\ufeff#Date: 1\r\n#Fields: c\r\n\"\r\n",
			Want:  `{"a":"x+y%20","cs(B)":null} {"c":"\""}`,
		},
		{Name: "quotes", Input: "#Fields: a b c\n\"x \"\"y\"\"\"  \"-\"\t\"\"", Want: `{"a":"x \"y\"","b":"-","c":""}`},
		{Name: "tabs", Input: "#Fields: a b\tc\nx y\t", Want: `{"a b":"x y","c":null}`},
		{Name: "Exchange", Input: "#Fields: a,b,c\nx y,,\"1,2\"", Want: `{"a":"x y","b":null,"c":"1,2"}`},
		{
			Name:  "CloudFront",
			Input: "#Fields: x-edge-location a b\nARN1\tx%20%22y%2520\t5%",
			Want:  `{"x-edge-location":"ARN1","a":"x \"y%20","b":"5%"}`,
		},
		{
			Name:  "Zeek",
			Input: zeek + "\"a\" \\x09\\\\\ta\\x2cb,-\n(empty)\t(empty)\n\\x2d\t-\n\\xff\tc\n#close\t1\n",
			Want: `{"id.host":"\"a\" \t\\","tags":["a,b",null]} {"id.host":"","tags":[]} ` +
				`{"id.host":"-","tags":null} {"id.host":"\\xff","tags":["c"]}`,
		},
		{
			Name:  "Zeek's own marks",
			Input: "#separator ||\n#set_separator||;\n#unset_field||NO\n#fields||a||b\n#types||vector[x]||x\n-;,||NO",
			Want:  `{"a":["-",","],"b":null}`,
		},
		{Name: "one log after another", Input: zeek + "#Fields: a\n(empty)", Want: `{"a":"(empty)"}`},
		{Name: "a repeated name", Input: "#Fields: a a a_2\n1 2 3", Want: `{"a":"1","a_3":"2","a_2":"3"}`},
		{Name: "no names", Input: "1\n#Fields: a\n2", Want: `{"a":"2"}`, Problem: "no #Fields line"},
		{Name: "a short row", Input: "#Fields: a b\n1", Problem: "has 1 field, but #Fields names 2"},
		{Name: "a long row", Input: "#Fields: a b\n1 2 3", Problem: "more than the 2 fields"},
		{Name: "names that are no text", Input: "#Fields: \xff\n1", Problem: "do not fit its encoding"},
	})
}

func TestScannerAllocatesNothing(t *testing.T) {
	const iis = "#Fields: a b\n"
	formattest.CheckScannerAllocations(t, w3c.Format(), []formattest.Stream{
		{Name: "IIS", Demand: formattest.Demand("b"), Head: iis, Body: "1 \"x \"\"\"\n"},
		{Name: "Zeek", Demand: formattest.Demand(), Head: zeek, Body: "\\x09\ta,b\n"},
	})
}

func FuzzRead(f *testing.F) {
	f.Add(zeek + "\\x09\ta,b\n#Fields: tags ID.host tags\n1 \"x \"\"\" -\n#Fields: a,tags\n\"\",")
	f.Fuzz(func(t *testing.T, text string) {
		logtest.CheckPicks(t, w3c.Format(), text, "id.host", "tags")
	})
}
