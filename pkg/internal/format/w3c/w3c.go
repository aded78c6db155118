// Package w3c reads logs that name their fields in a #Fields line: those of IIS, Exchange, CloudFront and Zeek.
package w3c

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
)

// Format returns the format's row of the table.
func Format() format.Format {
	return format.Format{
		Name:      "w3c",
		Detect:    linewise.DetectLog(detect),
		Log:       true,
		NewReader: newReader,
		OnlyText:  true,
	}
}

// detect looks for the fields among the directives that a log begins with. Other formats have such comments too.
func detect(head format.Head) format.Evidence {
	switch name, _ := cutDirective(head.Line); name {
	case "Software", "Version", "Date", "Start-Date", "Remark", "Fields", "separator", "fields":
	default:
		return format.NoEvidence
	}
	for line := range head.WholeLines() {
		if namesFields(line) { // to YAML that is a comment, but what follows must not change the verdict
			return format.Signature
		}
		if !strings.HasPrefix(line, "#") && !format.IsBlank(line) {
			return format.NoEvidence
		}
	}
	return format.Pending.If(!head.Ended)
}

func namesFields(line string) bool {
	return strings.HasPrefix(line, "#Fields:") || strings.HasPrefix(line, "#fields")
}
