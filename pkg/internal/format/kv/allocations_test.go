package kv_test

import (
	"testing"

	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/kv"
)

func TestScannerAllocatesNothing(t *testing.T) {
	const lines = `a=1 b="x y" c=z` + "\n" + `b="x\ty" up a=null` + "\n"
	fields := formattest.Demand("a", "b")
	formattest.CheckScannerAllocations(t, kv.Format(), []formattest.Stream{
		{Name: "fields", Demand: fields, Body: lines},
		{Name: "whole", Demand: formattest.Demand(), Body: lines},
		{Name: "typed", Options: []string{"infer=true"}, Demand: fields, Body: "a:'x',\nb:5.5f\n"},
	})
}

func TestEncoderAllocatesNothing(t *testing.T) {
	holes := formattest.Holes(`1.5`, `"it's \"x\""`, `null`, `[1, 2]`)
	fields := formattest.Layout("a", "b", "c", "d")
	formattest.CheckEncoderAllocations(t, kv.Format(), []formattest.Output{
		{Name: "fields", Layout: fields, Holes: holes},
		{Name: "whole", Layout: formattest.Layout(), Holes: formattest.Holes(`{"a":1,"b":{"c d":"x"}}`)},
		{Name: "typed", Options: []string{"style=typed"}, Layout: fields, Holes: holes},
		{Name: "omit-null", Options: []string{"omit-null=true"}, Layout: fields, Holes: holes},
	})
}
