package text_test

import (
	"testing"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/text"
)

func TestScannerAllocatesNothing(t *testing.T) {
	const lines = "WARN disk is full\r\n\nINFO\n"
	pattern := []string{`pattern=^(?<level>\w+)( (?<message>.*))?`}
	formattest.CheckScannerAllocations(t, text.Format(), []formattest.Stream{
		{Name: "lines", Demand: formattest.Demand(), Body: lines},
		{Name: "some groups", Options: pattern, Demand: formattest.Demand("level"), Body: lines},
		{Name: "grok", Options: []string{"pattern=%{LOGLEVEL:a.b}"}, Demand: formattest.Demand("a.b"), Body: lines},
		{Name: "start", Options: []string{"start=^WARN"}, Demand: formattest.Demand(), Body: lines + lines},
		{Name: "widths", Options: []string{"widths=a:4,b:20"}, Demand: formattest.Demand(), Body: lines},
		{Name: "all groups", Options: pattern, Demand: formattest.Demand(), Body: lines},
	})
}

func TestEncoderAllocatesNothing(t *testing.T) {
	template := format.Layout{Templates: []format.Template{{Literals: []string{"a ", " b ", " c ", ""}}}}
	formattest.CheckEncoderAllocations(t, text.Format(), []formattest.Output{
		{Name: "string", Layout: formattest.Layout(), Holes: formattest.Holes(`"a\tb"`)},
		{Name: "template", Layout: template, Holes: formattest.Holes(`1.5`, `"a\tb"`, `[1, null]`)},
	})
}
