package xml_test

import (
	"testing"

	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/xml"
)

func TestScannerAllocatesNothing(t *testing.T) {
	const events = "<e id=\"1\"><a>x &amp; y</a><b>2</b></e>\n<e><b/><c>m <i>n</i></c></e>\n"
	formattest.CheckScannerAllocations(t, xml.Format(), []formattest.Stream{
		{Name: "fields", Demand: formattest.Demand("a", "b"), Body: events},
		{Name: "whole", Demand: formattest.Demand(), Body: events},
	})
}

func TestEncoderAllocatesNothing(t *testing.T) {
	holes := formattest.Holes(`1.5`, `"a < b"`, `null`, `[1, 2]`)
	fields := formattest.Layout("a", "b", "c", "d")
	formattest.CheckEncoderAllocations(t, xml.Format(), []formattest.Output{
		{Name: "fields", Layout: fields, Holes: holes},
		{Name: "whole", Layout: formattest.Layout(), Holes: formattest.Holes(`{"@a":1,"b":{"c":"x"}}`)},
		{Name: "omit-null", Options: []string{"omit-null=true"}, Layout: fields, Holes: holes},
	})
}
