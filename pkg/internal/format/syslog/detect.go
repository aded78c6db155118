package syslog

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
)

func detect(head format.Head) format.Evidence {
	if message, isWhole := linewise.FirstFrame(head); message != "" {
		return detectFrame(message, isWhole)
	}
	var first entry
	err := first.parse(head.Line)
	switch {
	case isJournalRemark(head.Line), first.hasPriority, err == nil && first.isTelling():
		return format.Likely
	case err != nil || first.host == "" || isISO(first.time):
		return format.NoEvidence
	}
	return detectBelow(head)
}

// detectFrame cannot wait for the end of a line, which frames need not have. It leaves to CEF what has its header.
func detectFrame(message string, isWhole bool) format.Evidence {
	var first entry
	_ = first.parse(message) // the priority is enough
	switch {
	case !first.hasPriority:
		return format.NoEvidence
	case !isWhole:
		return format.Pending
	case strings.Contains(message, "EF:"):
		return format.Likely
	}
	return format.Signature
}

// detectBelow looks past first lines that name no program, as that of a daemon's restart does not.
func detectBelow(head format.Head) format.Evidence {
	const mostLines = 5
	count := 0
	for line := range head.WholeLines() {
		var e entry
		count++
		if count > mostLines || e.parse(line) != nil {
			return format.NoEvidence
		}
		if e.isTelling() {
			return format.Likely
		}
	}
	return format.NotYet.If(!head.Ended)
}

// isTelling reports whether an entry without a priority is more than a time and some words, as any log may have.
// Daemons write a time of ISO 8601 with a T and an offset.
func (e *entry) isTelling() bool {
	if e.host == "" || e.app == "" {
		return false
	}
	if e.pid != "" || !isISO(e.time) {
		return true
	}
	_, clock, _ := strings.Cut(e.time, "T")
	return strings.ContainsAny(clock, "+-")
}
