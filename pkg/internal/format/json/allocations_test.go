package json_test

import (
	"testing"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/json"
)

const usualEvent = `{"id":17,"name":"a \"b\"","ok":true,"geo":{"lat":-1.5e3,"lon":null},"tags":["x",{"y":1}]}`

func TestScannerAllocatesNothing(t *testing.T) {
	const line = usualEvent + "\n"
	fields := formattest.Demand("id", "name", "geo.lat", "tags")
	formattest.CheckScannerAllocations(t, json.Format(), []formattest.Stream{
		{Name: "fields", Demand: fields, Body: line},
		{Name: "whole", Demand: formattest.Demand(), Body: line},
		{Name: "keys in any order", Demand: fields, Body: line + `{"geo": {"lat": 2}, "n\u0061me": "", "id": 1}`},
		{Name: "batch", Demand: fields, Head: "[{}", Body: "," + usualEvent},
		{Name: "lenient", Options: []string{"lenient=true"}, Demand: fields, Body: "{id: 1, name: 'x',} // c\n"},
		{Name: "each in a long list", Demand: eachItem(), Head: `{"big":[1],"n":2,"items":[{}`, Body: "," + usualEvent},
		{Name: "each in many documents", Demand: eachItem(), Body: `{"n":2,"items":[` + usualEvent + `],"big":[1]}`},
	})
}

func TestEncoderAllocatesNothing(t *testing.T) {
	holes := formattest.Holes(`1.5`, `"a\nb"`, `null`, `{"x": [1, null], "y": null}`)
	fields := formattest.Layout("a", "b", "c", "d")
	template := format.Template{Literals: []string{`{"a":`, `,"b":"<`, `>","c":[`, `,`, `]}`}}
	formattest.CheckEncoderAllocations(t, json.Format(), []formattest.Output{
		{Name: "fields", Layout: fields, Holes: holes},
		{Name: "whole", Layout: formattest.Layout(), Holes: formattest.Holes(usualEvent)},
		{Name: "array", Options: []string{"array=true"}, Layout: fields, Holes: holes},
		{Name: "omit-null", Options: []string{"omit-null=true"}, Layout: fields, Holes: holes},
		{Name: "template", Layout: format.Layout{Templates: []format.Template{template}}, Holes: holes},
	})
}
