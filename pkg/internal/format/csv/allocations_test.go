package csv_test

import (
	"testing"

	"github.com/evmap/evmap/pkg/internal/format/csv"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

func TestScannerAllocatesNothing(t *testing.T) {
	const head = "a,b,c\n"
	const rows = "1,\"x, y\",\r\n'=2,\"say \"\"x\"\"\",NA\n"
	fields := formattest.Demand("a", "b")
	options := []string{"trim=true", "infer=true", "null=NA"}
	formattest.CheckScannerAllocations(t, csv.Format(), []formattest.Stream{
		{Name: "fields", Demand: fields, Head: head, Body: rows},
		{Name: "whole", Demand: formattest.Demand(), Head: head, Body: rows},
		{Name: "options", Options: options, Demand: fields, Head: head, Body: rows},
	})
}

func TestEncoderAllocatesNothing(t *testing.T) {
	holes := formattest.Holes(`1.5`, `"x, \"y\""`, `null`, `"=1"`, `[1, 2]`)
	formattest.CheckEncoderAllocations(t, csv.Format(), []formattest.Output{
		{Name: "columns of the mapping", Layout: formattest.Layout("a", "b", "c", "d", "e"), Holes: holes},
		{Name: "columns of the events", Layout: formattest.Layout(), Holes: formattest.Holes(`{"a":1,"b":{"c":"x"}}`)},
	})
}
